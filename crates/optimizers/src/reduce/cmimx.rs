use suitelab_model::{Result, Rows, Task};

use crate::cover::Cover;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "cmimx",
    task: Task::Reduce,
    description: "covers first the requirements that fewest tests cover; all uncovered ones settle a tie",
    source: "Singh, To Design a Framework for Test Suite Optimization in Regression Testing (2018), chapter 4",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Cmimx, settings),
};

struct Cmimx;

impl Technique for Cmimx {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok(cmimx(&problem.requirements()))
    }
}

pub(crate) fn cmimx(requirements: &Rows) -> Vec<usize> {
    let mut cover = Cover::new(requirements);
    cover.take_by_cardinality(|added| added.count());
    cover.into_tests()
}
