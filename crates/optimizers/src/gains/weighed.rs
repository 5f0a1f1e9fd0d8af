//! One greedy cover after another, by gain for each unit of cost.
//!
//! The tests stand in the order of their costs, so a run of them has a close bound: its highest gain for its lowest
//! cost. A block of dear tests then waits until the cover is nearly complete, when few requirements are left to count.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use suitelab_model::Rows;

use super::BLOCK;
use super::sparse::{self, Counts};
use crate::costs::{Costs, Rate, rate};
use crate::cover::Cover;

/// The tests that share a place in the queue.
const RUN: usize = 256;
/// To index a block anew costs about this many covers, and is not done more often.
const COVERS_AN_INDEX: usize = 8;

/// A test's rate and the test. The highest is taken.
type Score = (Rate, Reverse<u32>);

/// All tests, in the order of the covers. Of equal rates, the earlier test wins. What covers nothing comes last.
pub(crate) fn cover_repeatedly_by_cost(rows: &Rows, costs: &Costs) -> Vec<usize> {
    let (mut waiting, idle): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(|&test| !rows.row(test).is_empty());
    waiting.sort_by(|&a, &b| costs.of(a).total_cmp(&costs.of(b)));
    let mut blocks: Vec<Priced> = waiting.chunks(BLOCK).map(|tests| Priced::new(rows, costs, tests)).collect();
    let coverable: Vec<u32> = (0..).zip(rows.column_counts()).filter(|&(_, tests)| tests > 0).map(|(r, _)| r).collect();
    let (mut order, mut is_placed) = (Vec::with_capacity(rows.len()), vec![false; rows.len()]);
    while order.len() < waiting.len() {
        let mut cover = Cover::new(rows);
        complete(&mut blocks, &coverable, &mut cover);
        for test in cover.into_tests() {
            is_placed[test] = true;
            order.push(test);
        }
        blocks.retain(|block| block.taken < block.tests.len());
        for block in &mut blocks {
            block.covers += 1;
            // The tests that are gone still cost their share of the counting.
            if block.covers >= COVERS_AN_INDEX && 2 * block.taken >= block.tests.len() {
                block.tests.retain(|&test| !is_placed[test]);
                *block = Priced::new(rows, costs, &block.tests);
            }
        }
    }
    order.extend(idle);
    order
}

/// Takes the test with the best score, until none adds anything.
fn complete(blocks: &mut [Priced], coverable: &[u32], cover: &mut Cover) {
    let mut uncovered = coverable.to_vec();
    let mut bounds = Vec::new();
    for (number, block) in (0u32..).zip(&mut *blocks) {
        block.counts.restart();
        bounds.extend((0..block.earliest.len()).filter_map(|run| Some((block.bound(run)?, number, run))));
    }
    let mut queue = BinaryHeap::from(bounds);
    while let Some((mut score, number, run)) = queue.pop() {
        let block = &mut blocks[number as usize];
        // Old counts bound the gains too, so the block catches up only if those do not put the run back.
        let Some(bound) = block.bound(run) else { continue };
        let behind = cover.history().len() - block.counts.counted();
        if bound < score {
            score = bound;
        } else if behind > coverable.len() - cover.history().len() {
            uncovered.retain(|&requirement| !cover.covers(requirement as usize));
            block.counts.recount(cover, &uncovered);
        } else if behind > 0 {
            block.counts.catch_up(cover);
        } else if let Some((best, place)) = block.best(run) {
            score = best;
            if queue.peek().is_none_or(|&(next, ..)| best > next) {
                block.counts.take(place, cover);
                block.taken += 1;
            }
        }
        queue.push((score, number, run));
    }
}

/// A block of tests, cheapest first.
struct Priced {
    tests: Vec<usize>,
    costs: Vec<f64>,
    /// The earliest test of each run.
    earliest: Vec<usize>,
    counts: Box<dyn Counts>,
    /// How many of its tests are placed, and in how many covers.
    taken: usize,
    covers: usize,
}

impl Priced {
    fn new(rows: &Rows, costs: &Costs, tests: &[usize]) -> Self {
        Self {
            tests: tests.to_vec(),
            costs: tests.iter().map(|&test| costs.of(test)).collect(),
            earliest: tests.chunks(RUN).filter_map(|run| run.iter().copied().min()).collect(),
            counts: sparse::block(rows, tests),
            taken: 0,
            covers: 0,
        }
    }

    fn places(&self, run: usize) -> Range<usize> {
        run * RUN..self.tests.len().min((run + 1) * RUN)
    }

    /// No test of the run scores more. Nothing if none has a gain.
    fn bound(&self, run: usize) -> Option<Score> {
        let gain = self.counts.highest(self.places(run));
        (gain > 0).then(|| (rate(gain, self.costs[run * RUN]), Reverse(self.earliest[run] as u32)))
    }

    /// The run's best score, and the place of its test.
    fn best(&self, run: usize) -> Option<(Score, usize)> {
        let (places, mut gains) = (self.places(run), [0; RUN]);
        self.counts.read(places.start, &mut gains[..places.len()]);
        let (mut best, mut least): (Option<(Score, usize)>, _) = (None, 1);
        for (place, gain) in places.zip(gains) {
            if gain < least {
                continue;
            }
            let score = (rate(gain, self.costs[place]), Reverse(self.tests[place] as u32));
            if best.is_some_and(|((highest, _), _)| score.0 < highest) {
                // The later tests cost no less, so they need more.
                least = gain + 1;
            }
            best = best.max(Some((score, place)));
        }
        best
    }
}
