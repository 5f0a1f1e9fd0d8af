//! Sparse rows: when a requirement is covered, each of its tests loses one.
//!
//! One cover thus reads each cell at most once, where a lazy queue would read a row again and again.

use std::ops::{AddAssign, Range, Sub};

use suitelab_model::Rows;

use super::{BLOCK, Block};
use crate::cover::Cover;

/// The counters that the search for a gain passes over in one step.
const STRIDE: usize = 256;
/// How many requirements ahead their tests are fetched from memory.
const AHEAD: usize = 8;

/// Counters for at most [`BLOCK`] tests.
pub(super) fn block(rows: &Rows, tests: &[usize]) -> Box<dyn Counts> {
    match tests.iter().map(|&test| rows.row(test).len()).max().unwrap_or(0) {
        0..=0xff => Box::new(Counted::<u8>::new(rows, tests)),
        0x100..=0x7fff => Box::new(Counted::<i16>::new(rows, tests)),
        _ => Box::new(Counted::<u32>::new(rows, tests)),
    }
}

/// The gains of a block's tests by their places in it, as of some point in a cover's history.
pub(super) trait Counts: Block {
    /// How many requirements of the cover's history are counted.
    fn counted(&self) -> usize;
    /// Counts the rest of the cover's history.
    fn catch_up(&mut self, cover: &Cover);
    /// Catches up by counting the requirements that the cover lacks.
    fn recount(&mut self, cover: &Cover, uncovered: &[u32]);
    /// The highest gain at these places.
    fn highest(&self, places: Range<usize>) -> u32;
    /// Writes the gains from a place on.
    fn read(&self, start: usize, gains: &mut [u32]);
    /// Adds a test to the cover. It has no gain in any later one.
    fn take(&mut self, place: usize, cover: &mut Cover);
}

/// The narrower a counter, the more of them the cache holds and one instruction compares.
trait Counter: Copy + Ord + Default + AddAssign + Sub<Output = Self> + TryFrom<usize> + TryInto<u32> + From<bool> {}

impl Counter for u8 {}
// Every x86-64 processor has a vector maximum of `i16`, but not of `u16`.
impl Counter for i16 {}
impl Counter for u32 {}

struct Counted<C> {
    tests: Vec<usize>,
    /// `places[starts[r]..starts[r + 1]]` are the places in `tests` of those that cover requirement r.
    starts: Vec<usize>,
    places: Vec<u16>,
    /// Each test's gain on an empty cover; 0 once it is taken.
    sizes: Vec<C>,
    /// What each test has lost to the first `counted` requirements of the cover's history. No place is out of bounds.
    losses: Box<[C; BLOCK]>,
    counted: usize,
}

impl<C: Counter> Counted<C> {
    fn new(rows: &Rows, tests: &[usize]) -> Self {
        let (starts, places) = invert(rows, tests);
        let sizes =
            tests.iter().map(|&test| C::try_from(rows.row(test).len()).ok().expect("the counter was chosen to fit"));
        let losses = vec![C::default(); BLOCK].try_into().ok().expect("the length is that of the array");
        Self { tests: tests.to_vec(), starts, places, sizes: sizes.collect(), losses, counted: 0 }
    }

    /// Adds one to the losses of each test of each of these requirements.
    fn count(&mut self, requirements: &[u32]) {
        let losses = &mut *self.losses;
        let (starts, places) = (self.starts.as_slice(), self.places.as_slice());
        let span = |requirement: u32| starts[requirement as usize]..starts[requirement as usize + 1];
        // Nearly every list is a miss of the cache, which would take longer than its counting.
        for step in 0..requirements.len() + 2 * AHEAD {
            let behind = |lag: usize| requirements.get(step.wrapping_sub(lag)).copied();
            if let Some(requirement) = behind(0) {
                prefetch(starts, requirement as usize);
            }
            if let Some(Range { start, end }) = behind(AHEAD).map(span) {
                for at in [start, start + 32, start + 64, end] {
                    prefetch(places, at.min(end));
                }
            }
            if let Some(requirement) = behind(2 * AHEAD) {
                places[span(requirement)].iter().for_each(|&place| losses[usize::from(place)] += C::from(true));
            }
        }
    }

    fn gains(&self, places: Range<usize>) -> impl Iterator<Item = C> {
        self.sizes[places.clone()].iter().zip(&self.losses[places]).map(|(&size, &loss)| size.max(loss) - loss)
    }
}

impl<C: Counter> Counts for Counted<C> {
    fn counted(&self) -> usize {
        self.counted
    }

    fn catch_up(&mut self, cover: &Cover) {
        self.count(&cover.history()[self.counted..]);
        self.counted = cover.history().len();
    }

    fn recount(&mut self, cover: &Cover, uncovered: &[u32]) {
        self.losses[..self.tests.len()].fill(C::default());
        self.count(uncovered);
        self.losses.iter_mut().zip(&self.sizes).for_each(|(gain, &size)| *gain = size.max(*gain) - *gain);
        self.counted = cover.history().len();
    }

    fn highest(&self, places: Range<usize>) -> u32 {
        self.gains(places).fold(C::default(), C::max).try_into().unwrap_or(0)
    }

    fn read(&self, start: usize, gains: &mut [u32]) {
        let own = self.gains(start..start + gains.len());
        gains.iter_mut().zip(own).for_each(|(gain, own)| *gain = own.try_into().unwrap_or(0));
    }

    fn take(&mut self, place: usize, cover: &mut Cover) {
        self.sizes[place] = C::default();
        cover.take(self.tests[place]);
    }
}

impl<C: Counter> Block for Counted<C> {
    fn restart(&mut self) -> u32 {
        self.losses[..self.tests.len()].fill(C::default());
        self.counted = 0;
        self.highest(0..self.tests.len())
    }

    fn take_all(&mut self, gain: u32, cover: &mut Cover) -> u32 {
        self.catch_up(cover);
        let mut bound = 0;
        for start in (0..self.tests.len()).step_by(STRIDE) {
            let stride = start..self.tests.len().min(start + STRIDE);
            let mut most = self.highest(stride.clone());
            if most == gain {
                for place in stride.clone() {
                    if self.highest(place..place + 1) == gain {
                        self.take(place, cover);
                        self.catch_up(cover);
                    }
                }
                most = self.highest(stride);
            }
            bound = bound.max(most);
        }
        bound
    }
}

/// For each requirement, the places of its tests, as a block holds them.
///
/// A radix sort in two passes, each of which writes to few enough lists for the cache.
fn invert(rows: &Rows, tests: &[usize]) -> (Vec<usize>, Vec<u16>) {
    const LOW: usize = 1 << u8::BITS;
    let buckets = rows.width().div_ceil(LOW);
    let mut next = vec![0; buckets];
    tests.iter().flat_map(|&test| rows.row(test)).for_each(|&r| next[r as usize / LOW] += 1);
    let cells = counts_to_starts(&mut next, 0);
    let mut sorted = vec![(0, 0); cells];
    for (place, &test) in tests.iter().enumerate() {
        for &r in rows.row(test) {
            let next = &mut next[r as usize / LOW];
            sorted[*next] = (r as u8, place as u16);
            *next += 1;
        }
    }
    let (mut starts, mut places, mut start) = (Vec::with_capacity(buckets * LOW + 1), vec![0; cells], 0);
    for end in next {
        let mut next = [0; LOW];
        sorted[start..end].iter().for_each(|&(low, _)| next[usize::from(low)] += 1);
        counts_to_starts(&mut next, start);
        starts.extend(next);
        for &(low, place) in &sorted[start..end] {
            places[next[usize::from(low)]] = place;
            next[usize::from(low)] += 1;
        }
        start = end;
    }
    starts.push(cells);
    (starts, places)
}

/// Lays lists of these lengths end to end from `first`, and returns where the last ends.
fn counts_to_starts(counts: &mut [usize], first: usize) -> usize {
    counts.iter_mut().fold(first, |start, count| start + std::mem::replace(count, start))
}

/// Hints that an item will soon be read.
fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
