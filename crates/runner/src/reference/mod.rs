//! What the plain build does on each test, which every other build is held to, and which tests can be measured.

mod comparison;
mod record;
mod screening;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use suitelab_model::Result;
use tracing::info;

pub(crate) use self::comparison::Comparison;
use crate::builder::in_order;
use crate::plain::Plain;
use crate::problem::Problem;
use crate::server::{Ending, Job, Limits, Run, Server};
use crate::{Channels, Options, Subject, Test, frameworks, limits};

/// So many tests pay for starting a server.
const BATCH_TESTS: usize = 250;
/// If this many tests do not finish before any does, the others are not waited for.
const HOPELESS_AFTER: usize = 10;

/// Tests are known by their index in the subject.
pub(crate) struct Reference<'a> {
    subject: &'a Subject,
    options: &'a Options,
    plain: Server<'a>,
    /// The subject's tests, each with the oracle that it has by now.
    tests: Vec<Test>,
    /// The plain build's first run of each test that is kept.
    runs: BTreeMap<usize, Run>,
    problems: BTreeMap<usize, Problem>,
    /// The channels that have left each test's oracle.
    narrowed: BTreeMap<usize, Channels>,
    /// The subject's files that tests look for and have no copy of.
    forgotten: BTreeMap<usize, Vec<String>>,
    /// The tests of a project that fail with probes, which have made them slow.
    hurried: BTreeSet<usize>,
    pub(crate) is_blind: bool,
    /// The files that the original reads, beside the copies in its working folder.
    pub(crate) inputs: BTreeSet<PathBuf>,
    next_second: SystemTime,
}

impl<'a> Reference<'a> {
    /// Runs each test once.
    pub(crate) fn new(subject: &'a Subject, options: &'a Options, plain: &'a Plain) -> Result<Self> {
        info!(subject = subject.name, tests = subject.tests.len(), "running the tests on the plain program");
        let server = Server::new(&plain.program, subject, options);
        let mut new = Self::first_run(subject, options, server, subject.tests.clone())?;
        let headers: Vec<&Path> = plain.included.iter().flatten().map(PathBuf::as_path).collect();
        let reports = frameworks::reports(&headers);
        for (&test, run) in &new.runs {
            let is_judged =
                frameworks::has_reported(&reports, run) || (plain.is_unit_test && frameworks::has_failed(run));
            let usual = if is_judged { Channels::VERDICT } else { Channels::OUTPUTS };
            new.tests[test].conditions.oracle.get_or_insert(usual);
        }
        Ok(new)
    }

    fn first_run(subject: &'a Subject, options: &'a Options, plain: Server<'a>, tests: Vec<Test>) -> Result<Self> {
        let (runs, problems, narrowed, forgotten, hurried, inputs, is_blind) = Default::default();
        let next_second = UNIX_EPOCH;
        let mut new = Self {
            subject,
            options,
            plain,
            tests,
            runs,
            problems,
            narrowed,
            forgotten,
            hurried,
            is_blind,
            inputs,
            next_second,
        };

        // The runs that all others are held to owe nothing to restoring in place.
        let server = Server { in_place: false, ..plain };
        let (mut runs, mut problems) = (BTreeMap::new(), BTreeMap::new());
        new.run(
            server,
            &Vec::from_iter(0..subject.tests.len()),
            |test| new.limits(test),
            |test, run| {
                match run.ending {
                    Ending::Exited(_) | Ending::Signaled(_) => drop(runs.insert(test, run)),
                    Ending::Sanitized => {
                        let reporting = Server { lets_sanitizer_report: true, ..server };
                        problems
                            .insert(test, Problem::sanitized(&reporting.run(&[new.job(test, new.limits(test))])?[0]));
                    }
                    _ => drop(problems.insert(test, Problem::runaway(&run, new.limits(test)))),
                }
                match problems.first_key_value() {
                    Some((&first, problem)) if runs.is_empty() && problems.len() == HOPELESS_AFTER => {
                        let error = problem.error(subject, &subject.tests[first]);
                        Err(error.context(format!("none of the first {HOPELESS_AFTER} tests can be measured")))
                    }
                    _ => Ok(()),
                }
            },
        )?;
        let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        problems.into_iter().for_each(|(test, problem)| new.set_aside(test, problem));
        Ok(Self { runs, next_second: UNIX_EPOCH + Duration::from_secs(seconds + 1), ..new })
    }

    /// The original does not repeat itself in these channels. The test is flaky, or they leave its oracle.
    pub(crate) fn note_unsteady(&mut self, test: usize, channels: Channels) {
        let rest = self.tests[test].oracle() & !channels;
        if channels.meets(Channels::ESSENTIAL) || rest.is_empty() {
            self.set_aside(test, Problem::flaky());
        } else if !channels.is_empty() {
            let (subject, left_out) = (&*self.subject.name, channels.in_words().collect::<Vec<_>>().join(", "));
            info!(
                subject,
                test = self.tests[test].name,
                "runs of the original differ, so the oracle leaves out {left_out}"
            );
            self.tests[test].conditions.oracle = Some(rest);
            self.narrowed.entry(test).and_modify(|known| *known = *known | channels).or_insert(channels);
        }
    }

    fn set_aside(&mut self, test: usize, problem: Problem) {
        self.runs.remove(&test);
        self.problems.entry(test).or_insert_with(|| {
            info!(
                subject = self.subject.name,
                test = self.tests[test].name,
                reason = problem.reason(),
                "set a test aside"
            );
            problem
        });
    }

    pub(crate) fn check_any_is_left(&self) -> Result<()> {
        match self.problems.first_key_value() {
            Some((&test, problem)) if self.runs.is_empty() => {
                Err(problem.error(self.subject, &self.tests[test]).context("no test is left to measure"))
            }
            _ => Ok(()),
        }
    }

    /// The tests that are not set aside.
    pub(crate) fn kept(&self) -> Vec<usize> {
        self.runs.keys().copied().collect()
    }

    pub(crate) fn is_kept(&self, test: usize) -> bool {
        self.runs.contains_key(&test)
    }

    /// Why a test is set aside, if it is.
    pub(crate) fn problem(&self, test: usize) -> Option<&Problem> {
        self.problems.get(&test)
    }

    /// The channels that have left a test's oracle.
    pub(crate) fn narrowed(&self, test: usize) -> Channels {
        self.narrowed.get(&test).copied().unwrap_or_default()
    }

    /// A further run of the plain build, [to be shown](Server::show), perhaps with its memory `moved`.
    pub(crate) fn show(&self, test: usize, moved: bool) -> Result<Run> {
        Server { moved, ..self.plain }.show(self.job(test, self.limits(test)))
    }

    /// The subject with only these tests, each with the oracle that it has by now.
    pub(crate) fn subject_with(&self, tests: &[usize]) -> Subject {
        Subject { tests: tests.iter().map(|&test| self.tests[test].clone()).collect(), ..self.subject.clone() }
    }

    fn limits(&self, test: usize) -> Limits {
        limits::plain(self.subject, &self.tests[test], self.options)
    }

    fn job(&self, test: usize, limits: Limits) -> Job<'_> {
        let expected = self.runs.get(&test).map_or(&[][..], |run| &run.output);
        Job { test: &self.tests[test], limits, expected, selectors: vec![0] }
    }

    /// Runs each test once on the server's original, and reads the runs in order.
    fn run(
        &self,
        server: Server<'_>,
        tests: &[usize],
        limits: impl Fn(usize) -> Limits + Sync,
        mut read: impl FnMut(usize, Run) -> Result<()>,
    ) -> Result<()> {
        let run = |tests: &[usize]| server.run(&Vec::from_iter(tests.iter().map(|&test| self.job(test, limits(test)))));
        // One batch a thread, so that `read` can give up before many runaways have been waited for.
        for wave in tests.chunks(BATCH_TESTS * rayon::current_num_threads()) {
            let begun = in_order(wave.par_chunks(BATCH_TESTS).map(run))?;
            for (mut batch, mut runs) in wave.chunks(BATCH_TESTS).zip(begun) {
                // A batch ends early at a runaway.
                while !runs.is_empty() {
                    let done;
                    (done, batch) = batch.split_at(runs.len());
                    done.iter().zip(runs).try_for_each(|(&test, run)| read(test, run))?;
                    runs = run(batch)?;
                }
            }
        }
        Ok(())
    }
}
