use suitelab_model::{Result, Task};

use crate::cover::Cover;
use crate::gains::take_greedily;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "greedy",
    task: Task::Reduce,
    description: "takes the test that adds most requirements, until all are covered",
    source: "Chvátal, A Greedy Heuristic for the Set-Covering Problem (1979)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Greedy, settings),
};

pub(super) struct Greedy;

impl Technique for Greedy {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let requirements = problem.requirements();
        let mut cover = Cover::new(&requirements);
        take_greedily(&requirements, &mut cover);
        Ok(cover.into_tests())
    }
}
