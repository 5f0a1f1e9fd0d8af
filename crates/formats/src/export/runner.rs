//! A list of tests as a test runner reads it.

use std::collections::HashSet;

use suitelab_model::{Dataset, Error, Result, distinct};

use super::project::{self, Handle};
use super::{pytest, robot};

/// Who reads a list of tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runner {
    /// One name a line.
    List,
    /// Node ids, for `pytest @FILE`.
    Pytest,
    /// The value of `--gtest_filter`.
    Gtest,
    /// Names, for `ctest --tests-from-file FILE`.
    Ctest,
    /// Options, for `robot --argumentfile FILE`.
    Robot,
    /// A shell script of the tests' commands.
    Sh,
}

impl std::str::FromStr for Runner {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, runner)| runner).ok_or_else(|| Error::unknown("format", name, Self::ALL.map(|(name, _)| name)))
    }
}

impl Runner {
    const ALL: [(&str, Self); 6] = [
        ("list", Self::List),
        ("pytest", Self::Pytest),
        ("gtest", Self::Gtest),
        ("ctest", Self::Ctest),
        ("robot", Self::Robot),
        ("sh", Self::Sh),
    ];

    /// The lines that make it run these tests and no other of the dataset, or the name that it cannot be given.
    pub fn lines(self, dataset: &Dataset, tests: &[usize]) -> Result<Vec<String>> {
        if let Some(handle) = self.handle() {
            handle.check(dataset, tests)?;
        }
        let names = self.names(dataset, tests);
        if let Some((name, reason)) = names.iter().find_map(|name| Some((name, self.objection(name)?))) {
            return Err(refusal(name, reason));
        }
        self.check_others(dataset, tests)?;
        // Given nothing, these runners would run everything.
        Ok(match self {
            Self::Pytest if names.is_empty() => vec!["--deselect=".into()],
            Self::Gtest if names.is_empty() => vec!["-*".into()],
            Self::Robot if names.is_empty() => vec!["--test (no test was chosen)".into(), "--runemptysuite".into()],
            Self::List | Self::Ctest => names.into_iter().map(str::to_owned).collect(),
            Self::Pytest => names.into_iter().map(pytest::argument).collect(),
            Self::Gtest => vec![names.join(":")],
            Self::Robot => names.into_iter().map(robot::option).collect(),
            Self::Sh => project::script(&names),
        })
    }

    fn handle(self) -> Option<Handle> {
        match self {
            Self::Ctest => Some(Handle::Entry),
            Self::Gtest => Some(Handle::Case),
            Self::Sh => Some(Handle::Command),
            Self::List | Self::Pytest | Self::Robot => None,
        }
    }

    /// What it is given for these tests, before any escaping.
    fn names<'a>(self, dataset: &'a Dataset, tests: &[usize]) -> Vec<&'a str> {
        let handle = |test: usize| self.handle()?.of(dataset, test);
        match self {
            Self::List | Self::Pytest => dataset.names(tests),
            Self::Robot => tests.iter().map(|&test| robot::name(dataset, test)).collect(),
            Self::Ctest | Self::Gtest => {
                distinct(tests.iter().map(|&test| handle(test).unwrap_or(dataset.tests[test].as_str())))
            }
            Self::Sh => distinct(tests.iter().filter_map(|&test| handle(test))),
        }
    }

    /// Warnings where it may not run exactly these tests.
    pub fn doubts(self, dataset: &Dataset, tests: &[usize]) -> Vec<String> {
        let names = self.names(dataset, tests);
        let first = |is_odd: fn(&str) -> bool, what: &str| {
            names.iter().find(|name| is_odd(name)).map(|name| format!("\"{name}\" {what}"))
        };
        let mut doubts = match self {
            Self::Pytest => Vec::from_iter(first(
                |name| !name.contains("::") && !name.ends_with(".py"),
                "is no pytest node id (FILE::TEST), so it will match no test",
            )),
            Self::Gtest => {
                let is_disabled = |name: &str| name.split(['.', '/']).any(|part| part.starts_with("DISABLED_"));
                let misfit =
                    first(|name| !name.contains('.'), "is no GoogleTest name (SUITE.TEST), so it will match no test");
                misfit.into_iter().chain(first(is_disabled, "runs only with --gtest_also_run_disabled_tests")).collect()
            }
            Self::Robot => robot::doubts(dataset, tests),
            Self::List | Self::Ctest | Self::Sh => Vec::new(),
        };
        doubts.extend(self.handle().into_iter().flat_map(|handle| handle.doubts(dataset, tests)));
        doubts
    }

    /// A warning if it may not run the tests in the order given.
    pub fn order_doubt(self, dataset: &Dataset, tests: &[usize]) -> Option<String> {
        match self {
            Self::List => None,
            Self::Pytest => pytest::parted(&dataset.names(tests)).map(|[first, second]| {
                format!(
                    "if \"{first}\" and \"{second}\" share a parameter of a fixture with a scope above function, pytest \
                     moves them together; the manual's page on runners has a hook that keeps the order"
                )
            }),
            Self::Sh => project::order_doubt(dataset, tests),
            Self::Gtest | Self::Ctest | Self::Robot => {
                (tests.len() > 1).then(|| "this runner takes the tests but not their order".to_owned())
            }
        }
    }

    fn objection(self, name: &str) -> Option<&'static str> {
        // Python also splits lines at the rarer ones.
        let breaks = ['\n', '\r', '\0', '\x0b', '\x0c', '\x1c', '\x1d', '\x1e', '\u{85}', '\u{2028}', '\u{2029}'];
        match self {
            Self::Sh if !name.contains('\0') => None,
            _ if name.contains(breaks) => Some("it holds a line break or a null"),
            Self::Pytest if name.split("::").next().is_some_and(|file| file.contains('[')) => {
                Some("pytest takes no \"[\" in a file's path")
            }
            Self::Gtest if name.contains(['*', '?', ':', '-']) => {
                Some("a GoogleTest filter has no escape for \"*\", \"?\", \":\" and \"-\"")
            }
            _ => None,
        }
    }

    /// Refuses a name that would also run a test that was not chosen.
    fn check_others(self, dataset: &Dataset, tests: &[usize]) -> Result<()> {
        let (found, reason) = match self {
            Self::Pytest => {
                let chosen: HashSet<&str> = dataset.names(tests).into_iter().collect();
                let mut others = dataset.tests.iter().filter(|name| !chosen.contains(name.as_str()));
                let found = others.find_map(|other| Some((pytest::parent(other, &chosen)?, other)));
                (found, "pytest runs all that is below a node")
            }
            Self::Robot => {
                // Equal names may be two runs of one test, and only get a warning.
                let differ =
                    |&(test, other): &(usize, usize)| robot::name(dataset, test) != robot::name(dataset, other);
                let found = robot::twins(dataset, tests).find(differ);
                let found = found.map(|(test, other)| (dataset.tests[test].as_str(), &dataset.tests[other]));
                (found, "Robot Framework ignores case, spaces and underscores, and takes a short name in every suite")
            }
            _ => return Ok(()),
        };
        found.map_or(Ok(()), |(name, other)| Err(refusal(name, &format!("{reason}, so \"{other}\" would run too"))))
    }
}

fn refusal(name: &str, reason: &str) -> Error {
    Error::input(format!("test {name:?} cannot be written in this format: {reason}"))
        .help("rename the test, or take the names from --json without --format")
}
