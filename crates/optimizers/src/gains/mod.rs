//! Greedy set cover by the number of requirements that a test adds.
//!
//! The tests are split into blocks that fit the processor's cache. A block catches up with the cover only when it may
//! hold the best test.

mod dense;
mod rounds;
mod sparse;
mod weighed;

pub(crate) use rounds::cover_repeatedly;
use suitelab_model::Rows;
pub(crate) use weighed::cover_repeatedly_by_cost;

use crate::cover::Cover;

/// The tests of a block. Their places in it must fit `u16`.
const BLOCK: usize = 1 << 16;
/// A block is dense if one of this many cells is 1.
const DENSE: usize = 8;

/// Completes the cover from all tests: always the one that adds most, the earliest of equals.
pub(crate) fn take_greedily(rows: &Rows, cover: &mut Cover) {
    Gains::new(rows, &Vec::from_iter(0..rows.len())).complete(cover);
}

/// What each of some tests would add to a cover.
struct Gains<'a>(Vec<Box<dyn Block + 'a>>);

/// Each method returns a bound on the block's gains.
trait Block {
    /// Forgets the cover.
    fn restart(&mut self) -> u32;
    /// Takes in order each test that still has this gain, which none exceeds.
    fn take_all(&mut self, gain: u32, cover: &mut Cover) -> u32;
}

impl<'a> Gains<'a> {
    /// Of tests with equal gains, the earlier in `tests` wins.
    fn new(rows: &Rows, tests: &'a [usize]) -> Self {
        let block = |tests: &'a [usize]| -> Box<dyn Block> {
            let ones: usize = tests.iter().map(|&test| rows.row(test).len()).sum();
            if ones * DENSE >= tests.len() * rows.width() {
                Box::new(dense::Bits::new(rows, tests))
            } else {
                sparse::block(rows, tests)
            }
        };
        Self(tests.chunks(BLOCK).map(block).collect())
    }

    /// Takes the test that adds most, until none adds any. A test taken here is no candidate for a later cover.
    fn complete(&mut self, cover: &mut Cover) {
        let mut bounds: Vec<u32> = self.0.iter_mut().map(|block| block.restart()).collect();
        // Gains only fall, so one pass in order finds all that are taken at the highest gain.
        while let Some(gain @ 1..) = bounds.iter().copied().max() {
            for (block, bound) in self.0.iter_mut().zip(&mut bounds).filter(|(_, bound)| **bound == gain) {
                *bound = block.take_all(gain, cover);
            }
        }
    }
}
