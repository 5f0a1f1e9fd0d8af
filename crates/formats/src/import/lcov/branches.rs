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
        let is_v8 = are_ranges(&listed) || is_script(file);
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
        let dataset = &mut imported.dataset;
        // Equal lists are no comfort: the two arms of a `?:` get the same number and line in different runs.
        let only_ranges = self.first.iter().all(|(file, listed)| is_script(file) && are_ranges(listed));
        if self.is_from_v8 || (only_ranges && !self.first.is_empty()) {
            dataset.criteria.remove("branch");
            dataset.details.requirements.retain(|requirement| requirement.criterion != "branch");
            imported.warnings.push(
                "branch is left out: c8 and Node.js list V8's ranges, and number them anew in each run, so a number \
                 is no one branch; for branches, measure with nyc or another tool built on Istanbul"
                    .to_owned(),
            );
        } else if let Some((file, line)) = self.differing.first() {
            dataset.caveats.push(format!(
                "Lines whose branches differ between the tests' programs, as in a template with other instances: {}, \
                 such as {file}:{line}. Their branches are matched by number, as lcov matches them.",
                self.differing.len()
            ));
        }
    }
}

fn is_script(file: &str) -> bool {
    SCRIPTS.iter().any(|extension| file.ends_with(extension))
}

/// A decision has two branches or more, and V8's ranges have one each.
fn are_ranges(listed: &Listed) -> bool {
    listed.values().flatten().all(|(_, branch)| branch == "0")
}
