//! The search for repeats.

use std::fmt;

use rayon::prelude::*;

use crate::measure::Measurer;
use crate::near_duplicates::group;
use crate::pairwise::Pairs;
use crate::suffixes::{Interval, Suffixes};
use crate::{Mode, Repeat, Trace};

/// The most messages and sequences in a trace. Ids and positions then fit libsais's 32 bits.
const MAX_MESSAGES: usize = 1_000_000_000;
/// The most that the lengths and the numbers of occurrences of all repeats may add up to.
const MAX_LISTED: u64 = 50_000_000;

/// A trace that is past a limit of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// It has too many messages.
    Trace,
    /// Its repeats are too many to list.
    Repeats,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trace => write!(f, "the trace has more than {MAX_MESSAGES} messages; search a part of the suite"),
            Self::Repeats => write!(
                f,
                "the repeats have more than {MAX_LISTED} messages and occurrences in all; raise --min-length, use \
                 --mode whole, or search a part of the suite"
            ),
        }
    }
}

impl std::error::Error for TooLarge {}

/// The repeats of at least `min_length` messages, costliest first.
///
/// Ties, and repeats without times, go by the messages that they cover, then by length, then by first occurrence.
/// A trace of one sequence has no pair; it gives that sequence's supermaximal repeats in both modes.
///
/// # Errors
///
/// If the trace or the list of repeats is past a limit. That is known before the list is built.
pub fn find_repeats(trace: &Trace, mode: Mode, min_length: usize) -> Result<Vec<Repeat>, TooLarge> {
    if trace.sequences.iter().map(|sequence| sequence.messages.len() + 1).sum::<usize>() > MAX_MESSAGES {
        return Err(TooLarge::Trace);
    }
    if trace.sequences.iter().all(|sequence| sequence.messages.is_empty()) {
        return Ok(Vec::new());
    }
    let suffixes = Suffixes::new(trace);
    let (maximal, own) = suffixes.maximal_repeats();
    let sequences = trace.sequences.len();
    let mut pairs = (mode == Mode::Pairwise && sequences > 1).then(|| Pairs::new(&suffixes, own, sequences));

    let (mut found, mut listed) = (Vec::new(), 0);
    for interval in maximal.into_iter().filter(|interval| interval.length as usize >= min_length) {
        let is_found = match &mut pairs {
            Some(pairs) => pairs.is_supermaximal(&interval),
            None => is_supermaximal(&suffixes, &interval),
        };
        if is_found {
            listed += u64::from(interval.length + interval.end - interval.start);
            if listed > MAX_LISTED {
                return Err(TooLarge::Repeats);
            }
            found.push(interval);
        }
    }

    let measurer = Measurer::new(trace);
    let measure = |interval: &Interval| measurer.measure(interval.length, suffixes.occurrences(interval));
    let mut repeats: Vec<Repeat> = found.par_iter().map(measure).collect();
    repeats.sort_by(|a, b| {
        let cost = |repeat: &Repeat| repeat.cost.unwrap_or(f64::NEG_INFINITY);
        let by_size = || (b.covered, b.length, a.occurrences[0]).cmp(&(a.covered, a.length, b.occurrences[0]));
        cost(b).total_cmp(&cost(a)).then_with(by_size)
    });
    group(trace, &mut repeats);
    Ok(repeats)
}

/// No two occurrences have the same message after them, and no two the same before.
fn is_supermaximal(suffixes: &Suffixes, interval: &Interval) -> bool {
    interval.is_innermost && {
        let mut before: Vec<i32> = (interval.start..interval.end).map(|rank| suffixes.before(rank)).collect();
        before.sort_unstable();
        before.windows(2).all(|pair| pair[0] != pair[1])
    }
}
