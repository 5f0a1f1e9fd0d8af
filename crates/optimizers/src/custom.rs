//! Techniques from outside the registry.

use suitelab_model::{Error, Result, Task};

use crate::technique::Reads;
use crate::{CostUse, Info, Problem, Technique};

const fn info(task: Task) -> Info {
    Info {
        name: "custom",
        task,
        description: "a technique that the study supplies",
        source: "",
        default_criteria: &[],
        options: &[],
        ceiling: false,
        steps: None,
        reads: Reads::Anything,
        build: |_| Err(Error::system("a custom technique is not built from options")),
    }
}

pub(crate) static REDUCER: Info = info(Task::Reduce);
pub(crate) static PRIORITIZER: Info = info(Task::Prioritize);

/// Holds a technique to what its task promises.
pub(crate) struct Checked<T>(pub(crate) Task, pub(crate) T);

impl<T: Technique> Technique for Checked<T> {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let tests = self.1.run(problem)?;
        let mut seen = vec![false; problem.tests()];
        for &test in &tests {
            let seen = seen.get_mut(test).ok_or_else(|| Error::input(format!("the suite has no position {test}")))?;
            if std::mem::replace(seen, true) {
                return Err(Error::input(format!("it gave test \"{}\" twice", problem.name(test))));
            }
        }
        match seen.iter().position(|seen| !seen).filter(|_| self.0 == Task::Prioritize) {
            Some(test) => Err(Error::input(format!("its order leaves out test \"{}\"", problem.name(test)))),
            None => Ok(tests),
        }
    }

    fn trains(&self) -> bool {
        self.1.trains()
    }

    fn cost_use(&self) -> CostUse {
        self.1.cost_use()
    }
}
