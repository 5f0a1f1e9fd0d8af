use suitelab_model::{Criterion, Error, Result, Task};

use super::hgs::hgs;
use crate::cover::{Cover, LazyQueue};
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "rsr",
    task: Task::Reduce,
    description: "hgs on the first criterion, keeping redundant tests that add coverage on the later ones",
    source: "Jeffrey and Gupta, Test Suite Reduction with Selective Redundancy (2005)",
    default_criteria: &[Criterion::Branch, Criterion::DefUse],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| match settings.criteria.len() {
        1 => Err(Error::input("at least two criteria are needed, not 1")
            .help("give one to reduce by and one to keep tests for, as in branch,defuse; on one criterion use hgs")),
        _ => Built::new(Rsr, settings),
    },
};

struct Rsr;

impl Technique for Rsr {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let Some((primary, others)) = problem.coverage().split_first() else { return Ok(Vec::new()) };
        // A redundant test adds nothing on the first criterion, so keeping it changes no later pick of HGS.
        let picks = hgs(primary);
        let mut covered_at = vec![0; primary.width()];
        for (step, &pick) in picks.iter().enumerate().rev() {
            primary.row(pick).iter().for_each(|&requirement| covered_at[requirement as usize] = step);
        }
        // The extra step is for the tests that cover nothing on the first criterion: no pick makes them redundant.
        let mut redundant_at = vec![Vec::new(); picks.len() + 1];
        for (test, row) in primary.iter().enumerate() {
            let step = row.iter().map(|&requirement| covered_at[requirement as usize]).max();
            redundant_at[step.unwrap_or(picks.len())].push(test);
        }

        let mut covers: Vec<Cover> = others.iter().map(Cover::new).collect();
        let mut kept = Vec::new();
        let mut keep = |test, covers: &mut [Cover]| {
            covers.iter_mut().for_each(|cover| cover.take(test));
            kept.push(test);
        };
        for (step, redundant) in redundant_at.iter().enumerate() {
            if let Some(&pick) = picks.get(step) {
                keep(pick, &mut covers);
            }
            for level in 0..covers.len() {
                let mut queue = LazyQueue::new(redundant.iter().copied(), |test| covers[level].gain(test));
                while let Some(test) = queue.pop(|test| covers[level].gain(test)) {
                    keep(test, &mut covers);
                }
            }
        }
        Ok(kept)
    }
}
