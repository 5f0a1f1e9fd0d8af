//! Wording that messages share.

/// A count with its noun, such as "1 test" or "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A word as a shell needs it typed.
pub fn shell_word(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).expect("only a NUL is ever refused").into_owned()
}
