use suitelab_model::{Result, Task};

use crate::cover::Cover;
use crate::gains::take_greedily;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "ge",
    task: Task::Reduce,
    description: "takes the essential tests, then goes on as greedy",
    source: "Chen and Lau, Dividing Strategies for the Optimization of a Test Suite (1996)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Ge, settings),
};

struct Ge;

impl Technique for Ge {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let requirements = problem.requirements();
        let mut cover = Cover::new(&requirements);
        cover.take_essential();
        take_greedily(&requirements, &mut cover);
        Ok(cover.into_tests())
    }
}
