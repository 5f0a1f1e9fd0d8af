//! A subject that is a trace, and what the search for its repeats found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};
use suitelab_stats::mean;
use suitelab_traces::{Mode, Planted, ReadOptions, Repeat, Synthetic, Trace};
use suitelab_traces::{browser, dataset, find_repeats, read_trace};

use crate::Subject;

/// A trace to run on.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TraceSource {
    /// Robot Framework's output.xml, a plain trace file, or a .toml file with the parameters of a synthetic trace.
    pub(crate) file: String,
    /// The subject's name; by default the file's, without its ending.
    pub(crate) name: Option<String>,
    /// Which repeats make the criterion `repeat` and the browser.
    #[serde(default)]
    mode: SearchMode,
    /// The fewest messages of a repeat; by default 1.
    min_length: Option<std::num::NonZeroUsize>,
    /// The messages of an n-gram; by default 2.
    ngram: Option<std::num::NonZeroUsize>,
}

/// Which repeats to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SearchMode {
    /// The supermaximal repeats of each pair of tests.
    #[default]
    Pairwise,
    /// The supermaximal repeats of all tests together.
    Whole,
}

impl SearchMode {
    /// The name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pairwise => "pairwise",
            Self::Whole => "whole",
        }
    }
}

/// All that a report shows of a trace. It is stored in place of the trace, which may have gigabytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// Whether the trace was generated.
    pub is_synthetic: bool,
    /// Its messages, with those of suites' setups and teardowns.
    pub messages: usize,
    /// How many of them are distinct.
    pub distinct: usize,
    /// The fewest messages of a repeat.
    pub min_length: usize,
    /// The search in the study's mode and then, for a synthetic trace, in the other.
    pub searches: Vec<Search>,
    /// The page that shows the repeats of the first search.
    pub browser: String,
}

/// The repeats of one mode.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// `pairwise` or `whole`.
    pub mode: String,
    /// How many there are.
    pub repeats: usize,
    /// The messages of the longest.
    pub longest: Option<usize>,
    /// The seconds of the costliest.
    pub greatest_cost: Option<f64>,
    /// What became of each planted setup and loop.
    pub planted: Vec<Recovery>,
    /// The repeats of each length that has any, shortest first.
    #[serde(default)]
    pub lengths: Vec<OfLength>,
}

/// The repeats that have one length.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OfLength {
    /// Their messages.
    pub length: usize,
    /// The occurrences of them all.
    pub occurrences: usize,
    /// The mean, over those that have times, of the seconds that one occurrence takes.
    pub seconds: Option<f64>,
}

/// A planted setup or loop beside the repeats that match it: those that are the setup, or whole rounds of the loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recovery {
    /// Its name.
    pub name: String,
    /// Whether it is a loop.
    pub is_loop: bool,
    /// Its messages; for a loop, those of one round.
    pub length: usize,
    /// The tests in which it was planted.
    pub tests: usize,
    /// The repeats that match it.
    pub matches: usize,
    /// The tests in which they occur.
    pub found_in: usize,
    /// The place of the first of them among all repeats, from 1.
    pub rank: Option<usize>,
    /// The other repeats that hold it.
    pub within: usize,
}

impl TraceSource {
    /// Reads or generates the trace at `path`, and finds its repeats.
    pub fn subject(&self, name: &str, path: &Path) -> Result<Subject> {
        let is_synthetic = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        let (trace, planted, faults, caveats) = if is_synthetic {
            let Synthetic { trace, planted, faults, .. } = Synthetic::generate(&TomlFile::read(path)?)?;
            (trace, planted, faults, vec!["The trace is synthetic: it was generated, and no program ran.".to_owned()])
        } else {
            let (trace, warnings) = read_trace(&[path.to_owned()], &ReadOptions::default())?;
            // Results hold no path of the machine.
            let portable = |warning: &String| warning.replace(&*path.to_string_lossy(), name);
            (trace, Vec::new(), None, warnings.iter().map(portable).collect())
        };
        let min_length = self.min_length.map_or(1, usize::from);
        let mut modes = [(SearchMode::Pairwise, Mode::Pairwise), (SearchMode::Whole, Mode::Whole)];
        modes.rotate_left(usize::from(self.mode == SearchMode::Whole));
        let too_large = |error| Error::input(error).in_file(path).help("in a study, the keys are min_length and mode");
        let find = |mode| find_repeats(&trace, mode, min_length).map_err(too_large);
        let repeats = find(modes[0].1)?;
        let mut searches = vec![Search::new(modes[0].0, &trace, &repeats, &planted)];
        if is_synthetic {
            searches.push(Search::new(modes[1].0, &trace, &find(modes[1].1)?, &planted));
        }

        let mut dataset = dataset(&trace, &repeats, self.ngram.map_or(2, usize::from));
        if dataset.tests.is_empty() {
            return Err(Error::input("the trace has no test").in_file(path).help("name the trace of a run with tests"));
        }
        dataset.faults = faults;
        dataset.caveats.extend(caveats);
        let title = format!("{name}{}", if is_synthetic { " (a synthetic trace)" } else { "" });
        let findings = Findings {
            is_synthetic,
            messages: trace.sequences.iter().map(|sequence| sequence.messages.len()).sum(),
            distinct: trace.texts.len(),
            min_length,
            searches,
            browser: browser(&trace, &repeats, &title, Some("../index.html"))?,
        };
        Ok(Subject { findings: Some(Arc::new(findings)), ..Subject::new(name, dataset) })
    }
}

impl Search {
    fn new(mode: SearchMode, trace: &Trace, repeats: &[Repeat], planted: &[Planted]) -> Self {
        let mut by_length: BTreeMap<u32, Vec<&Repeat>> = BTreeMap::new();
        repeats.iter().for_each(|repeat| by_length.entry(repeat.length).or_default().push(repeat));
        let of_length = |(length, repeats): (u32, Vec<&Repeat>)| OfLength {
            length: length as usize,
            occurrences: repeats.iter().map(|repeat| repeat.occurrences.len()).sum(),
            seconds: mean(&repeats.iter().filter_map(|repeat| repeat.mean).collect::<Vec<_>>()),
        };
        Self {
            mode: mode.name().into(),
            lengths: by_length.into_iter().map(of_length).collect(),
            repeats: repeats.len(),
            longest: repeats.iter().map(|repeat| repeat.length as usize).max(),
            greatest_cost: repeats.iter().filter_map(|repeat| repeat.cost).reduce(f64::max),
            planted: planted.iter().map(|planted| Recovery::new(planted, trace, repeats)).collect(),
        }
    }
}

impl Recovery {
    fn new(planted: &Planted, trace: &Trace, repeats: &[Repeat]) -> Self {
        let unit = planted.messages.as_slice();
        let (mut ranks, mut tests, mut within) = (Vec::new(), BTreeSet::new(), 0);
        for (repeat, rank) in repeats.iter().zip(1..) {
            let ids: Vec<u32> = repeat.messages(trace).iter().map(|message| message.id).collect();
            if ids == unit || (planted.is_loop && ids.chunks(unit.len()).all(|round| round == unit)) {
                ranks.push(rank);
                tests.extend(repeat.occurrences.iter().map(|occurrence| occurrence.sequence));
            } else {
                within += usize::from(ids.windows(unit.len()).any(|window| window == unit));
            }
        }
        Self {
            name: planted.name.clone(),
            is_loop: planted.is_loop,
            length: unit.len(),
            tests: planted.tests.len(),
            matches: ranks.len(),
            found_in: tests.len(),
            rank: ranks.first().copied(),
            within,
        }
    }
}
