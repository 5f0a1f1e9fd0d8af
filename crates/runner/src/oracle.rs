//! Judging faulty versions against the original.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;
use suitelab_model::Result;
use suitelab_model::details::Outcome;
use tracing::info;

use crate::builder::in_order;
use crate::server::{Ending, Job, Limits, Run, Server};
use crate::stored_cells::StoredCells;
use crate::variants::Selection;
use crate::{Channels, Options, Subject, Test, limits};

/// A batch is long enough to pay for starting its server. Within these bounds there are enough to share among threads.
const BATCH_CELLS: RangeInclusive<usize> = 5000..=50_000;
const BATCHES: usize = 64;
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

/// A test, and the selectors of some of its cells.
type Part<'a> = (usize, &'a [u32]);

#[derive(Clone, Copy)]
struct Cell {
    /// Where it differs from the original.
    differences: Channels,
    outcome: Outcome,
    /// Whether it kills, and another run may not.
    is_in_doubt: bool,
}

/// The cells of each part.
type Rows = Vec<Vec<Cell>>;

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
        selectors: impl Fn(usize) -> Vec<u32> + Sync + Send,
        done: impl Fn(usize) + Sync,
    ) -> Result<Vec<Vec<Outcome>>> {
        let stored = StoredCells::open(self.subject, self.options, program)?;
        let selectors: Vec<Vec<u32>> = (0..self.runs.len()).into_par_iter().map(selectors).collect();
        let mut server = self.server(program, shared_bytes);
        // Only the original can show a trace, so a program without it gets a fork for each cell.
        server.in_place &= selectors.iter().any(|selectors| has_original(selectors));
        let is_project = self.subject.project.is_some();
        let (mut parts, longest) = (Vec::new(), if is_project { PROJECT_BATCH_CELLS } else { usize::MAX });
        for (test, selectors) in selectors.iter().enumerate() {
            parts.extend(selectors.chunks(longest).map(|cells| (test, cells)));
        }
        let key = |(test, cells): Part<'_>| StoredCells::key(&self.job(test, cells.to_vec()), self.runs[test]);
        let mut rows: Vec<_> = parts.par_iter().map(|part| stored.as_ref()?.get(&key(*part))).collect();
        let (known, pending): (Vec<usize>, Vec<usize>) = (0..parts.len()).partition(|&at| rows[at].is_some());
        let cells = |some: &[usize]| some.iter().map(|&at| parts[at].1.len()).sum::<usize>();
        if !known.is_empty() {
            info!(cells = cells(&known), "cache hit for cells that an earlier run has finished");
        }
        done(if is_project { cells(&known) } else { self.runs.len() - pending.len() });

        let size = (cells(&pending) / BATCHES).clamp(*BATCH_CELLS.start(), *BATCH_CELLS.end());
        let (mut batches, mut filled) = (Vec::<Vec<usize>>::new(), size);
        for &at in &pending {
            match batches.last_mut().filter(|_| filled < size && !is_project) {
                Some(batch) => batch.push(at),
                None => {
                    batches.push(vec![at]);
                    filled = 0;
                }
            }
            filled += parts[at].1.len() + 1;
        }
        let run = |batch: &Vec<usize>| {
            let own: Vec<Part<'_>> = batch.iter().map(|&at| parts[at]).collect();
            let (rows, is_steady) = self.judge_batch(server, &own)?;
            stored.iter().filter(|_| is_steady).for_each(|stored| stored.add(own.iter().copied().map(key).zip(&rows)));
            done(if is_project { cells(batch) } else { batch.len() });
            Ok(rows)
        };
        let found = in_order(batches.par_iter().with_max_len(1).map(run))?;
        pending.into_iter().zip(found.into_iter().flatten()).for_each(|(at, row)| rows[at] = Some(row));
        let mut outcomes = vec![Vec::new(); self.runs.len()];
        parts.iter().zip(rows.into_iter().flatten()).for_each(|((test, _), row)| outcomes[*test].extend(row));
        Ok(outcomes)
    }

    fn server<'p>(&'p self, program: &'p Path, shared_bytes: usize) -> Server<'p> {
        // Only mutants are known to bring no code of their own.
        let has_no_hidden_chance = self.original.has_no_hidden_chance && program == self.original.program;
        Server { shared_bytes, full: false, has_no_hidden_chance, ..Server::new(program, self.subject, self.options) }
    }

    /// Runs some cells of one test as [`Self::judge`] would, and keeps nothing.
    pub(crate) fn try_out(&self, program: &Path, shared_bytes: usize, test: usize, selectors: Vec<u32>) -> Result<()> {
        self.judge_batch(self.server(program, shared_bytes), &[(test, &selectors)]).map(drop)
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

    /// The outcomes of each part's cells, and whether all of their tests are steady.
    ///
    /// A kill counts only if it repeats. Where one does not, the test may be flaky, and the original is asked.
    fn judge_batch(&self, server: Server<'_>, batch: &[Part<'_>]) -> Result<(Vec<Vec<Outcome>>, bool)> {
        let mut suspects = BTreeMap::new();
        let mut rows = self.run(server, batch.iter().map(|(test, cells)| (*test, cells.to_vec())), &mut suspects)?;
        self.confirm(server, batch, &mut rows, &mut suspects, |_| true)?;
        // Many cells would show a rare difference by not repeating. A few can repeat it by chance.
        let is_thin = |(test, cells): Part<'_>| !self.runs[test].is_simple && cells.len() < FEW_CELLS;
        self.confirm(server, batch, &mut rows, &mut suspects, is_thin)?;
        let mut is_steady = true;
        for (test, seen) in suspects {
            is_steady &= self.repeat_original(test, seen)?;
        }
        Ok((rows.iter().map(|row| row.iter().map(|cell| cell.outcome).collect()).collect(), is_steady))
    }

    /// Runs the doubtful kills of the `chosen` parts again. One that no longer kills takes its new outcome.
    fn confirm(
        &self,
        server: Server<'_>,
        batch: &[Part<'_>],
        rows: &mut Rows,
        suspects: &mut BTreeMap<usize, Channels>,
        chosen: impl Fn(Part<'_>) -> bool,
    ) -> Result<()> {
        let doubtful = |(&(test, cells), row): (&Part<'_>, &Vec<Cell>)| {
            let cells = cells.iter().zip(row).filter(|(_, cell)| cell.is_in_doubt && chosen((test, cells)));
            (test, cells.map(|(selector, _)| *selector).collect())
        };
        let doubtful: Vec<(usize, Vec<u32>)> = batch.iter().zip(&*rows).map(doubtful).collect();
        let repeated = self.run(Server { confirms: true, ..server }, doubtful.into_iter(), suspects)?;
        for (((test, _), row), repeated) in batch.iter().zip(rows).zip(repeated) {
            for (cell, again) in row.iter_mut().filter(|cell| cell.is_in_doubt).zip(repeated) {
                if cell.differences != again.differences {
                    suspects.entry(*test).or_default();
                }
                if !again.outcome.detects() {
                    *cell = again;
                }
            }
        }
        Ok(())
    }

    /// Runs some cells of some tests.
    ///
    /// A program that also holds the original runs that last, to show that no cell has left a trace in the process.
    /// If it differs, its test is a suspect, and all cells run again with a fork each. Each suspect is noted
    /// with the channels in which the original differs even then.
    fn run(
        &self,
        server: Server<'_>,
        parts: impl Iterator<Item = (usize, Vec<u32>)>,
        suspects: &mut BTreeMap<usize, Channels>,
    ) -> Result<Rows> {
        let (tests, mut jobs): (Vec<usize>, Vec<Job<'_>>) =
            parts.map(|(test, selectors)| (test, self.job(test, selectors))).unzip();
        jobs.iter_mut().filter(|job| has_original(&job.selectors)).for_each(|job| job.selectors.push(0));
        let mut attempt = |server: Server<'_>| -> Result<(Rows, bool)> {
            let (runs, mut is_clean) = (server.run(&jobs)?, true);
            let mut runs = runs.iter();
            let row = |(&test, job): (&usize, &Job<'_>)| {
                let mut row: Vec<Cell> =
                    runs.by_ref().take(job.selectors.len()).map(|run| self.cell(test, run)).collect();
                if let Some(original) = row.pop_if(|_| has_original(&job.selectors))
                    && original.outcome.detects()
                {
                    let seen = suspects.entry(test).or_default();
                    *seen = if server.in_place { *seen } else { *seen | original.differences };
                    is_clean = false;
                }
                row
            };
            let rows = tests.iter().zip(&jobs).map(row).collect();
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

    fn cell(&self, test: usize, run: &Run) -> Cell {
        let (differences, outcome) = judge(&self.subject.tests[test], run, self.runs[test]);
        // No chance explains ten times a project's steps, and such a run is the longest of all.
        let is_certain = run.is_determined || (outcome == Outcome::OverBudget && self.subject.project.is_some());
        Cell { differences, outcome, is_in_doubt: outcome.detects() && !is_certain }
    }
}

/// In a program that holds one version only, 0 selects that version.
fn has_original(selectors: &[u32]) -> bool {
    selectors.iter().any(|&selector| selector != 0)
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
