//! The text of the measured files, which a dataset keeps so that reports need no subject.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use suitelab_formats::decode_text;
use suitelab_model::details::Details;

/// The lines of each file that the details name.
pub(crate) fn read(dir: &Path, details: &Details) -> BTreeMap<String, Vec<String>> {
    let files: BTreeSet<&String> = (details.requirements.iter().map(|requirement| &requirement.file))
        .chain(details.mutants.iter().map(|mutant| &mutant.file))
        .chain(details.skipped.iter().map(|code| &code.file))
        .collect();
    files.into_iter().filter_map(|file| Some((file.clone(), lines(dir, file)?))).collect()
}

/// The lines of one file. A name that is no readable file, as `#line` may give, has none.
pub(crate) fn lines(dir: &Path, file: &str) -> Option<Vec<String>> {
    let bytes = fs::read(Some(dir.join(file)).filter(|path| path.is_file())?).ok()?;
    let lines: Vec<String> = decode_text(&bytes).lines().map(String::from).collect();
    (!lines.is_empty()).then_some(lines)
}

#[cfg(test)]
mod tests {
    use suitelab_model::details::Skipped;

    use super::*;

    #[test]
    fn keeps_named_files_in_any_encoding_and_place() {
        let (dir, outside) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
        fs::write(dir.path().join("a.c"), b"/* caf\xe9 */\r\n\r\nint x;").unwrap();
        fs::write(&outside, "\u{feff}int y;\n").unwrap();
        let header = outside.path().to_str().unwrap();
        let mut details = Details::default();
        details.skipped =
            ["a.c", header, "gone.y"].map(|file| Skipped { file: file.into(), ..Skipped::default() }).into();
        let sources = read(dir.path(), &details);
        assert_eq!(sources.len(), 2);
        assert_eq!(sources["a.c"], ["/* caf\u{fffd} */", "", "int x;"]);
        assert_eq!(sources[header], ["int y;"]);
    }
}
