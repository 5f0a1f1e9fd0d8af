use std::collections::HashMap;

use crate::Rows;

const WORD: usize = u64::BITS as usize;

/// The dynamically subsuming mutants of a kill matrix, in ascending order.
///
/// A killed mutant is subsumed when the tests that kill another are a strict subset of those that
/// kill it. Of mutants that the same tests kill, the first stands for all.
pub fn subsuming_columns(kills: &Rows) -> Vec<usize> {
    let classes = Classes::new(kills);
    let (mut is_subsumed, mut subsuming) = (vec![false; classes.members.len()], Vec::new());
    for (class, members) in classes.members.iter().enumerate() {
        // What a subsumed class subsumes is marked already, by the class above it.
        if !is_subsumed[class] {
            subsuming.push(members[0]);
            classes.below(class).into_iter().for_each(|other| is_subsumed[other] = true);
        }
    }
    subsuming.sort_unstable();
    subsuming
}

/// Mutants that exactly the same tests kill: a node of the subsumption graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MutantClass {
    /// Their columns in the kill matrix, in ascending order.
    pub mutants: Vec<usize>,
    /// How many tests kill them.
    pub killers: usize,
    /// The earlier classes that subsume it with none between, in ascending order. A subsuming class has none.
    pub subsumed_by: Vec<usize>,
}

/// The dynamic subsumption graph of the killed mutants, transitively reduced, after Kurtz, Ammann, Delamaro, Offutt
/// and Deng, "Mutant Subsumption Graphs". Classes are in the order of their number of killers, then of their columns.
pub fn subsumption_graph(kills: &Rows) -> Vec<MutantClass> {
    let classes = Classes::new(kills);
    let all = classes.members.len();
    let mut parents: Vec<Vec<usize>> = vec![Vec::new(); all];
    // For each class, the class that was last found to subsume it.
    let mut under = vec![all; all];
    // From the last class to the first, so that the edges below a class are known when its turn comes.
    for class in (0..all).rev() {
        let larger = classes.first_larger(class);
        for other in classes.below(class) {
            under[other] = class;
            let mut between = parents[other].iter().take_while(|&&parent| parent >= larger);
            if !between.any(|&parent| under[parent] == class) {
                parents[other].push(class);
            }
        }
    }
    let node = |(class, mut subsumed_by): (usize, Vec<usize>)| {
        subsumed_by.reverse();
        MutantClass { mutants: classes.members[class].clone(), killers: classes.sizes[class], subsumed_by }
    };
    parents.into_iter().enumerate().map(node).collect()
}

/// The killed mutants in classes, with an index from each test to the classes that it kills.
struct Classes {
    /// Each class's columns. Classes are in the order of their number of killers, then of their columns.
    members: Vec<Vec<usize>>,
    /// How many tests kill each class.
    sizes: Vec<usize>,
    /// Classes × tests.
    killers: Rows,
    /// Tests × classes.
    killed: Rows,
    /// A test's row of `killed` as bits, where these take no more room than twice the list.
    bits: Vec<Option<Vec<u64>>>,
}

impl Classes {
    fn new(kills: &Rows) -> Self {
        let by_mutant = kills.transpose();
        let mut groups: HashMap<&[u32], Vec<usize>> = HashMap::new();
        for (mutant, tests) in by_mutant.iter().enumerate().filter(|(_, tests)| !tests.is_empty()) {
            groups.entry(tests).or_default().push(mutant);
        }
        let mut members: Vec<Vec<usize>> = groups.into_values().collect();
        members.sort_unstable_by_key(|mutants| (by_mutant.row(mutants[0]).len(), mutants[0]));
        let killers = by_mutant.select_rows(&members.iter().map(|mutants| mutants[0]).collect::<Vec<_>>());
        let (killed, words) = (killers.transpose(), members.len().div_ceil(WORD));
        let as_bits = |classes: &[u32]| {
            let mut bits = vec![0; words];
            classes.iter().for_each(|&class| bits[class as usize / WORD] |= 1 << (class as usize % WORD));
            bits
        };
        let bits = killed.iter().map(|classes| (classes.len() >= words).then(|| as_bits(classes))).collect();
        Self { members, sizes: killers.iter().map(<[u32]>::len).collect(), killers, killed, bits }
    }

    /// The first class that more tests kill.
    fn first_larger(&self, class: usize) -> usize {
        self.sizes.partition_point(|&size| size <= self.sizes[class])
    }

    /// The classes that this one subsumes, in ascending order: the larger ones that each of its killers kills too.
    fn below(&self, class: usize) -> Vec<usize> {
        let mut tests: Vec<usize> = self.killers.row(class).iter().map(|&test| test as usize).collect();
        // Tests that kill few classes rule out most, so they are asked first.
        tests.sort_unstable_by_key(|&test| self.killed.row(test).len());
        let from = self.first_larger(class);
        match tests.iter().map(|&test| self.bits[test].as_deref()).collect::<Option<Vec<&[u64]>>>() {
            Some(rows) => common_bits(&rows, from),
            None => {
                let candidates = self.killed.row(tests[0]).iter().map(|&other| other as usize);
                let is_killed_by_all = |&other: &usize| tests[1..].iter().all(|&test| self.killers.get(other, test));
                candidates.filter(|&other| other >= from).filter(is_killed_by_all).collect()
            }
        }
    }
}

/// The positions, from `from` on, at which every row has a 1.
fn common_bits(rows: &[&[u64]], from: usize) -> Vec<usize> {
    /// Words that are taken together, so that the compiler can use vector instructions.
    const BLOCK: usize = 32;
    let (mut found, mut buffer) = (Vec::new(), [0; BLOCK]);
    for start in (from / WORD..rows[0].len()).step_by(BLOCK) {
        let common = &mut buffer[..BLOCK.min(rows[0].len() - start)];
        common.fill(u64::MAX);
        let mut narrow = |row: &&[u64]| {
            common.iter_mut().zip(&row[start..]).fold(0, |left, (word, other)| {
                *word &= other;
                left | *word
            }) != 0
        };
        if !rows.iter().all(&mut narrow) {
            continue;
        }
        for (word, at) in common.iter_mut().zip(start..) {
            while *word != 0 {
                found.extend(Some(at * WORD + word.trailing_zeros() as usize).filter(|&position| position >= from));
                *word &= *word - 1;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn the_graph_equals_its_definition_by_brute_force() {
        for seed in 0..40 {
            let (mut rng, tests) = (Seed::new(seed).rng(), 1 + seed as u32 % 8);
            let masks: Vec<usize> = (0..4 * seed).map(|_| rng.below(1 << tests)).collect();
            let killers = masks.iter().map(|mask| (0..tests).filter(move |test| mask >> test & 1 == 1));
            let kills = Rows::new(tests as usize, killers).transpose();
            let classes = subsumption_graph(&kills);

            let sets: Vec<usize> = classes.iter().map(|class| masks[class.mutants[0]]).collect();
            let subsumes = |a: usize, b: usize| a != b && a & b == a;
            let members: usize = classes.iter().map(|class| class.mutants.len()).sum();
            assert_eq!(members, masks.iter().filter(|&&mask| mask != 0).count());
            for (class, &set) in classes.iter().zip(&sets) {
                assert_eq!(class.mutants, Vec::from_iter((0..masks.len()).filter(|&it| masks[it] == set)));
                assert_eq!(class.killers, set.count_ones() as usize);
                let direct = |a| subsumes(a, set) && !masks.iter().any(|&b| subsumes(a, b) && subsumes(b, set));
                assert_eq!(class.subsumed_by, Vec::from_iter((0..sets.len()).filter(|&it| direct(sets[it]))));
            }
            let mut roots =
                Vec::from_iter(classes.iter().filter(|it| it.subsumed_by.is_empty()).map(|it| it.mutants[0]));
            roots.sort_unstable();
            assert_eq!(roots, subsuming_columns(&kills));
        }
    }

    /// Enough classes for several blocks of bits, and tests that kill both many and few of them.
    #[test]
    fn the_index_agrees_with_a_comparison_of_all_pairs() {
        let mut rng = Seed::new(7).rng();
        let mut mask = |_| (0..1 + rng.below(7)).fold(0u64, |mask, _| mask | 1 << (64.0 * rng.unit().powi(6)) as u32);
        let mut masks: Vec<u64> = (0..6000).map(&mut mask).filter(|mask| mask.count_ones() > 2).collect();
        // Tests 62 and 63 are left so few classes that they get no bits.
        masks.iter_mut().skip(100).for_each(|mask| *mask &= u64::MAX >> 2);
        masks.extend([1 << 63, 1 << 63 | 3, 1 << 62 | 1, 1 << 62 | 7]);
        let killers = masks.iter().map(|mask| (0..64).filter(move |test| mask >> test & 1 == 1));
        let kills = Rows::new(64, killers).transpose();
        let index = Classes::new(&kills);
        assert!(index.members.len() > 32 * WORD && index.bits[0].is_some() && index.bits[63].is_none());

        let classes = subsumption_graph(&kills);
        let sets: Vec<u64> = classes.iter().map(|class| masks[class.mutants[0]]).collect();
        let subsumes = |a: usize, b: usize| a != b && sets[a] & sets[b] == sets[a];
        let mut roots = Vec::new();
        for (at, class) in classes.iter().enumerate() {
            let above: Vec<usize> = (0..sets.len()).filter(|&other| subsumes(other, at)).collect();
            let direct = above.iter().copied().filter(|&a| !above.iter().any(|&b| subsumes(a, b)));
            assert_eq!(class.subsumed_by, Vec::from_iter(direct));
            roots.extend(above.is_empty().then_some(class.mutants[0]));
        }
        roots.sort_unstable();
        assert_eq!(roots, subsuming_columns(&kills));
    }

    #[test]
    fn keeps_one_mutant_of_each_minimal_set_of_killers() {
        let killers = Rows::new(3, [vec![0, 1], vec![0], vec![], vec![1, 2], vec![0], vec![0, 1, 2]]);
        assert_eq!(subsuming_columns(&killers.transpose()), [1, 3]);
    }
}
