//! Whether the sections of a source file mean the same branch by the same numbers.

use std::collections::{BTreeMap, BTreeSet};

use crate::import::Imported;

/// The extensions of files that V8 runs.
const SCRIPTS: [&str; 10] = [".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte"];

/// The blocks and branches of one section by line. A line that it lists without branches has an empty set.
pub(super) type Listed = BTreeMap<u32, BTreeSet<(String, String)>>;

/// The branches that each source file's lines were first listed with, and where a later section differs.
#[derive(Default)]
pub(super) struct Numbering {
    first: BTreeMap<String, Listed>,
    differing: BTreeSet<(String, u32)>,
    is_from_v8: bool,
}

impl Numbering {
    pub(super) fn add(&mut self, file: &str, listed: Listed) {
        // Such a section was captured without branches.
        if listed.values().all(BTreeSet::is_empty) {
            return;
        }
        // A decision has two branches or more, and V8's ranges have one each.
        let has_ranges = listed.values().flatten().all(|(_, branch)| branch == "0");
        let is_v8 = has_ranges || SCRIPTS.iter().any(|extension| file.ends_with(extension));
        let first = self.first.entry(file.to_owned()).or_default();
        for (line, branches) in listed {
            if *first.entry(line).or_insert_with(|| branches.clone()) != branches {
                self.differing.insert((file.to_owned(), line));
                self.is_from_v8 |= is_v8;
            }
        }
    }

    /// Leaves out the criterion if its columns mean nothing.
    pub(super) fn judge(self, imported: &mut Imported) {
        let Some((file, line)) = self.differing.first() else { return };
        let dataset = &mut imported.dataset;
        if self.is_from_v8 {
            dataset.criteria.remove("branch");
            dataset.details.requirements.retain(|requirement| requirement.criterion != "branch");
            imported.warnings.push(format!(
                "branch is left out: the tests list different branches for {file}:{line}. c8 and Node.js number V8's \
                 ranges anew in each run, so a number is no one branch; for branches, measure with nyc or another \
                 tool built on Istanbul"
            ));
        } else {
            dataset.caveats.push(format!(
                "Lines whose branches differ between the tests' programs, as in a template with other instances: {}, \
                 such as {file}:{line}. Their branches are matched by number, as lcov matches them.",
                self.differing.len()
            ));
        }
    }
}
