use suitelab_model::{Result, Task};

use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "original",
    task: Task::Prioritize,
    description: "the suite's own order",
    source: "a baseline",
    default_criteria: &[],
    options: &[],
    ceiling: false,
    steps: None,
    reads: Reads::Nothing,
    build: |_| Ok(Built::tieless(Original)),
};

struct Original;

impl Technique for Original {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok((0..problem.tests()).collect())
    }
}
