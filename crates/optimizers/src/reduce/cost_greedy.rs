use suitelab_model::{Result, Task};

use crate::costs::Costs;
use crate::cover::Cover;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{CostUse, Info, Problem, Selection, Technique};

pub(crate) static INFO: Info = Info {
    name: "cost-greedy",
    task: Task::Reduce,
    description: "takes the test that adds most requirements for its cost, until all are covered",
    source: "Chvátal, A Greedy Heuristic for the Set-Covering Problem (1979)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(CostGreedy, settings),
};

pub(super) struct CostGreedy;

impl Technique for CostGreedy {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let (requirements, costs) = (problem.requirements(), Costs::new(problem));
        let mut cover = Cover::new(&requirements);
        cover.take_best(0..problem.tests(), |cover, test| costs.gain_per_cost(cover, test));
        Ok(cover.into_tests())
    }

    fn select(&self, problem: &Problem) -> Result<Selection> {
        let tests = self.run(problem)?;
        Ok(Selection { cost: Some(Costs::new(problem).total(tests.iter().copied())), ..Selection::new(tests) })
    }

    fn cost_use(&self) -> CostUse {
        CostUse::Weighed
    }
}
