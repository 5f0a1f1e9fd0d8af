use suitelab_model::{Criterion, Result, Task};

use crate::cover::Cover;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "dip",
    task: Task::Reduce,
    description: "keeps each test that shows a new interaction pattern with a model's modifications",
    source: "Korel, Tahat and Vaysburg, Model Based Regression Test Reduction Using Dependence Analysis (2002)",
    default_criteria: &[Criterion::Pattern],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Dip, settings),
};

struct Dip;

impl Technique for Dip {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let patterns = problem.requirements();
        let mut cover = Cover::new(&patterns);
        for test in 0..problem.tests() {
            if cover.gain(test).is_some() {
                cover.take(test);
            }
        }
        Ok(cover.into_tests())
    }
}
