//! Files and folders that a test or the program's text names by an absolute path.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::is_of_the_system;
use crate::Subject;

/// These may stand before or after a path, as in `--data=/a/b` and `/a/b:/c`.
const SEPARATORS: &[u8] = b" \t\r\0=:,;@<>()[]\"'";
/// A path may hold this many separators, such as spaces.
const INNER_SEPARATORS: usize = 8;
const PATH_BYTES: usize = 4096;
/// What these hold is not data.
const VOLATILE: [&str; 4] = ["/dev", "/proc", "/run", "/sys"];
const SHARED_FOLDERS: [&str; 3] = ["/", "/tmp", "/var/tmp"];
/// A folder with more files or bytes than these is not read through.
const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 1 << 30;

pub(super) fn named_by_tests(subject: &Subject) -> BTreeSet<PathBuf> {
    let texts = subject.tests.iter().flat_map(|test| {
        let files = test.files.iter().map(|(_, content)| &content[..]);
        test.args.iter().map(|arg| arg.as_bytes()).chain([&test.stdin[..]]).chain(files)
    });
    plausible(texts.flat_map(paths_in).collect())
}

/// The paths with which a string begins in the `included` files, such as `"/data/%d.txt"`, or in a macro of the flags.
pub(super) fn named_by_code(subject: &Subject, included: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let own = included.iter().filter(|file| !is_of_the_system(file));
    let flags = subject.source_flags.values().flatten().chain(&subject.flags).filter(|flag| flag.contains("\"/"));
    let texts =
        own.filter_map(|file| fs::read(subject.dir.join(file)).ok()).chain(flags.map(|flag| flag.clone().into()));
    let mut paths = BTreeSet::new();
    for text in texts {
        for string in text.split(|&byte| byte == b'"').skip(1).filter(|string| string.starts_with(b"/")) {
            let start = string.split(|byte| b"%\\\n".contains(byte)).next().unwrap_or_default();
            let path = Path::new(OsStr::from_bytes(start));
            let is_cut_in_a_name = string.get(start.len()) == Some(&b'%') && !start.ends_with(b"/");
            paths.extend(if is_cut_in_a_name { path.parent() } else { Some(path) }.map(Path::to_owned));
        }
    }
    // A prefix such as "/usr/local/" says where the program is installed, not what it reads.
    paths.retain(|path| {
        !(path.is_dir() && (is_of_the_system(path) || path.components().count() <= 3 && path.starts_with("/usr")))
    });
    plausible(paths.iter().map(PathBuf::as_path).collect())
}

/// Each stretch of a text that starts with a slash and could be a path.
fn paths_in(text: &[u8]) -> impl Iterator<Item = &Path> {
    let starts = (0..text.len()).filter(|&at| {
        let follows_a_short_option = at == 2 && text[0] == b'-';
        text[at] == b'/'
            && (at == 0 || follows_a_short_option || text[at - 1] == b'\n' || SEPARATORS.contains(&text[at - 1]))
    });
    starts.flat_map(|start| {
        let rest = &text[start..text.len().min(start + PATH_BYTES)];
        let line = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let ends = (1..=line.len()).filter(|&end| line.get(end).is_none_or(|byte| SEPARATORS.contains(byte)));
        ends.take(1 + INNER_SEPARATORS).map(|end| Path::new(OsStr::from_bytes(&line[..end])))
    })
}

/// The paths that exist, or that may come to exist as their first folder does.
fn plausible(paths: BTreeSet<&Path>) -> BTreeSet<PathBuf> {
    let is_plausible = |path: &&Path| {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_path_buf());
        path.components().take(2).collect::<PathBuf>().exists()
            && !SHARED_FOLDERS.iter().any(|folder| real == Path::new(folder))
            && !VOLATILE.iter().any(|folder| path.starts_with(folder) || real.starts_with(folder))
    };
    paths.into_iter().filter(is_plausible).map(Path::to_owned).collect()
}

/// All that lies under a path, unless that is too much. A folder of programs, as in `$PATH`, is not entered.
pub(super) fn contents(path: &Path) -> Option<Vec<PathBuf>> {
    if path.ends_with("bin") || path.ends_with("sbin") {
        return Some(Vec::new());
    }
    let (mut found, mut next, mut bytes) = (entries(path), 0, 0);
    while let Some(entry) = found.get(next) {
        bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        found.extend(entries(entry));
        next += 1;
        if found.len() > MOST_FILES || bytes > MOST_BYTES {
            return None;
        }
    }
    Some(found)
}

/// A folder's entries in order, without git's and the folders that suitelab writes.
pub(super) fn entries(folder: &Path) -> Vec<PathBuf> {
    let is_output = |path: &PathBuf| {
        path.is_dir()
            && (path.ends_with(".git")
                || path.extension().is_some_and(|extension| extension == "parts")
                || path.join(".suitelab-files").exists())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut entries: Vec<PathBuf> = entries.filter(|path| !is_output(path)).collect();
    entries.sort();
    entries
}
