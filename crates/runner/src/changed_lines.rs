//! The lines that an edit has touched, to which the mutants can be kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use suitelab_formats::{decode_text, read_patch, unreadable};
use suitelab_model::{ChangeKind, Error, FileChange, Patch, Result};

use crate::git::git;
use crate::subject::{CODE, has_extension};

const APPLY: &str = "apply the patch first, or make it again in the subject's folder, as with `git diff --relative`";

/// Lines of today's files, by the files' paths from the subject's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangedLines {
    lines: BTreeMap<PathBuf, BTreeSet<usize>>,
    new_files: BTreeSet<String>,
    /// The first line of the patch that was not understood, with its number.
    unread: Option<(usize, String)>,
}

impl ChangedLines {
    /// What differs from the last commit in a folder of a git repository, with the files that git does not know yet.
    pub fn uncommitted(dir: &Path) -> Result<Self> {
        let with_help = |error: Error| error.help("give a patch of the edit, as in --diff change.patch");
        let options =
            ["--no-color", "--no-ext-diff", "--no-renames", "--relative", "--src-prefix=a/", "--dst-prefix=b/"];
        let patch = git(dir, &[&["diff"], &options[..], &["HEAD"]].concat()).map_err(with_help)?;
        let unknown = git(dir, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let new_files = String::from_utf8_lossy(&unknown).split_terminator('\0').map(String::from).collect();
        Ok(Self { new_files, ..Self::of(&read_patch(&patch[..], dir)?, dir)? })
    }

    /// The lines that a patch adds or changes. The files in `dir` must have it applied.
    pub fn of(patch: &Patch, dir: &Path) -> Result<Self> {
        let mut changed = Self { unread: patch.unread.first().cloned(), ..Self::default() };
        let (opaque, shown): (Vec<_>, Vec<_>) =
            patch.files.iter().partition(|change| change.kind == ChangeKind::Opaque);
        // The patch may start above the subject's folder, or in a folder of another name beside it.
        let whole = dir.canonicalize().map_err(|error| unreadable(dir, &error))?;
        let above = shown.iter().flat_map(|change| names(change)).flat_map(|name| Path::new(name).ancestors().skip(1));
        let top = above
            .filter(|top| whole.ends_with(top) && !dir.join(top).is_dir())
            .max_by_key(|top| top.components().count());
        let own = |name: &str| match (top, name.split_once('/')) {
            (Some(top), _) => Some(dir.join(Path::new(name).strip_prefix(top).ok()?)),
            (None, Some((first, rest))) if !dir.join(first).exists() => Some(dir.join(rest)),
            (None, _) => Some(dir.join(name)),
        };
        // `diff -r` names such a file with the folder that it compares.
        let hidden =
            opaque.iter().flat_map(|change| [&*change.path, change.path.split_once('/').unwrap_or_default().1]);
        if let Some(file) = hidden.filter(|name| !name.is_empty()).filter_map(own).find(|path| holds_code(path)) {
            let help = "make the patch with `diff -ruN`, or take out the lines that name this file";
            return Err(Error::input("the patch names this code, and does not show its lines")
                .in_file(file)
                .help(help));
        }
        for change in shown.iter().filter(|change| change.edits.iter().any(|edit| !edit.added.is_empty())) {
            let places: Vec<PathBuf> = names(change).filter_map(own).collect();
            if let Some(file) = places.iter().find(|file| file.is_file()) {
                let name = file.strip_prefix(dir).unwrap_or(file).to_owned();
                changed.lines.entry(name).or_default().extend(added_lines(change, file)?);
            } else if let Some(file) = places.iter().find(|file| has_extension(file, &CODE)) {
                return Err(Error::input("the patch changes this file, which is not there").in_file(file).help(APPLY));
            }
        }
        Ok(changed)
    }

    /// What a dataset must say if the patch was not all understood.
    pub(crate) fn caveat(&self) -> Option<String> {
        let (number, text) = self.unread.as_ref()?;
        Some(format!(
            "Line {number} of the patch is not understood, so it may stand for a change that is not mutated: {text}"
        ))
    }

    pub(crate) fn hold(&self, file: &str, line: u32) -> bool {
        self.new_files.contains(file)
            || self.lines.get(Path::new(file)).is_some_and(|lines| lines.contains(&(line as usize)))
    }
}

/// What a file may be called after the change.
fn names(change: &FileChange) -> impl Iterator<Item = &str> {
    change.alias.iter().chain([change.new_path.as_ref().unwrap_or(&change.path)]).map(|name| name.trim_end())
}

fn holds_code(path: &Path) -> bool {
    let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
    (path.is_file() && has_extension(path, &CODE))
        || entries.any(|entry| !entry.path().is_symlink() && holds_code(&entry.path()))
}

/// Where today's `file` has the lines that a change adds.
fn added_lines(change: &FileChange, file: &Path) -> Result<Vec<usize>> {
    let bytes = fs::read(file).map_err(|error| unreadable(file, &error))?;
    let text = decode_text(&bytes);
    let today: Vec<&str> = text.lines().collect();
    let (mut numbers, mut removed) = (Vec::new(), 0);
    for edit in &change.edits {
        let first = (edit.removed.start + numbers.len()).saturating_sub(removed).max(1);
        for (number, line) in (first..).zip(&edit.added) {
            if today.get(number - 1).is_none_or(|found| found.trim() != line.trim()) {
                return Err(Error::input("the patch does not lead to this line").at(file, number).help(APPLY));
            }
            numbers.push(number);
        }
        removed += edit.removed.len();
    }
    Ok(numbers)
}
