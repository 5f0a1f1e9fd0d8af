//! Whether a test has been dropped, worked out afterwards from when each requirement was covered.
//!
//! A pass drops each test whose uncovered requirements all belong to another test that is still kept, and that has more
//! or is earlier. Passes count from 1. A test that lies within another stays so, and thus only the first pass in which
//! it does can drop it for that other.

use std::cmp::Ordering;

use suitelab_model::Rows;

const NEVER: u32 = u32::MAX;

pub(super) struct Dominance<'a> {
    rows: &'a Rows,
    tests_of: &'a Rows,
    /// For each requirement, the first pass in which it is covered.
    covered_in: Vec<u32>,
    /// For each test, the last pass that it is known to outlast.
    kept_in: Vec<u32>,
    /// For each test, the first pass after which it is known to be gone.
    gone_in: Vec<u32>,
}

/// Requirements of a test that no other test left covers together: its `rarest`, and all those below `end`.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    rarest: u32,
    end: u32,
}

impl Witness {
    pub(super) fn needs(self, requirement: usize) -> bool {
        requirement as u32 == self.rarest || (requirement as u32) < self.end
    }
}

impl<'a> Dominance<'a> {
    pub(super) fn new(rows: &'a Rows, tests_of: &'a Rows) -> Self {
        let (kept_in, gone_in) = (vec![0; rows.len()], vec![NEVER; rows.len()]);
        Self { rows, tests_of, covered_in: vec![NEVER; rows.width()], kept_in, gone_in }
    }

    /// Notes the first pass in which a requirement is covered.
    pub(super) fn cover(&mut self, requirement: usize, pass: u32) {
        self.covered_in[requirement] = pass;
    }

    /// Notes that a test has outlasted a pass.
    pub(super) fn kept(&mut self, test: usize, pass: u32) {
        self.kept_in[test] = self.kept_in[test].max(pass);
    }

    /// Whether a test outlasts a pass in which it has an uncovered requirement.
    pub(super) fn keeps(&mut self, test: usize, pass: u32) -> bool {
        pass <= self.kept_in[test] || self.witness(test, pass).is_some()
    }

    /// Why a test outlasts a pass; nothing if that pass or an earlier one drops it.
    pub(super) fn witness(&mut self, test: usize, pass: u32) -> Option<Witness> {
        if self.gone_in[test] <= pass {
            return None;
        }
        let tests_of = self.tests_of;
        let mut added: Vec<u32> = self.uncovered(test, pass).collect();
        let size = added.len();
        let rarest = added.remove((0..size).min_by_key(|&place| tests_of.row(added[place] as usize).len())?);
        // Most rivals lack the first requirement, and a merge shows that faster than a search for each.
        let first = added.first().copied().unwrap_or(rarest);
        let (mut end, mut equals) = (first + 1, Vec::new());
        for other in common(tests_of.row(rarest as usize), tests_of.row(first as usize)) {
            // Of the tests that a pass drops this one for, one outlasts that pass.
            if other == test || self.gone_in[other] <= self.kept_in[test] + 1 {
                continue;
            }
            if let Some(lacking) = added.iter().find(|&&requirement| !tests_of.get(requirement as usize, other)) {
                end = end.max(lacking + 1);
            } else if self.uncovered(other, pass).count() > size {
                self.gone_in[test] = pass;
                return None;
            } else if let Some(dropped_in) = self.drops(other, test) {
                self.gone_in[test] = dropped_in;
                return None;
            } else {
                equals.push(other);
            }
        }
        // No two equal tests outlast a pass.
        equals.into_iter().for_each(|other| self.gone_in[other] = self.gone_in[other].min(pass));
        self.kept(test, pass);
        Some(Witness { rarest, end })
    }

    fn uncovered(&self, test: usize, pass: u32) -> impl Iterator<Item = u32> {
        self.rows.row(test).iter().copied().filter(move |&requirement| self.covered_in[requirement as usize] > pass)
    }

    /// The pass after which `test` is gone, if that follows from its having come to lie within `other`.
    fn drops(&mut self, other: usize, test: usize) -> Option<u32> {
        let (within, other_within) = self.first_within(test, other);
        let is_dropped = match within.cmp(&other_within) {
            // The other had more. If it was gone by then, some test that was kept had at least as much.
            Ordering::Less => true,
            Ordering::Equal => other < test && self.keeps(other, within - 1),
            Ordering::Greater => false,
        };
        is_dropped.then_some(within)
    }

    /// For each of two tests, the first pass in which the other has all of its uncovered requirements.
    fn first_within(&self, a: usize, b: usize) -> (u32, u32) {
        let pass = |test: usize, other: usize| {
            let mut others = self.rows.row(other);
            let own = self.rows.row(test).iter().filter(|&&requirement| !skip_to(&mut others, requirement));
            own.map(|&requirement| self.covered_in[requirement as usize]).max().unwrap_or(1)
        };
        (pass(a, b), pass(b, a))
    }
}

/// What two ascending lists share.
fn common<'a>(a: &'a [u32], mut b: &'a [u32]) -> impl Iterator<Item = usize> {
    a.iter().filter(move |&&item| skip_to(&mut b, item)).map(|&item| item as usize)
}

/// Removes from an ascending list what is below an item, and tells whether the item is next.
fn skip_to(list: &mut &[u32], item: u32) -> bool {
    *list = &list[list.iter().take_while(|&&earlier| earlier < item).count()..];
    list.first() == Some(&item)
}
