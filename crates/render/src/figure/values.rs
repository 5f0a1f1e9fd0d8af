//! The plain values that figures are made from.

use crate::draw::Drawn;

pub(super) fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

/// `values`, with those that are not finite as missing.
pub(super) fn finite(values: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Vec<Option<f64>> {
    values.into_iter().map(|value| value.into().filter(|value| value.is_finite())).collect()
}

/// `intervals`, with those that are not bounded as missing.
pub(super) fn bounded(intervals: impl IntoIterator<Item = impl Into<Option<(f64, f64)>>>) -> Vec<Option<(f64, f64)>> {
    intervals.into_iter().map(|ends| ends.into().filter(|(low, high)| low.is_finite() && high.is_finite())).collect()
}

/// Every value and every end of an interval, which is what an axis must hold.
pub(super) fn extent(values: &[Option<f64>], intervals: &Option<Vec<Option<(f64, f64)>>>) -> impl Iterator<Item = f64> {
    let ends = intervals.iter().flatten().flatten().flat_map(|&(low, high)| [low, high]);
    values.iter().flatten().copied().chain(ends)
}

pub(super) fn position(names: &[&str], name: &str) -> usize {
    names.iter().take_while(|&&other| other != name).count()
}

/// Refuses the series `name` unless each of its `lengths` is the number of `places`, such as categories.
pub(super) fn one_each(name: &str, lengths: impl IntoIterator<Item = usize>, count: usize, places: &str) -> Drawn {
    match lengths.into_iter().find(|&length| length != count) {
        Some(length) => Err(format!("series \"{name}\" has {length} values for {count} {places}").into()),
        None => Ok(()),
    }
}
