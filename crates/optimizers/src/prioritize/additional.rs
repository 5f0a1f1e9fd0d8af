use std::cmp::Reverse;

use suitelab_model::{Result, Task};

use crate::gains::cover_repeatedly;
use crate::options::{Settings, TIES};
use crate::technique::{Built, Reads};
use crate::{Info, OptionInfo, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "additional",
    task: Task::Prioritize,
    description: "by the number of requirements not yet covered, starting afresh when no test adds any",
    source: "Rothermel, Untch, Chu and Harrold, Prioritizing Test Cases for Regression Testing (2001)",
    default_criteria: &[],
    options: &[
        OptionInfo {
            name: "reset",
            default: "stuck",
            description: "when to forget the coverage: stuck (no test adds any) or full (only once all is covered)",
        },
        OptionInfo {
            description: "first (in suite order), random (by the seed) or largest (most requirements, then random)",
            ..TIES
        },
    ],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build,
};

fn build(settings: &Settings) -> Result<Built> {
    let only_when_full = settings.choice("reset", &[("stuck", false), ("full", true)])?;
    let ties = [("first", (false, false)), ("random", (true, false)), ("largest", (true, true))];
    let (random_ties, largest_wins) = settings.choice("ties", &ties)?;
    Ok(Built { random_ties, ..Built::tieless(Additional { only_when_full, largest_wins }) })
}

#[derive(Default)]
pub(super) struct Additional {
    only_when_full: bool,
    largest_wins: bool,
}

impl Technique for Additional {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let rows = problem.requirements();
        let mut ranked: Vec<usize> = (0..rows.len()).collect();
        if self.largest_wins {
            ranked.sort_by_key(|&test| Reverse(rows.row(test).len()));
        }
        let coverable = || rows.column_counts().into_iter().filter(|&tests| tests > 0).count();
        // Without a reset no test will ever add anything again, so the rest is one tie.
        Ok(cover_repeatedly(&rows, &ranked, if self.only_when_full { coverable() } else { 0 }))
    }
}
