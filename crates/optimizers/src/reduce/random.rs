use suitelab_model::{Result, Task};

use crate::options::Settings;
use crate::technique::{Built, Reads};
use crate::{Info, OptionInfo, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "random",
    task: Task::Reduce,
    description: "keeps a random subset of a given size, whatever it covers",
    source: "a baseline",
    default_criteria: &[],
    options: &[OptionInfo {
        name: "size",
        default: "50%",
        description: "how many tests to keep: a number, or a share of the suite (rounded up)",
    }],
    ceiling: false,
    steps: None,
    reads: Reads::Nothing,
    build: |settings| Ok(Built::tieless(Random::new(settings)?)),
};

enum Random {
    Tests(usize),
    Percent(f64),
}

impl Random {
    fn new(settings: &Settings) -> Result<Self> {
        let text = settings.text("size");
        let size = match text.strip_suffix('%') {
            Some(share) => share.trim().parse().ok().filter(|share| *share > 0.0 && *share <= 100.0).map(Self::Percent),
            None => text.parse().ok().filter(|&tests| tests > 0).map(Self::Tests),
        };
        size.ok_or_else(|| settings.invalid("size", "a number of tests from 1, or a share up to 100%, such as 25%"))
    }
}

impl Technique for Random {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let size = match *self {
            Self::Tests(tests) => tests,
            // A product that is whole but for rounding noise must not be rounded up.
            Self::Percent(share) => (share * problem.tests() as f64 / 100.0 * (1.0 - 1e-12)).ceil() as usize,
        };
        let mut kept = problem.seed().rng().sample(problem.tests(), size);
        kept.sort_unstable();
        Ok(kept)
    }
}
