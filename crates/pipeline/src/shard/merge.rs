//! From parts to the results of a study.

use std::collections::BTreeMap;
use std::sync::Arc;

use suitelab_experiment::{Results, ShardTrials, Subject, finish};
use suitelab_formats::Files;
use suitelab_model::{Error, Progress, Result};
use suitelab_runner::ShardKills;

use super::ShardedRun;
use super::part::{PartName, Round};
use crate::folder::{self, Origin};

impl ShardedRun {
    /// Joins the parts, runs the trials that they leave, and writes the same result folder as a run on one machine.
    pub fn merge(self, progress: &dyn Progress) -> Result<Results> {
        Files::check_writable(&self.run.out)?;
        let (subjects, trials) = self.gather(self.count()?)?;
        let results = finish(self.run.study, subjects, trials, progress)?;
        folder::write(&results, &Origin::new(self.run.command), &self.run.out)?;
        Ok(results)
    }

    /// The number of shards of the run whose parts are most nearly complete.
    fn count(&self) -> Result<usize> {
        let mut found: BTreeMap<usize, usize> = BTreeMap::new();
        for name in self.files().iter().filter_map(|file| PartName::of_file(file)) {
            *found.entry(name.shard.count().get()).or_default() += usize::from(name.round == Round::First);
        }
        let fullest = found.into_iter().max_by(|(a, of_a), (b, of_b)| (of_a * b).cmp(&(of_b * a)));
        fullest.map(|(count, _)| count).ok_or_else(|| {
            let command = self.run_arguments(Round::First, "K/N");
            let help = format!("run `suitelab {command}` for each K from 1 to N, and copy the parts to this folder");
            Error::input("there is no part here").in_file(&self.folder).help(help)
        })
    }

    /// The study's subjects and the trials of both rounds. The second round is there in full or not at all.
    fn gather(&self, count: usize) -> Result<(Vec<Subject>, Vec<ShardTrials>)> {
        let (subjects, mut trials) = self.gather_first_round(count)?;
        if PartName::all(Round::Second, count).any(|name| self.path(name).exists()) {
            let (more, flaws) = self.inspect(Round::Second, count, |body| body.trials)?;
            self.refuse(&flaws)?;
            trials.extend(more.into_iter().flatten());
        }
        Ok((subjects, trials))
    }

    pub(super) fn gather_first_round(&self, count: usize) -> Result<(Vec<Subject>, Vec<ShardTrials>)> {
        let (bodies, mut flaws) = self.inspect(Round::First, count, |body| body)?;
        flaws.extend(self.strays(count));
        self.refuse(&flaws)?;

        let (mut packed, mut trials) = (BTreeMap::new(), Vec::new());
        let mut mutants: BTreeMap<String, Vec<ShardKills>> = BTreeMap::new();
        for body in bodies {
            packed.extend(body.subjects);
            trials.extend(body.trials);
            body.mutants.into_iter().for_each(|(name, own)| mutants.entry(name).or_default().push(own));
        }
        let mut subjects = Vec::new();
        for (entry, source) in self.run.study.sources.iter().zip(&self.sources) {
            let name = &entry.name;
            let mut subject = match (source.dataset(), packed.remove(name)) {
                (Some(dataset), _) => Subject::new(name, dataset.clone()),
                (None, Some(packed)) => packed.subject(name),
                (None, None) => return Err(self.start_again(format!("no part holds {name}"), "")),
            };
            if let Some(of_shards) = mutants.remove(name) {
                if !of_shards.iter().all(|own| own.agrees_with(&of_shards[0])) {
                    let problem = format!("the shards that measured {name} disagree on what its tests do");
                    return Err(self.start_again(problem, "remove flaky tests and use machines with one system; then "));
                }
                ShardKills::join(Arc::make_mut(&mut subject.dataset), &of_shards)
                    .map_err(|error| error.context(name))?;
            }
            subjects.push(subject);
        }
        Ok((subjects, trials))
    }

    fn start_again(&self, problem: String, first: &str) -> Error {
        let help = format!("{first}remove this folder, and run the shards again with --no-cache");
        Error::input(problem).in_file(&self.folder).help(help)
    }
}
