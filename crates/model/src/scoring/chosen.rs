use std::cell::OnceCell;

use crate::{Dataset, MutantScorer, Scorer, Task, mutation_score};

/// The tests that a technique chose, with all that a metric may read.
#[derive(Debug)]
pub struct Chosen<'a> {
    /// Indices into the dataset's tests, in the order chosen.
    pub tests: &'a [usize],
    /// What the technique did.
    pub task: Task,
    /// The coverage and the costs. Faults and mutants are to be read from `scorer` and `mutants`, which leave out
    /// those that techniques trained on.
    pub dataset: &'a Dataset,
    /// The suite that they were chosen from, and the trial's fault set.
    pub scorer: &'a Scorer<'a>,
    /// The mutants, if there are any.
    pub mutants: Option<&'a MutantScorer<'a>>,
    /// Known where the study seeks the optimum, and it was proved.
    pub cover_costs: Option<CoverCosts>,
    mutation_score: OnceCell<Option<f64>>,
}

/// The size or the cost of a reduced suite, and the least of any tests that cover as much.
#[derive(Clone, Copy, Debug)]
pub struct CoverCosts {
    /// The reduced suite's.
    pub own: f64,
    /// The proved least.
    pub optimum: f64,
}

impl<'a> Chosen<'a> {
    /// Tests of the scorer's suite, with no mutants and no optimum.
    pub fn new(dataset: &'a Dataset, scorer: &'a Scorer<'a>, task: Task, tests: &'a [usize]) -> Self {
        Self { tests, task, dataset, scorer, mutants: None, cover_costs: None, mutation_score: OnceCell::new() }
    }

    pub(crate) fn is_whole_order(&self) -> bool {
        self.task == Task::Prioritize && self.tests.len() == self.scorer.suite().len()
    }

    /// Several metrics read it, so it is computed once.
    pub(crate) fn mutation_score(&self) -> Option<f64> {
        *self.mutation_score.get_or_init(|| mutation_score(self.mutants?.kills, self.tests))
    }
}
