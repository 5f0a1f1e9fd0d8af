//! Wording that messages share.

/// A count with its noun, such as "1 test" or "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Up to `most` items with commas between, and how many more there are, such as "a, b and 3 more".
pub fn first_few(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}

/// A word as a shell needs it typed.
pub fn shell_word(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).expect("only a NUL is ever refused").into_owned()
}
