//! The first run of each test, which shows whether it can be measured and which programs it uses.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use rayon::prelude::*;
use regex::Regex;
use suitelab_model::{Progress, Result};

use super::entries::Entry;
use super::launch::Launch;
use super::site::Site;
use super::trials::{Trials, as_test};
use crate::builder::in_order;
use crate::server::{Ending, Run};
use crate::set_aside::Cause;
use crate::{Aside, Test};

/// So many characters of a failing test's output are kept.
const SHOWN: usize = 600;
/// They would make two measurements differ.
static TIMES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" \(\d+ ms( total)?\)").expect("valid"));

#[derive(Default)]
pub(super) struct Survey {
    pub(super) tests: Vec<Test>,
    pub(super) set_aside: Vec<Aside>,
    /// The programs and libraries that those tests use.
    pub(super) used: BTreeSet<String>,
    /// Those that some test uses without being that program itself.
    pub(super) helpers: BTreeSet<String>,
}

impl Survey {
    /// `outputs` are the programs and libraries that the build has made.
    pub(super) fn of(
        trials: &Trials<'_>,
        entries: &[Entry],
        outputs: &[&String],
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.start("running the tests", entries.len() as u64);
        let one = |entry| try_out(trials, entry, outputs).inspect(|_| progress.advance(1));
        let mut survey = Self::default();
        for (entry, result) in entries.iter().zip(in_order(entries.par_iter().with_max_len(1).map(one))?) {
            match result {
                Ok((test, used)) => {
                    survey.tests.push(test);
                    survey
                        .helpers
                        .extend(used.iter().filter(|file| file.replace(".libs/", "") != entry.launch.program).cloned());
                    survey.used.extend(used);
                }
                Err((cause, reason)) => survey.set_aside.push(Aside::test(&entry.name, "", cause, reason)),
            }
        }
        Ok(survey)
    }
}

/// The test with the files that it uses, or why it is set aside.
type Finding = std::result::Result<(Test, Vec<String>), (Cause, String)>;

fn try_out(trials: &Trials<'_>, entry: &Entry, outputs: &[&String]) -> Result<Finding> {
    if let Some((cause, reason)) = entry.left_out {
        return Ok(Err((cause, reason.to_owned())));
    }
    let mut launch = entry.launch.clone();
    let (mut run, mut used) = trials.watch(entry, &launch, outputs)?;
    if !run.passes() && entry.longer_setup.len() > launch.setup.len() {
        launch.setup.clone_from(&entry.longer_setup);
        (run, used) = trials.watch(entry, &launch, outputs)?;
    }
    if run.is_skipped || launch.framework.is_some_and(|own| own.has_skipped(&String::from_utf8_lossy(&run.output))) {
        return Ok(Err((Cause::Skipped, "it skips itself".to_owned())));
    }
    let command = launch.shell_line(trials.site, &entry.ctest_folder);
    let mut test = as_test(entry, Launch { command, ..launch });
    let (cause, how) = match run.ending {
        Ending::Exited(0) => {
            // The later builds' limits follow from this one, and must not wait hours for a test that takes no time.
            let ample = Duration::from_millis(20 * run.millis) + trials.options.original_time;
            test.conditions.timeout = test.conditions.timeout.map(|given| given.min(ample));
            return Ok(Ok((test, used)));
        }
        Ending::Exited(_) => (Cause::Fails, "fails".to_owned()),
        Ending::Signaled(signal) => (Cause::Fails, format!("is ended by signal {signal}")),
        Ending::TimedOut => (Cause::TooSlow, "passes its `timeout`".to_owned()),
        _ => (Cause::TooMuchOutput, "passes the limit on processes or on a file's size".to_owned()),
    };
    Ok(Err((cause, format!("run alone on the original, it {how}, and prints {}", last_words(&run, trials.site)))))
}

/// The end of what a run has printed, in quotes.
pub(super) fn last_words(run: &Run, site: &Site) -> String {
    let printed = site.placeless(&TIMES.replace_all(String::from_utf8_lossy(&run.output).trim(), ""));
    let start = printed.char_indices().rev().nth(SHOWN - 1).map_or(0, |(at, _)| at);
    format!("{}{:?}", if start > 0 { "…" } else { "" }, &printed[start..])
}
