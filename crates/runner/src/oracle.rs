//! Judging faulty versions against the original.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use suitelab_model::Result;
use suitelab_model::details::Outcome;
use tracing::info;

use crate::builder::in_order;
use crate::checkpoints::Checkpoints;
use crate::server::{Ending, Job, Limits, Run, Server};
use crate::variants::Selection;
use crate::{Channels, Options, Subject, Test, limits};

/// A batch is long enough to pay for starting its server, and short enough to share among threads.
pub(crate) const BATCH_CELLS: usize = 5000;
/// A project's cells take longer, so one test's are divided.
const PROJECT_BATCH_CELLS: usize = 64;
/// With fewer cells than this, a test that can ask the kernel for a time or a random number must kill three times.
const FEW_CELLS: usize = 100;
/// A test that may be flaky runs this often on the original, or for about this long.
const REPEATS: u64 = 200;
const FEWEST_REPEATS: u64 = 5;
const REPEATS_MILLIS: u64 = 20_000;

/// The original's behaviour on a subject's tests.
pub(crate) struct Oracle<'a> {
    subject: &'a Subject,
    options: &'a Options,
    /// It runs the original within the schemata.
    original: Server<'a>,
    /// That server's run of each test. Its shared region holds the reach marks.
    pub(crate) runs: Vec<&'a Run>,
    unsteady: Mutex<BTreeMap<usize, Channels>>,
}

/// For each job, where each of its cells differs from the original, and the outcome.
type Rows = Vec<Vec<(Channels, Outcome)>>;

impl<'a> Oracle<'a> {
    pub(crate) fn new(subject: &'a Subject, options: &'a Options, original: Server<'a>, runs: Vec<&'a Run>) -> Self {
        Self { subject, options, original, runs, unsteady: Mutex::default() }
    }

    /// The tests on which the original has proved unsteady meanwhile, and where. Their outcomes are void.
    pub(crate) fn into_unsteady(self) -> BTreeMap<usize, Channels> {
        self.unsteady.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Runs each test on the versions of `program` that `selectors` gives for it. `done` is told of tests, or in a
    /// project of cells.
    pub(crate) fn judge(
        &self,
        program: &Path,
        shared_bytes: usize,
        selectors: impl Fn(usize) -> Vec<u32>,
        done: impl Fn(usize) + Sync,
    ) -> Result<Vec<Vec<Outcome>>> {
        let checkpoints = Checkpoints::new(self.subject, self.options, program)?;
        let jobs: Vec<Job<'_>> = (0..self.runs.len()).map(|test| self.job(test, selectors(test))).collect();
        let widest = jobs.iter().map(|job| job.selectors.len()).max().unwrap_or(0);
        let usual = Server::new(program, self.subject, self.options);
        // Only the original can show a trace, so a program without it gets a fork for each cell.
        let server =
            Server { shared_bytes, full: false, in_place: usual.in_place && jobs.iter().any(has_original), ..usual };
        let size = BATCH_CELLS.div_ceil(widest + 1);
        let part = |test| move |cells: &[u32]| (test, self.job(test, cells.to_vec()));
        let parts =
            jobs.iter().enumerate().flat_map(|(test, job)| job.selectors.chunks(PROJECT_BATCH_CELLS).map(part(test)));
        let parts: Option<Vec<_>> = self.subject.project.is_some().then(|| parts.collect());
        // Each with its first test, and with the progress that it makes.
        let batches: Vec<(usize, &[Job<'_>], usize)> = match &parts {
            Some(parts) => {
                parts.iter().map(|(test, job)| (*test, std::slice::from_ref(job), job.selectors.len())).collect()
            }
            None => jobs.chunks(size).enumerate().map(|(index, batch)| (index * size, batch, batch.len())).collect(),
        };
        let batches = batches.into_par_iter().with_max_len(1).map(|(first, batch, steps)| {
            let run = || self.judge_batch(server, first, batch);
            let outcomes = match &checkpoints {
                Some(checkpoints) => checkpoints.resume(batch, run),
                None => run().map(|(outcomes, _)| outcomes),
            };
            done(steps);
            outcomes
        });
        let mut outcomes = in_order(batches)?.into_iter().flatten();
        Ok(jobs.iter().map(|job| outcomes.by_ref().take(job.selectors.len()).collect()).collect())
    }

    /// Runs some cells of one test as [`Self::judge`] would, and keeps nothing.
    pub(crate) fn try_out(&self, program: &Path, shared_bytes: usize, test: usize, selectors: Vec<u32>) -> Result<()> {
        let server = Server { shared_bytes, full: false, ..Server::new(program, self.subject, self.options) };
        self.judge_batch(server, test, &[self.job(test, selectors)]).map(drop)
    }

    /// A further run of one cell, [to be shown](Server::show).
    pub(crate) fn show(&self, test: usize, version: Selection<'_>) -> Result<Run> {
        let Selection { program, shared_bytes, selector } = version;
        Server { program, shared_bytes, ..self.original }.show(self.job(test, vec![selector]))
    }

    pub(crate) fn show_original(&self, test: usize) -> Result<Run> {
        self.original.show(self.job(test, vec![0]))
    }

    /// Runs the original many times on each test that takes too little time to be timed, and notes any difference.
    pub(crate) fn repeat_quick_tests(&self) -> Result<()> {
        let mut quick = (0..self.runs.len()).filter(|&test| self.runs[test].millis == 0);
        quick.try_for_each(|test| self.repeat_original(test, Channels::default()).map(drop))
    }

    /// What a faulty version may use on a test.
    pub(crate) fn budget(&self, test: usize) -> Limits {
        limits::budget(self.subject, &self.subject.tests[test], self.options, self.runs[test])
    }

    fn job(&self, test: usize, selectors: Vec<u32>) -> Job<'a> {
        Job { test: &self.subject.tests[test], limits: self.budget(test), expected: &self.runs[test].output, selectors }
    }

    /// Runs the original many times, and notes where it differs, there or as already `seen`. Returns whether it is steady.
    fn repeat_original(&self, test: usize, seen: Channels) -> Result<bool> {
        let channels = seen | unsteady(self.original, self.job(test, Vec::new()), self.runs[test])?;
        if !channels.is_empty() {
            let mut found = self.unsteady.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            found.entry(test).and_modify(|known| *known = *known | channels).or_insert(channels);
        }
        Ok(channels.is_empty())
    }

    /// The outcome of every cell of the tests from `first` on, and whether all of those tests are steady.
    ///
    /// A kill counts only if it repeats. Where one does not, the test may be flaky, and the original is asked.
    fn judge_batch(&self, server: Server<'_>, first: usize, batch: &[Job<'_>]) -> Result<(Vec<Outcome>, bool)> {
        let mut suspects = BTreeMap::new();
        let mut rows = self.run(server, first, batch.iter().map(|job| job.selectors.clone()), &mut suspects)?;
        self.confirm(server, first, batch, &mut rows, &mut suspects, |_| true)?;
        // Many cells would show a rare difference by not repeating. A few can repeat it by chance.
        let is_thin = |at: usize| !self.runs[first + at].is_simple && batch[at].selectors.len() < FEW_CELLS;
        self.confirm(server, first, batch, &mut rows, &mut suspects, is_thin)?;
        let mut is_steady = true;
        for (test, seen) in suspects {
            is_steady &= self.repeat_original(test, seen)?;
        }
        Ok((rows.into_iter().flatten().map(|(_, outcome)| outcome).collect(), is_steady))
    }

    /// Runs the killing cells of the `chosen` jobs again. One that no longer kills takes its new outcome.
    fn confirm(
        &self,
        server: Server<'_>,
        first: usize,
        batch: &[Job<'_>],
        rows: &mut Rows,
        suspects: &mut BTreeMap<usize, Channels>,
        chosen: impl Fn(usize) -> bool,
    ) -> Result<()> {
        // No chance explains ten times a project's steps, and such a run is the longest of all.
        let is_in_doubt =
            |outcome: Outcome| outcome.detects() && !(outcome == Outcome::OverBudget && self.subject.project.is_some());
        let killing = |at: usize| {
            let cells = batch[at].selectors.iter().zip(&rows[at]).filter(|(_, cell)| is_in_doubt(cell.1) && chosen(at));
            cells.map(|(selector, _)| *selector).collect()
        };
        let killing: Vec<Vec<u32>> = (0..batch.len()).map(killing).collect();
        if killing.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let repeated = self.run(Server { confirms: true, ..server }, first, killing.into_iter(), suspects)?;
        for ((test, row), repeated) in (first..).zip(rows).zip(repeated) {
            for (cell, again) in row.iter_mut().filter(|cell| is_in_doubt(cell.1)).zip(repeated) {
                if cell.0 != again.0 {
                    suspects.entry(test).or_default();
                }
                if !again.1.detects() {
                    *cell = again;
                }
            }
        }
        Ok(())
    }

    /// Runs the cells of the tests from `first` on.
    ///
    /// A program that also holds the original runs that last, to show that no cell has left a trace in the process.
    /// If it differs, its test is a suspect, and all cells run again with a fork each. Each suspect is noted
    /// with the channels in which the original differs even then.
    fn run(
        &self,
        server: Server<'_>,
        first: usize,
        selectors: impl Iterator<Item = Vec<u32>>,
        suspects: &mut BTreeMap<usize, Channels>,
    ) -> Result<Rows> {
        let mut jobs: Vec<Job<'_>> =
            (first..).zip(selectors).map(|(test, selectors)| self.job(test, selectors)).collect();
        jobs.iter_mut().filter(|job| has_original(job)).for_each(|job| job.selectors.push(0));
        let mut attempt = |server: Server<'_>| -> Result<(Rows, bool)> {
            let (mut runs, mut is_clean) = (server.run(&jobs)?.into_iter(), true);
            let row = |(test, job): (usize, &Job<'_>)| {
                let judged = runs.by_ref().take(job.selectors.len()).map(|run| judge(job.test, &run, self.runs[test]));
                let mut row: Vec<_> = judged.collect();
                if let Some((channels, outcome)) = row.pop_if(|_| has_original(job))
                    && outcome.detects()
                {
                    let seen = suspects.entry(test).or_default();
                    *seen = if server.in_place { *seen } else { *seen | channels };
                    is_clean = false;
                }
                row
            };
            let rows = (first..).zip(&jobs).map(row).collect();
            Ok((rows, is_clean))
        };
        match attempt(server)? {
            (_, false) if server.in_place => {
                info!(
                    subject = self.subject.name,
                    "the original differs after a batch, which runs again with a fork for each cell"
                );
                Ok(attempt(Server { in_place: false, ..server })?.0)
            }
            (rows, _) => Ok(rows),
        }
    }
}

/// In a program that holds one version only, 0 selects that version.
fn has_original(job: &Job<'_>) -> bool {
    job.selectors.iter().any(|&selector| selector != 0)
}

/// Runs a job's test many times on the server's original, and returns where any run differs from `original`.
pub(crate) fn unsteady(server: Server<'_>, job: Job<'_>, original: &Run) -> Result<Channels> {
    let repeats = (REPEATS_MILLIS / original.millis.max(1)).clamp(FEWEST_REPEATS, REPEATS);
    let (oracle, server) = (job.test.oracle(), Server { full: false, in_place: false, ..server });
    let mut job = [Job { selectors: vec![0; FEWEST_REPEATS as usize], ..job }];
    // A test that hangs now and then would take long to run so often, and one difference settles it.
    let (mut found, mut done) = (Channels::default(), 0);
    while done < repeats && !found.meets(Channels::ESSENTIAL) {
        found = server.run(&job)?.iter().fold(found, |found, run| found | oracle.differences(run, original));
        done += job[0].selectors.len() as u64;
        job[0].selectors = vec![0; done.min(repeats.saturating_sub(done)) as usize];
    }
    Ok(found)
}

/// Where a run differs from the original's, and the outcome that follows.
pub(crate) fn judge(test: &Test, run: &Run, original: &Run) -> (Channels, Outcome) {
    let differences = test.oracle().differences(run, original);
    let outcome = match run.ending {
        _ if differences.is_empty() => Outcome::Same,
        Ending::OverSteps | Ending::OverOutput | Ending::OverForks => Outcome::OverBudget,
        Ending::TimedOut => Outcome::TimedOut,
        Ending::Signaled(_) | Ending::Sanitized => Outcome::Crash,
        Ending::Exited(_) => Outcome::Different,
    };
    (differences, outcome)
}
