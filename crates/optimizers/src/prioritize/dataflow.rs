use std::cmp::Reverse;

use suitelab_model::{Criterion, Error, Result, Rows, Task};

use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "dataflow",
    task: Task::Prioritize,
    description: "by du-paths that are not definition-clear, then by those that are, then by lines covered",
    source: "Priyanka, Kumar and Chauhan, Test Case Prioritization Based on Data Flow Testing",
    default_criteria: &[Criterion::NonDc, Criterion::DefUse],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| match settings.criteria.len() {
        0 | 2 | 3 => Built::new(Dataflow, settings),
        given => Err(Error::input(format!("two or three criteria are needed, not {given}"))
            .help("give them in the order that they count, as in nondc,defuse,line, or none for these")),
    },
};

struct Dataflow;

impl Technique for Dataflow {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let (overwritten, clear, lines) = (&problem.coverage()[0], &problem.coverage()[1], lines(problem)?);
        let (mut order, mut rest): (Vec<usize>, Vec<usize>) =
            (0..problem.tests()).partition(|&test| !overwritten.row(test).is_empty());
        order.sort_by_key(|&test| Reverse((overwritten.row(test).len(), clear.row(test).len(), lines[test])));
        problem.seed().rng().shuffle(&mut rest);
        order.extend(rest);
        Ok(order)
    }
}

/// How many lines each test covers.
fn lines(problem: &Problem) -> Result<Vec<usize>> {
    let counts = |rows: &Rows| rows.iter().map(<[u32]>::len).collect();
    if let Some(lines) =
        problem.coverage().get(2).map(counts).or_else(|| problem.criterion(Criterion::Line.name()).as_ref().map(counts))
    {
        return Ok(lines);
    }
    let cells = problem.attribute("lines").ok_or_else(|| {
        Error::input("the dataset does not say how many lines each test covers")
            .help("add line.csv, or a column `lines` to tests.csv, or name a third criterion to count instead")
    })?;
    let count = |(test, cell): (usize, &str)| {
        // Data frames save a count as 42.0.
        let count = cell.trim().parse::<f64>().ok().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        count.map(|count| count as usize).ok_or_else(|| {
            Error::input(format!("column `lines` of tests.csv has \"{cell}\" for {}", problem.name(test)))
                .help("give the number of lines that the test covers")
        })
    };
    cells.into_iter().enumerate().map(count).collect()
}
