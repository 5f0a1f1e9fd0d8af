//! The lines that an edit has touched, to which the mutants can be kept.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use suitelab_formats::{read_patch, read_text};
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
        for change in patch.files.iter().filter(|change| change.edits.iter().any(|edit| !edit.added.is_empty())) {
            // The patch may start above the subject's folder.
            let names = change.alias.iter().chain([&change.path]);
            let mut tails =
                names.flat_map(|name| std::iter::successors(Some(&**name), |rest| Some(rest.split_once('/')?.1)));
            let Some(file) = tails.find(|tail| !tail.starts_with('/') && dir.join(tail).is_file()) else { continue };
            let text = read_text(&dir.join(file))?;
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
