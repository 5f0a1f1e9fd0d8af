//! Which shards work on which subjects.

use std::cmp::Reverse;

/// For each weight, its shards: as many as its fraction of the total asks for, and at least one.
pub(super) fn place(weights: &[u128], shards: usize) -> Vec<Vec<usize>> {
    let weight = |item: usize| weights[item].max(1);
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by_key(|&item| Reverse(weight(item)));
    let mut unplaced: u128 = order.iter().map(|&item| weight(item)).sum();
    let (mut loads, mut groups) = (vec![0; shards], vec![Vec::new(); weights.len()]);
    for item in order {
        // Counted from the shards that are still idle, so that the last item takes them all.
        let idle = loads.iter().filter(|&&load| load == 0).count() as u128;
        let size = (weight(item) * idle / unplaced).max(1);
        let mut group: Vec<usize> = (0..shards).collect();
        group.sort_by_key(|&shard| loads[shard]);
        group.truncate(size as usize);
        group.iter().for_each(|&shard| loads[shard] += weight(item).div_ceil(size));
        unplaced -= weight(item);
        groups[item] = group;
    }
    groups
}

#[cfg(test)]
mod tests {
    use suitelab_model::Seed;

    use super::*;

    #[test]
    fn a_large_subject_is_divided_and_small_ones_stay_whole() {
        assert_eq!(place(&[5], 3), [[0, 1, 2]]);
        assert_eq!(place(&[1, 100, 1], 4), [vec![3], vec![0, 1, 2], vec![3]]);
        assert_eq!(place(&[3, 2, 2, 3], 2), [[0], [0], [1], [1]]);
    }

    #[test]
    fn every_subject_has_a_shard_and_every_shard_a_subject() {
        let mut rng = Seed::new(1).rng();
        for _ in 0..500 {
            let weights: Vec<u128> = (0..=rng.below(8)).map(|_| rng.below(12).pow(3) as u128).collect();
            let shards = 1 + rng.below(20);
            let groups = place(&weights, shards);
            assert!(groups.iter().all(|group| !group.is_empty()));
            assert!((0..shards).all(|shard| groups.concat().contains(&shard)), "{weights:?} {groups:?}");
        }
    }
}
