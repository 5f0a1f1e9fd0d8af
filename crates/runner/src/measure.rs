//! From subjects to datasets.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use suitelab_analysis::Unit;
use suitelab_model::details::{Outcome, SeededFault};
use suitelab_model::{Dataset, Matrix, Progress, Result, Silent};

use crate::audit::audit;
use crate::builder::{Builder, in_order};
use crate::builds::{Builds, Counted, Originals};
use crate::cache::Entry;
use crate::checkpoints::Checkpoints;
use crate::compiler::{Compiler, Compilers};
use crate::describe::describe;
use crate::equivalence::prune;
use crate::faults::files_read;
use crate::inputs::Inputs;
use crate::oracle::Oracle;
use crate::reference::Reference;
use crate::server::Server;
use crate::variants::run_variants;
use crate::{Fault, Ingredients, SampleSize, Subject, caveats};

/// How to measure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Where to keep measurements, such as [`default_cache`](crate::default_cache). By default none is kept.
    pub cache: Option<PathBuf>,
    /// How long the original may compute or sleep on a test that has no `timeout`.
    pub original_time: Duration,
    /// How long a faulty version may compute or sleep, beyond ten times the original's time.
    pub spare_time: Duration,
    /// How much memory the original may allocate on a test that has no `memory`.
    pub original_memory_bytes: u64,
    /// How much memory a faulty version may allocate there, unless four times the original's need is more.
    pub memory_bytes: u64,
    /// Whether runs get a /tmp of their own, where the system allows that.
    pub private_tmp: bool,
    /// How many mutants to draw, in place of the subjects' own settings.
    pub sample: Option<SampleSize>,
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
        Self {
            cache: None,
            original_time: Duration::from_secs(10),
            spare_time: Duration::from_secs(2),
            original_memory_bytes: 4 << 30,
            memory_bytes: 256 << 20,
            private_tmp: true,
            sample: None,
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
    Ok(measure_with_ingredients(dirs, options, progress)?.into_iter().map(|(dataset, _)| dataset).collect())
}

/// As [`measure`], with what each dataset depends on.
pub fn measure_with_ingredients(
    dirs: &[PathBuf],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Vec<(Dataset, Ingredients)>> {
    let mut subjects = in_order(dirs.par_iter().map(|dir| Subject::load(dir)))?;
    subjects.iter_mut().for_each(|subject| subject.mutants.sample = options.sample.or(subject.mutants.sample));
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
        let ingredients = |inputs| Ingredients::new(&subjects[index], &compilers[index], inputs);
        if let Some((dataset, inputs)) = stored {
            return Ok((dataset, ingredients(inputs)));
        }
        let (dataset, inputs) = measure_subject(&subjects[index], &compilers[index], options, progress)?;
        if let Some(entry) = entry.filter(|_| !inputs.has_gaps) {
            // A cache that cannot be written costs time on the next run, and must not cost this result.
            let _ = entry.store(&inputs, &dataset);
            Checkpoints::clear(&subjects[index], options);
        }
        Ok((dataset, ingredients(inputs)))
    }))
}

fn measure_subject(
    subject: &Subject,
    compiler: &Compiler,
    options: &Options,
    progress: &dyn Progress,
) -> Result<(Dataset, Inputs)> {
    let mut builder = Builder::new(subject, compiler)?;
    let units = builder.units()?;
    let real_files = |unit: &Unit| unit.files().filter(|file| subject.dir.join(file).is_file()).collect();
    let included: Vec<BTreeSet<PathBuf>> = units.iter().map(real_files).collect();
    let read = files_read(&builder, &included)?;
    let (plain, mut inputs) = Inputs::with_plain_build(&mut builder, &units, &read)?;
    let headers: Vec<_> = included.iter().flatten().map(PathBuf::as_path).collect();
    let mut reference = Reference::new(subject, options, &plain, &headers)?;

    let mut builds = Builds::new(&builder, units, &included)?;
    progress.advance(subject.tests.len() as u64);

    reference.screen()?;
    inputs.add(&subject.dir, reference.inputs.iter().cloned());
    inputs.has_gaps |= reference.is_blind;
    let options =
        &Options { inputs: (!inputs.has_gaps).then(|| (subject.digest(), inputs.digest())), ..options.clone() };
    let Originals { runs, mut coverage } = builds.check(&mut reference)?;
    let skipped: Vec<_> = builds.skipped().collect();
    let (probes, Counted { units, baseline, mutants, faults }) = (builds.probed.probes, builds.counted);
    let mut mutants = mutants.shared(options.share);

    let schemata = mutants.program.clone();
    let original = Server { shared_bytes: mutants.list.len(), ..Server::new(&schemata, subject, options) };
    let runs_of = |tests: &[usize]| tests.iter().map(|test| &runs[test]).collect::<Vec<_>>();
    let (mut rows, mut pending, mut progress) = (BTreeMap::new(), reference.kept(), progress);
    progress.advance((subject.tests.len() - pending.len()) as u64);
    // A test on which the original proves unsteady only now is set aside, or runs again with a narrower oracle.
    while !pending.is_empty() {
        let subject = reference.subject_with(&pending);
        let oracle = Oracle::new(&subject, options, original, runs_of(&pending));
        let (kills, detected) = rayon::join(
            || mutants.run(&oracle, progress),
            || run_variants(&oracle, &faults.variants.iter().collect::<Vec<_>>(), |_, _| true),
        );
        rows.extend(pending.iter().copied().zip(kills?.into_iter().zip(detected?)));
        let unsteady: BTreeMap<_, _> =
            oracle.into_unsteady().into_iter().map(|(at, channels)| (pending[at], channels)).collect();
        unsteady.iter().for_each(|(&test, &channels)| reference.note_unsteady(test, channels));
        (pending, progress) =
            (reference.kept().into_iter().filter(|test| unsteady.contains_key(test)).collect(), &Silent);
    }
    reference.check_any_is_left()?;

    let kept = reference.kept();
    let subject = &reference.subject_with(&kept);
    let oracle = Oracle::new(subject, options, original, runs_of(&kept));
    let (mut mutant_outcomes, fault_outcomes): (Vec<_>, Vec<_>) =
        kept.iter().filter_map(|test| rows.remove(test)).unzip();
    let mut dataset = describe(subject, &oracle.runs);
    dataset.details.set_aside.clone_from(&subject.set_aside);
    reference.record(&mut dataset);
    dataset.details.set_aside.extend(faults.set_aside);
    probes.assemble(&kept.iter().filter_map(|test| coverage.remove(test)).collect::<Vec<_>>(), &mut dataset);
    dataset.details.skipped.extend(skipped);
    let names = faults.kept.iter().map(|fault| fault.name.clone()).collect();
    (dataset.faults, dataset.details.fault_outcomes) = detections(names, fault_outcomes);
    mutants.declare_sample(subject, &mut dataset);
    if subject.mutants.equivalence {
        let codes = prune(&builder, &units, &mut mutants, &mut mutant_outcomes, options.share.is_some())?;
        dataset.provenance.extend(options.share.map(|_| (crate::share::CODES.to_owned(), codes.join(" "))));
    }
    dataset.details.audit = audit(subject, &baseline, &oracle, &mutants, &mutant_outcomes, options.audit)?;
    let names = mutants.valid().map(|index| mutants.list[index].mutant.clone()).collect();
    (dataset.kills, dataset.details.mutant_outcomes) = detections(names, mutant_outcomes);
    dataset.details.faults = faults.kept.into_iter().map(seeded_fault).collect();
    dataset.details.mutants = mutants.drawn();
    dataset.details.sources = crate::source_text::read(&subject.dir, &dataset.details);
    caveats::add_to(&mut dataset);
    Ok((dataset, inputs))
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
