//! The preprocessor's line markers.

use std::fmt;

/// A line such as `# 12 "stack.h" 1 3`.
#[derive(Clone, Debug)]
pub struct Marker {
    /// The number of the next line.
    pub line: u32,
    /// That line's file.
    pub file: String,
    /// Whether an `#include` of the file begins here.
    pub enters: bool,
    /// Whether the text comes from a system header.
    pub system: bool,
    returns: bool,
    is_extern_c: bool,
}

impl Marker {
    /// Reads a line, if it is a marker.
    pub fn parse(content: &str) -> Option<Self> {
        let (line, rest) = content.strip_prefix("# ")?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        let [enters, returns, system, is_extern_c] =
            ["1", "2", "3", "4"].map(|flag| flags.split_whitespace().any(|found| found == flag));
        Some(Self { line: line.parse().ok()?, file: unescape(file), enters, system, returns, is_extern_c })
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\012");
        write!(f, "# {} \"{file}\"", self.line)?;
        let flags = [self.enters, self.returns, self.system, self.system && self.is_extern_c];
        (1..).zip(flags).filter(|(_, is_set)| *is_set).try_for_each(|(flag, _)| write!(f, " {flag}"))
    }
}

/// Compilers write quotes and backslashes in a file's name with a backslash, and clang other bytes in octal.
fn unescape(name: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = name.as_bytes();
    loop {
        let (byte, tail) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', tail @ ..] => {
                ((a - b'0') * 64 + (b - b'0') * 8 + (c - b'0'), tail)
            }
            [b'\\', byte, tail @ ..] | [byte, tail @ ..] => (*byte, tail),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = tail;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_unescaped() {
        assert_eq!(unescape(r#"caf\303\251 \"x\".c"#), "café \"x\".c");
    }
}
