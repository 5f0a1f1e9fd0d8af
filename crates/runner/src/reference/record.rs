//! What a dataset says about the tests that are set aside, and about the oracles of the others.

use std::collections::{BTreeMap, BTreeSet};

use suitelab_model::details::FlakyTest;
use suitelab_model::{Dataset, distinct};

use super::Reference;
use crate::Channels;
use crate::caveats::some_of;
use crate::describe::input;
use crate::set_aside::{Aside, Cause};

impl Reference<'_> {
    pub(crate) fn tests_set_aside(&self) -> impl Iterator<Item = Aside> {
        self.problems.iter().map(|(&test, problem)| problem.set_aside(&self.tests[test]))
    }

    /// Adds to a dataset's details the flaky tests, and to its caveats what limits the others.
    pub(crate) fn record(&self, dataset: &mut Dataset) {
        for (&test, problem) in &self.problems {
            let test = &self.tests[test];
            if problem.cause == Cause::Flaky {
                dataset.details.flaky.push(FlakyTest { test: test.name.clone(), input: input(test) });
            }
        }
        let total = self.runs.len();
        let unsteady_files = self.runs.keys().flat_map(|&test| self.tests[test].unsteady_files.values());
        let unsteady_files = some_of(&distinct(unsteady_files));
        let mut left_out: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (index, test) in self.runs.keys().map(|index| (index, &self.tests[*index])) {
            let channels =
                self.narrowed.get(index).into_iter().flat_map(|channels| channels.in_words()).map(String::from);
            let files = (!test.unsteady_files.is_empty()).then(|| format!("the content of {unsteady_files}"));
            channels.chain(files).for_each(|part| left_out.entry(part).or_default().push(&test.name));
        }
        dataset.caveats.extend(left_out.iter().map(|(part, tests)| {
            let (count, tests) = (tests.len(), some_of(tests));
            format!(
                "The oracle of {count} of {total} tests leaves out {part}, where runs of the original differ: {tests}."
            )
        }));
        let by_verdict = self.runs.keys().filter(|&&test| self.tests[test].oracle() == Channels::VERDICT).count();
        if by_verdict > 0 {
            dataset.provenance.insert("oracle".to_owned(), format!("verdict, on {by_verdict} of {total} tests"));
        }
        if !self.forgotten.is_empty() {
            let tests: Vec<&str> = self.forgotten.keys().map(|&test| &*self.tests[test].name).collect();
            let files = Vec::from_iter(self.forgotten.values().flatten().collect::<BTreeSet<_>>());
            dataset.caveats.push(format!(
                "The original looks for files of the subject that are not in its working folder ({}), on these \
                 tests: {}. To give it copies, list them in `fixtures`.",
                some_of(&files),
                some_of(&tests)
            ));
        }
        let hurried = self.hurried.iter().filter(|test| self.is_kept(**test));
        let hurried: Vec<&str> = hurried.map(|&test| &*self.tests[test].name).collect();
        if !hurried.is_empty() {
            dataset.caveats.push(format!(
                "With coverage probes these tests are slow and fail, as a test does that limits its own time: {}. \
                 Their coverage is what they had reached by then. Their kills are measured without probes.",
                some_of(&hurried)
            ));
        }
        if self.is_blind {
            dataset.caveats.push(
                "This system does not allow ptrace, so a write or an allocation that the original was refused would \
                 not have been noticed."
                    .to_owned(),
            );
        }
    }
}
