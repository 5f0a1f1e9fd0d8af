//! The lines that an edit has touched, to which the mutants can be kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use suitelab_formats::{decode_text, read_patch, unreadable};
use suitelab_model::{Error, Patch, Result};

use crate::git::git;

/// Lines of today's files, by the files' paths from the subject's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangedLines {
    lines: BTreeMap<String, BTreeSet<usize>>,
    new_files: BTreeSet<String>,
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
        let mut changed = Self::default();
        // The patch may start above the subject's folder, or in a folder of another name beside it.
        let names = || patch.files.iter().flat_map(|change| change.alias.iter().chain([&change.path]));
        let whole = dir.canonicalize().map_err(|error| unreadable(dir, &error))?;
        let above = names().flat_map(|name| Path::new(name).ancestors().skip(1));
        let top = above
            .filter(|top| whole.ends_with(top) && !dir.join(top).is_dir())
            .max_by_key(|top| top.components().count());
        let own = |name: &String| match top {
            Some(top) => Some(Path::new(name).strip_prefix(top).ok()?.to_str()?.to_owned()),
            None if dir.join(name).is_file() => Some(name.clone()),
            None => Some(name.split_once('/').filter(|(first, _)| !dir.join(first).exists())?.1.to_owned()),
        };
        for change in patch.files.iter().filter(|change| change.edits.iter().any(|edit| !edit.added.is_empty())) {
            let Some(file) =
                &change.alias.iter().chain([&change.path]).filter_map(own).find(|file| dir.join(file).is_file())
            else {
                continue;
            };
            let bytes = fs::read(dir.join(file)).map_err(|error| unreadable(&dir.join(file), &error))?;
            let text = decode_text(&bytes);
            let today: Vec<&str> = text.lines().collect();
            let (mut added, mut removed) = (0, 0);
            for edit in &change.edits {
                for (number, line) in ((edit.removed.start + added).saturating_sub(removed).max(1)..).zip(&edit.added) {
                    if today.get(number - 1).is_none_or(|found| found.trim() != line.trim()) {
                        let error = Error::input("the patch does not lead to this line").at(dir.join(file), number);
                        return Err(error.help("apply the patch first, or make it again from today's files"));
                    }
                    changed.lines.entry(file.to_owned()).or_default().insert(number);
                }
                (added, removed) = (added + edit.added.len(), removed + edit.removed.len());
            }
        }
        Ok(changed)
    }

    pub(crate) fn hold(&self, file: &str, line: u32) -> bool {
        self.new_files.contains(file) || self.lines.get(file).is_some_and(|lines| lines.contains(&(line as usize)))
    }
}
