use std::cmp::Reverse;

use suitelab_model::{Criterion, Result, Task};

use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "dip",
    task: Task::Prioritize,
    description: "one test of each interaction pattern in turn, the largest pattern first; then the rest at random",
    source: "Korel, Tahat and Harman, Test Prioritization Using System Models (2005)",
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
        let tests_of = patterns.transpose();
        let mut unseen: Vec<_> = tests_of.iter().map(|tests| tests.iter().map(|&test| test as usize)).collect();
        let mut left = patterns.column_counts();
        let mut placed = vec![false; problem.tests()];
        let mut order = Vec::with_capacity(problem.tests());
        let mut open: Vec<usize> = (0..patterns.width()).collect();
        while !open.is_empty() {
            open.sort_unstable_by_key(|&pattern| (Reverse(left[pattern]), pattern));
            for &pattern in &open {
                if let Some(test) = unseen[pattern].find(|&test| !placed[test]) {
                    placed[test] = true;
                    order.push(test);
                    patterns.row(test).iter().for_each(|&shown| left[shown as usize] -= 1);
                }
            }
            open.retain(|&pattern| left[pattern] > 0);
        }
        let mut rest: Vec<usize> = (0..problem.tests()).filter(|&test| !placed[test]).collect();
        problem.seed().rng().shuffle(&mut rest);
        order.append(&mut rest);
        Ok(order)
    }
}
