//! The one group-by that every mean over trials, subjects and programs comes from.

use std::collections::BTreeMap;

use polars_core::frame::group_by::GroupsIndicator;
use polars_core::prelude::*;
use polars_core::series::IsSorted;

const KEY: &str = "key";
const VALUE: &str = "value";

/// An arithmetic mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    /// The mean itself.
    pub value: f64,
    /// How many values it is the mean of: at least one.
    pub count: usize,
}

/// The mean of each group of values. A group's key is `N` places in lists that the caller keeps, such as those of a
/// technique and a subject.
///
/// ```
/// use suitelab_frames::{Mean, Means};
///
/// let by_subject = Means::of([([0, 0], 10.0), ([0, 1], 50.0), ([0, 0], 30.0)]);
/// assert_eq!(by_subject.get([0, 0]), Some(Mean { value: 20.0, count: 2 }));
/// let by_technique = by_subject.regroup(|[technique, _subject]| [technique]);
/// assert_eq!(by_technique.get([0]), Some(Mean { value: 35.0, count: 2 }));
/// ```
#[derive(Clone, Debug)]
pub struct Means<const N: usize>(BTreeMap<[usize; N], Mean>);

impl<const N: usize> Means<N> {
    /// Groups finite values by their keys. Each call has a fixed cost, so group many values at once.
    pub fn of(values: impl IntoIterator<Item = ([usize; N], f64)>) -> Self {
        let (keys, values): (Vec<[usize; N]>, Vec<f64>) = values.into_iter().unzip();
        // polars groups by one column of numbers many times faster than by several.
        let widths: [usize; N] = std::array::from_fn(|at| keys.iter().map(|key| key[at] + 1).max().unwrap_or(1));
        let packed = |key: &[usize; N]| key.iter().zip(widths).fold(0, |code, (place, width)| code * width + place);
        let codes: Vec<u64> = keys.iter().map(|key| packed(key) as u64).collect();
        let order = if codes.is_sorted() { IsSorted::Ascending } else { IsSorted::Not };
        let means = group_by(codes, order, values).expect("keys and values are plain columns of one length");
        Self(means.into_iter().map(|(row, mean)| (keys[row], mean)).collect())
    }

    /// The means of these means under coarser keys. Each counts once, whatever its own count.
    pub fn regroup<const M: usize>(&self, coarser: impl Fn([usize; N]) -> [usize; M]) -> Means<M> {
        Means::of(self.iter().map(|(key, mean)| (coarser(key), mean.value)))
    }

    /// A group's mean, unless it has no value.
    pub fn get(&self, key: [usize; N]) -> Option<Mean> {
        self.0.get(&key).copied()
    }

    /// Every group, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = ([usize; N], Mean)> {
        self.0.iter().map(|(&key, &mean)| (key, mean))
    }

    /// The groups whose key begins with `first`, in the order of the keys.
    pub fn under(&self, first: usize) -> impl Iterator<Item = ([usize; N], Mean)> {
        let mut least = [0; N];
        least[0] = first;
        self.0.range(least..).take_while(move |(key, _)| key[0] == first).map(|(&key, &mean)| (key, mean))
    }
}

/// Each group's first row and its mean.
fn group_by(keys: Vec<u64>, order: IsSorted, mut values: Vec<f64>) -> PolarsResult<Vec<(usize, Mean)>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let mut keys = UInt64Chunked::from_vec(KEY.into(), keys);
    keys.set_sorted_flag(order);
    let groups = DataFrame::new(values.len(), vec![keys.into_column()])?.group_by_stable([KEY])?.into_groups();
    let means = |values: Vec<f64>| -> PolarsResult<Vec<f64>> {
        // SAFETY: the groups index the rows of a frame that has one row for each of these values.
        let means = unsafe { Float64Chunked::from_vec(VALUE.into(), values).into_column().agg_mean(&groups) };
        Ok(means.f64()?.into_no_null_iter().collect())
    };
    // The mean of what a first estimate leaves over removes that estimate's rounding. So equal values give exactly
    // that value, and a mean that lies on a half is rounded alike however its values were summed.
    let rough = means(values.clone())?;
    for (group, rough) in groups.iter().zip(&rough) {
        match group {
            GroupsIndicator::Idx((_, rows)) => rows.iter().for_each(|&row| values[row as usize] -= rough),
            GroupsIndicator::Slice([first, count]) => {
                values[first as usize..][..count as usize].iter_mut().for_each(|value| *value -= rough);
            }
        }
    }
    let exact = rough.iter().zip(means(values)?).map(|(rough, rest)| rough + rest);
    Ok(groups
        .iter()
        .zip(exact)
        .map(|(rows, value)| (rows.first() as usize, Mean { value, count: rows.len() }))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_give_exactly_that_value() {
        let value = |group: usize| 100.0 / (group + 3) as f64;
        let rows = (0..300).flat_map(|group| std::iter::repeat_n(([group], value(group)), group + 1));
        let means = Means::of(rows);
        assert!((0..300).all(|group| means.get([group]) == Some(Mean { value: value(group), count: group + 1 })));
    }

    #[test]
    fn interleaved_rows_find_their_groups() {
        // The numbers below 6,000 that leave r when divided by 6 have the mean 2,997 + r.
        let means = Means::of((0..6000).rev().map(|number| ([number % 2, number % 6], number as f64)));
        let odd: Vec<_> = means.under(1).map(|([_, rest], mean)| (rest, mean.value, mean.count)).collect();
        assert_eq!(odd, [(1, 2998.0, 1000), (3, 3000.0, 1000), (5, 3002.0, 1000)]);
        assert_eq!(means.get([1, 2]), None);
        assert_eq!(Means::<1>::of([]).iter().count(), 0);
    }
}
