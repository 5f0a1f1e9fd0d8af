//! From subjects to datasets.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use suitelab_analysis::{Probes, Unit};
use suitelab_model::details::{Outcome, SeededFault};
use suitelab_model::{Dataset, Matrix, Progress, Result};

use crate::audit::audit;
use crate::builder::{Builder, in_order};
use crate::cache::Entry;
use crate::checkpoints::Checkpoints;
use crate::compiler::{Compiler, Compilers};
use crate::equivalence::prune;
use crate::faults::{build_faults, files_read};
use crate::flaky::FirstRun;
use crate::inputs::Inputs;
use crate::mutants::Mutants;
use crate::oracle::Oracle;
use crate::server::Ending;
use crate::variants::{Baseline, run_variants};
use crate::{Fault, Subject, Test};

const PROBES: &str = "coverage probes";
/// Inputs and outputs are cut to this many characters.
const SHOWN: usize = 200;

/// How to measure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to keep measurements, such as [`default_cache`](crate::default_cache). By default none is kept.
    pub cache: Option<PathBuf>,
    /// How long the original may compute or sleep on one test.
    pub original_time: Duration,
    /// How long a faulty version may compute or sleep, beyond ten times the original's time.
    pub spare_time: Duration,
    /// How much memory a run may allocate.
    pub memory_bytes: u64,
    /// Whether cells may share a process whose memory is restored between them, instead of one fork each.
    pub in_place: bool,
    /// How many mutants to build and run alone as well, to check the kill matrix. See `Details::audit`.
    pub audit: usize,
    /// With `(k, n)`, only every n-th mutant is run, starting at the k-th from 0. See [`Share`](crate::Share).
    pub share: Option<(usize, NonZeroUsize)>,
    /// While a subject is measured, digests of it and of the files that it depends on. They key its checkpoints.
    pub(crate) inputs: Option<(String, blake3::Hash)>,
}

impl Default for Options {
    fn default() -> Self {
        let (original_time, spare_time) = (Duration::from_secs(10), Duration::from_secs(2));
        Self {
            cache: None,
            original_time,
            spare_time,
            memory_bytes: 256 << 20,
            in_place: true,
            audit: 0,
            share: None,
            inputs: None,
        }
    }
}

/// Measures the subject in each folder: coverage, seeded faults and mutants.
///
/// The work runs on rayon's current pool, and its results do not depend on the number of threads.
/// Of several failures, the first subject's is returned.
pub fn measure(dirs: &[PathBuf], options: &Options, progress: &dyn Progress) -> Result<Vec<Dataset>> {
    let subjects = in_order(dirs.par_iter().map(|dir| Subject::load(dir)))?;
    let mut compilers = Compilers::default();
    let compilers = subjects.iter().map(|subject| compilers.find(subject)).collect::<Result<Vec<_>>>()?;
    let look_up = |(subject, compiler): (&Subject, &Arc<Compiler>)| {
        let entry = options.cache.as_ref().map(|cache| Entry::new(cache, subject, compiler, options));
        let stored = entry.as_ref().and_then(|entry| entry.load(subject));
        (entry, stored)
    };
    let found: Vec<_> = subjects.par_iter().zip(&compilers).map(look_up).collect();

    let missing = subjects.iter().zip(&found).filter(|(_, (_, stored))| stored.is_none());
    let tests: usize = missing.map(|(subject, _)| subject.tests.len()).sum();
    if tests > 0 {
        // A subject's builds count as much as its runs.
        progress.start("measuring", 2 * tests as u64);
    }
    in_order(found.into_par_iter().enumerate().with_max_len(1).map(|(index, (entry, stored))| {
        if let Some(dataset) = stored {
            return Ok(dataset);
        }
        let (dataset, inputs) = measure_subject(&subjects[index], &compilers[index], options, progress)?;
        if let Some((entry, inputs)) = entry.zip(inputs) {
            // A cache that cannot be written costs time on the next run, and must not cost this result.
            let _ = entry.store(&inputs, &dataset);
            Checkpoints::clear(&subjects[index], options);
        }
        Ok(dataset)
    }))
}

fn measure_subject(
    subject: &Subject,
    compiler: &Compiler,
    options: &Options,
    progress: &dyn Progress,
) -> Result<(Dataset, Option<Inputs>)> {
    let mut builder = Builder::new(subject, compiler)?;
    let units = builder.units()?;
    let real_files = |unit: &Unit| unit.files().filter(|file| subject.dir.join(file).is_file()).collect();
    let included: Vec<BTreeSet<PathBuf>> = units.iter().map(real_files).collect();
    let read = files_read(&builder, &included)?;
    let (plain, inputs) = Inputs::for_cache(&mut builder, &units, &read, options)?;
    let options =
        &Options { inputs: inputs.as_ref().map(|inputs| (subject.digest(), inputs.digest())), ..options.clone() };
    let first_run = FirstRun::new(subject, options, &plain)?;

    let baseline = Baseline::new(&builder, &units)?;
    let probes = Probes::plan(&units);
    let (mutants, (faults, probed)) = rayon::join(
        || Mutants::build(&builder, &baseline, &units),
        || rayon::join(|| build_faults(&builder, &baseline, &included), || build_probed(&builder, &probes, &units)),
    );
    let (faults, mutants, probed) = (faults?, mutants?.shared(options.share), probed?);
    progress.advance(subject.tests.len() as u64);

    let (ref subject, plain_runs, flaky) = first_run.repeat()?;
    progress.advance(flaky.count() as u64);
    let oracle = Oracle::new(subject, options, plain_runs, &mutants.program, mutants.list.len())?;
    let coverage = oracle.check(&probed, PROBES, probes.shared_bytes(), |shared| probes.decode(shared))?;
    let (mutant_outcomes, fault_outcomes) = rayon::join(
        || mutants.run(&oracle, progress),
        || run_variants(&oracle, &faults.iter().collect::<Vec<_>>(), |_, _| true),
    );

    let mut dataset = describe(subject, &oracle);
    flaky.record(&mut dataset);
    probes.assemble(&coverage, &mut dataset);
    let names = subject.faults.iter().map(|fault| fault.name.clone()).collect();
    (dataset.faults, dataset.details.fault_outcomes) = detections(names, fault_outcomes?);
    let (mut mutants, mut mutant_outcomes) = (mutants, mutant_outcomes?);
    mutants.declare_sample(subject, &mut dataset);
    if subject.mutants.equivalence {
        let codes = prune(&builder, &units, &mut mutants, &mut mutant_outcomes, options.share.is_some())?;
        dataset.provenance.extend(options.share.map(|_| (crate::share::CODES.to_owned(), codes.join(" "))));
    }
    dataset.details.audit = audit(subject, &baseline, &oracle, &mutants, &mutant_outcomes, options.audit)?;
    let names = mutants.valid().map(|index| mutants.list[index].mutant.clone()).collect();
    (dataset.kills, dataset.details.mutant_outcomes) = detections(names, mutant_outcomes);
    dataset.details.faults = subject.faults.iter().map(seeded_fault).collect();
    dataset.details.mutants = mutants.drawn();
    dataset.details.sources = crate::source_text::read(&subject.dir, &dataset.details);
    Ok((dataset, inputs))
}

fn build_probed(builder: &Builder<'_>, probes: &Probes, units: &[Unit]) -> Result<PathBuf> {
    let refuse = |rejection| builder.cannot_instrument(PROBES, &rejection);
    let mut objects = builder.compile_all(units, |unit| probes.source(unit))?.map_err(refuse)?;
    objects.push(builder.kit.probes.clone());
    builder.link(&objects)?.map_err(refuse)
}

/// A dataset with the subject's tests and what the original does on them.
fn describe(subject: &Subject, oracle: &Oracle<'_>) -> Dataset {
    let mut dataset = Dataset::new(subject.tests.iter().map(|test| test.name.clone()).collect());
    let provenance = [("name", &*subject.name), ("description", &*subject.description), ("source", "measured")];
    dataset.provenance.extend(provenance.map(|(key, value)| (key.to_owned(), value.to_owned())));
    dataset.attributes.insert("input".into(), subject.tests.iter().map(input).collect());
    let outputs = oracle.runs.iter().map(|run| shorten(&String::from_utf8_lossy(&run.output)));
    dataset.attributes.insert("output".into(), outputs.collect());
    // Steps repeat where times do not. Starting the program counts as one, so that no test is free.
    dataset.costs = Some(oracle.runs.iter().map(|run| (run.steps + 1) as f64).collect());
    let mut crashes =
        dataset.tests.iter().zip(&oracle.runs).filter(|(_, run)| matches!(run.ending, Ending::Signaled(_)));
    if let Some((first, _)) = crashes.next() {
        dataset.caveats.push(format!(
            "The original program crashes on {} of its tests, first on {first}. There, the crash is the oracle.",
            1 + crashes.count()
        ));
    }
    dataset
}

/// The arguments, stdin and the names of the files, as far as the test has them.
pub(crate) fn input(test: &Test) -> String {
    let files = test.files.iter().map(|(name, _)| format!("[{name}]")).collect::<Vec<_>>().join(" ");
    let args = test.args.iter().map(|arg| arg.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let parts = [args, String::from_utf8_lossy(&test.stdin).trim_end().to_owned(), files];
    shorten(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" | "))
}

fn shorten(text: &str) -> String {
    let text = text.trim_end();
    let printable = |c: char| if c.is_control() && !matches!(c, '\n' | '\t') { char::REPLACEMENT_CHARACTER } else { c };
    let cut = text.chars().nth(SHOWN).map(|_| '…');
    text.chars().take(SHOWN).map(printable).chain(cut).collect()
}

/// The matrix of the cells that detect, and the outcomes; neither where there is no column.
pub(crate) fn detections(columns: Vec<String>, outcomes: Vec<Vec<Outcome>>) -> (Option<Matrix>, Vec<Vec<Outcome>>) {
    if columns.is_empty() {
        return (None, Vec::new());
    }
    let rows = outcomes.iter().map(|row| (0..).zip(row).filter(|(_, cell)| cell.detects()).map(|(column, _)| column));
    (Some(Matrix::new(columns, rows)), outcomes)
}

fn seeded_fault(fault: &Fault) -> SeededFault {
    SeededFault {
        fault: fault.name.clone(),
        kind: fault.kind.clone(),
        file: fault.file.clone(),
        line: fault.line as u32,
        original: fault.find.clone(),
        replacement: fault.replace.clone(),
    }
}
