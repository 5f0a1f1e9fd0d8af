//! Repeats under `--json`.

use serde::Serialize;
use suitelab_model::words::counted;
use suitelab_model::{Error, Result};
use suitelab_traces::{Occurrence, Phase, Repeat, Stretch, Trace};

use super::words::texts;

pub(super) fn text(trace: &Trace, repeats: &[Repeat], totals: Totals) -> Result<String> {
    let repeats = repeats.iter().enumerate().map(|(index, repeat)| Listed::new(trace, index, repeat)).collect();
    serde_json::to_string(&Listing { repeats, totals }).map_err(Error::system)
}

#[derive(Serialize)]
struct Listing<'a> {
    repeats: Vec<Listed<'a>>,
    totals: Totals,
}

#[derive(Serialize)]
pub(super) struct Totals {
    tests: usize,
    messages: usize,
    distinct_messages: usize,
    repeats: usize,
}

impl Totals {
    pub(super) fn new(trace: &Trace, repeats: usize) -> Self {
        let tests = trace.sequences.iter().filter(|sequence| sequence.is_test).count();
        let messages = trace.sequences.iter().map(|sequence| sequence.messages.len()).sum();
        Self { tests, messages, distinct_messages: trace.texts.len(), repeats }
    }

    pub(super) fn in_words(&self) -> String {
        let (repeats, tests) = (counted(self.repeats, "repeat"), counted(self.tests, "test"));
        format!("{repeats} in {tests} with {}", counted(self.messages, "message"))
    }
}

/// A repeat with names in the place of indexes. Repeats are numbered from 1, the costliest.
#[derive(Serialize)]
struct Listed<'a> {
    messages: Vec<&'a str>,
    occurrences: Vec<Place<'a>>,
    repeat: usize,
    length: u32,
    count: usize,
    mean: Option<f64>,
    deviation: Option<f64>,
    cost: Option<f64>,
    covered: u64,
    phases: &'a [Phase],
    period: Option<u32>,
    stretches: Vec<Loop<'a>>,
    group: usize,
    whole_tests: Vec<&'a str>,
}

#[derive(Serialize)]
struct Place<'a> {
    test: &'a str,
    index: u32,
}

#[derive(Serialize)]
struct Loop<'a> {
    test: &'a str,
    index: u32,
    times: u32,
}

impl<'a> Listed<'a> {
    fn new(trace: &'a Trace, index: usize, repeat: &'a Repeat) -> Self {
        let name = |sequence: u32| trace.sequences[sequence as usize].name.as_str();
        let place = |at: &Occurrence| Place { test: name(at.sequence), index: at.index };
        let folded = |at: Stretch| Loop { test: name(at.sequence), index: at.index, times: at.times };
        Self {
            messages: texts(trace, repeat).collect(),
            occurrences: repeat.occurrences.iter().map(place).collect(),
            repeat: index + 1,
            length: repeat.length,
            count: repeat.occurrences.len(),
            mean: repeat.mean,
            deviation: repeat.deviation,
            cost: repeat.cost,
            covered: repeat.covered,
            phases: &repeat.phases,
            period: repeat.period,
            stretches: repeat.stretches(trace).into_iter().map(folded).collect(),
            group: repeat.group + 1,
            whole_tests: repeat.whole.iter().copied().map(name).collect(),
        }
    }
}
