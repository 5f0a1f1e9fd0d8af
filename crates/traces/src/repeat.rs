//! A sequence of messages that occurs more than once.

use crate::Phase;

/// Which repeats to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The union, over all pairs of sequences, of the supermaximal repeats of the pair.
    #[default]
    Pairwise,
    /// The supermaximal repeats of all sequences together.
    Whole,
}

/// Where a repeat starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Occurrence {
    /// The index into the trace's sequences.
    pub sequence: u32,
    /// The index of its first message there.
    pub index: u32,
}

/// A repeat, with all its occurrences in all sequences. Its messages are those at any occurrence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repeat {
    /// The number of messages.
    pub length: u32,
    /// In the order of the trace; they may overlap.
    pub occurrences: Vec<Occurrence>,
    /// The mean duration of an occurrence, in seconds.
    pub mean: Option<f64>,
    /// The sample standard deviation of that duration, if two or more occurrences have times.
    pub deviation: Option<f64>,
    /// The seconds that all occurrences take, with overlaps counted once.
    pub cost: Option<f64>,
    /// The messages in all occurrences, with overlaps counted once.
    pub covered: u64,
    /// The phases of its messages, in order and each once.
    pub phases: Vec<Phase>,
    /// For a run, the length of the unit that it repeats. [`Repeat::stretches`] says where, and how many times.
    pub period: Option<u32>,
    /// Near-duplicates share this: the index of the first of them in the list of repeats.
    pub group: usize,
    /// The sequences of which it is the whole.
    pub whole: Vec<u32>,
}
