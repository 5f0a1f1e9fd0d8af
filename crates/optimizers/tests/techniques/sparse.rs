//! The set-cover techniques on suites that are sparse, full of copies, or too large for one block of counters.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use suitelab_model::Task::{Prioritize, Reduce};
use suitelab_model::{Dataset, Rng, Seed};

use crate::naive::{Set, cover, union};
use crate::{matrix, named_tests, run};

fn random_rows(rng: &mut Rng, tests: usize, sizes: Range<usize>, used: usize) -> Vec<Vec<u32>> {
    let mut row = || (0..sizes.start + rng.below(sizes.len())).map(|_| rng.below(used) as u32).collect();
    (0..tests).map(|_| row()).collect()
}

fn dataset(width: usize, rows: Vec<Vec<u32>>) -> Dataset {
    let mut dataset = named_tests(rows.len());
    dataset.criteria.insert("line".into(), matrix(width, rows));
    dataset
}

fn sets<'a>(rows: impl IntoIterator<Item = &'a Vec<u32>>) -> Vec<Set> {
    rows.into_iter().map(|row| row.iter().map(|&requirement| (0, requirement)).collect()).collect()
}

#[test]
fn sparse_suites_and_copies_follow_the_definitions() {
    let mut rng = Seed::new(2018).rng();
    for case in 0..60 {
        let (kinds, used) = (1 + rng.below(if case % 2 == 0 { 4 } else { 60 }), 2 + rng.below(20));
        let kinds = random_rows(&mut rng, kinds, 0..7, used);
        let rows: Vec<_> = (0..40).map(|_| kinds[rng.below(kinds.len())].clone()).chain([vec![0]]).collect();
        let sets: &[Set] = &sets(&rows);
        let all = union(sets, 0..sets.len());
        // Requirements that no test covers make the same rows sparse.
        let datasets = [used, 100].map(|width| dataset(width, rows.clone()));
        for (task, name, set, expected) in [
            (Reduce, "greedy", "", cover::greedy(sets, Vec::new())),
            (Reduce, "ge", "", cover::greedy(sets, cover::essential(sets))),
            (Reduce, "gre", "", cover::gre(sets)),
            (Reduce, "hgs", "", cover::hgs(sets)),
            (Reduce, "cmimx", "", cover::cmimx(sets)),
            (Prioritize, "additional", "", cover::additional(sets, |gain, _| gain == 0)),
            (Prioritize, "additional", "reset=full", cover::additional(sets, |_, covered| *covered == all)),
        ] {
            for dataset in &datasets {
                let found = run(task, name, "", set, dataset, &dataset.pool());
                assert_eq!(found.as_ref(), Some(&expected), "{name} {set} on {rows:?}");
            }
        }
    }
}

/// Whether a test was dropped can turn on whether an equal one was dropped some passes before, which is rare.
#[test]
fn gre_follows_its_definition_over_many_passes() {
    let mut rng = Seed::new(2018).rng();
    let rare = [
        vec![vec![0, 3], vec![0, 6, 7], vec![3, 7], vec![0, 3, 6]],
        vec![vec![0, 5], vec![3, 5, 8], vec![5, 8, 9], vec![3, 5, 8, 13], vec![8, 9, 10], vec![0, 3, 9, 10, 13]],
    ];
    let random = (0..200).map(|_| {
        let (tests, used) = (10 + rng.below(50), 8 + rng.below(16));
        random_rows(&mut rng, tests, 2..7, used)
    });
    for rows in random.chain(rare) {
        let dataset = dataset(24, rows.clone());
        for (set, suite) in ties(&dataset) {
            let expected = cover::gre(&sets(suite.iter().map(|&test| &rows[test])));
            let found = run(Reduce, "gre", "", set, &dataset, &dataset.pool()).unwrap();
            assert!(found.into_iter().eq(expected.into_iter().map(|place| suite[place])), "{set} on {rows:?}");
        }
    }
}

/// Each way to settle ties, with the order in which it prefers the tests.
fn ties(dataset: &Dataset) -> [(&'static str, Vec<usize>); 2] {
    let mut shuffled = dataset.pool();
    Seed::new(2018).derive("ties").rng().shuffle(&mut shuffled);
    [("ties=first", dataset.pool()), ("ties=random", shuffled)]
}

/// One cover after another by `cost-greedy`, whose plain lazy queue shares no counting with the prioritizers.
fn by_lazy_queue(dataset: &Dataset, mut waiting: Vec<usize>) -> Vec<usize> {
    let mut order = Vec::new();
    while let Some(taken) = run(Reduce, "cost-greedy", "", "", dataset, &waiting) {
        let placed: HashSet<&usize> = taken.iter().collect();
        waiting.retain(|test| !placed.contains(test));
        order.extend(taken);
    }
    [order, waiting].concat()
}

#[test]
fn counters_of_each_width_and_in_several_blocks_agree_with_the_lazy_queue() {
    let mut rng = Seed::new(2018).rng();
    for (tests, sizes, used, width) in [
        (70_000, 0..5, 40_000, 40_000),
        (600, 0..12, 60, 60),
        (60, 250..270, 3_000, 3_000),
        (60, 0..600, 700, 700),
        (8, 30_000..70_000, 60_000, 400_000),
    ] {
        // `cost-additional` has no counters for a small suite.
        let rows = [random_rows(&mut rng, tests, sizes, used), random_rows(&mut rng, 300, 0..3, used)].concat();
        let mut dataset = dataset(width, rows);
        let mut sorted = dataset.pool();
        sorted.sort_by_key(|&test| Reverse(dataset.criteria["line"].row(test).len()));
        for suite in [dataset.pool(), sorted] {
            let found = ["additional", "cost-additional"].map(|name| run(Prioritize, name, "", "", &dataset, &suite));
            let expected = Some(by_lazy_queue(&dataset, suite));
            assert!(found.iter().all(|order| *order == expected), "{tests} tests");
        }
        dataset.costs = Some(dataset.tests.iter().map(|_| 1000f64.powf(rng.unit())).collect());
        let found = run(Prioritize, "cost-additional", "", "", &dataset, &dataset.pool());
        assert!(found == Some(by_lazy_queue(&dataset, dataset.pool())), "{tests} tests with costs");
    }
}

#[test]
fn ties_stay_with_the_earlier_test_where_costs_differ() {
    // Tests tie if they are free, if their costs differ by noise, and if their rates are too high for a float.
    let costs = [0.0, -0.0, 0.1, 0.4 - 0.3, 0.2, 0.3, 0.1 + 0.2, 1.0, 1e-320, 2e-320, f64::MAX];
    let mut rng = Seed::new(2018).rng();
    for tests in [20, 260, 300, 500, 700] {
        let mut dataset = dataset(40, random_rows(&mut rng, tests, 0..7, 40));
        dataset.costs = Some((0..tests).map(|_| costs[rng.below(costs.len())]).collect());
        for (set, suite) in ties(&dataset) {
            let found = run(Prioritize, "cost-additional", "", set, &dataset, &dataset.pool());
            assert_eq!(found, Some(by_lazy_queue(&dataset, suite)), "{set} on {tests} tests");
        }
    }
}
