//! `suitelab run --shard`, and what `merge` and the Slurm executor share with it.
//!
//! In the first round, each shard measures its programs and runs its trials. A program whose mutants are divided
//! has no kill matrix until all its shards are done, so its trials wait for a second round or for the merge.

mod division;
mod gather;
mod inspect;
mod packed;
mod part;
mod placement;
mod scripts;

use std::collections::BTreeMap;

pub(crate) use division::Division;
use division::Input;
use packed::Packed;
use part::{Body, Header};
pub(crate) use part::{Name, Round};
use serde_json::json;
use suitelab_experiment::{Portion, Shard, Subject};
use suitelab_formats::Files;
use suitelab_model::{Dataset, Progress, Result};
use suitelab_runner::{Ingredients, Options, Share};

use crate::measure::Engine;
use crate::output::{Output, counted};

/// Does one shard's work of one round, and writes its part.
pub(crate) fn execute(division: &Division, name: Name, engine: &Engine, progress: &dyn Progress) -> Result<Output> {
    Files::check_writable(&division.folder)?;
    let count = name.shard.count().get();
    let mut header = division.header(name);
    let body = match name.round {
        Round::First => first_round(division, &mut header, engine, progress)?,
        Round::Second if !division.has_second_round(count) => {
            let line = format!("no trial waits for a second round of {}", counted(count, "shard"));
            return Ok(Output::new(vec![line], json!({ "trials": 0, "part": null })));
        }
        Round::Second => {
            let (subjects, _) = division.gather_first_round(count)?;
            header.basis = Some(division.basis(count)?);
            let run = |at: usize| Portion::run(&division.setup.study, subjects[at].clone(), name.shard, progress);
            Body { portions: division.divided(count).into_iter().map(run).collect::<Result<_>>()?, ..Body::default() }
        }
    };
    let path = division.path(name);
    part::write(&path, &header, &body)?;

    let trials = body.portions.iter().map(Portion::trials).sum();
    let mut line = format!("shard {}: {}", name.shard, counted(trials, "trial"));
    for subject in body.shares.keys() {
        line += &format!(", a share of the mutants of {subject}");
    }
    let path = path.to_string_lossy().into_owned();
    Ok(Output::new(vec![line, path.clone()], json!({ "trials": trials, "part": path })))
}

fn first_round(division: &Division, header: &mut Header, engine: &Engine, progress: &dyn Progress) -> Result<Body> {
    let study = &division.setup.study;
    let own = division.shares_of(header.name.shard);
    let is_program = |&(at, _): &(usize, Shard)| matches!(division.inputs[at], Input::Program(_));

    // Inputs are recorded before the work, so that an edit during it cannot pass for what was measured.
    for &(at, share) in &own {
        header.inputs.insert(study.sources[at].name.clone(), division.record(at, share)?);
    }
    let mut record = |at: usize, (dataset, ingredients): (Dataset, Ingredients)| {
        header.inputs.entry(study.sources[at].name.clone()).and_modify(|record| record.files = ingredients.files);
        header.compilers.insert(ingredients.compiler, ingredients.version);
        dataset
    };

    let programs = own.iter().copied().filter(is_program);
    let (whole, divided): (Vec<_>, Vec<_>) = programs.partition(|(_, share)| share.count().get() == 1);
    let paths: Vec<_> = whole.iter().map(|&(at, _)| study.sources[at].path.clone()).collect();
    let results = whole.iter().zip(engine.measure_programs(Options::default(), &paths, progress)?);
    let mut measured: BTreeMap<_, _> = results.map(|(&(at, _), result)| (at, record(at, result))).collect();
    let mut body = Body::default();
    for (at, share) in divided {
        let (source, mut options) = (&study.sources[at], Options::default());
        options.share = Some((share.index(), share.count()));
        let mut dataset =
            record(at, engine.measure_programs(options, std::slice::from_ref(&source.path), progress)?.remove(0));
        body.shares.insert(source.name.clone(), Share::take(&mut dataset));
        if share.index() == 0 {
            body.subjects.insert(source.name.clone(), Packed::new(Subject::new(&source.name, dataset))?);
        }
    }
    for (at, share) in own {
        let source = &study.sources[at];
        let subject = match (&division.inputs[at], measured.remove(&at)) {
            (Input::Dataset(dataset), _) => Subject::new(&source.name, dataset.clone()),
            (Input::Trace(trace), _) => trace.subject(&source.name, &source.path)?,
            (Input::Program(_), Some(dataset)) => Subject::new(&source.name, dataset),
            (Input::Program(_), None) => continue,
        };
        body.portions.push(Portion::run(study, subject.clone(), share, progress)?);
        if share.index() == 0 && !matches!(division.inputs[at], Input::Dataset(_)) {
            body.subjects.insert(source.name.clone(), Packed::new(subject)?);
        }
    }
    Ok(body)
}
