//! `suitelab repeats`.

mod json;
mod sheets;
mod table;
mod words;

use std::num::NonZeroUsize;
use std::path::{self, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::Value;
use suitelab_formats::{Files, dataset_files};
use suitelab_model::words::counted;
use suitelab_model::{Error, Result};
use suitelab_traces::{Occurrence, ReadOptions, Repeat, Trace};

use self::json::Totals;
use self::sheets::sheets;
use self::table::table;
use self::words::{keyword_path, messages, texts};
use crate::output::Output;

/// Repeats overlap, so their messages and occurrences in full can grow with the square of the trace.
const MAX_LISTING: usize = 500_000_000;

#[derive(Args)]
pub(crate) struct Repeats {
    /// Robot Framework's output.xml, or plain trace files
    #[arg(required = true)]
    traces: Vec<PathBuf>,
    /// Which repeats to find
    #[arg(long, default_value = "pairwise")]
    mode: Mode,
    /// The fewest messages in a repeat
    #[arg(long, value_name = "N", default_value = "1")]
    min_length: NonZeroUsize,
    /// List only the N costliest [default: in the table, one of each of 10 groups; elsewhere all]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Take the log messages that match, and no keywords; the groups (?<id>...) and (?<payload>...) are compared
    #[arg(long, value_name = "REGEX")]
    pattern: Option<String>,
    /// Compare log messages by their ids alone
    #[arg(long, requires = "pattern")]
    ignore_payload: bool,
    /// Compare messages without the parts that match, such as timestamps; may be given several times
    #[arg(long, value_name = "REGEX")]
    mask: Vec<String>,
    /// Keep the keywords that failed
    #[arg(long)]
    include_failed: bool,
    /// The folder for index.html, repeats.csv and occurrences.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The folder for a dataset of the tests' messages, n-grams and repeats
    #[arg(long, value_name = "DIR")]
    dataset: Option<PathBuf>,
    /// The messages in an n-gram of the dataset
    #[arg(long, value_name = "N", default_value = "2", requires = "dataset")]
    ngram: NonZeroUsize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// The supermaximal repeats of every pair of tests
    Pairwise,
    /// The supermaximal repeats of all tests together
    Whole,
}

impl Repeats {
    pub(crate) fn execute(&self, json: bool) -> Result<Output> {
        self.check_folders()?;
        let (trace, warnings) = suitelab_traces::read_trace(&self.traces, &self.read_options())?;
        let mode = match self.mode {
            Mode::Pairwise => suitelab_traces::Mode::Pairwise,
            Mode::Whole => suitelab_traces::Mode::Whole,
        };
        let all = suitelab_traces::find_repeats(&trace, mode, self.min_length.get()).map_err(Error::input)?;
        let listed = &all[..self.top.map_or(usize::MAX, NonZeroUsize::get).min(all.len())];
        if json || self.out.is_some() {
            check_size(&trace, listed, MAX_LISTING)?;
        }

        let mut folders = Vec::new();
        if let Some(folder) = &self.out {
            folders.push((folder, self.files(&trace, listed)?));
        }
        if let Some(folder) = &self.dataset {
            let dataset = suitelab_traces::dataset(&trace, &all, self.ngram.get());
            if dataset.criteria.is_empty() {
                let error = Error::input("no test has a message, so there is no dataset to write");
                return Err(error.help("leave out --dataset to see why"));
            }
            folders.push((folder, dataset_files(&dataset)?));
        }
        let totals = Totals::new(&trace, all.len());
        let mut output = Output::new(table(&trace, &all, self.top), Value::Null).with_aside(totals.in_words());
        if json {
            output = output.with_json_text(json::text(&trace, listed, totals)?);
        }
        for (folder, files) in folders {
            files.write_to(folder)?;
            output = output.with_aside(format!("wrote {}", folder.display()));
        }
        Ok(output.with_warnings(warnings))
    }

    fn check_folders(&self) -> Result<()> {
        let full = |folder: &PathBuf| folder.canonicalize().or_else(|_| path::absolute(folder)).ok();
        if self.out.as_ref().zip(self.dataset.as_ref()).is_some_and(|(out, dataset)| full(out) == full(dataset)) {
            return Err(Error::input("--out and --dataset name the same folder").help("give each a folder of its own"));
        }
        self.out.iter().chain(&self.dataset).try_for_each(|folder| Files::check_writable(folder))
    }

    fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.pattern.clone_from(&self.pattern);
        options.ignore_payload = self.ignore_payload;
        options.masks.clone_from(&self.mask);
        options.include_failed = self.include_failed;
        options
    }

    fn files(&self, trace: &Trace, repeats: &[Repeat]) -> Result<Files> {
        let names: Vec<_> = self.traces.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy())).collect();
        let title = match names.as_slice() {
            [name] => name.to_string(),
            names => counted(names.len(), "file"),
        };
        let mut files = Files::default();
        files.add("index.html", suitelab_traces::browser(trace, repeats, &title, None)?);
        let (repeats, occurrences) = sheets(trace, repeats)?;
        files.add("repeats.csv", repeats);
        files.add("occurrences.csv", occurrences);
        Ok(files)
    }
}

/// Refuses repeats whose text would take more than about `limit` bytes, and says how many fit.
fn check_size(trace: &Trace, repeats: &[Repeat], limit: usize) -> Result<()> {
    let place = |repeat: &Repeat, at: Occurrence| {
        let path = keyword_path(trace, &messages(trace, repeat, at)[0]);
        trace.sequences[at.sequence as usize].name.len() + path.len() + 30
    };
    let mut bytes = 0;
    let first_too_many = repeats.iter().position(|repeat| {
        bytes += texts(trace, repeat).map(|text| text.len() + 3).sum::<usize>();
        bytes += repeat.occurrences.iter().map(|&at| place(repeat, at)).sum::<usize>();
        bytes > limit
    });
    let Some(fitting) = first_too_many else { return Ok(()) };
    let (all, megabytes) = (counted(repeats.len(), "repeat"), limit / 1_000_000);
    let error = Error::input(format!("listing {all} takes more than the limit of {megabytes} MB"));
    Err(match fitting {
        0 => error.help("leave out --json and --out, or give fewer traces"),
        _ => error.help(format!("give --top {fitting} or less, or a greater --min-length")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_past_the_limit_is_refused_with_the_number_that_fits() {
        let lines = [("s", "a"), ("s", "b"), ("t", "b"), ("t", "a")];
        let trace = Trace::from_messages(lines.map(|(test, message)| (test, message, None)));
        let repeats = suitelab_traces::find_repeats(&trace, suitelab_traces::Mode::Whole, 1).unwrap();
        // Each of the two has one message of 4 bytes and two places of 31.
        assert!(check_size(&trace, &repeats, 132).is_ok());
        assert!(check_size(&trace, &repeats, 131).unwrap_err().to_string().contains("--top 1 or less"));
    }
}
