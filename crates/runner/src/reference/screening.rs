//! Finding the tests that cannot be measured, by running the plain build again.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, SystemTime};

use suitelab_model::{Result, distinct};
use tracing::info;

use super::Reference;
use crate::problem::Problem;
use crate::server::Server;
use crate::watch::{Observation, differing_files};
use crate::{Channels, limits};

/// `time()` reads a clock that lags by up to one tick of the kernel.
const CLOCK_LAG: Duration = Duration::from_millis(20);

impl Reference<'_> {
    /// Runs the tests again, in a later second and at other addresses, and then watches those that call the kernel.
    /// Sets aside the tests that are flaky, that the engine changes, or that do not do what they should.
    pub(crate) fn screen(&mut self) -> Result<()> {
        info!(subject = self.subject.name, "running the tests again, to find the flaky ones");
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
            info!(subject = self.subject.name, "starting over, as tests need files in /tmp or write unsteady ones");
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
        Ok(())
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
}
