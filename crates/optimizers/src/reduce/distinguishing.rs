use suitelab_model::{Result, Task};

use crate::options::TIES;
use crate::partition::distinguish;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "distinguishing",
    task: Task::Reduce,
    description: "takes the test that tells most further pairs of training mutants apart, until none tells any",
    source: "Shin, Yoo and Bae, Diversity-Aware Mutation Adequacy Criterion for Improving Fault Detection \
             Capability (2016)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Kills,
    build: |settings| Built::new(Distinguishing, settings),
};

struct Distinguishing;

impl Technique for Distinguishing {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok(distinguish(&problem.requirements(), 0..problem.tests()))
    }
}
