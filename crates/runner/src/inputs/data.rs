//! Files and folders that a test names by an absolute path.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::Subject;

/// These may stand before or after a path, as in `--data=/a/b` and `/a/b:/c`.
const SEPARATORS: &[u8] = b" =:,;@";
/// What these hold is not data.
const VOLATILE: [&str; 4] = ["/dev", "/proc", "/run", "/sys"];

/// The paths in the tests' arguments and environments that exist, but for the root.
pub(crate) fn named_by_tests(subject: &Subject) -> BTreeSet<&Path> {
    let words = subject.tests.iter().flat_map(|test| {
        test.args.iter().map(|arg| arg.as_bytes()).chain(test.conditions.env.values().map(String::as_bytes))
    });
    let mut paths: BTreeSet<&Path> = words.flat_map(paths_in).collect();
    paths.retain(|path| {
        path.parent().is_some() && !VOLATILE.iter().any(|folder| path.starts_with(folder)) && path.exists()
    });
    paths
}

/// From each slash that may start a path, the text up to the next separator, and up to the word's end.
fn paths_in(word: &[u8]) -> impl Iterator<Item = &Path> {
    let may_start = |at: usize| at == 0 || (at == 2 && word[0] == b'-') || SEPARATORS.contains(&word[at - 1]);
    let rests = (0..word.len()).filter(move |&at| word[at] == b'/' && may_start(at)).map(|at| &word[at..]);
    let paths = rests.flat_map(|rest| rest.split(|byte| SEPARATORS.contains(byte)).take(1).chain([rest]));
    paths.map(|path| Path::new(OsStr::from_bytes(path)))
}
