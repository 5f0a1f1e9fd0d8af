//! Which requirements a test meets.

use std::collections::BTreeMap;

use crate::TestCoverage;
use crate::paths::Path;
use crate::plan::Slot;
use crate::probes::Pair;

/// When a test meets a requirement.
pub(crate) enum Met {
    Any(Vec<Slot>),
    /// The first counter is greater than the second.
    More(Slot, Slot),
    Pair(Pair),
    Path(Path),
}

/// Each test's columns, given the ways to meet each column. A test meets few of them, so it starts from what the test
/// has left.
pub(crate) fn rows<'a>(columns: &[Vec<Met>], tests: &'a [TestCoverage]) -> impl Iterator<Item = Vec<u32>> + 'a {
    // By slot, each column with the slot that must be counted less often, if any.
    let mut by_slot: Vec<Vec<(u32, Option<Slot>)>> = Vec::new();
    let (mut by_pair, mut by_path) = (BTreeMap::<Pair, Vec<u32>>::new(), BTreeMap::<Path, Vec<u32>>::new());
    for (column, way) in (0..).zip(columns).flat_map(|(column, ways)| ways.iter().map(move |way| (column, way))) {
        let mut note = |slot: Slot, fewer| {
            by_slot.resize(by_slot.len().max(slot + 1), Vec::new());
            by_slot[slot].push((column, fewer));
        };
        match way {
            Met::Any(slots) => slots.iter().for_each(|slot| note(*slot, None)),
            Met::More(more, fewer) => note(*more, Some(*fewer)),
            Met::Pair(pair) => by_pair.entry(*pair).or_default().push(column),
            Met::Path(path) => by_path.entry(*path).or_default().push(column),
        }
    }
    tests.iter().map(move |test| {
        let mut row = Vec::new();
        for (slot, count) in test.counts.iter().take_while(|(slot, _)| *slot < by_slot.len()) {
            let met = by_slot[*slot].iter().filter(|(_, fewer)| fewer.is_none_or(|fewer| *count > test.count(fewer)));
            row.extend(met.map(|(column, _)| column));
        }
        row.extend(test.pairs.iter().filter_map(|pair| by_pair.get(pair)).flatten());
        row.extend(test.paths.iter().filter_map(|path| by_path.get(path)).flatten());
        row
    })
}
