use std::cmp::Reverse;

use suitelab_model::{Result, Task};

use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "total",
    task: Task::Prioritize,
    description: "by the number of requirements covered",
    source: "Rothermel, Untch, Chu and Harrold, Prioritizing Test Cases for Regression Testing (2001)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Total, settings),
};

struct Total;

impl Technique for Total {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let covered = |test: usize| problem.coverage().iter().map(|rows| rows.row(test).len()).sum::<usize>();
        let mut order: Vec<usize> = (0..problem.tests()).collect();
        order.sort_by_cached_key(|&test| Reverse(covered(test)));
        Ok(order)
    }
}
