//! What tests cost, for the techniques that weigh coverage against it.

use crate::Problem;
use crate::cover::Cover;
use crate::tolerance::significant;

/// Each test's cost; 1 where the dataset has none.
pub(crate) struct Costs(Vec<f64>);

impl Costs {
    pub(crate) fn new(problem: &Problem) -> Self {
        Self((0..problem.tests()).map(|test| problem.cost(test).unwrap_or(1.0)).collect())
    }

    pub(crate) fn of(&self, test: usize) -> f64 {
        self.0[test]
    }

    pub(crate) fn total(&self, tests: impl IntoIterator<Item = usize>) -> f64 {
        tests.into_iter().fold(0.0, |total, test| total + self.0[test])
    }

    /// The score of the requirements that a test would add to a cover.
    pub(crate) fn gain_per_cost(&self, cover: &Cover, test: usize) -> Option<Rate> {
        cover.gain(test).map(|gain| rate(gain, self.0[test]))
    }
}

/// A score by the requirements that a test adds for each unit of its cost. Free tests stand above all others, by what
/// they add.
pub(crate) type Rate = (u32, u64);

/// It never falls with a higher gain, and never rises with a higher cost.
pub(crate) fn rate(gain: u32, cost: f64) -> Rate {
    if cost == 0.0 { (gain, 0) } else { (0, significant(f64::from(gain) / cost)) }
}
