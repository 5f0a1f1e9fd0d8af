use suitelab_model::Task;

use super::additional::Additional;
use crate::Info;
use crate::options::TIES;
use crate::technique::{Built, Reads};

pub(crate) static INFO: Info = Info {
    name: "optimal",
    task: Task::Prioritize,
    description: "a ceiling: greedy on the very faults that it is scored on",
    source: "Rothermel, Untch, Chu and Harrold, Prioritizing Test Cases for Regression Testing (2001)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: true,
    steps: None,
    reads: Reads::Faults,
    build: |settings| Built::new(Additional::default(), settings),
};
