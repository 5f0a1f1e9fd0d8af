//! What the plain build does on each test, which every other build is held to, and which tests can be measured.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use suitelab_model::details::FlakyTest;
use suitelab_model::{Dataset, Error, Result, distinct};

use crate::caveats::some_of;
use crate::describe::input;
use crate::oracle::{BATCH_CELLS, unsteady};
use crate::problem::{Kind, Problem};
use crate::server::{Ending, Job, Limits, Run, Server};
use crate::watch::{Observation, differing_files};
use crate::{Channels, Options, Subject, Test, frameworks, limits};

/// `time()` reads a clock that lags by up to one tick of the kernel.
const CLOCK_LAG: Duration = Duration::from_millis(20);
const BATCH_SHARED_BYTES: usize = 64 << 20;
/// If this many tests do not finish before any does, the others are not waited for.
const HOPELESS_AFTER: usize = 10;
/// If this many tests steadily differ in another build, the build is the cause, and no more are tried for flakiness.
const STEADY_ENOUGH: usize = 8;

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
    pub(crate) is_blind: bool,
    /// The files that the original reads, beside the copies in its working folder.
    pub(crate) inputs: BTreeSet<PathBuf>,
    next_second: SystemTime,
}

/// An instrumented build's runs, beside the plain one's.
pub(crate) struct Comparison<T> {
    pub(crate) values: BTreeMap<usize, T>,
    /// The tests on which it steadily does something else, and where.
    differences: Vec<(usize, Channels, Problem)>,
}

impl<T> Comparison<T> {
    /// The tests that differ, without those that do not finish, since each further trial would wait for them.
    pub(crate) fn suspects(&self) -> BTreeSet<usize> {
        let finished = self.differences.iter().filter(|(_, channels, _)| !channels.meets(Channels::BREAKDOWN));
        finished.map(|(test, ..)| *test).collect()
    }
}

impl<'a> Reference<'a> {
    /// Runs each test once. `headers` are those that the program includes.
    pub(crate) fn new(subject: &'a Subject, options: &'a Options, plain: &'a Path, headers: &[&Path]) -> Result<Self> {
        let mut new = Self::first_run(subject, options, Server::new(plain, subject, options), subject.tests.clone())?;
        let reports = frameworks::reports(headers);
        for (&test, run) in &new.runs {
            let usual = if frameworks::has_reported(&reports, run) { Channels::VERDICT } else { Channels::OUTPUTS };
            new.tests[test].conditions.oracle.get_or_insert(usual);
        }
        Ok(new)
    }

    fn first_run(subject: &'a Subject, options: &'a Options, plain: Server<'a>, tests: Vec<Test>) -> Result<Self> {
        let (runs, problems, narrowed, forgotten, inputs, is_blind) = Default::default();
        let next_second = UNIX_EPOCH;
        let mut new =
            Self { subject, options, plain, tests, runs, problems, narrowed, forgotten, is_blind, inputs, next_second };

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
        new = Self { runs, problems, next_second: UNIX_EPOCH + Duration::from_secs(seconds + 1), ..new };
        new.check_any_is_left().map(|()| new)
    }

    /// Runs the tests again, in a later second and at other addresses, and then watches those that call the kernel.
    /// Sets aside the tests that are flaky, that the engine changes, or that do not do what they should.
    pub(crate) fn screen(&mut self) -> Result<()> {
        let wait = (self.next_second + CLOCK_LAG).duration_since(SystemTime::now()).unwrap_or_default();
        thread::sleep(wait.min(Duration::from_secs(1) + CLOCK_LAG));
        let (mut differences, mut to_watch, mut unsteady_files) = (Vec::new(), Vec::new(), Vec::new());
        let patient = |test| limits::watched(self.limits(test), &self.runs[&test]);
        self.run(Server { moved: true, ..self.plain }, &self.kept(), patient, |test, run| {
            differences.push((test, self.tests[test].oracle().differences(&run, &self.runs[&test])));
            unsteady_files.push((test, differing_files(&self.runs[&test], &run)));
            to_watch.extend((!run.is_simple).then_some(test));
            Ok(())
        })?;

        let mut observations = Vec::new();
        self.run(Server { watched: true, in_place: false, ..self.plain }, &to_watch, patient, |test, run| {
            observations.push((
                test,
                run.peak_bytes,
                Observation::read(&run.log, &self.subject.dir, self.limits(test)),
            ));
            Ok(())
        })?;
        let has_found = self.show_hidden(observations.iter().map(|(test, _, seen)| (*test, &seen.hidden)));
        if self.ignore_contents(unsteady_files) || has_found {
            *self = Self::first_run(self.subject, self.options, self.plain, std::mem::take(&mut self.tests))?;
            return self.screen();
        }
        for (test, peak_bytes, seen) in observations {
            let Some(run) = self.runs.get_mut(&test) else { continue };
            // Without a measurement, the faulty versions get as much as the original.
            run.peak_bytes = if seen.is_blind { self.options.original_memory_bytes / 4 } else { peak_bytes };
            self.is_blind |= seen.is_blind;
            self.inputs.extend(seen.inputs);
            self.forgotten.extend((!seen.forgotten.is_empty()).then_some((test, seen.forgotten)));
            if let Some(problem) = seen.refusal.map(|refusal| refusal.with_stderr(run)) {
                self.set_aside(test, problem);
            }
        }
        for (test, channels) in differences {
            self.note_unsteady(test, channels);
            if let Some(problem) = self.runs.get(&test).and_then(|run| Problem::unexpected(&self.tests[test], run)) {
                self.set_aside(test, problem);
            }
        }
        self.check_any_is_left()
    }

    /// Lets tests see what they have looked for in the real /tmp. Returns whether any of that is new.
    fn show_hidden<'b>(&mut self, hidden: impl Iterator<Item = (usize, &'b Vec<String>)>) -> bool {
        let mut is_new = false;
        for (test, paths) in hidden {
            let sought = &mut self.tests[test].sought;
            let before = sought.len();
            *sought = distinct(sought.iter().chain(paths).cloned());
            is_new |= sought.len() > before;
        }
        is_new
    }

    /// Takes the contents of these files out of the oracles that have files, once. Returns whether any is new.
    fn ignore_contents(&mut self, unsteady: Vec<(usize, BTreeMap<u64, String>)>) -> bool {
        let mut is_new = false;
        for (test, files) in unsteady {
            let test = &mut self.tests[test];
            if test.unsteady_files.is_empty() && !files.is_empty() && test.oracle().meets(Channels::FILES) {
                (test.unsteady_files, is_new) = (files, true);
            }
        }
        is_new
    }

    /// Runs the original in a build with `additions`, and reads each run. A difference that comes from a flaky test
    /// is dealt with here; the others are returned.
    pub(crate) fn compare<T>(
        &mut self,
        program: &Path,
        additions: &str,
        shared_bytes: usize,
        read: impl Fn(Run) -> Result<T>,
    ) -> Result<Comparison<T>> {
        let (mut values, mut found) = (BTreeMap::new(), Vec::new());
        let limits = |test| limits::instrumented(self.limits(test), &self.runs[&test]);
        self.run(Server { program, shared_bytes, ..self.plain }, &self.kept(), limits, |index, run| {
            let (test, plain) = (&self.tests[index], &self.runs[&index]);
            let channels = test.oracle().differences(&run, plain);
            if !channels.is_empty() {
                found.push((index, channels, Problem::disagreement(plain, additions, &run)));
            }
            if !channels.meets(Channels::ESSENTIAL) {
                let about = |error: Error| {
                    error.context(format!("test \"{}\"", test.name)).at(&self.subject.manifest, test.line)
                };
                values.insert(index, read(Run { peak_bytes: plain.peak_bytes, ..run }).map_err(about)?);
            }
            Ok(())
        })?;
        let mut differences = Vec::new();
        for (test, channels, problem) in found {
            if differences.len() < STEADY_ENOUGH {
                let flakiness = unsteady(self.plain, self.job(test, self.limits(test)), &self.runs[&test])?;
                self.note_unsteady(test, flakiness);
            }
            if self.runs.contains_key(&test) && channels.meets(self.tests[test].oracle() | Channels::BREAKDOWN) {
                differences.push((test, channels, problem));
            }
        }
        Ok(Comparison { values, differences })
    }

    /// Those of some kept tests on which a build's original does something else.
    pub(crate) fn differing(
        &self,
        program: &Path,
        shared_bytes: usize,
        tests: &BTreeSet<usize>,
    ) -> Result<BTreeSet<usize>> {
        let (tests, mut found) = (Vec::from_iter(tests.iter().copied()), BTreeSet::new());
        let limits = |test| limits::instrumented(self.limits(test), &self.runs[&test]);
        self.run(Server { program, shared_bytes, ..self.plain }, &tests, limits, |test, run| {
            found.extend((!self.tests[test].oracle().differences(&run, &self.runs[&test]).is_empty()).then_some(test));
            Ok(())
        })?;
        Ok(found)
    }

    /// Takes a build as it is: what differs in it leaves the test's oracle, or the test is set aside.
    pub(crate) fn accept<T>(&mut self, comparison: Comparison<T>) -> Result<BTreeMap<usize, T>> {
        for (test, channels, problem) in comparison.differences {
            match channels.meets(Channels::ESSENTIAL) {
                true => self.set_aside(test, problem),
                false => self.note_unsteady(test, channels),
            }
        }
        self.check_any_is_left().map(|()| comparison.values)
    }

    /// The original does not repeat itself in these channels. The test is flaky, or they leave its oracle.
    pub(crate) fn note_unsteady(&mut self, test: usize, channels: Channels) {
        let rest = self.tests[test].oracle() & !channels;
        if channels.meets(Channels::ESSENTIAL) || rest.is_empty() {
            self.set_aside(test, Problem::flaky());
        } else if !channels.is_empty() {
            self.tests[test].conditions.oracle = Some(rest);
            self.narrowed.entry(test).and_modify(|known| *known = *known | channels).or_insert(channels);
        }
    }

    fn set_aside(&mut self, test: usize, problem: Problem) {
        self.runs.remove(&test);
        self.problems.entry(test).or_insert(problem);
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

    /// The subject with only these tests, each with the oracle that it has by now.
    pub(crate) fn subject_with(&self, tests: &[usize]) -> Subject {
        Subject { tests: tests.iter().map(|&test| self.tests[test].clone()).collect(), ..self.subject.clone() }
    }

    /// Adds to a dataset's details the tests that are set aside, and to its caveats what limits the others.
    pub(crate) fn record(&self, dataset: &mut Dataset) {
        for (&test, problem) in &self.problems {
            let test = &self.tests[test];
            dataset.details.set_aside.push(problem.set_aside(test));
            if problem.kind == Kind::Flaky {
                dataset.details.flaky.push(FlakyTest { test: test.name.clone(), input: input(test) });
            }
        }
        let total = self.runs.len();
        let unsteady_files = self.runs.keys().flat_map(|&test| self.tests[test].unsteady_files.values());
        let unsteady_files = some_of(&distinct(unsteady_files));
        let mut left_out: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (index, test) in self.runs.keys().map(|index| (index, &self.tests[*index])) {
            let channels =
                self.narrowed.get(index).into_iter().flat_map(|channels| channels.in_words()).map(String::from);
            let files = (!test.unsteady_files.is_empty()).then(|| format!("the content of {unsteady_files}"));
            channels.chain(files).for_each(|part| left_out.entry(part).or_default().push(&test.name));
        }
        dataset.caveats.extend(left_out.iter().map(|(part, tests)| {
            let (count, tests) = (tests.len(), some_of(tests));
            format!(
                "The oracle of {count} of {total} tests leaves out {part}, where runs of the original differ: {tests}."
            )
        }));
        let by_verdict = self.runs.keys().filter(|&&test| self.tests[test].oracle() == Channels::VERDICT).count();
        if by_verdict > 0 {
            dataset.provenance.insert("oracle".to_owned(), format!("verdict, on {by_verdict} of {total} tests"));
        }
        if !self.forgotten.is_empty() {
            let tests: Vec<&str> = self.forgotten.keys().map(|&test| &*self.tests[test].name).collect();
            let files = Vec::from_iter(self.forgotten.values().flatten().collect::<BTreeSet<_>>());
            dataset.caveats.push(format!(
                "The original looks for files of the subject that are not in its working folder ({}), on these \
                 tests: {}. To give it copies, list them in `fixtures`.",
                some_of(&files),
                some_of(&tests)
            ));
        }
        if self.is_blind {
            dataset.caveats.push(
                "This system does not allow ptrace, so a write or an allocation that the original was refused would \
                 not have been noticed."
                    .to_owned(),
            );
        }
    }

    fn limits(&self, test: usize) -> Limits {
        limits::plain(self.subject, &self.tests[test], self.options)
    }

    fn job(&self, test: usize, limits: Limits) -> Job<'_> {
        let expected = self.runs.get(&test).map_or(&[][..], |run| &run.output);
        Job { test: &self.tests[test], limits, expected, selectors: vec![0] }
    }

    /// Runs each test once on the server's original.
    fn run(
        &self,
        server: Server<'_>,
        mut tests: &[usize],
        limits: impl Fn(usize) -> Limits,
        mut read: impl FnMut(usize, Run) -> Result<()>,
    ) -> Result<()> {
        let size = BATCH_SHARED_BYTES.div_ceil(server.shared_bytes.max(1)).min(BATCH_CELLS);
        while !tests.is_empty() {
            let jobs: Vec<Job<'_>> = tests.iter().take(size).map(|&test| self.job(test, limits(test))).collect();
            // The batch ends early at a runaway.
            let runs = server.run(&jobs)?;
            let done;
            (done, tests) = tests.split_at(runs.len());
            done.iter().zip(runs).try_for_each(|(&test, run)| read(test, run))?;
        }
        Ok(())
    }
}
