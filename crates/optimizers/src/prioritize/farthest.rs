use suitelab_model::{Result, Task};

use super::spread::spread;
use crate::options::TIES;
use crate::similarity::{Formula, MEASURE, mean_option};
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "farthest",
    task: Task::Prioritize,
    description: "after a random test, always the one farthest from its nearest test already ordered",
    source: "Gonzalez, Clustering to Minimize the Maximum Intercluster Distance (1985)",
    default_criteria: &[],
    options: &[MEASURE, mean_option("arithmetic"), TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Farthest(Formula::new(settings)?), settings),
};

struct Farthest(Formula);

impl Technique for Farthest {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        spread(problem, self.0, |waiting, _| waiting.len())
    }
}
