//! Recognizing the data of coverage.py's sysmon core, the default from Python 3.14. It stops watching a line once
//! the line has run, so each process credits a line only to the first test that runs it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use suitelab_model::Dataset;

use super::{Data, phase};

pub(super) const WAY_OUT: &str = "run the tests again with COVERAGE_CORE=ctrace";

/// From this many tests on, it is no chance that they share next to no line.
const MANY_TESTS: usize = 10;

/// What the data shows of that core.
pub(super) enum Sign {
    /// A sound run does not look like this.
    Clear(&'static str),
    /// A small, sound run may look the same.
    Weak(&'static str),
}

/// The tests that run each line of a file.
type Runners = BTreeMap<u32, Vec<u32>>;

pub(super) fn sign(all: &[Data], dataset: &Dataset, texts: &BTreeMap<String, Vec<String>>) -> Option<Sign> {
    // The other cores record an arc from a negative line whenever a function is entered.
    let enters = |data: &Data| data.sources.iter().flat_map(|source| &source.arcs).any(|&(_, from, _)| from < 0);
    let has_arcs = |data: &Data| data.sources.iter().any(|source| !source.arcs.is_empty());
    let switches = |data: &Data| data.contexts.iter().any(|context| phase(context).is_some());
    if all.iter().all(enters) {
        return None;
    } else if all.iter().any(|data| has_arcs(data) && !enters(data) && switches(data)) {
        return Some(Sign::Clear("no arc enters a function"));
    }

    let tests_of_column = dataset.criteria.get("line")?.transpose();
    let lines = dataset.details.requirements.iter().filter(|requirement| requirement.criterion == "line");
    let mut files = HashMap::<&str, Runners>::new();
    for (line, tests) in lines.zip(tests_of_column.iter()) {
        files.entry(&line.file).or_default().insert(line.line, tests.to_vec());
    }
    let functions = files.iter().filter_map(|(&file, runners)| Some(functions(texts.get(file)?, runners))).flatten();
    let verdicts: Vec<bool> = functions.filter_map(|lines| is_entered_midway(&lines)).collect();
    // A thread that outlives its test does that to a few functions of a sound run.
    if verdicts.iter().filter(|&&midway| midway).count() * 10 > verdicts.len() {
        return Some(Sign::Clear("tests run lines of a function without its first line"));
    }

    let run_by = |least: usize| tests_of_column.iter().filter(|tests| tests.len() >= least).count();
    // A lambda is watched apart from the rest of its line, so a few lines have two tests all the same.
    match dataset.tests.len() {
        MANY_TESTS.. if run_by(2) * 50 < run_by(1) => Some(Sign::Clear("next to no line is run by two tests")),
        2.. if run_by(2) == 0 => Some(Sign::Weak("no line is run by two tests")),
        _ => None,
    }
}

/// Whether some test runs a line of a function but not its first. A function with one test shows nothing.
fn is_entered_midway(lines: &[&[u32]]) -> Option<bool> {
    let tests: BTreeSet<u32> = lines.iter().copied().flatten().copied().collect();
    let first = lines.first()?;
    (tests.len() > 1 || (first.is_empty() && !tests.is_empty())).then_some(tests.len() > first.len())
}

/// The tests of each line, for each function that every caller must enter at its first line.
fn functions<'a>(text: &[String], runners: &'a Runners) -> Vec<Vec<&'a [u32]>> {
    let indent = |index: usize| text[index].len() - text[index].trim_start().len();
    let brackets = |line: &str| {
        line.matches(['(', '[', '{']).count().cast_signed() - line.matches([')', ']', '}']).count().cast_signed()
    };
    let function = |head: usize| {
        let mut depth = 0;
        let colon = (head..text.len()).find(|&index| {
            depth += brackets(&text[index]);
            depth == 0
        })?;
        let lines = runners.range(u32::try_from(colon + 2).ok()?..).map(|(&line, tests)| (line as usize - 1, tests));
        let body: Vec<_> = lines.take_while(|&(index, _)| indent(index) > indent(head)).collect();
        let (first, last) = (body.first()?.0, body.last()?.0);
        // A generator or an inner function may go on in a later test. A long statement may end before its first line.
        let is_resumed = |line: &String| ["yield", "def ", "lambda"].iter().any(|word| line.contains(word));
        let is_plain = text[colon].trim_end().ends_with(':')
            && brackets(&text[first]) == 0
            && !text[colon + 1..=last].iter().any(is_resumed);
        is_plain.then(|| body.into_iter().map(|(_, tests)| tests.as_slice()).collect())
    };
    (0..text.len()).filter(|&index| text[index].trim_start().starts_with("def ")).filter_map(function).collect()
}
