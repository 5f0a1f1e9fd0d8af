use suitelab_model::{Result, Task};

use crate::costs::Costs;
use crate::cover::Cover;
use crate::gains::cover_repeatedly_by_cost;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{CostUse, Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "cost-additional",
    task: Task::Prioritize,
    description: "by the requirements not yet covered for each unit of cost, starting afresh when no test adds any",
    source: "Elbaum, Malishevsky and Rothermel, Incorporating Varying Test Costs and Fault Severities into Test Case \
             Prioritization (2001)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(CostAdditional, settings),
};

/// Up to this many tests, a lazy queue is done before an index of their requirements would pay.
const FEW: usize = 256;

struct CostAdditional;

impl Technique for CostAdditional {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let (rows, costs) = (problem.requirements(), Costs::new(problem));
        if rows.len() > FEW {
            return Ok(cover_repeatedly_by_cost(&rows, &costs));
        }
        let (mut order, mut waiting) = (Vec::new(), Vec::from_iter(0..rows.len()));
        let mut is_placed = vec![false; rows.len()];
        loop {
            let mut cover = Cover::new(&rows);
            cover.take_best(waiting.iter().copied(), |cover, test| costs.gain_per_cost(cover, test));
            let taken = cover.into_tests();
            if taken.is_empty() {
                return Ok([order, waiting].concat());
            }
            taken.iter().for_each(|&test| is_placed[test] = true);
            waiting.retain(|&test| !is_placed[test]);
            order.extend(taken);
        }
    }

    fn cost_use(&self) -> CostUse {
        CostUse::Weighed
    }
}
