//! The members of a static library, in the format of GNU `ar`.

use std::fs;
use std::path::Path;

const HEADER_BYTES: usize = 60;

/// The content of each object in an archive. A thin archive only names them, from the `folder` that it was made for.
pub(super) fn members(archive: &[u8], folder: &Path) -> Option<Vec<Vec<u8>>> {
    let is_thin = archive.starts_with(b"!<thin>\n");
    let mut rest = archive.strip_prefix(if is_thin { b"!<thin>\n" } else { b"!<arch>\n" })?;
    let (mut names, mut found) = (&[][..], Vec::new());
    while let Some(header) = rest.split_off(..HEADER_BYTES) {
        let name = str::from_utf8(&header[..16]).ok()?.trim_end();
        let size: usize = str::from_utf8(&header[48..58]).ok()?.trim().parse().ok()?;
        let is_table = ["/", "//", "/SYM64/"].contains(&name);
        if is_thin && !is_table {
            let start: usize = name.strip_prefix('/')?.trim_end_matches(['/', ' ']).parse().ok()?;
            let name = names.get(start..)?.split(|byte: &u8| *byte == b'\n').next()?.strip_suffix(b"/")?;
            found.push(fs::read(folder.join(str::from_utf8(name).ok()?)).ok()?);
            continue;
        }
        let content = rest.split_off(..size)?;
        rest = rest.get(size % 2..).unwrap_or_default();
        match name {
            "//" => names = content,
            _ if is_table => {}
            _ => found.push(content.to_vec()),
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn reads_what_ar_writes() {
        let dir = tempfile::tempdir().unwrap();
        let files = [("a.o", "odd"), ("a_name_of_more_than_sixteen_letters.o", "even"), ("fifteen_chars.o", "x")];
        files.iter().for_each(|(name, content)| fs::write(dir.path().join(name), content).unwrap());
        for mode in ["qc", "qcT"] {
            let mut ar = Command::new("ar");
            assert!(ar.current_dir(&dir).args([mode, mode]).args(files.map(|file| file.0)).status().unwrap().success());
            let found = members(&fs::read(dir.path().join(mode)).unwrap(), dir.path()).unwrap();
            assert_eq!(found, files.map(|file| file.1.as_bytes()));
        }
        assert_eq!(members(b"GROUP ( libm.so )", dir.path()), None);
    }
}
