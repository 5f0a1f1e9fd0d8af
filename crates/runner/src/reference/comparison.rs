//! Holding an instrumented build to what the plain one does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use suitelab_model::{Error, Result};

use super::Reference;
use crate::fallback::PROBES;
use crate::oracle::unsteady;
use crate::problem::Problem;
use crate::server::{Ending, Run, Server};
use crate::{Channels, limits};

/// If this many tests steadily differ in another build, the build is the cause, and no more are tried for flakiness.
const STEADY_ENOUGH: usize = 8;
/// A project's test that fails only after this long, and after twice its own time, may have a limit of its own.
const SLOW_MILLIS: u64 = 1000;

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

impl Reference<'_> {
    /// Runs the original in a build with `additions`, and reads each run. A difference that comes from a flaky test
    /// is dealt with here; the others are returned.
    pub(crate) fn compare<T>(
        &mut self,
        program: &Path,
        additions: &str,
        shared_bytes: usize,
        read: impl Fn(Run) -> Result<T>,
    ) -> Result<Comparison<T>> {
        let (mut values, mut found, mut hurried) = (BTreeMap::new(), Vec::new(), Vec::new());
        let limits = |test| limits::instrumented(self.limits(test), &self.runs[&test]);
        self.run(Server { program, shared_bytes, ..self.plain }, &self.kept(), limits, |index, run| {
            let (test, plain) = (&self.tests[index], &self.runs[&index]);
            let mut channels = test.oracle().differences(&run, plain);
            if test.launch.is_some() && !channels.is_empty() {
                // No addition is to blame for the time that they all take, so none is sought.
                let is_slow = run.millis > SLOW_MILLIS + 2 * plain.millis;
                if is_slow && additions == PROBES && matches!(run.ending, Ending::Exited(_)) {
                    hurried.push(index);
                    channels = Channels::default();
                } else {
                    let found_in = if is_slow { Channels::BREAKDOWN } else { channels };
                    found.push((index, found_in, Problem::fails_with(additions, &run)));
                }
            } else if !channels.is_empty() {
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
        self.hurried.extend(hurried);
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
    pub(crate) fn accept<T>(&mut self, comparison: Comparison<T>) -> BTreeMap<usize, T> {
        for (test, channels, problem) in comparison.differences {
            match channels.meets(Channels::ESSENTIAL) {
                true => self.set_aside(test, problem),
                false => self.note_unsteady(test, channels),
            }
        }
        comparison.values
    }
}
