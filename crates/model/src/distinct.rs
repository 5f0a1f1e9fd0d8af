//! Lists without repeats.

use std::collections::HashSet;
use std::hash::Hash;

use indexmap::IndexSet;

/// Each item once, in the order first met.
pub fn distinct<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    // Collecting into the set would reserve room for every item, and a long column has few values.
    let mut seen = IndexSet::new();
    for item in items {
        seen.insert(item);
    }
    seen.into_iter().collect()
}

/// The first item that equals an earlier one.
pub fn first_repeated<T: Hash + Eq + Copy>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    items.into_iter().find(|&item| !seen.insert(item))
}
