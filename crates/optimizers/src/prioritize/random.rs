use suitelab_model::{Result, Task};

use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "random",
    task: Task::Prioritize,
    description: "a random order",
    source: "a baseline",
    default_criteria: &[],
    options: &[],
    ceiling: false,
    steps: None,
    reads: Reads::Nothing,
    build: |_| Ok(Built::tieless(Random)),
};

struct Random;

impl Technique for Random {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok(problem.seed().rng().sample(problem.tests(), problem.tests()))
    }
}
