//! Where the bytes of users' files become text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use suitelab_model::{Error, Result};

/// The stream as UTF-8, without its byte-order mark. The mark names the encoding, and otherwise `assumed` does.
///
/// Where an encoding is assumed, bytes that are not in it become U+FFFD. Without one they pass, for the caller to refuse
/// or replace.
pub(crate) fn decoded<R: Read>(reader: R, assumed: Option<&'static Encoding>) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new()
        .encoding(assumed)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// Text that may be in any encoding, such as a source file: UTF-8, or UTF-16 with a byte-order mark. Other bytes
/// become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    let mut text = Vec::with_capacity(bytes.len());
    decoded(bytes, None).read_to_end(&mut text).expect("memory is readable");
    String::from_utf8_lossy(&text).into_owned()
}

/// Reads a text file of up to 4 GiB: UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    read_up_to(path, 4 << 30, "4 GiB")
}

/// Reads a tool's report like [`read_text`], with U+FFFD for bytes that are not UTF-8, as it may quote any source.
pub(crate) fn read_lossy(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path, 4 << 30, "4 GiB")?).into_owned())
}

/// A text's lines, whether they end in LF, CRLF or CR.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

pub(crate) fn read_up_to(path: &Path, limit: u64, in_words: &str) -> Result<String> {
    String::from_utf8(read(path, limit, in_words)?)
        .map_err(|error| unreadable(path, &io::Error::new(io::ErrorKind::InvalidData, error)))
}

fn read(path: &Path, limit: u64, in_words: &str) -> Result<Vec<u8>> {
    let unreadable = |error| unreadable(path, &error);
    let too_large =
        || Error::input(format!("the file is larger than the limit of {in_words}")).in_file(path).help("split it");
    let file = File::open(path).map_err(unreadable)?;
    let bytes = file.metadata().map_err(unreadable)?.len();
    if bytes > limit {
        return Err(too_large());
    }
    // A pipe tells no size beforehand.
    let mut file = file.take(limit + 1);
    let mut text = Vec::with_capacity(bytes as usize);
    decoded(&mut file, None).read_to_end(&mut text).map_err(unreadable)?;
    if file.limit() == 0 { Err(too_large()) } else { Ok(text) }
}

/// The error for a file that cannot be read.
pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    let help = match error.kind() {
        io::ErrorKind::InvalidData => "save it as UTF-8 text",
        _ => "check the path and its permissions",
    };
    Error::input(format!("cannot read it: {error}")).in_file(path).help(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_become_text() {
        let cases: [(&[u8], &str); 7] = [
            (b"", ""),
            (b"a", "a"),
            (b"caf\xc3\xa9", "café"),
            (b"\xef\xbb\xbfcaf\xe9!", "caf\u{fffd}!"),
            (b"\xff\xfea\0\xe9\0", "aé"),
            (b"\xfe\xff\0a\0", "a\u{fffd}"),
            (b"cut \xc3", "cut \u{fffd}"),
        ];
        cases.into_iter().for_each(|(bytes, text)| assert_eq!(decode_text(bytes), text));
    }

    #[test]
    fn a_letter_that_is_cut_short_is_replaced_after_text_of_any_length() {
        for length in (0..100).chain(8180..8200) {
            let start = "a".repeat(length);
            assert_eq!(decode_text(&[start.as_bytes(), b"\xe2\x82"].concat()), start + "\u{fffd}");
        }
    }
}
