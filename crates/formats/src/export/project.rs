//! The tests of a measured project, whose columns in `tests.csv` say how each is run.

use std::collections::HashSet;

use suitelab_model::words::{counted, first_few, shell_word};
use suitelab_model::{Dataset, Error, Result, distinct};

/// What a runner is given for a test. Several tests may share it.
#[derive(Clone, Copy)]
pub(super) enum Handle {
    /// The CTest entry that holds the test.
    Entry,
    /// Its name in a GoogleTest program.
    Case,
    /// A shell line.
    Command,
}

impl Handle {
    fn column(self) -> &'static str {
        match self {
            Self::Entry => "ctest",
            Self::Case => "case",
            Self::Command => "command",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Entry => "CTest entry",
            Self::Case => "GoogleTest name",
            Self::Command => "command",
        }
    }

    pub(super) fn of(self, dataset: &Dataset, test: usize) -> Option<&str> {
        let fits = !matches!(self, Self::Case) || cell(dataset, "framework", test) == Some("gtest");
        cell(dataset, self.column(), test).filter(|_| fits)
    }

    /// Refuses a test that is known to run in another way only.
    pub(super) fn check(self, dataset: &Dataset, tests: &[usize]) -> Result<()> {
        if matches!(self, Self::Command) && !dataset.attributes.contains_key(self.column()) {
            return Err(Error::input("--format sh needs the column \"command\" in tests.csv")
                .help("a dataset that is measured from a project has it; add it to any other"));
        }
        let is_project = dataset.attributes.contains_key("framework");
        let is_misfit =
            |test: usize| is_project && self.of(dataset, test).is_none() && Self::Command.of(dataset, test).is_some();
        tests.iter().find(|&&test| is_misfit(test)).map_or(Ok(()), |&test| {
            Err(Error::input(format!("test {:?} has no {}", dataset.tests[test], self.noun()))
                .help("--format sh runs any test of a project"))
        })
    }

    /// Warnings where the handles do not run exactly these tests.
    pub(super) fn doubts(self, dataset: &Dataset, tests: &[usize]) -> Vec<String> {
        let programs = matches!(self, Self::Case).then(|| several_programs(dataset, tests)).flatten();
        [self.unknown(dataset, tests), self.surplus(dataset, tests), programs].into_iter().flatten().collect()
    }

    /// Tests that were set aside have no row, and `select` lists them all the same.
    fn unknown(self, dataset: &Dataset, tests: &[usize]) -> Option<String> {
        let is_recorded = (0..dataset.tests.len()).any(|test| self.of(dataset, test).is_some());
        let unknown: Vec<usize> = tests.iter().copied().filter(|&test| self.of(dataset, test).is_none()).collect();
        let result = match self {
            Self::Entry | Self::Case if !is_recorded => return None,
            Self::Entry | Self::Case => "whose own name is written and may match nothing",
            Self::Command => "which the script leaves out",
        };
        let (count, names) = (counted(unknown.len(), "test"), first_few(&dataset.names(&unknown), 3));
        (!unknown.is_empty()).then(|| format!("tests.csv has no {} for {count}, {result}: {names}", self.noun()))
    }

    fn surplus(self, dataset: &Dataset, tests: &[usize]) -> Option<String> {
        let chosen: HashSet<usize> = tests.iter().copied().collect();
        let handles: HashSet<&str> = tests.iter().filter_map(|&test| self.of(dataset, test)).collect();
        let programs: HashSet<_> = tests.iter().map(|&test| cell(dataset, "program", test)).collect();
        let is_started = |test| !matches!(self, Self::Case) || programs.contains(&cell(dataset, "program", test));
        let runs_too =
            |&test: &usize| is_started(test) && self.of(dataset, test).is_some_and(|own| handles.contains(own));
        let others: Vec<usize> =
            (0..dataset.tests.len()).filter(|test| !chosen.contains(test)).filter(runs_too).collect();
        let (count, names) = (counted(others.len(), "more test"), first_few(&dataset.names(&others), 3));
        (!others.is_empty())
            .then(|| format!("{count} will run, for sharing a {} with a listed one: {names}", self.noun()))
    }
}

fn cell<'a>(dataset: &'a Dataset, column: &str, test: usize) -> Option<&'a str> {
    Some(dataset.attributes.get(column)?[test].as_str()).filter(|cell| !cell.is_empty())
}

fn several_programs(dataset: &Dataset, tests: &[usize]) -> Option<String> {
    let programs = distinct(tests.iter().filter_map(|&test| cell(dataset, "program", test)));
    (programs.len() > 1).then(|| {
        format!("the tests are in {} programs, and each needs the filter: {}", programs.len(), first_few(&programs, 3))
    })
}

/// A warning if a command runs a test before its turn.
pub(super) fn order_doubt(dataset: &Dataset, tests: &[usize]) -> Option<String> {
    let mut seen = HashSet::new();
    let shares = |test: &&usize| Handle::Command.of(dataset, **test).is_some_and(|command| !seen.insert(command));
    tests.iter().find(shares).map(|&test| {
        format!("\"{}\" shares its command with an earlier test, so it runs with that one", dataset.tests[test])
    })
}

/// Each command has a shell of its own, so that none can change the folder of the next or end the script. It gets no
/// input, which would be the rest of a piped script.
pub(super) fn script(commands: &[&str]) -> Vec<String> {
    const START: [&str; 4] = [
        "#!/bin/sh",
        "# Run this in the project's root, after its build.",
        "status=0",
        r#"run() { sh -c -- "$1" </dev/null || { status=1; printf 'failed: %s\n' "$1" >&2; }; }"#,
    ];
    let runs = commands.iter().map(|command| format!("run {}", shell_word(command)));
    START.into_iter().map(str::to_owned).chain(runs).chain(["exit $status".to_owned()]).collect()
}
