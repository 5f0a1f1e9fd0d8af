use suitelab_model::{Result, Task};

use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "prefix",
    task: Task::Reduce,
    description: "drops each test whose sequence of messages is a prefix of another's",
    source: "as described in section 2.2.3 of Kallio's thesis on repeats in test traces (2015)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Sequences,
    build: |settings| Built::new(Prefix, settings),
};

struct Prefix;

impl Technique for Prefix {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let sequences = problem.sequences()?;
        let mut sorted: Vec<usize> = (0..problem.tests()).collect();
        sorted.sort_by_key(|&test| &sequences[test]);
        sorted.dedup_by_key(|test| &sequences[*test]);
        // In this order, a sequence that begins any other begins the next.
        let is_kept =
            |&at: &usize| sorted.get(at + 1).is_none_or(|&it| !sequences[it].starts_with(&sequences[sorted[at]]));
        let mut kept: Vec<usize> = (0..sorted.len()).filter(is_kept).map(|at| sorted[at]).collect();
        kept.sort_unstable();
        Ok(kept)
    }
}
