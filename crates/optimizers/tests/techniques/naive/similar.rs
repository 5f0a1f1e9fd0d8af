//! The similarity-based techniques.

use std::cmp::Reverse;

use num_rational::Ratio;
use suitelab_model::details::Details;

use super::cover::cmimx;
use super::{Set, union};

pub(crate) type Exact = Ratio<i128>;
type Pair = (usize, usize);

pub(crate) fn exact(numerator: usize, denominator: usize) -> Exact {
    Exact::new(numerator as i128, denominator as i128)
}

fn pairs(tests: &[usize]) -> Vec<Pair> {
    tests.iter().flat_map(|&a| tests.iter().filter(move |&&b| a < b).map(move |&b| (a, b))).collect()
}

fn on(set: &Set, criterion: usize) -> Set {
    set.iter().copied().filter(|requirement| requirement.0 == criterion).collect()
}

fn jaccard(sets: &[Set], (a, b): Pair, criterion: usize) -> Exact {
    let (a, b) = (on(&sets[a], criterion), on(&sets[b], criterion));
    if a == b { exact(1, 1) } else { exact((&a & &b).len(), (&a | &b).len()) }
}

fn mean(values: impl IntoIterator<Item = Exact>) -> Exact {
    let values: Vec<Exact> = values.into_iter().collect();
    values.iter().sum::<Exact>() / values.len().max(1) as i128
}

fn clusters(tests: usize, distance: impl Fn(Pair) -> Exact, linkage: &str, threshold: Exact) -> Vec<Vec<usize>> {
    let mut clusters: Vec<Vec<usize>> = (0..tests).map(|test| vec![test]).collect();
    loop {
        let between = |(a, b): Pair| {
            let all = clusters[a].iter().flat_map(|&x| clusters[b].iter().map(move |&y| (x, y))).map(&distance);
            match linkage {
                "single" => all.min().unwrap(),
                "complete" => all.max().unwrap(),
                _ => mean(all),
            }
        };
        let candidates = pairs(&Vec::from_iter(0..clusters.len())).into_iter().map(|pair| (between(pair), pair));
        let Some((_, (a, b))) = candidates.min().filter(|closest| closest.0 <= threshold) else { return clusters };
        let joined = clusters.remove(b);
        clusters[a].extend(joined);
        clusters[a].sort_unstable();
    }
}

/// The clusters and the result, on three criteria.
pub(crate) fn sb_tso(sets: &[Set], linkage: &str, threshold: Exact) -> (Vec<Vec<usize>>, Vec<usize>) {
    let tests = 0..sets.len();
    let row = |a| tests.clone().map(|b| exact(1, 1) - mean((0..3).map(|on| jaccard(sets, (a, b), on)))).collect();
    let table: Vec<Vec<Exact>> = tests.clone().map(row).collect();
    let diversity = |(a, b): Pair| table[a][b];
    let weight = |test: usize| {
        mean((0..3).map(|criterion| match sets.iter().map(|set| on(set, criterion).len()).max().unwrap() {
            0 => exact(10, 1),
            best => exact(10 * on(&sets[test], criterion).len(), best),
        }))
    };
    let clusters = clusters(sets.len(), diversity, linkage, threshold);
    let mut kept: Vec<usize> = tests.clone().collect();
    for cluster in &clusters {
        let mut close: Vec<Pair> = pairs(cluster).into_iter().filter(|&pair| diversity(pair) <= threshold).collect();
        close.sort_by_key(|&pair| diversity(pair));
        for (a, b) in close {
            let others = |test: usize| kept.iter().copied().filter(move |&other| other != test);
            let near =
                |test| others(test).filter(|&o| cluster.contains(&o) && diversity((test, o)) <= threshold).count();
            let mut pair = [a, b];
            pair.sort_by_key(|&test| (near(test), weight(test), Reverse(test)));
            let spare = pair.into_iter().find(|&test| union(sets, others(test)) == union(sets, tests.clone()));
            if kept.contains(&a) && kept.contains(&b) {
                kept.retain(|&test| Some(test) != spare);
            }
        }
    }
    kept.sort_by_key(|&test| Reverse(weight(test)));
    (clusters, kept)
}

/// Criteria 0 and 1 are compared and criterion 2 is covered. The counts name tests as `suite` does.
pub(crate) fn sbga(
    sets: &[Set],
    suite: &[usize],
    counts: &Details,
    limits: [Exact; 2],
    reduce_first: bool,
    two_clusters: bool,
) -> Vec<usize> {
    let cf = |test: usize| -> Vec<_> {
        let ran = counts.decisions.iter().filter(|count| count.test == suite[test]);
        let ran = ran.map(|count| (&count.decision, i128::from(count.times_true), i128::from(count.times_false)));
        ran.map(|(name, yes, no)| (name, Exact::new(yes - no, yes + no))).collect()
    };
    let df = |test: usize| -> Vec<_> {
        let ran = counts.loops.iter().filter(|count| count.test == suite[test]);
        ran.map(|count| (&count.name, Exact::new(i128::from(count.iterations) - i128::from(count.entries), 2)))
            .collect()
    };
    let metric = |a: Vec<(&String, Exact)>, b: Vec<(&String, Exact)>| {
        mean(a.iter().flat_map(|x| b.iter().filter(|y| x.0 == y.0).map(|y| (x.1 - y.1).pow(2) / 2)))
    };
    let apart = |(a, b): Pair| {
        let commonality = mean([jaccard(sets, (a, b), 0), jaccard(sets, (a, b), 1)]);
        let similar = commonality >= limits[0] && mean([metric(cf(a), cf(b)), metric(df(a), df(b))]) <= limits[1];
        exact(usize::from(!similar), 1)
    };
    let table: Vec<Vec<Exact>> = (0..sets.len()).map(|a| (0..sets.len()).map(|b| apart((a, b))).collect()).collect();
    let connected = clusters(sets.len(), |(a, b)| table[a][b], "single", exact(0, 1));
    let diverse: Vec<usize> = connected.iter().filter(|cluster| cluster.len() == 1).flatten().copied().collect();

    let edges: Vec<Set> = sets.iter().map(|set| on(set, 2)).collect();
    let reduce = |tests: Vec<usize>| -> Vec<usize> {
        let kept = cmimx(&tests.iter().map(|&test| edges[test].clone()).collect::<Vec<_>>());
        (0..tests.len()).filter(|at| kept.contains(at)).map(|at| tests[at]).collect()
    };
    let prioritize = |tests: Vec<usize>| {
        let others = |test| union(&edges, tests.iter().copied().filter(|&other| other != test));
        let mut order = tests.clone();
        order.sort_by_key(|&test| Reverse((&edges[test] - &others(test)).len()));
        order
    };
    let similar = match two_clusters {
        true => vec![(0..sets.len()).filter(|test| !diverse.contains(test)).collect()],
        false => connected.into_iter().filter(|cluster| cluster.len() > 1).collect(),
    };
    [diverse]
        .into_iter()
        .chain(similar)
        .flat_map(|tests| if reduce_first { prioritize(reduce(tests)) } else { reduce(prioritize(tests)) })
        .collect()
}

/// The pairs that PS`number` lists, on three criteria.
pub(crate) fn ps(sets: &[Set], number: usize, digits: u32) -> Vec<Pair> {
    let scale = 10usize.pow(digits);
    let mut groups = vec![Vec::new(); scale + 1];
    for pair in pairs(&Vec::from_iter(0..sets.len())) {
        let product: Exact = (0..3).map(|criterion| jaccard(sets, pair, criterion)).product();
        groups[(0..=scale).take_while(|&group| exact(group, scale).pow(3) <= product).count() - 1].push(pair);
    }
    if [1, 4, 6].contains(&number) {
        groups.reverse();
    }
    if number <= 2 {
        return groups.concat();
    }
    let mut listed = Vec::new();
    while let Some(first) = groups.iter().position(|group| !group.is_empty()) {
        let (a, b) = groups[first][0];
        for group in &mut groups[first..] {
            let next = group.iter().position(|&(x, y)| number <= 4 || [a, b].contains(&x) || [a, b].contains(&y));
            listed.extend(next.map(|at| group.remove(at)));
        }
    }
    listed
}
