//! One cell of a measurement, with all that shows why it counts as it does.
//!
//! The builds and the original's runs are those of a measurement, on every test: a test can make the engine leave out
//! code or build a mutant alone, and a mutant with undefined behaviour depends on the program that holds it. What is
//! saved is the other cells.

mod explanation;
mod pruning;
mod showing;
mod side_by_side;
mod version;

use std::path::Path;

use suitelab_model::details::{Outcome, SetAsideKind};
use suitelab_model::{Error, Result, Silent, canonical_name};
use tracing::info;

pub use self::explanation::{Change, Explanation, FileLeft, Finding, Invocation, Observed, Runs, TestOracle};
use self::showing::{observe, observe_pair};
pub use self::side_by_side::{Row, SideBySide};
use self::version::Version;
use crate::build_log::BuildLog;
use crate::builder::Builder;
use crate::builds::{Builds, Counted};
use crate::compiler::Compilers;
use crate::judging::Judging;
use crate::measure::load;
use crate::oracle::judge;
use crate::plain::Plain;
use crate::reference::Reference;
use crate::server::Server;
use crate::{Channels, Options, project};

/// Runs the named test of the subject in `dir` on the original, and on the named mutant or seeded fault if there is
/// one. The outcome is the one that [`measure`](crate::measure) gives with these options. The cache is not used.
pub fn explain(dir: &Path, test: &str, mutant: Option<&str>, options: &Options) -> Result<Explanation> {
    let subject = load(dir, options)?;
    let (compiler, log) = (Compilers::default().find(&subject)?, BuildLog::default());
    let subject = &project::prepare(&subject, &compiler, options, &log, &Silent)?;
    let unreadable =
        || subject.set_aside.iter().map(|aside| &aside.entry).filter(|entry| entry.kind == SetAsideKind::Test);
    let names: Vec<&str> =
        subject.tests.iter().map(|test| &*test.name).chain(unreadable().map(|entry| &*entry.name)).collect();
    let index = position(&names, test).ok_or_else(|| Error::unknown("test", test, &names))?;
    if let Some(entry) = index.checked_sub(subject.tests.len()).and_then(|at| unreadable().nth(at)) {
        let finding = Finding::TestSetAside { reason: entry.reason.clone() };
        return Ok(Explanation { universe: entry.universe.clone(), ..Explanation::new(&entry.name, finding) });
    }
    explain_test(Builder::new(subject, &compiler, options, &log)?, index, mutant, options)
}

/// Where a typed name stands among names, also if its accents are spelled in another way.
fn position(names: &[&str], typed: &str) -> Option<usize> {
    let exact = names.iter().position(|name| *name == typed);
    exact.or_else(|| names.iter().position(|name| canonical_name(name) == canonical_name(typed)))
}

fn explain_test(mut builder: Builder<'_>, test: usize, mutant: Option<&str>, options: &Options) -> Result<Explanation> {
    let subject = builder.subject;
    let (plain, _) = Plain::build(&mut builder)?;
    let mut reference = Reference::new(subject, options, &plain)?;
    let mut builds = Builds::new(&builder, &plain)?;
    let find = |counted: &Counted<'_>| mutant.map(|name| Version::find(subject, counted, name)).transpose();
    // A misspelt name need not wait for the tests. The check may build the mutants anew, so it is sought again.
    find(&builds.counted)?;
    reference.screen()?;
    let runs = builds.check(&mut reference)?.runs;
    let (version, counted) = (find(&builds.counted)?, &builds.counted);

    info!(subject = subject.name, test = subject.tests[test].name, mutant, "running the cell");
    let mutants = &counted.mutants;
    let original = Server { shared_bytes: mutants.list.len(), ..Server::new(&mutants.program, subject, options) };
    let judging = Judging { options, original, runs: &runs };
    let mut cell = Cell { builder: &builder, counted, judging, reference, test };
    let (finding, runs) = cell.run(version.as_ref())?;

    let test = &subject.tests[test];
    Ok(Explanation {
        universe: test.universe.clone(),
        invocation: Some(Invocation::of(test)),
        change: version.map(|version| version.change(subject, &plain, counted)),
        oracle: cell.oracle(),
        runs: Some(runs),
        ..Explanation::new(&test.name, finding)
    })
}

/// One test, and a subject that is built and checked.
struct Cell<'a, 'r> {
    builder: &'a Builder<'a>,
    counted: &'a Counted<'a>,
    judging: Judging<'a>,
    reference: Reference<'r>,
    test: usize,
}

impl Cell<'_, '_> {
    fn run(&mut self, version: Option<&Version>) -> Result<(Finding, Runs)> {
        let test = self.test;
        // A measurement meets a rare difference in one of the test's many cells. Here, more runs stand in for those.
        self.judging.rows(&mut self.reference, &[test], |oracle| oracle.repeat_quick_tests().map(|()| vec![()]))?;
        let Some(version) = version else { return self.without_version(Finding::Kept) };
        if let Some(finding) = version.why_unbuilt(self.counted)? {
            return Ok((finding, self.without_version(Finding::Kept)?.1));
        }
        let pruned = match *version {
            Version::Mutant(index) if self.builder.subject.mutants.equivalence => self.why_pruned(index)?,
            Version::Mutant(_) | Version::Fault(_) | Version::FaultSetAside(_) => None,
        };
        let mut rows = self.judging.rows(&mut self.reference, &[test], |oracle| version.run(self.counted, oracle))?;
        match (rows.remove(&test), version.program(self.counted)) {
            (Some(outcome), Some(program)) if outcome != Outcome::NotReached => {
                let subject = self.reference.subject_with(&[test]);
                let oracle = self.judging.oracle(&subject, &[test]);
                let (shown, original) = (oracle.show(0, program)?, oracle.show_original(0)?);
                let (differences, shown_outcome) = judge(&subject.tests[0], &shown, oracle.runs[0]);
                let unseen = Channels::OUTPUTS.differences(&shown, oracle.runs[0]) & !subject.tests[0].oracle();
                let finding = Finding::Judged {
                    outcome,
                    differences: differences.names(),
                    ignored: unseen.names(),
                    repeats: shown_outcome == outcome,
                };
                let [original, faulty] = observe_pair([original, shown]);
                Ok((pruned.unwrap_or(finding), Runs::Compared { original, faulty, limits: oracle.budget(0) }))
            }
            _ => self.without_version(pruned.unwrap_or(Finding::NotReached)),
        }
    }

    /// The original alone, with this finding unless the test is set aside.
    fn without_version(&self, finding: Finding) -> Result<(Finding, Runs)> {
        if let Some(problem) = self.reference.problem(self.test) {
            let runs = showing::set_aside(&self.reference, self.test, problem)?;
            return Ok((Finding::TestSetAside { reason: problem.reason() }, runs));
        }
        let subject = self.reference.subject_with(&[self.test]);
        let original = self.judging.oracle(&subject, &[self.test]).show_original(0)?;
        Ok((finding, Runs::Original(observe(original))))
    }

    fn oracle(&self) -> Option<TestOracle> {
        let run = self.judging.runs.get(&self.test).filter(|_| self.reference.is_kept(self.test))?;
        let test = self.reference.subject_with(&[self.test]).tests.remove(0);
        let unused = if run.temporary_digest == 0 { Channels::TEMPORARY } else { Channels::default() };
        Some(TestOracle {
            channels: (test.oracle() & !unused).names(),
            unsteady: self.reference.narrowed(self.test).names(),
            unsteady_files: test.unsteady_files.into_values().collect(),
        })
    }
}
