//! Numbering requirements, so that code which is compiled in several ways has one name.
//!
//! A function has a variant for each different text that the preprocessor gives it. What two variants have in common
//! is the same requirement, and a test meets it in either.

use std::collections::HashMap;

/// A prefix, a function, and what tells a requirement from the others there.
type Key = (&'static str, usize, String);

#[derive(Default)]
pub(crate) struct Numbers {
    /// How many numbers each prefix has had.
    counts: HashMap<&'static str, u64>,
    /// One for each time that a key comes up within a variant.
    given: HashMap<Key, Vec<u64>>,
    function: usize,
    /// How often each key has come up in this variant.
    met: HashMap<Key, usize>,
}

impl Numbers {
    /// A variant of a function begins.
    pub(crate) fn begin(&mut self, function: usize) {
        self.function = function;
        self.met.clear();
    }

    /// The number that an earlier variant has for this, or else the next of the prefix.
    pub(crate) fn of(&mut self, prefix: &'static str, identity: String) -> u64 {
        let next = self.counts.get(prefix).map_or(1, |count| count + 1);
        let number = self.or(prefix, identity, next);
        if number == next {
            self.counts.insert(prefix, next);
        }
        number
    }

    /// The number that an earlier variant has for this, or else the `new` one.
    pub(crate) fn or(&mut self, prefix: &'static str, identity: String, new: u64) -> u64 {
        let key = (prefix, self.function, identity);
        let time = *self.met.entry(key.clone()).and_modify(|times| *times += 1).or_insert(0);
        let given = self.given.entry(key).or_default();
        if time == given.len() {
            given.push(new);
        }
        given[time]
    }
}
