//! A cover of least size or least cost, with a proved lower bound.

mod branch;
mod costs;
mod exhaustive;
mod instance;
mod lagrangian;
mod local_search;
mod presolve;
mod solve;

use std::borrow::Cow;

use suitelab_model::{Error, Result, Rows, Task};

use self::costs::Grid;
use crate::options::{Settings, TIES};
use crate::technique::{Built, Reads};
use crate::{CostUse, Info, OptionInfo, Problem, Selection, Technique};

pub(crate) static INFO: Info = Info {
    name: "exact",
    task: Task::Reduce,
    description: "finds a cover of least size or cost, and proves a lower bound",
    source: "Beasley, An Algorithm for Set Covering Problem (1987)",
    default_criteria: &[],
    options: &[
        OptionInfo {
            name: "minimize",
            default: "auto",
            description: "size, cost, or auto (cost where the dataset has costs, else size)",
        },
        OptionInfo {
            name: "kills",
            default: "false",
            description: "true to keep every training mutant killed as well",
        },
        OptionInfo {
            name: "work",
            default: "4e9",
            description: "the steps after which it returns its best cover and bound; a step reads one matrix entry",
        },
        TIES,
    ],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Exact::new(settings)?, settings),
};

#[derive(Clone, Copy)]
enum Minimize {
    Auto,
    Size,
    Cost,
}

struct Exact {
    minimize: Minimize,
    kills: bool,
    work: u64,
}

impl Exact {
    fn new(settings: &Settings) -> Result<Self> {
        let objectives = [("auto", Minimize::Auto), ("size", Minimize::Size), ("cost", Minimize::Cost)];
        Ok(Self {
            minimize: settings.choice("minimize", &objectives)?,
            kills: settings.choice("kills", &[("false", false), ("true", true)])?,
            work: settings.number("work", 0.0..=f64::MAX)? as u64,
        })
    }

    fn costs(&self, problem: &Problem) -> Result<Vec<f64>> {
        let known: Option<Vec<f64>> = (0..problem.tests()).map(|test| problem.cost(test)).collect();
        match (self.minimize, known) {
            (Minimize::Size, _) | (_, None) => Ok(vec![1.0; problem.tests()]),
            (_, Some(costs)) if costs.iter().all(|&cost| cost >= 0.0) && costs.iter().sum::<f64>().is_finite() => {
                Ok(costs)
            }
            (_, Some(_)) => Err(Error::input("a cost is negative, or the costs have no finite sum")
                .help("correct the column cost of tests.csv")),
        }
    }
}

impl Technique for Exact {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        Ok(self.select(problem)?.tests)
    }

    fn select(&self, problem: &Problem) -> Result<Selection> {
        let costs = self.costs(problem)?;
        let mut requirements = problem.requirements();
        if let Some(kills) = problem.training().filter(|_| self.kills) {
            requirements = Cow::Owned(side_by_side(&requirements, kills));
        }
        let grid = Grid::new(&requirements, &costs);
        let solution = solve::solve(&requirements, &grid.costs, self.work);
        let cost = solution.tests.iter().fold(0.0, |sum, &test| sum + costs[test]);
        let lower_bound = if solution.proved { cost } else { grid.value(solution.bound).min(cost.next_down()) };
        Ok(Selection { cost: Some(cost), lower_bound: Some(lower_bound), ..Selection::new(solution.tests) })
    }

    fn trains(&self) -> bool {
        self.kills
    }

    fn cost_use(&self) -> CostUse {
        match self.minimize {
            Minimize::Size => CostUse::Ignored,
            Minimize::Auto => CostUse::Weighed,
            Minimize::Cost => CostUse::Required,
        }
    }
}

fn side_by_side(left: &Rows, right: &Rows) -> Rows {
    let offset = left.width() as u32;
    let row = |test| left.row(test).iter().copied().chain(right.row(test).iter().map(move |column| offset + column));
    Rows::new(left.width() + right.width(), (0..left.len()).map(row))
}
