use suitelab_model::{Result, Task};

use crate::options::TIES;
use crate::partition::distinguish;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "distinguishing",
    task: Task::Prioritize,
    description: "by the pairs of training mutants not yet told apart, starting afresh when no test tells any",
    source: "Shin, Yoo, Papadakis and Bae, Empirical Evaluation of Mutation-based Test Case Prioritization \
             Techniques (2019)",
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
        let kills = problem.requirements();
        // A test that kills anything tells it from the original, so each round takes at least one of these.
        let (mut waiting, idle): (Vec<_>, Vec<_>) = (0..kills.len()).partition(|&test| !kills.row(test).is_empty());
        let (mut order, mut placed) = (Vec::with_capacity(kills.len()), vec![false; kills.len()]);
        while !waiting.is_empty() {
            for test in distinguish(&kills, waiting.iter().copied()) {
                placed[test] = true;
                order.push(test);
            }
            waiting.retain(|&test| !placed[test]);
        }
        order.extend(idle);
        Ok(order)
    }
}
