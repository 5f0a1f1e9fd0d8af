mod dominance;

use dominance::{Dominance, Witness};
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
            while state.essential.is_empty() {
                let Some(test) = queue.pop(|test| state.gain(test)) else { return Ok(state.cover.into_tests()) };
                if state.dominance.keeps(test, state.pass) {
                    state.take(test);
                    break;
                }
            }
        }
    }
}

/// The shrinking problem.
///
/// Two tests that are not dropped show that a requirement has no essential one. So only enough tests for that are
/// *watched*, and any other is not checked for dominance until a greedy step would take it.
struct State<'a> {
    tests_of: &'a Rows,
    cover: Cover<'a>,
    dominance: Dominance<'a>,
    /// How many passes have dropped the dominated tests.
    pass: u32,
    /// For each test, its uncovered requirements; 0 once it is taken, or watched and dropped.
    remaining: Vec<u32>,
    is_watched: Vec<bool>,
    /// For each uncovered requirement, its watched tests that are not dropped.
    watchers: Vec<u32>,
    /// For each requirement, how many of its first tests are known to be watched.
    searched: Vec<u32>,
    /// The requirements that may have fewer than two watchers.
    short: Vec<usize>,
    /// The uncovered requirements that have one test left.
    essential: Vec<usize>,
    /// For each watched test, why no other dominates it; nothing while it is among the `doubtful`.
    witnesses: Vec<Option<Witness>>,
    /// The watched tests that have lost a requirement of their witness: only they can be newly dominated.
    doubtful: Vec<usize>,
}

impl<'a> State<'a> {
    fn new(rows: &'a Rows, tests_of: &'a Rows) -> Self {
        let (essential, short) = (0..rows.width())
            .filter(|&requirement| !tests_of.row(requirement).is_empty())
            .partition(|&requirement| tests_of.row(requirement).len() == 1);
        Self {
            tests_of,
            cover: Cover::new(rows),
            dominance: Dominance::new(rows, tests_of),
            pass: 0,
            remaining: rows.iter().map(|row| row.len() as u32).collect(),
            is_watched: vec![false; rows.len()],
            watchers: vec![0; rows.width()],
            searched: vec![0; rows.width()],
            short,
            essential,
            witnesses: vec![None; rows.len()],
            doubtful: Vec::new(),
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
            self.dominance.cover(requirement, self.pass + 1);
            for other in self.tests_of.row(requirement).iter().map(|&other| other as usize) {
                self.remaining[other] = self.remaining[other].saturating_sub(1);
                if self.is_watched[other] && self.witnesses[other].take_if(|it| it.needs(requirement)).is_some() {
                    self.dominance.kept(other, self.pass);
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
        self.pass += 1;
        while let Some(test) = self.doubtful.pop() {
            if !self.check(test) {
                for requirement in self.cover.added_by(test) {
                    self.watchers[requirement] -= 1;
                    if self.watchers[requirement] == 1 {
                        self.short.push(requirement);
                    }
                }
            }
        }
        while let Some(requirement) = self.short.pop() {
            if !self.cover.covers(requirement) {
                self.find_watchers(requirement);
            }
        }
    }

    /// Watches further tests of the requirement until two are left, or else finds that one is essential.
    fn find_watchers(&mut self, requirement: usize) {
        while self.watchers[requirement] < 2
            && let Some(&test) = self.tests_of.row(requirement).get(self.searched[requirement] as usize)
        {
            let test = test as usize;
            self.searched[requirement] += 1;
            if !std::mem::replace(&mut self.is_watched[test], true) && self.check(test) {
                self.cover.added_by(test).for_each(|added| self.watchers[added] += 1);
            }
        }
        if self.watchers[requirement] == 1 {
            self.essential.push(requirement);
        }
    }

    /// Whether a watched test outlasts this pass.
    fn check(&mut self, test: usize) -> bool {
        self.witnesses[test] = self.gain(test).and_then(|_| self.dominance.witness(test, self.pass));
        if self.witnesses[test].is_none() {
            self.remaining[test] = 0;
        }
        self.witnesses[test].is_some()
    }
}
