use suitelab_model::Task;

use super::additional::Additional;
use crate::Info;
use crate::options::TIES;
use crate::technique::{Built, Reads};

pub(crate) static INFO: Info = Info {
    name: "mutation-score",
    task: Task::Prioritize,
    description: "by the number of training mutants not yet killed, starting afresh when no test kills any",
    source: "Shin, Yoo, Papadakis and Bae, Empirical Evaluation of Mutation-based Test Case Prioritization \
             Techniques (2019)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Kills,
    build: |settings| Built::new(Additional::default(), settings),
};
