//! Test frameworks: telling which one a program has, listing its cases, and running one of them.

use std::fs;
use std::sync::LazyLock;

use regex::bytes::RegexSet;
use suitelab_model::distinct;

use super::cell_file::{Choice, NAME_BYTES};
use super::launch::Launch;
use super::record::{Input, Link, Object};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framework {
    GoogleTest,
    /// Up to version 2.
    OldCatch,
    Catch,
    Doctest,
    Unity,
    Cmocka,
    /// The user says how its cases are listed and run.
    Custom,
}

/// The functions that run a case, in the frameworks that have no filter. support/cases.c takes their calls.
pub(super) const WRAPPED: [&str; 3] = ["UnityDefaultTestRun", "UnityTestRunner", "_cmocka_run_group_tests"];

/// What a program of each framework has among its symbols or its texts. The first three are [`WRAPPED`].
const SIGNS: [(Framework, &str); 7] = [
    (Framework::Unity, r"UnityDefaultTestRun\x00"),
    (Framework::Unity, r"UnityTestRunner\x00"),
    (Framework::Cmocka, r"_cmocka_run_group_tests[\x00@]"),
    (
        Framework::GoogleTest,
        "testing8internal23MakeAndRegisterTestInfo|testing8internal30ParameterizedTestSuiteRegistry",
    ),
    (Framework::OldCatch, "--list-test-names-only"),
    (Framework::Catch, "_ZN5Catch7AutoReg"),
    (Framework::Doctest, "_ZN7doctest6detail7regTest"),
];
static SIGN_SET: LazyLock<RegexSet> = LazyLock::new(|| RegexSet::new(SIGNS.map(|(_, sign)| sign)).expect("valid"));

/// A case as its program lists it.
pub(super) struct Case {
    pub(super) name: String,
    pub(super) is_disabled: bool,
}

impl Framework {
    /// That of a link, with the indices of the [`WRAPPED`] functions that it has.
    pub(super) fn of(link: &Link) -> Option<(Self, Vec<usize>)> {
        // The program itself may have been linked without symbols.
        let objects = link.inputs.iter().filter_map(|input| match input {
            Input::Object(Object { file, .. }) => file.as_ref(),
            _ => None,
        });
        let signs = |file| Vec::from_iter(SIGN_SET.matches(&fs::read(file).unwrap_or_default()));
        let found = [&link.program].into_iter().chain(objects).map(signs).find(|found| !found.is_empty())?;
        Some((SIGNS[found[0]].0, found.into_iter().filter(|&sign| sign < WRAPPED.len()).collect()))
    }

    pub(super) fn name(self) -> &'static str {
        ["gtest", "catch2", "catch2", "doctest", "unity", "cmocka", "custom"][self as usize]
    }

    /// The launch that lists the cases of another, and runs none.
    pub(super) fn listing(self, whole: &Launch) -> Launch {
        let options: &[&str] = match self {
            Self::GoogleTest => &["--gtest_list_tests"],
            Self::OldCatch => &["--list-test-names-only"],
            Self::Catch => &["--list-tests", "--verbosity", "quiet"],
            Self::Doctest => &["--list-test-cases"],
            Self::Unity | Self::Cmocka | Self::Custom => &[],
        };
        Launch { choice: Choice::None, ..with_options(whole, options.iter().map(|option| option.to_string())) }
    }

    /// For a framework that keeps disabled cases out of its list, the launch that lists them too.
    pub(super) fn full_listing(self, whole: &Launch) -> Option<Launch> {
        (self == Self::Doctest).then(|| with_options(&self.listing(whole), ["--no-skip".to_owned()]))
    }

    /// Reads what the [`Self::listing`] of a launch has printed.
    pub(super) fn cases(self, whole: &Launch, printed: &str) -> Vec<Case> {
        let lines = printed.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        let names: Vec<String> = match self {
            Self::GoogleTest => google_cases(lines),
            // Version 2 quotes a name that starts with `#`.
            Self::OldCatch | Self::Catch => {
                let bare = |line: &str| Some(format!("#{}", line.strip_prefix("\"#")?.strip_suffix('"')?));
                lines.map(|line| bare(line).unwrap_or_else(|| line.to_owned())).collect()
            }
            Self::Doctest => {
                let is_rule = |line: &&str| line.starts_with("==========");
                lines
                    .skip_while(|line| !is_rule(line))
                    .skip(1)
                    .take_while(|line| !is_rule(line))
                    .map(String::from)
                    .collect()
            }
            Self::Unity | Self::Cmocka => {
                let listed = lines.filter_map(|line| line.strip_prefix("suitelab lists "));
                listed.filter(|name| name.len() < NAME_BYTES).map(String::from).collect()
            }
            Self::Custom => distinct(lines.map(|line| line.trim().to_owned())),
        };
        let may_disable =
            self == Self::GoogleTest && !whole.step.words.iter().any(|word| word == "--gtest_also_run_disabled_tests");
        let is_disabled = |name: &str| may_disable && name.split(['.', '/']).any(|part| part.starts_with("DISABLED_"));
        names.into_iter().map(|name| Case { is_disabled: is_disabled(&name), name }).collect()
    }

    /// The launch of one of the listed cases.
    pub(super) fn alone(self, whole: &Launch, cases: &[Case], index: usize) -> Launch {
        let name = &cases[index].name;
        let is_plain = || {
            let is_unique = cases.iter().filter(|case| case.name.eq_ignore_ascii_case(name)).count() == 1;
            is_unique && whole.step.words.len() == 1 && !name.contains(['*', '?', ',', '\\'])
        };
        let options = match self {
            _ if cases.len() == 1 => Vec::new(),
            // A filter cannot escape the signs that divide it, and the name of a type may have them.
            Self::GoogleTest => vec![format!("--gtest_filter={}", name.replace([':', '-', '*'], "?"))],
            Self::OldCatch | Self::Catch => vec![catch_filter(name)],
            Self::Doctest if is_plain() => vec![format!("--test-case={name}")],
            Self::Doctest => ["first", "last"].map(|end| format!("--{end}={}", index + 1)).into(),
            Self::Unity | Self::Cmocka | Self::Custom => Vec::new(),
        };
        let namesakes = || cases[..index].iter().filter(|case| case.name == *name).count();
        let choice = if matches!(self, Self::Unity | Self::Cmocka) {
            Choice::Named(name.clone(), namesakes())
        } else {
            Choice::All
        };
        Launch { choice, framework: Some(self), case: name.clone(), ..with_options(whole, options) }
    }

    /// Whether a filter can mean more than its case, so that the program must be asked.
    pub(super) fn has_loose_filter(self, name: &str) -> bool {
        matches!(self, Self::OldCatch | Self::Catch)
            || (self == Self::GoogleTest && name.contains([':', '-', '*', '?']))
    }

    /// Whether a case that has printed this has skipped itself.
    pub(super) fn has_skipped(self, printed: &str) -> bool {
        match self {
            Self::GoogleTest | Self::Cmocka => printed.contains("[  SKIPPED ]"),
            Self::Unity => printed.contains(" 0 Failures 1 Ignored"),
            Self::Catch => printed.contains("test cases: 1 | 1 skipped"),
            Self::OldCatch | Self::Doctest | Self::Custom => false,
        }
    }
}

fn with_options(whole: &Launch, options: impl IntoIterator<Item = String>) -> Launch {
    let mut launch = whole.clone();
    launch.step.words.extend(options);
    launch
}

/// A launch of Catch2 without some cases that its filter has taken in too, as a star in a name does.
pub(super) fn without<'a>(launch: &Launch, others: impl Iterator<Item = &'a String>) -> Launch {
    with_options(launch, others.map(|name| format!("~{}", catch_filter(name))))
}

fn catch_filter(name: &str) -> String {
    let is_special = |at, letter| r#"\,[]*~""#.contains(letter) || (at == 0 && "-/#".contains(letter));
    name.char_indices()
        .flat_map(|(at, letter)| is_special(at, letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

/// A suite's line ends in a dot, and its tests' lines are indented. A comment after either gives the parameter.
fn google_cases<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let (mut suite, mut cases) = (None, Vec::new());
    for line in lines.filter_map(|line| line.split("  # ").next()) {
        match line.strip_prefix("  ") {
            Some(test) => cases.extend(suite.map(|suite| format!("{suite}{test}"))),
            _ => suite = Some(line).filter(|line| line.ends_with('.')),
        }
    }
    cases
}
