//! Names that are spelled in more than one way.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A name's canonical Unicode form (NFC), in which `é` as one letter equals `e` with a combining accent.
///
/// Compare names by it, but keep the spelling that was read: a test runner matches its own bytes.
pub fn canonical_name(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

/// A warning about the names that differ only in letter case or kind of space, if there are any.
/// `what` is their plural, such as "tests".
pub fn look_alike_warning<S: AsRef<str>>(what: &str, names: &[S]) -> Option<String> {
    const SHOWN: usize = 3;
    const ZERO_WIDTH_SPACES: [char; 2] = ['\u{200b}', '\u{feff}'];
    let mut first_with = HashMap::new();
    let mut pairs = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        let plain = canonical_name(name).to_lowercase().replace(ZERO_WIDTH_SPACES, "");
        let first = *first_with.entry(plain.split_whitespace().collect::<Vec<_>>().join(" ")).or_insert(name);
        if first != name {
            // The debug form spells out a no-break space.
            pairs.push(format!("{first:?} and {name:?}"));
        }
    }
    let more = if pairs.len() > SHOWN { format!("; and {} more", pairs.len() - SHOWN) } else { String::new() };
    pairs.truncate(SHOWN);
    (!pairs.is_empty()).then(|| {
        format!(
            "some {what} differ only in letter case or kind of space, and count as different {what}: {}{more}. \
             If they are the same, spell them alike",
            pairs.join("; ")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_equal_spellings_have_one_canonical_form() {
        assert_eq!(canonical_name("cafe\u{301}"), "caf\u{e9}");
        for name in ["caf\u{e9}", "Login", "a\u{a0}b", "x\u{b2}"] {
            assert_eq!(canonical_name(name), name);
        }
    }

    #[test]
    fn look_alikes_are_named_with_their_odd_spaces_spelled_out() {
        let warning = look_alike_warning("tests", &["login", "a b", "Login", "a\u{a0}b", "ab"]).unwrap();
        assert!(warning.contains(r#"tests: "login" and "Login"; "a b" and "a\u{a0}b". If"#), "{warning}");
        assert_eq!(look_alike_warning("tests", &["login", "log in", "login"]), None);
    }
}
