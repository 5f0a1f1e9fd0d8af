//! The lines of a patch that are in no hunk.

use suitelab_model::{ChangeKind, FileChange, Patch};

use super::common_end;

/// How the lines start that only introduce or sum up the hunks.
const HEADERS: [&str; 9] = ["--- ", "+++ ", "@@ ", "\\ ", " ", "diff -", "Index: ", "=====", "base-commit: "];
/// What git says of a file below `diff --git`.
const GIT_HEADERS: [&str; 10] = [
    "index ",
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "similarity index ",
    "dissimilarity index ",
    "rename ",
    "copy ",
    "Binary files ",
];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Plain,
    Git,
    /// A commit's author and message, a mail's signature, or the data of a binary file.
    Prose,
}

/// The files that change without a diff, and the lines that are not understood. Each line comes with its number.
pub(super) fn read<'a>(lines: impl Iterator<Item = (&'a str, usize)>) -> Patch {
    let (mut patch, mut part) = (Patch::default(), Part::Plain);
    for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty()) {
        let starts_with_any = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
        if line.starts_with("diff --git ") {
            part = Part::Git;
        } else if starts_commit(line) || line == "-- " || (part == Part::Git && line == "GIT binary patch") {
            part = Part::Prose;
        } else if let Some(path) = submodule(line) {
            patch.files.push(FileChange::new(path, ChangeKind::Opaque));
        } else if starts_with_any(&["diff --cc ", "diff --combined ", "Merge: "]) {
            // Git shows only a part of a merge, or nothing.
            patch.unread.push((number, line.to_owned()));
        } else if part == Part::Plain || (part == Part::Git && !starts_with_any(&GIT_HEADERS)) {
            match without_lines(line) {
                Some(path) => patch.files.push(FileChange::new(path, ChangeKind::Opaque)),
                None if starts_with_any(&HEADERS) => {}
                None => patch.unread.push((number, line.to_owned())),
            }
        }
    }
    patch
}

fn is_hash(word: &str) -> bool {
    word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The first line of `git show` or `git format-patch`.
fn starts_commit(line: &str) -> bool {
    let rest = line.strip_prefix("commit ").or_else(|| line.strip_prefix("From "));
    rest.and_then(|rest| rest.split(' ').next()).is_some_and(is_hash)
}

/// The path in what `git diff --submodule` says in place of a diff.
fn submodule(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("Submodule ")?;
    let is_range = |&at: &usize| rest[at + 1..].split_once("..").is_some_and(|(old, _)| is_hash(old));
    let range = rest.match_indices(' ').map(|(at, _)| at).find(is_range);
    Some(&rest[..range.or_else(|| rest.strip_suffix(" content")?.rfind(" contains "))?])
}

/// The path in what `diff -r` says in place of a diff.
fn without_lines(line: &str) -> Option<String> {
    if let Some(rest) = line.strip_prefix("Only in ") {
        let (folder, file) = rest.split_once(": ")?;
        return Some(format!("{}/{file}", folder.trim_end_matches('/')));
    }
    let rest = ["Binary files ", "Files ", "Symbolic links "].iter().find_map(|start| line.strip_prefix(start))?;
    let (old, new) = rest.strip_suffix(" differ")?.split_once(" and ")?;
    Some(common_end(old, new).unwrap_or(old).to_owned())
}
