//! The smallest, or cheapest, suite that covers as much as a reduced one.

use std::collections::HashMap;
use std::sync::Mutex;

use schemars::JsonSchema;
use serde::Deserialize;
use suitelab_model::{CoverCosts, Dataset, Result, Seed, Task};
use suitelab_optimizers::{Configured, Input, Options, Value};

/// What the optimum minimizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// The number of tests.
    Size,
    /// Their total cost.
    Cost,
}

/// The optima of one suite, each solved once.
pub(crate) struct Optima<'a> {
    dataset: &'a Dataset,
    suite: &'a [usize],
    objective: Objective,
    solved: Mutex<HashMap<Vec<String>, Option<f64>>>,
}

impl<'a> Optima<'a> {
    pub(crate) fn new(dataset: &'a Dataset, suite: &'a [usize], objective: Objective) -> Self {
        Self { dataset, suite, objective, solved: Mutex::default() }
    }

    /// What `kept` costs, and the proved optimum over those of the criteria that it covers in full.
    pub(crate) fn cover_costs(&self, criteria: &[&str], kept: &[usize]) -> Result<Option<CoverCosts>> {
        let covered = |name: &str, tests: &[usize]| {
            self.dataset.criteria[name].select_rows(tests).column_counts().iter().filter(|&&count| count > 0).count()
        };
        let retained = criteria.iter().filter(|name| covered(name, kept) == covered(name, self.suite));
        let retained: Vec<String> = retained.map(ToString::to_string).collect();
        let own = match (self.objective, &self.dataset.costs) {
            _ if retained.is_empty() => return Ok(None),
            (Objective::Size, _) => kept.len() as f64,
            (Objective::Cost, Some(costs)) => kept.iter().map(|&test| costs[test]).sum(),
            (Objective::Cost, None) => return Ok(None),
        };
        Ok(self.optimum(retained)?.map(|optimum| CoverCosts { own, optimum }))
    }

    fn optimum(&self, criteria: Vec<String>) -> Result<Option<f64>> {
        let solved = || self.solved.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(&optimum) = solved().get(&criteria) {
            return Ok(optimum);
        }
        let objective = match self.objective {
            Objective::Size => "size",
            Objective::Cost => "cost",
        };
        let options = Options::from([("minimize".to_owned(), Value::Text(objective.to_owned()))]);
        let exact = Configured::new(Task::Reduce, "exact", &criteria, &options)?;
        let best = exact.run(&Input::new(self.dataset, self.suite, Seed::new(0)))?;
        let optimum = best.and_then(|best| best.cost.filter(|_| best.lower_bound >= best.cost));
        solved().insert(criteria, optimum);
        Ok(optimum)
    }
}
