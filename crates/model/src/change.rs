//! A change to source files, as a patch describes it.

use std::collections::BTreeMap;
use std::ops::Range;

/// The `text` of a requirement that ran while a test's fixtures were set up. Later tests may share what it made.
pub const IN_FIXTURE: &str = "runs in a fixture";

/// All that a patch says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    /// The changed files.
    pub files: Vec<FileChange>,
    /// The lines that were not understood, each with its number. They may stand for any change.
    pub unread: Vec<(usize, String)>,
}

/// What a patch does to one file. Line numbers are those before the change, from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileChange {
    /// The path before the change, without a prefix such as `a/`; of a new file, its path.
    pub path: String,
    /// The patch's other name for the same file, as in `diff -u x.c.orig x.c`.
    pub alias: Option<String>,
    /// Where a renamed file goes.
    pub new_path: Option<String>,
    /// What becomes of the file.
    pub kind: ChangeKind,
    /// The runs of changed lines, in order.
    pub edits: Vec<Edit>,
    /// The old lines that the patch shows, removed or not.
    pub old_lines: BTreeMap<usize, String>,
}

impl FileChange {
    /// A change without edits.
    pub fn new(path: impl Into<String>, kind: ChangeKind) -> Self {
        Self { path: path.into(), kind, ..Self::default() }
    }
}

/// What becomes of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ChangeKind {
    /// Lines of it change.
    #[default]
    Edited,
    /// It is new.
    Created,
    /// It is removed.
    Deleted,
    /// It moves, and lines of it may change.
    Renamed,
    /// Only its mode changes.
    Mode,
    /// The patch does not show how it changes, as for a binary file.
    Opaque,
}

/// Neighbouring lines, and what replaces them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The old lines. If there are none, the new ones go before `removed.start`.
    pub removed: Range<usize>,
    /// The new lines.
    pub added: Vec<String>,
}
