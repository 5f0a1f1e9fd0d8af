use std::cmp::Reverse;

use suitelab_model::{Result, Rows, Task};

use crate::cover::Cover;
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "hgs",
    task: Task::Reduce,
    description: "covers first the requirements that fewest tests cover; the next fewest settle a tie",
    source: "Harrold, Gupta and Soffa, A Methodology for Controlling the Size of a Test Suite (1993)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Hgs, settings),
};

struct Hgs;

impl Technique for Hgs {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok(hgs(&problem.requirements()))
    }
}

pub(crate) fn hgs(requirements: &Rows) -> Vec<usize> {
    let mut cover = Cover::new(requirements);
    cover.take_essential();
    // Of two lists of cardinalities, lowest first, the greater is the one with more of the lowest cardinality at
    // which their counts differ: the paper's recursion in one comparison.
    cover.take_by_cardinality(|added| {
        let mut cardinalities: Vec<Reverse<u32>> = added.map(Reverse).collect();
        cardinalities.sort_unstable_by_key(|cardinality| cardinality.0);
        cardinalities
    });
    cover.into_tests()
}
