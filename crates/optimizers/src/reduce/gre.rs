use suitelab_model::{Result, Rows, Task};

use crate::cover::{Cover, LazyQueue};
use crate::options::TIES;
use crate::technique::{Built, Reads};
use crate::{Info, Problem, Technique};

pub(crate) static INFO: Info = Info {
    name: "gre",
    task: Task::Reduce,
    description: "takes essential tests and drops dominated ones; a greedy step only when neither applies",
    source: "Chen and Lau, A New Heuristic for Test Suite Reduction (1998)",
    default_criteria: &[],
    options: &[TIES],
    ceiling: false,
    steps: None,
    reads: Reads::Coverage,
    build: |settings| Built::new(Gre, settings),
};

struct Gre;

impl Technique for Gre {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let requirements = problem.requirements();
        let tests_of = requirements.transpose();
        let mut state = State::new(&requirements, &tests_of);
        let mut queue = LazyQueue::new(0..problem.tests(), |test| state.gain(test));
        loop {
            state.take_essential();
            state.drop_dominated();
            if state.essential.is_empty() {
                match queue.pop(|test| state.gain(test)) {
                    Some(test) => state.take(test),
                    None => return Ok(state.cover.into_tests()),
                }
            }
        }
    }
}

/// The shrinking problem. Each rule looks only at what has changed since it was last applied.
struct State<'a> {
    tests_of: &'a Rows,
    cover: Cover<'a>,
    /// For each test, its uncovered requirements; 0 once it is taken or dropped.
    remaining: Vec<u32>,
    /// For each uncovered requirement, its tests that are not dropped.
    cardinality: Vec<u32>,
    /// The uncovered requirements that have one test left.
    essential: Vec<usize>,
    /// For each test, why no other dominates it; nothing while it is among the `doubtful`.
    witnesses: Vec<Option<Witness>>,
    /// The tests that have lost a requirement of their witness: only they can be newly dominated.
    doubtful: Vec<usize>,
    /// For each test, some requirement that it is known to cover.
    marks: Vec<Option<u32>>,
}

/// Requirements of a test that no other test left covers together: its `rarest`, and all those below `end`.
#[derive(Clone, Copy)]
struct Witness {
    rarest: usize,
    end: usize,
}

impl<'a> State<'a> {
    fn new(rows: &'a Rows, tests_of: &'a Rows) -> Self {
        let cardinality = rows.column_counts();
        Self {
            tests_of,
            cover: Cover::new(rows),
            remaining: rows.iter().map(|row| row.len() as u32).collect(),
            essential: (0..rows.width()).filter(|&requirement| cardinality[requirement] == 1).collect(),
            cardinality,
            witnesses: vec![None; rows.len()],
            doubtful: (0..rows.len()).collect(),
            marks: vec![None; rows.len()],
        }
    }

    fn gain(&self, test: usize) -> Option<u32> {
        Some(self.remaining[test]).filter(|&gain| gain > 0)
    }

    fn tests_left(&self, requirement: usize) -> impl Iterator<Item = usize> {
        self.tests_of.row(requirement).iter().map(|&test| test as usize).filter(|&test| self.remaining[test] > 0)
    }

    fn take(&mut self, test: usize) {
        for requirement in self.cover.added_by(test) {
            for other in self.tests_of.row(requirement).iter().map(|&other| other as usize) {
                self.remaining[other] = self.remaining[other].saturating_sub(1);
                if self.witnesses[other].take_if(|it| requirement == it.rarest || requirement < it.end).is_some() {
                    self.doubtful.push(other);
                }
            }
        }
        self.cover.take(test);
    }

    fn take_essential(&mut self) {
        let essential = std::mem::take(&mut self.essential);
        let mut tests: Vec<usize> = essential.iter().flat_map(|&requirement| self.tests_left(requirement)).collect();
        tests.sort_unstable();
        tests.dedup();
        for test in tests {
            self.take(test);
        }
    }

    fn drop_dominated(&mut self) {
        while let Some(test) = self.doubtful.pop() {
            if self.remaining[test] == 0 {
                continue;
            }
            self.witnesses[test] = self.witness(test);
            if self.witnesses[test].is_none() {
                self.remaining[test] = 0;
                for requirement in self.cover.added_by(test) {
                    self.cardinality[requirement] -= 1;
                    if self.cardinality[requirement] == 1 {
                        self.essential.push(requirement);
                    }
                }
            }
        }
    }

    /// Nothing if another test covers all that this one still adds, and either more or is earlier.
    fn witness(&mut self, test: usize) -> Option<Witness> {
        let mut added: Vec<usize> = self.cover.added_by(test).collect();
        let rarest = added.remove((0..added.len()).min_by_key(|&place| self.cardinality[added[place]])?);
        // Most rivals lack the first requirement, and marks show that faster than a search for each.
        let first = added.first().copied().unwrap_or(rarest);
        let mark = Some(first as u32);
        self.tests_of.row(first).iter().for_each(|&other| self.marks[other as usize] = mark);
        let mut end = first + 1;
        let rivals = self.tests_of.row(rarest).iter().map(|&other| other as usize);
        for other in rivals.filter(|&other| self.marks[other] == mark && other != test && self.remaining[other] > 0) {
            match added.iter().find(|&&requirement| !self.tests_of.get(requirement, other)) {
                Some(lacking) => end = end.max(lacking + 1),
                None if (self.remaining[other], test) > (self.remaining[test], other) => return None,
                // An equal, later test, which is about to be dropped.
                None => {}
            }
        }
        Some(Witness { rarest, end })
    }
}
