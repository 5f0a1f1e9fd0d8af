//! From subjects to datasets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use suitelab_model::details::{Outcome, SeededFault};
use suitelab_model::{Dataset, Matrix, Progress, Result, Silent};
use tracing::info;

use crate::audit::audit;
use crate::build_log::BuildLog;
use crate::builder::{Builder, in_order};
use crate::builds::{Builds, Counted, Originals};
use crate::cache::{Entry, Measured};
use crate::chance::has_no_hidden_chance;
use crate::compiler::{Compiler, Compilers};
use crate::describe::describe;
use crate::equivalence::{ObjectCode, prune};
use crate::judging::Judging;
use crate::plain::Plain;
use crate::reference::Reference;
use crate::server::Server;
use crate::stored_cells::StoredCells;
use crate::variants::run_variants;
use crate::{Aside, Fault, Ingredients, Options, Subject, caveats, failure_log, project};

/// A subject's dataset, with what is known beside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The dataset.
    pub dataset: Dataset,
    /// What it depends on.
    pub ingredients: Ingredients,
    /// For a shard of a subject that has `equivalence`, the object code of each column of the kill matrix.
    pub(crate) object_codes: Vec<ObjectCode>,
    pub(crate) is_of_a_project: bool,
}

/// Measures the subject in each folder: coverage, seeded faults and mutants.
///
/// The work runs on rayon's current pool, and its results do not depend on the number of threads.
/// Of several failures, the first subject's is returned.
pub fn measure(dirs: &[PathBuf], options: &Options, progress: &dyn Progress) -> Result<Vec<Dataset>> {
    Ok(measure_in_full(dirs, options, progress)?.into_iter().map(|measurement| measurement.dataset).collect())
}

/// As [`measure`], with what is known beside each dataset.
pub fn measure_in_full(dirs: &[PathBuf], options: &Options, progress: &dyn Progress) -> Result<Vec<Measurement>> {
    options.remove_stale_log();
    let subjects = in_order(dirs.par_iter().map(|dir| load(dir, options)))?;
    let mut compilers = Compilers::default();
    let compilers = subjects.iter().map(|subject| compilers.find(subject)).collect::<Result<Vec<_>>>()?;
    let found: Vec<_> =
        subjects.par_iter().zip(&compilers).map(|(subject, compiler)| look_up(subject, compiler, options)).collect();

    let missing = subjects.iter().zip(&found).filter(|(_, (_, stored))| stored.is_none());
    let tests: usize = missing.map(|(subject, _)| subject.tests.len()).sum();
    let logs: Vec<BuildLog> = subjects.iter().map(|_| BuildLog::default()).collect();
    let finish = |(index, (entry, stored)): (usize, (Option<Entry>, _))| {
        let (subject, compiler) = (&subjects[index], &*compilers[index]);
        let Measured { dataset, object_codes, inputs } = match stored {
            Some(stored) => stored,
            None => {
                let measured = measure_subject(subject, compiler, options, &logs[index], progress)?;
                entry.iter().for_each(|entry| store(entry, subject, &measured));
                measured
            }
        };
        let (ingredients, is_of_a_project) = (Ingredients::new(subject, compiler, inputs), subject.project.is_some());
        Ok(Measurement { dataset, ingredients, object_codes, is_of_a_project })
    };
    // A project fills all threads by itself, and has stages of its own.
    let (projects, plain): (Vec<_>, Vec<_>) =
        found.into_iter().enumerate().partition(|(at, _)| subjects[*at].project.is_some());
    let mut results: BTreeMap<usize, Result<_>> = projects.into_iter().map(|found| (found.0, finish(found))).collect();
    if tests > 0 {
        // A subject's builds count as much as its runs.
        progress.start("measuring", 2 * tests as u64);
    }
    results.par_extend(plain.into_par_iter().with_max_len(1).map(|found| (found.0, finish(found))));
    // This stops at the first failure, so the log is that of the subject which the error is about.
    let with_log = |(index, result): (usize, Result<_>)| match (result, &options.log) {
        (Err(error), Some(path)) => {
            let commands = compilers[index].log.text() + &logs[index].text();
            Err(failure_log::write(path, &error, &commands, options.keep.is_some()))
        }
        (result, _) => result,
    };
    results.into_iter().map(with_log).collect()
}

/// The subject in a folder, with the sample that the options ask for.
pub(crate) fn load(dir: &Path, options: &Options) -> Result<Subject> {
    let mut subject = Subject::load(dir)?;
    subject.mutants.sample = options.sample.or(subject.mutants.sample);
    subject.changed.clone_from(&options.changed);
    for Aside { entry, .. } in &subject.set_aside {
        info!(subject = subject.name, name = entry.name, reason = entry.reason, "set aside what cannot be read");
    }
    Ok(subject)
}

/// The subject's place in the cache, and the measurement there if it can be used.
fn look_up(subject: &Subject, compiler: &Compiler, options: &Options) -> (Option<Entry>, Option<Measured>) {
    // A project's build and tests can read any file of the machine, so nothing shows that a result still holds.
    let Some(cache) = options.cache.as_ref().filter(|_| subject.project.is_none()) else { return (None, None) };
    let entry = Entry::new(cache, subject, compiler, options);
    if options.keep.is_some() {
        info!(subject = subject.name, "passing over the cache, as there must be a build folder to keep");
        return (Some(entry), None);
    }
    let stored = entry.load(subject);
    match &stored {
        Ok(_) => info!(subject = subject.name, cache = %cache.display(), "cache hit"),
        Err(miss) => info!(subject = subject.name, "cache miss: {miss}"),
    }
    (Some(entry), stored.ok())
}

fn store(entry: &Entry, subject: &Subject, measured: &Measured) {
    if measured.inputs.has_gaps {
        info!(subject = subject.name, "not cached: without ptrace or a linker's trace, its inputs are not all known");
        return;
    }
    // A cache that cannot be written costs time on the next run, and must not cost this result.
    let _ = entry.store(measured);
}

fn measure_subject(
    subject: &Subject,
    compiler: &Compiler,
    options: &Options,
    log: &BuildLog,
    progress: &dyn Progress,
) -> Result<Measured> {
    // A project's test can read any of its files. A plain subject's tests each name their own.
    let digest = subject.project.as_ref().map(|_| subject.digest());
    let subject = &project::prepare(subject, compiler, options, log, progress)?;
    let stage = |name: &str| subject.built().into_iter().for_each(|_| progress.start(name, 1));
    // A plain subject's progress is one stage, which it shares with others.
    let advance = |tests: usize| progress.advance(if subject.project.is_some() { 0 } else { tests as u64 });
    stage("building the probes and the mutants");
    let mut builder = Builder::new(subject, compiler, options, log)?;
    let (plain, mut inputs) = Plain::build(&mut builder)?;
    let mut reference = Reference::new(subject, options, &plain)?;
    reference.check_any_is_left()?;

    let mut builds = Builds::new(&builder, &plain)?;
    advance(subject.tests.len());
    stage("measuring the coverage");

    reference.screen()?;
    reference.check_any_is_left()?;
    inputs.add(&subject.dir, reference.inputs.iter().cloned());
    inputs.has_gaps |= reference.is_blind;
    let options = &Options { inputs: (!inputs.has_gaps).then(|| (digest, inputs.digest())), ..options.clone() };
    let Originals { runs, mut coverage, varying } = builds.check(&mut reference)?;
    let skipped: Vec<_> = builds.skipped().collect();
    let (probes, Counted { units, baseline, mutants, faults }) = (builds.probed.probes, builds.counted);
    let mut mutants = mutants.of_shard(options.shard);

    let schemata = mutants.program.clone();
    let original = Server {
        shared_bytes: mutants.list.len(),
        has_no_hidden_chance: mutants.valid().next().is_some() && has_no_hidden_chance(&builder),
        ..Server::new(&schemata, subject, options)
    };
    let judging = Judging { options, original, runs: &runs };
    let (tests, valid) = (reference.kept(), Vec::from_iter(mutants.valid()));
    advance(subject.tests.len() - tests.len());
    if subject.project.is_some() {
        project::announce(subject, &judging.oracle(&reference.subject_with(&tests), &tests), &mutants, progress)?;
    }
    info!(
        subject = subject.name,
        tests = tests.len(),
        mutants = valid.len(),
        faults = faults.kept.len(),
        "running the cells"
    );
    let mut progress = progress;
    let mut rows = judging.rows(&mut reference, &tests, |oracle| {
        // A test that has to run again has been counted already.
        let progress = std::mem::replace(&mut progress, &Silent);
        let (kills, detected) = rayon::join(
            || mutants.run(oracle, &valid, progress),
            || run_variants(oracle, &faults.variants.iter().collect::<Vec<_>>(), |_, _| true),
        );
        Ok(kills?.into_iter().zip(detected?).collect())
    })?;
    reference.check_any_is_left()?;

    let kept = reference.kept();
    let subject = &reference.subject_with(&kept);
    let oracle = judging.oracle(subject, &kept);
    let (mut mutant_outcomes, fault_outcomes): (Vec<_>, Vec<_>) =
        kept.iter().filter_map(|test| rows.remove(test)).unzip();
    let mut dataset = describe(subject, &oracle.runs);
    reference.record(&mut dataset);
    builder.left_out.declare(&builder.scope, &mut dataset);
    caveats::on_varying(&mut dataset, kept.iter().map(|test| varying.contains(test)));
    probes.assemble(&kept.iter().filter_map(|test| coverage.remove(test)).collect::<Vec<_>>(), &mut dataset);
    dataset.details.skipped.extend(skipped);
    let names = faults.kept.iter().map(|fault| fault.name.clone()).collect();
    (dataset.faults, dataset.details.fault_outcomes) = detections(names, fault_outcomes);
    mutants.declare_sample(subject, &mut dataset);
    let mut object_codes = Vec::new();
    if subject.mutants.equivalence {
        info!(subject = subject.name, "comparing the mutants' object code");
        let codes = prune(&builder, &units, &mut mutants, &mut mutant_outcomes, options.shard.is_some())?;
        object_codes = if options.shard.is_some() { codes } else { Vec::new() };
    }
    dataset.details.audit = audit(subject, &baseline, &oracle, &mutants, &mutant_outcomes, options.audit)?;
    let names = mutants.valid().map(|index| mutants.list[index].mutant.clone()).collect();
    (dataset.kills, dataset.details.mutant_outcomes) = detections(names, mutant_outcomes);
    dataset.details.faults = faults.kept.into_iter().map(seeded_fault).collect();
    dataset.details.mutants = mutants.drawn();
    dataset.details.sources = crate::source_text::read(&subject.dir, &dataset.details);
    let set_aside = subject.set_aside.iter().cloned().chain(reference.tests_set_aside()).chain(faults.set_aside);
    caveats::add_to(&mut dataset, set_aside.collect());
    info!(subject = subject.name, tests = dataset.tests.len(), set_aside = dataset.details.set_aside.len(), "measured");
    if subject.project.is_some() {
        StoredCells::clear(subject, options);
    }
    Ok(Measured { dataset, object_codes, inputs })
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
