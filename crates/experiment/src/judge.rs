use std::sync::OnceLock;

use suitelab_model::{Dataset, Matrix, Metric, Scores, Task, subsuming_columns};
use suitelab_stats::{Distinguisher, Scorer, mutation_score};

use crate::{Split, fault_sets};

/// Gives every score of tests chosen from one dataset.
#[derive(Debug)]
pub struct Judge<'a> {
    dataset: &'a Dataset,
    kills: Option<&'a Matrix>,
    /// The mutation score of the whole pool.
    of_pool: Option<f64>,
    gives_subsuming_score: bool,
    /// Found when a score first needs them, as that takes longer than all other scores.
    subsuming: OnceLock<Matrix>,
    distinguisher: Option<Distinguisher>,
}

impl<'a> Judge<'a> {
    /// Prepares what all of the dataset's trials share.
    pub fn new(dataset: &'a Dataset, split: Option<&'a Split>) -> Self {
        let kills = fault_sets::scored_kills(dataset, split);
        Self {
            dataset,
            kills,
            of_pool: kills.and_then(|kills| mutation_score(kills, &dataset.pool())),
            gives_subsuming_score: true,
            subsuming: OnceLock::new(),
            distinguisher: kills.map(|kills| Distinguisher::new(kills)),
        }
    }

    /// Leaves the subsuming score missing.
    pub(crate) fn without_subsuming_score(self) -> Self {
        Self { gives_subsuming_score: false, ..self }
    }

    /// Tests × the subsuming mutants, if there are mutants.
    pub(crate) fn subsuming(&self) -> Option<&Matrix> {
        self.kills.map(|kills| self.subsuming.get_or_init(|| kills.select_columns(&subsuming_columns(kills))))
    }

    /// The scores of tests that a technique chose from the scorer's suite.
    pub fn scores(&self, scorer: &Scorer, task: Task, tests: &[usize]) -> Scores {
        let mut scores = scorer.scores(task, tests);
        if let Some(costs) = self.dataset.costs.as_ref().filter(|_| task == Task::Prioritize) {
            scores.set(Metric::Apfdc, scorer.apfdc(tests, costs));
        }
        let killed = self.kills.and_then(|kills| mutation_score(kills, tests));
        scores.set(Metric::MutationScore, killed);
        let subsuming_score = match killed {
            _ if !self.gives_subsuming_score => None,
            // Tests that kill all that the pool kills also kill the subsuming mutants, whichever those are.
            Some(score) if score > 0.0 && killed == self.of_pool => Some(100.0),
            _ => self.subsuming().and_then(|subsuming| mutation_score(subsuming, tests)),
        };
        scores.set(Metric::SubsumingScore, subsuming_score);
        let distinguished = self.distinguisher.as_ref().and_then(|distinguisher| distinguisher.score(tests));
        scores.set(Metric::DistinguishingScore, distinguished);
        scores
    }
}
