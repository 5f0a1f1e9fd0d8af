use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use suitelab_model::{Error, Result};

/// One of the N slices of some work, written `K/N` with K from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: usize,
    count: NonZeroUsize,
}

impl Shard {
    /// The most shards of one study.
    pub const MAX: usize = 10_000;

    /// The shard at `index`, from 0, among `count`.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        NonZeroUsize::new(count).filter(|_| index < count && count <= Self::MAX).map(|count| Self { index, count })
    }

    /// Each of `count` shards, in order.
    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        (0..count).filter_map(move |index| Self::new(index, count))
    }

    /// Its place, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many there are.
    pub fn count(self) -> NonZeroUsize {
        self.count
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |(number, count): (&str, &str)| {
            Self::new(number.trim().parse::<usize>().ok()?.checked_sub(1)?, count.trim().parse().ok()?)
        };
        text.split_once('/').and_then(parse).ok_or_else(|| {
            Error::input(format!("\"{text}\" is no shard"))
                .help(format!("write K/N, such as 2/8, with K from 1 to N and N up to {}", Self::MAX))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}
