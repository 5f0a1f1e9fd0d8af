//! The tests of a report, each under a name of its own.

use std::collections::{HashMap, HashSet};

use super::schema::{Id, Report, Test};
use crate::import::mutation_runs::{Namesakes, Runs, one_line, some_of};

/// A report's tests.
#[derive(Default)]
pub(super) struct Tests {
    /// The dataset's numbers by id.
    pub(super) numbers: HashMap<String, u32>,
    names: Namesakes,
    /// Whether the tool defines every test, so that another killer is none.
    is_closed: bool,
    renamed: Vec<String>,
    merged: Vec<String>,
    undefined: Vec<String>,
    strangers: Vec<String>,
}

impl Tests {
    /// Tests that share a name are told apart by their file, then by a count.
    pub(super) fn define(report: &Report, runs: &mut Runs) -> Self {
        let given = |test: &Test| Some(one_line(test.name.as_ref()?)).filter(|name| !name.is_empty());
        let files = report.test_files.iter().flatten();
        let all = files.flat_map(|(path, file)| file.tests.iter().map(move |test| (path, test)));
        let (mut tests, mut defined, mut counts) = (Self::default(), Vec::new(), HashMap::<_, usize>::new());
        let mut ids = HashSet::new();
        for (path, test) in all {
            let id = test.id.as_ref().map(Id::text).or_else(|| given(test)).unwrap_or_default();
            if ids.insert(id.clone()) {
                *counts.entry(given(test)).or_default() += 1;
                defined.push((id, path, given(test)));
            } else {
                tests.merged.push(given(test).unwrap_or(id));
            }
        }
        for (id, path, given) in defined {
            let name = tests.names.name(&match &given {
                Some(name) if counts[&given] == 1 => name.clone(),
                _ => one_line(&format!("{path}: {}", given.as_deref().unwrap_or("(no name)"))),
            });
            tests.numbers.insert(id, runs.test(&name));
            if given.as_ref() != Some(&name) {
                tests.renamed.push(name);
            }
        }
        tests.is_closed = report.framework["name"] == "StrykerJS" && !tests.numbers.is_empty();
        tests
    }

    pub(super) fn number(&mut self, id: &Id, runs: &mut Runs) -> u32 {
        *self.numbers.entry(id.text()).or_insert_with_key(|id| {
            self.undefined.push(id.clone());
            runs.test(&self.names.name(&one_line(id)))
        })
    }

    /// StrykerJS gives the title of whatever failed: also a hook, or a test whose title the mutant changed.
    pub(super) fn killer(&mut self, id: &Id, runs: &mut Runs) -> Option<u32> {
        if self.is_closed && !self.numbers.contains_key(&id.text()) {
            self.strangers.push(id.text());
            return None;
        }
        Some(self.number(id, runs))
    }

    pub(super) fn warn(mut self, runs: &mut Runs) {
        self.strangers.sort();
        self.strangers.dedup();
        for (names, what) in [
            (self.renamed, "tests that share a name or have none were renamed"),
            (self.merged, "the report gives these tests the id of another, so they are one test with it"),
            (self.undefined, "tests that the report does not define are named by their ids"),
            (self.strangers, "killers that are hooks, or titles that a mutant changed, are no tests and are left out"),
        ] {
            runs.warnings.extend((!names.is_empty()).then(|| format!("{what}: {}", some_of(&names))));
        }
    }
}
