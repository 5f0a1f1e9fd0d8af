//! File stems, anchors and link targets made from any text.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Hands out names that are safe in a path and a URL on any system, each once.
#[derive(Default)]
pub struct Names {
    taken: BTreeSet<String>,
}

impl Names {
    /// The name that a page makes of `wish`, as [`Caption::new`](crate::Caption::new) describes it.
    pub fn claim(&mut self, wish: &str) -> String {
        let base = safe(wish);
        let (mut name, mut count) = (base.clone(), 1);
        while !self.taken.insert(name.clone()) {
            count += 1;
            name = format!("{base}-{count}");
        }
        name
    }
}

fn safe(wish: &str) -> String {
    let lower = wish.to_ascii_lowercase();
    let parts = lower.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '.'));
    let parts: Vec<&str> = parts.map(|part| part.trim_matches('.')).filter(|part| !part.is_empty()).collect();
    let mut name = parts.join("-");
    name.truncate(100);
    let name = name.trim_end_matches(['.', '-']);
    // Windows keeps some names for devices, whatever follows their first dot.
    match name.split('.').next().unwrap_or(name).as_bytes() {
        [] => "item".to_owned(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9'] => {
            format!("_{name}")
        }
        _ => name.to_owned(),
    }
}

/// A relative path and its anchor, percent-encoded so that it cannot name a scheme or a host.
pub(crate) fn href(target: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');
    let encode = |text| utf8_percent_encode(text, UNSAFE).to_string();
    let target = target.trim_start_matches('/');
    match target.rsplit_once('#') {
        Some((path, anchor)) => format!("{}#{}", encode(path), encode(anchor)),
        None => encode(target),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_differ_also_where_case_does_not_count() {
        let mut names = Names::default();
        let wishes = ["Table 4.12 (a)", "../../up", "A", "a-2", "a", "", "素数", "NUL"];
        let claimed = wishes.map(|wish| names.claim(wish));
        assert_eq!(claimed, ["table-4.12-a", "up", "a", "a-2", "a-3", "item", "item-2", "_nul"]);
        assert_eq!(names.claim(&"x".repeat(300)).len(), 100);
    }

    #[test]
    fn targets_stay_relative() {
        assert_eq!(href("../my study/index.html#table-4.2"), "../my%20study/index.html#table-4.2");
        assert_eq!(href("javascript:f(\"é\")"), "javascript%3Af%28%22%C3%A9%22%29");
        assert_eq!(href("//host/a"), "host/a");
    }
}
