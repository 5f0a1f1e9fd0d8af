//! Any bytes as text that is safe to show in a terminal.

use std::ffi::OsStr;
use std::process::Command;

/// Bytes as text on one line. Control characters, invisible ones and bytes that are not UTF-8 become escapes such as
/// `\n`, `\u{202e}` and `\xff`.
pub fn printable(bytes: &[u8]) -> String {
    pieces(bytes).map(|piece| piece.shown()).collect()
}

/// One character, or one byte that belongs to none.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Character(char),
    Byte(u8),
}

pub(crate) fn pieces(bytes: &[u8]) -> impl Iterator<Item = Piece> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let strays = chunk.invalid().iter().copied().map(Piece::Byte);
        chunk.valid().chars().map(Piece::Character).chain(strays)
    })
}

impl Piece {
    fn is_visible(self) -> bool {
        match self {
            Self::Character(character) => "\"'\\".contains(character) || character.escape_debug().len() == 1,
            Self::Byte(_) => false,
        }
    }

    pub(crate) fn shown(self) -> String {
        match self {
            Self::Character(character) if self.is_visible() => character.to_string(),
            Self::Character(character) if character.is_ascii() => (character as u8).escape_ascii().to_string(),
            Self::Character(character) => character.escape_unicode().to_string(),
            Self::Byte(byte) => byte.escape_ascii().to_string(),
        }
    }
}

/// A word as a shell needs it typed. One with bytes that cannot be shown takes the form `$'…'`.
pub(crate) fn shell_word(word: &OsStr) -> String {
    let bytes = word.as_encoded_bytes();
    let quoted = word.to_str().filter(|_| pieces(bytes).all(Piece::is_visible)).map(shlex::try_quote);
    match quoted {
        Some(Ok(quoted)) => quoted.into_owned(),
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}

/// A command with its folder and its variables, as one line for a shell.
pub(crate) fn shell_line(command: &Command) -> String {
    let assignment = |(name, value): (&OsStr, Option<&OsStr>)| {
        Some(format!("{}={}", printable(name.as_encoded_bytes()), shell_word(value?)))
    };
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(shell_word);
    let line = command.get_envs().filter_map(assignment).chain(words).collect::<Vec<_>>().join(" ");
    match command.get_current_dir() {
        Some(folder) => format!("(cd {} && {line})", shell_word(folder.as_os_str())),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn nothing_reaches_the_terminal_that_could_steer_it() {
        assert_eq!(printable(b"\x1b[2J\r\n\0\xff\x7f"), r"\x1b[2J\r\n\x00\xff\x7f");
        assert_eq!(printable("é 日本 \"a\\b\" \u{202e}\u{9b}".as_bytes()), r#"é 日本 "a\b" \u{202e}\u{9b}"#);
    }

    #[test]
    fn a_shell_reads_each_word_back() {
        let words: [&[u8]; 7] =
            [b"", b"a b", b"it's", b"$(false) `x` *", b"a\n\x1b'\\\"1", b"caf\xe9a", "é".as_bytes()];
        let mut command = Command::new("printf");
        command.arg("%s|").args(words.map(OsStr::from_bytes)).current_dir("/").env("A", "b c");
        let line = shell_line(&command);
        assert!(!line.contains(char::is_control), "{line}");
        let printed = Command::new("bash").args(["-c", &line]).output().unwrap().stdout;
        assert_eq!(printed, words.map(|word| [word, b"|"].concat()).concat());
    }
}
