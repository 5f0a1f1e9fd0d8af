//! How one test of a project is started, and how its verdict is read.

use std::collections::BTreeMap;
use std::time::Duration;

use regex::bytes::RegexSet;
use suitelab_model::words::shell_word;

use super::cell_file::Choice;
use super::frameworks::Framework;
use super::site::Site;
use crate::server::Ending;

/// One test: a whole entry of the project's list of tests, or one case of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Launch {
    /// What must pass before it.
    pub(super) setup: Vec<Step>,
    pub(super) step: Step,
    pub(super) choice: Choice,
    pub(super) framework: Option<Framework>,
    /// The name that the framework takes.
    pub(super) case: String,
    /// The name of its CTest entry.
    pub(super) ctest: String,
    /// Its program, from the project's top, if that is a file of the project.
    pub(super) program: String,
    /// Its [`Self::shell_line`].
    pub(crate) command: String,
}

/// One command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Step {
    pub(super) words: Vec<String>,
    /// As commands see it.
    pub(super) folder: String,
    pub(super) env: BTreeMap<String, String>,
    pub(super) timeout: Option<Duration>,
    pub(super) rules: Rules,
}

/// How a runner tells whether a command has passed. The patterns are in the `regex` crate's syntax.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Rules {
    /// If there are any, one must be in the output, and the status does not count.
    pub(super) pass: Vec<String>,
    pub(super) fail: Vec<String>,
    pub(super) skip: Vec<String>,
    pub(super) skip_status: Option<u64>,
    pub(super) will_fail: bool,
    /// Whether it reports in the Test Anything Protocol.
    pub(super) is_tap: bool,
}

impl Launch {
    /// The columns of tests.csv by which a list of tests goes back to the project's own runner.
    pub(crate) fn attributes(&self) -> [(&'static str, String); 5] {
        [
            ("ctest", self.ctest.clone()),
            ("framework", self.framework.map_or("", Framework::name).to_owned()),
            ("case", self.case.clone()),
            ("program", self.program.clone()),
            ("command", self.command.clone()),
        ]
    }

    /// A line for a shell at the top of the built project, which succeeds if the test passes.
    pub(super) fn shell_line(&self, site: &Site, ctest_folder: &str) -> String {
        let rules = &self.step.rules;
        let needs_ctest = rules.will_fail || !rules.pass.is_empty() || !rules.fail.is_empty() || !self.setup.is_empty();
        if needs_ctest && !self.ctest.is_empty() && self.case.is_empty() {
            let name = shell_word(&format!("^{}$", regex::escape(&self.ctest)));
            return format!("ctest --test-dir {} --no-tests=error -R {name}", shell_word(ctest_folder));
        }
        let steps = self.setup.iter().chain([&self.step]).map(|step| step.shell_line(site));
        steps.collect::<Vec<_>>().join(" && ")
    }
}

impl Step {
    fn shell_line(&self, site: &Site) -> String {
        let folder = site.inside(self.folder.as_ref()).unwrap_or_else(|| self.folder.clone());
        // After `cd`, the shell has the project's top in $OLDPWD.
        let top = if folder.is_empty() { "\"$PWD\"" } else { "\"$OLDPWD\"" };
        let spell = |word: &String| match word.is_empty() {
            true => shell_word(word),
            false => {
                let pieces = word.split(&*site.place.to_string_lossy()).map(String::from).collect::<Vec<_>>();
                pieces
                    .iter()
                    .map(|piece| if piece.is_empty() { String::new() } else { shell_word(piece) })
                    .collect::<Vec<_>>()
                    .join(top)
            }
        };
        let variables = self.env.iter().map(|(name, value)| format!("{name}={value}"));
        let words = (!self.env.is_empty()).then(|| "env".to_owned()).into_iter().chain(variables);
        let line = words.chain(self.words.iter().cloned()).map(|word| spell(&word)).collect::<Vec<_>>().join(" ");
        let line = if self.rules.will_fail { format!("! {line}") } else { line };
        if folder.is_empty() { line } else { format!("(cd {} && {line})", shell_word(&folder)) }
    }
}

/// [`Rules`], ready for use.
pub(super) struct Referee<'a> {
    rules: &'a Rules,
    patterns: [Option<RegexSet>; 3],
}

impl<'a> Referee<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        let compile = |patterns: &Vec<String>| (!patterns.is_empty()).then(|| RegexSet::new(patterns).ok()).flatten();
        Self { rules, patterns: [&rules.pass, &rules.fail, &rules.skip].map(compile) }
    }

    /// Whether the verdict on a run that ended in this way can depend on its output.
    pub(super) fn reads_output(&self, ending: Ending) -> bool {
        ending.is_own()
            && (ending != Ending::Exited(0) || self.rules.is_tap || self.patterns.iter().any(Option::is_some))
    }

    pub(super) fn is_skipped(&self, ending: Ending, output: &[u8]) -> bool {
        let Ending::Exited(status) = ending else { return false };
        self.rules.skip_status == Some(status) || self.patterns[2].as_ref().is_some_and(|skip| skip.is_match(output))
    }

    /// How a run counts: with status 0 if it passes, with another if a check fails, and with a signal if it crashes.
    pub(super) fn verdict(&self, ending: Ending, output: &[u8]) -> Ending {
        const SIGNALED: u64 = 128;
        const CRASHES: [i32; 5] = [libc::SIGILL, libc::SIGABRT, libc::SIGBUS, libc::SIGFPE, libc::SIGSEGV];
        let end = String::from_utf8_lossy(&output[output.len().saturating_sub(4096)..]);
        let [pass, fail, _] = self.patterns.each_ref().map(|set| set.as_ref().map(|set| set.is_match(output)));
        let fail = if self.rules.is_tap { Some(fails_tap(&String::from_utf8_lossy(output))) } else { fail };
        let signal = match ending {
            _ if self.is_skipped(ending, output) => return Ending::Exited(0),
            Ending::Exited(status) if (pass.unwrap_or(status == 0) && fail != Some(true)) != self.rules.will_fail => {
                return Ending::Exited(0);
            }
            // A shell tells of its child's crash in its status.
            Ending::Exited(status) if CRASHES.iter().any(|signal| SIGNALED + *signal as u64 == status) => {
                status - SIGNALED
            }
            // cmocka catches a crash.
            Ending::Exited(_) if end.contains("Test failed with exception") => libc::SIGSEGV as u64,
            Ending::Exited(status) => return Ending::Exited(status.max(1)),
            Ending::Signaled(signal) => signal,
            limit => return limit,
        };
        match signal as i32 {
            libc::SIGXFSZ => Ending::OverOutput,
            libc::SIGABRT if end.contains(": Assertion ") => Ending::Exited(SIGNALED + signal),
            _ => Ending::Signaled(signal),
        }
    }
}

/// Whether a report has a failure that is not marked as expected, or another number of results than it has planned.
fn fails_tap(report: &str) -> bool {
    let is_excused = |line: &str| {
        let mut remarks = line.split('#').skip(1).map(|remark| remark.trim_start().to_uppercase());
        remarks.any(|remark| remark.starts_with("TODO") || remark.starts_with("SKIP"))
    };
    let results = report
        .lines()
        .filter(|line| ["ok", "not ok"].iter().any(|word| *line == *word || line.starts_with(&format!("{word} "))));
    let planned = report.lines().find_map(|line| line.strip_prefix("1..")?.split_whitespace().next()?.parse().ok());
    report.lines().any(|line| line.starts_with("Bail out!") || (line.starts_with("not ok") && !is_excused(line)))
        || planned.is_some_and(|planned: usize| planned != results.count())
}

#[cfg(test)]
mod tests {
    #[test]
    fn tap_fails_on_a_result_or_on_its_plan() {
        let passing = ["1..2\nok 1\nnot ok 2 # todo later", "ok\nokay\n1..1", "1..0 # SKIP all"];
        let failing = ["1..1\nnot ok 1 - bug #12", "1..2\nok 1", "ok 1\nBail out! no disk"];
        assert_eq!([passing.map(super::fails_tap), failing.map(super::fails_tap)], [[false; 3], [true; 3]]);
    }
}
