//! All the instrumented programs of a subject, mended until they behave as the plain one does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use suitelab_analysis::{TestCoverage, Unit};
use suitelab_model::Result;
use suitelab_model::details::Skipped;
use tracing::info;

use crate::builder::Builder;
use crate::fallback::{PROBES, Probed, Uncounted, in_dialects};
use crate::faults::{Faults, build_faults};
use crate::mutants::Mutants;
use crate::narrowing::Check;
use crate::plain::Plain;
use crate::reference::{Comparison, Reference};
use crate::region::Region;
use crate::server::Run;
use crate::variants::Baseline;

const SCHEMATA: &str = "the mutants switched off";

pub(crate) struct Builds<'a> {
    builder: &'a Builder<'a>,
    units: Vec<Unit>,
    /// The files of each unit.
    included: &'a [BTreeSet<PathBuf>],
    pub(crate) probed: Probed,
    pub(crate) counted: Counted<'a>,
}

/// The programs that count steps.
pub(crate) struct Counted<'a> {
    /// They know which of their code takes no steps.
    pub(crate) units: Vec<Unit>,
    pub(crate) baseline: Baseline<'a>,
    pub(crate) mutants: Mutants,
    pub(crate) faults: Faults<'a>,
}

/// What the original does on each test that is kept.
pub(crate) struct Originals {
    /// Within the schemata.
    pub(crate) runs: BTreeMap<usize, Run>,
    pub(crate) coverage: BTreeMap<usize, TestCoverage>,
    /// The tests of a project that pass in another way from run to run.
    pub(crate) varying: BTreeSet<usize>,
}

impl<'a> Builds<'a> {
    /// Builds them all, without what the compiler refuses.
    pub(crate) fn new(builder: &'a Builder<'a>, plain: &'a Plain) -> Result<Self> {
        info!(subject = builder.subject.name, "building the coverage probes, the mutants and the seeded faults");
        let (units, included) = (in_dialects(builder, &plain.units)?, &plain.included[..]);
        let count = |uncounted| Counted::new(builder, &units, included, uncounted, &Check::NONE);
        // Steps are seldom at fault, so they get no build of their own until the schemata fail.
        let retry = |error| match Uncounted::find(builder, &units, &Check::NONE)? {
            uncounted if uncounted.skipped.is_empty() => Err(error),
            uncounted => count(uncounted),
        };
        let (counted, probed) =
            rayon::join(|| count(Uncounted::default()).or_else(retry), || Probed::build(builder, &units, &Check::NONE));
        Ok(Self { builder, included, counted: counted?, probed: probed?, units })
    }

    /// Runs the original in each program. Where it differs from the plain build, the program is built again without
    /// the additions that explain it. A test that still differs is left to [`Reference::accept`].
    pub(crate) fn check(&mut self, reference: &mut Reference<'_>) -> Result<Originals> {
        let subject = &*self.builder.subject.name;
        info!(subject, "checking those builds against the plain one");
        let mut runs = self.runs(reference)?;
        if !runs.suspects().is_empty() {
            info!(subject, tests = runs.suspects().len(), "the original differs with {SCHEMATA}; seeking the cause");
            let coverage = self.coverage(reference)?;
            self.counted = self.investigate(reference, runs.suspects(), &coverage, |check| {
                let uncounted = Uncounted::find(self.builder, &self.units, check)?;
                Counted::new(self.builder, &self.units, self.included, uncounted, check)
            })?;
            runs = self.runs(reference)?;
        }
        let mut runs = reference.accept(runs);
        let mut varying = BTreeSet::new();
        // A plain subject's run is held to all its outputs. A project's can pass and yet take another way each time.
        if self.builder.subject.project.is_some() {
            let again = self.runs(reference)?;
            for (test, again) in reference.accept(again) {
                let Some(run) =
                    runs.get_mut(&test).filter(|run| (run.steps, &run.shared) != (again.steps, &again.shared))
                else {
                    continue;
                };
                let [marks, others] =
                    [&run.shared, &again.shared].map(|own| own.bytes(self.counted.mutants.list.len()));
                run.shared = Region::of(&Vec::from_iter(marks.iter().zip(others).map(|(mark, other)| mark | other)));
                varying.insert(test);
            }
        }

        let mut coverage = self.coverage(reference)?;
        if !coverage.suspects().is_empty() {
            info!(subject, tests = coverage.suspects().len(), "the original differs with {PROBES}; seeking the cause");
            let mend = |check: &Check<'_>| Probed::build(self.builder, &self.units, check);
            self.probed = self.investigate(reference, coverage.suspects(), &coverage, mend)?;
            coverage = self.coverage(reference)?;
        }
        let coverage = reference.accept(coverage);

        let Counted { baseline, mutants, faults, .. } = &mut self.counted;
        baseline.separate(mutants.variants().chain(&mut faults.variants).collect(), |program| {
            Ok(!reference.compare(program, "copies of its functions", 0, |_| Ok(()))?.suspects().is_empty())
        })?;
        self.builder.log.name_program("The coverage build", &self.probed.program);
        self.builder.log.name_program("The build with all mutants", &self.counted.mutants.program);
        for code in self.skipped() {
            info!(subject, file = code.file, line = code.line, reason = code.reason, "left code out");
        }
        Ok(Originals { runs, coverage, varying })
    }

    /// The code that had to do without probes or steps.
    pub(crate) fn skipped(&self) -> impl Iterator<Item = Skipped> {
        self.probed.skipped.iter().chain(&self.counted.baseline.uncounted.skipped).cloned()
    }

    fn runs(&self, reference: &mut Reference<'_>) -> Result<Comparison<Run>> {
        let mutants = &self.counted.mutants;
        reference.compare(&mutants.program, SCHEMATA, mutants.list.len(), Ok)
    }

    fn coverage(&self, reference: &mut Reference<'_>) -> Result<Comparison<TestCoverage>> {
        let Probed { probes, program, .. } = &self.probed;
        reference.compare(program, PROBES, probes.shared_bytes(), |run| probes.decode(&run.shared.0))
    }

    fn investigate<T>(
        &self,
        reference: &Reference<'_>,
        suspects: BTreeSet<usize>,
        coverage: &Comparison<TestCoverage>,
        mend: impl FnOnce(&Check<'_>) -> Result<T>,
    ) -> Result<T> {
        let (suspects, others): (BTreeSet<usize>, _) =
            reference.kept().iter().partition(|test| suspects.contains(test));
        let differing = |program: &Path, bytes, tests: &BTreeSet<usize>| reference.differing(program, bytes, tests);
        let unharmed = |file: &str, line: u32| {
            let rows = others.iter().filter_map(|test| coverage.values.get(test));
            self.probed.probes.reaching(file, line, rows).unwrap_or(others.len())
        };
        mend(&Check { suspects, differing: &differing, unharmed: &unharmed })
    }
}

impl<'a> Counted<'a> {
    fn new(
        builder: &'a Builder<'a>,
        units: &[Unit],
        included: &[BTreeSet<PathBuf>],
        uncounted: Uncounted,
        check: &Check<'_>,
    ) -> Result<Self> {
        let units: Vec<Unit> = units.iter().map(|unit| uncounted.mark(unit)).collect();
        let baseline = Baseline::new(builder, &units, uncounted)?;
        let (mutants, faults) = rayon::join(
            || Mutants::build(builder, &baseline, &units, check),
            || build_faults(builder, &baseline, included),
        );
        Ok(Self { faults: faults?, mutants: mutants?, baseline, units })
    }
}
