use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use suitelab_model::{Error, Result};

/// Reads a text file of up to 4 GiB: UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    read_up_to(path, 4 << 30, "4 GiB")
}

/// Reads a tool's report like [`read_text`], with U+FFFD for bytes that are not UTF-8, as it may quote any source.
pub(crate) fn read_lossy(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&decode(path, 4 << 30, "4 GiB")?).into_owned())
}

/// A text's lines, whether they end in LF, CRLF or CR.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

pub(crate) fn read_up_to(path: &Path, limit: u64, in_words: &str) -> Result<String> {
    String::from_utf8(decode(path, limit, in_words)?)
        .map_err(|error| unreadable(path, &io::Error::new(io::ErrorKind::InvalidData, error)))
}

fn decode(path: &Path, limit: u64, in_words: &str) -> Result<Vec<u8>> {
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
    let mut decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&mut file);
    decoder.read_to_end(&mut text).map_err(unreadable)?;
    if file.limit() == 0 { Err(too_large()) } else { Ok(text) }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    let help = match error.kind() {
        io::ErrorKind::InvalidData => "save it as UTF-8 text",
        _ => "check the path and its permissions",
    };
    Error::input(format!("cannot read it: {error}")).in_file(path).help(help)
}
