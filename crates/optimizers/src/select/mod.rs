//! Regression test selection: the tests that a change can affect.

mod coverage;
mod edit;
mod file;
mod lexer;
mod paths;
mod python;
mod text;

use std::collections::{BTreeSet, HashMap};

use suitelab_model::{ChangeKind, Dataset, Error, Patch, Result};

use coverage::Coverage;
use file::{File, Reach};

/// The tests that a change can affect, and where the choice was not simply the changed lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Affected {
    /// Indices into the dataset's tests, in suite order.
    pub tests: Vec<usize>,
    /// The tests that the measurement set aside. They have no coverage, so any change may affect them. A part of
    /// the pool has none.
    pub unmeasured: Vec<String>,
    /// The changed files that the dataset does not know, ignored or not.
    pub unknown_files: Vec<String>,
    /// Each change that selects every test, with the reason, and each doubt about the rest.
    pub warnings: Vec<String>,
    /// How paths were matched, and which changes select more than their lines' tests.
    pub notes: Vec<String>,
}

/// The tests of `suite` that reach the patch's changes. A file that the dataset does not know selects them all, unless
/// `is_ignored` holds for its path.
pub fn affected(
    dataset: &Dataset,
    suite: &[usize],
    patch: &Patch,
    is_ignored: impl Fn(&str) -> bool,
) -> Result<Affected> {
    let coverage = Coverage::new(dataset);
    if coverage.is_empty() {
        return Err(Error::input("the dataset does not say where its requirements stand in the source")
            .help("measure it, import line coverage into it, or write details/requirements.csv"));
    }
    let changes = &patch.files;
    let known = paths::Known::new(coverage.files());
    let matches: Vec<_> = changes.iter().map(|change| known.matches(change)).collect();
    let mut claims = HashMap::new();
    matches.iter().flatten().for_each(|name| *claims.entry(name).or_insert(0) += 1);

    let mut result = Affected::default();
    let mut columns = BTreeSet::new();
    let unread = patch.unread.first().map(|(line, text)| format!("line {line} of the patch is not understood: {text}"));
    let (mut everything, mut unchecked, mut changes_code) = (Vec::from_iter(unread), Vec::new(), false);
    for (change, names) in changes.iter().zip(&matches) {
        let path = &change.path;
        let name = match names.as_slice() {
            [] => {
                result.unknown_files.push(path.clone());
                if is_ignored(path) {
                    result.notes.push(format!("{path} is not in the dataset, and is ignored"));
                } else {
                    everything.push(format!("{path} is not in the dataset (see --ignore-unknown)"));
                }
                continue;
            }
            [name] if claims[name] == 1 => *name,
            // Either two files share a name, or a later commit counts its lines in another version.
            [name] => {
                everything.push(format!("{path} is one of several parts of the patch that match {name}"));
                continue;
            }
            _ => {
                everything.push(format!("{path} could be any of {}", names.join(", ")));
                continue;
            }
        };
        if name != path {
            result.notes.push(format!("{path} is taken to be the dataset's {name}"));
        }
        let file = File::new(&coverage, name, change)?;
        changes_code = true;
        if coverage.source(name).is_none() {
            unchecked.push(format!("the dataset lacks the text of {name} (details/sources.csv)"));
        } else if change.old_lines.is_empty() && !change.edits.is_empty() {
            unchecked.push(format!("the patch shows no old line of {path}"));
        }
        match change.kind {
            ChangeKind::Edited => {}
            ChangeKind::Renamed if !file.all().is_empty() && coverage.sharing(&file.all()).is_none() => {
                result.notes.push(format!("{path} is renamed, which selects the tests that reach any of it"));
                columns.extend(file.all());
            }
            kind => {
                let what = if kind == ChangeKind::Deleted { "is deleted" } else { "changes as a whole" };
                everything.push(format!("{path} {what}"));
                continue;
            }
        }
        for edit in &change.edits {
            let place = format!("{path}:{}", edit.removed.start);
            match file.reach(edit) {
                Reach::Lines(found) => columns.extend(found),
                Reach::Function(function, found) => {
                    result.notes.push(format!("the change at {place} selects the tests that enter {function}"));
                    columns.extend(found);
                }
                Reach::Everything(reason) => {
                    everything.push(format!("the change at {place} {reason}"));
                    break;
                }
            }
        }
    }

    let (reaching, doubtful) = (coverage.reaching(&columns), coverage.never_run(&columns));
    let is_all = !everything.is_empty();
    // Such a test may run the code in a process that was not measured.
    let is_blind = |test: usize| changes_code && !doubtful[test] && coverage.is_blank(test);
    let is_selected = |&test: &usize| is_all || reaching[test] || doubtful[test] || is_blind(test);
    result.tests = suite.iter().copied().filter(is_selected).collect();
    result.warnings = everything.into_iter().map(|cause| format!("every test is selected: {cause}")).collect();
    if let Some(cause) = unchecked.first().filter(|_| !is_all) {
        result.warnings.push(format!(
            "the version cannot be checked, as {cause}; if the patch does not start from the measured version, the \
             wrong tests are selected"
        ));
    }
    let mut warn = |what: &str, holds: &dyn Fn(usize) -> bool| {
        let tests: Vec<_> = suite.iter().copied().filter(|&test| !is_all && holds(test)).collect();
        if let Some(&first) = tests.first() {
            let more = if tests.len() > 1 { format!(" and {} more", tests.len() - 1) } else { String::new() };
            result.warnings.push(format!("{what}: {}{more}", dataset.tests[first]));
        }
    };
    warn("selected because a cell of the change was never run", &|test| doubtful[test] && !reaching[test]);
    warn("selected because no coverage at all is recorded", &is_blind);
    if (is_all || changes_code) && suite.len() == dataset.tests.len() {
        result.unmeasured = dataset.details.tests_set_aside().into_iter().map(String::from).collect();
    }
    Ok(result)
}
