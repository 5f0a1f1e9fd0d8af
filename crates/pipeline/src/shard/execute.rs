//! One shard's work.

use std::collections::BTreeMap;
use std::path::PathBuf;

use suitelab_experiment::{Shard, ShardTrials, Subject};
use suitelab_formats::Files;
use suitelab_model::{Progress, Result};
use suitelab_runner::{Measurement, ShardKills};

use super::ShardedRun;
use super::packed::Packed;
use super::part::{self, Body, Header, PartName, Round};
use crate::Engine;

/// The part that a shard wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Its file.
    pub path: PathBuf,
    /// How many trials it holds.
    pub trials: usize,
    /// The programs of which it holds only some mutants.
    pub divided: Vec<String>,
}

impl ShardedRun {
    /// Does one shard's work of one round, and writes its part. There is none for a round that the run does not need.
    pub fn execute(
        &self,
        shard: Shard,
        round: Round,
        engine: &Engine,
        progress: &dyn Progress,
    ) -> Result<Option<Written>> {
        Files::check_writable(&self.folder)?;
        let name = PartName { round, shard };
        let mut header = self.header(name);
        let body = match round {
            Round::First => self.first_round(&mut header, engine, progress)?,
            Round::Second if self.has_second_round(shard.count().get()) => self.second_round(&mut header, progress)?,
            Round::Second => return Ok(None),
        };
        let path = self.path(name);
        part::write(&path, &header, &body)?;
        let trials = body.trials.iter().map(ShardTrials::trials).sum();
        Ok(Some(Written { path, trials, divided: body.mutants.into_keys().collect() }))
    }

    fn first_round(&self, header: &mut Header, engine: &Engine, progress: &dyn Progress) -> Result<Body> {
        let study = &self.run.study;
        let work = self.work_of(header.name.shard);
        // Sources are recorded before the work, so that an edit during it cannot pass for what was measured.
        for &(at, shard) in &work {
            header.inputs.insert(study.sources[at].name.clone(), self.record(at, shard)?);
        }
        let mut record = |at: usize, Measurement { dataset, ingredients, .. }| {
            header.inputs.entry(study.sources[at].name.clone()).and_modify(|record| record.files = ingredients.files);
            header.compilers.insert(ingredients.compiler, ingredients.version);
            dataset
        };

        let programs = work.iter().filter_map(|&(at, shard)| Some((at, shard, self.sources[at].program()?)));
        let (whole, divided): (Vec<_>, Vec<_>) = programs.partition(|(_, shard, _)| shard.count().get() == 1);
        let paths: Vec<PathBuf> = whole.iter().map(|&(.., path)| path.clone()).collect();
        let results = whole.iter().zip(engine.measure(&paths, progress)?);
        let mut measured: BTreeMap<_, _> = results.map(|(&(at, ..), result)| (at, record(at, result))).collect();

        let mut body = Body::default();
        for (at, shard, path) in divided {
            let (name, mut engine) = (&study.sources[at].name, engine.clone());
            engine.options.shard = Some((shard.index(), shard.count()));
            let mut measurement = engine.measure(std::slice::from_ref(path), progress)?.remove(0);
            body.mutants.insert(name.clone(), ShardKills::take(&mut measurement));
            let dataset = record(at, measurement);
            if shard.index() == 0 {
                body.subjects.insert(name.clone(), Packed::new(Subject::new(name, dataset))?);
            }
        }
        for (at, shard) in work {
            let (name, source) = (&study.sources[at].name, &self.sources[at]);
            if body.mutants.contains_key(name) {
                continue;
            }
            let subject = match measured.remove(&at) {
                Some(dataset) => Subject::new(name, dataset),
                None => source.load(name, engine, progress)?,
            };
            body.trials.push(ShardTrials::run(study, subject.clone(), shard, progress)?);
            if shard.index() == 0 && source.dataset().is_none() {
                body.subjects.insert(name.clone(), Packed::new(subject)?);
            }
        }
        Ok(body)
    }

    fn second_round(&self, header: &mut Header, progress: &dyn Progress) -> Result<Body> {
        let shard = header.name.shard;
        let count = shard.count().get();
        let (subjects, _) = self.gather_first_round(count)?;
        header.basis = Some(self.basis(count)?);
        let run = |at: usize| ShardTrials::run(&self.run.study, subjects[at].clone(), shard, progress);
        Ok(Body { trials: self.divided(count).into_iter().map(run).collect::<Result<_>>()?, ..Body::default() })
    }
}
