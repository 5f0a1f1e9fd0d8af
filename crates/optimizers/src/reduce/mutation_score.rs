use suitelab_model::Task;

use super::greedy::Greedy;
use crate::Info;
use crate::options::TIES;
use crate::technique::{Built, Reads};

pub(crate) static INFO: Info = Info {
    name: "mutation-score",
    task: Task::Reduce,
    description: "takes the test that kills most further training mutants, until none kills any",
    source: "Chvátal, A Greedy Heuristic for the Set-Covering Problem (1979), on kills",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Kills,
    build: |settings| Built::new(Greedy, settings),
};
