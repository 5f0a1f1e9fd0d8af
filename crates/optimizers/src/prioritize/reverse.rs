use suitelab_model::{Result, Task};

use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "reverse",
    task: Task::Prioritize,
    description: "the suite's own order, backwards",
    source: "a baseline",
    default_criteria: &[],
    options: &[],
    ceiling: false,
    steps: None,
    reads: Reads::Nothing,
    build: |_| Ok(Built::tieless(Reverse)),
};

struct Reverse;

impl Technique for Reverse {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok((0..problem.tests()).rev().collect())
    }
}
