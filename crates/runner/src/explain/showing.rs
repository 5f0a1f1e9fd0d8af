//! From the fork server's runs to what a person is shown of them.

use std::collections::{BTreeMap, HashMap};
use std::thread;
use std::time::Duration;

use suitelab_model::Result;

use super::{FileLeft, Observed, Runs};
use crate::Channels;
use crate::private_tmp::{TMP, WORK};
use crate::problem::Problem;
use crate::reference::Reference;
use crate::server::{Entry, Run};
use crate::set_aside::Cause;

/// A flaky test runs again after each of these pauses until it differs. The last lets a printed time move on.
const PAUSES_MILLIS: [u64; 5] = [0, 0, 0, 0, 1020];
/// The fork server tells paths apart only to this depth.
const DEEPEST: usize = 256;

/// The plain build on a test that is set aside. If it is flaky, a second run shows how, provided that one differs.
pub(super) fn set_aside(reference: &Reference<'_>, test: usize, problem: &Problem) -> Result<Runs> {
    let uncounted = |observed| Observed { steps: None, ..observed };
    let first = reference.show(test, false)?;
    for pause in PAUSES_MILLIS.into_iter().filter(|_| problem.cause == Cause::Flaky) {
        thread::sleep(Duration::from_millis(pause));
        let second = reference.show(test, true)?;
        // Neither was told to expect the other's stdout.
        let second = Run { matches: second.output == first.output, ..second };
        if !Channels::OUTPUTS.differences(&second, &first).is_empty() {
            return Ok(Runs::Repeated(observe_pair([first, second]).map(uncounted)));
        }
    }
    Ok(Runs::Original(uncounted(observe(first))))
}

pub(super) fn observe(run: Run) -> Observed {
    observe_with(run, Entry::is_written_file)
}

/// Two runs, with the files that either has written or that differ.
pub(super) fn observe_pair(runs: [Run; 2]) -> [Observed; 2] {
    let listing = |run: &Run| -> HashMap<u64, (u64, bool)> {
        run.entries.iter().map(|entry| (entry.path, (entry.digest, entry.is_written_file()))).collect()
    };
    let [first, second] = runs.each_ref().map(listing);
    let is_shown = |entry: &Entry| match (first.get(&entry.path), second.get(&entry.path)) {
        (Some(&(digest, false)), Some(&(other, false))) => digest != other,
        _ => true,
    };
    runs.map(|run| observe_with(run, is_shown))
}

fn observe_with(run: Run, is_shown: impl Fn(&Entry) -> bool) -> Observed {
    let by_path: HashMap<u64, &Entry> = run.entries.iter().map(|entry| (entry.path, entry)).collect();
    let file = |entry: &Entry| {
        let ancestors = std::iter::successors(Some(entry), |entry| by_path.get(&entry.folder).copied());
        let mut names: Vec<_> = ancestors.take(DEEPEST).map(|entry| String::from_utf8_lossy(&entry.name)).collect();
        names.reverse();
        let path = match names.split_first() {
            Some((top, inside)) if top == WORK && !inside.is_empty() => inside.join("/"),
            _ => format!("{TMP}/{}", names.join("/")),
        };
        (path, FileLeft { mode: entry.mode, size: entry.size, content: entry.content.clone() })
    };
    let files: BTreeMap<_, _> = run.entries.iter().filter(|entry| is_shown(entry)).map(file).collect();
    Observed { ending: run.ending, steps: Some(run.steps), stdout: run.output, stderr: run.stderr, files }
}
