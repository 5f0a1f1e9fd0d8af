//! Known answers from the tables of Singh's thesis.

use std::path::PathBuf;

use suitelab_model::Task::{Prioritize, Reduce};
use suitelab_model::details::{DecisionCount, LoopCount};
use suitelab_model::{Dataset, Task, apfd, fdl, ssr};
use suitelab_optimizers::explain;

use crate::{matrix, named_tests, options, run, words};

const TS1: &str = "T1 T2 T3 T4 T5 T6 T7";
const TS3: &str = "T1 T3 T4 T5 T6 T8 T10 T11 T12";

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../experiments/printed").join(name)
}

fn printed(name: &str) -> Dataset {
    suitelab_formats::read_dataset(path(name)).unwrap()
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path(&format!("tables/singh-{name}.csv"))).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn index(test: &str) -> usize {
    test[1..].parse::<usize>().unwrap() - 1
}

fn tests(names: &str) -> Vec<usize> {
    names.split_whitespace().map(index).collect()
}

fn pair(row: &[String]) -> (usize, usize) {
    (index(&row[0]), index(&row[1]))
}

/// The thesis mostly cuts to two digits, and sometimes rounds.
fn agrees(value: f64, printed: &str) -> bool {
    let hundredths = (printed.parse::<f64>().unwrap() * 100.0).round();
    [(value * 100.0 + 1e-9).floor(), (value * 100.0).round()].contains(&hundredths)
}

fn sorted(mut tests: Vec<usize>) -> Vec<usize> {
    tests.sort_unstable();
    tests
}

#[test]
fn hgs_on_ts3() {
    let kept = run(Reduce, "hgs", "branch", "", &printed("pushdown"), &tests(TS3)).unwrap();
    assert_eq!(sorted(kept), tests("T1 T3 T4 T5"));
}

#[test]
fn sb_tso_on_ts1_and_ts3() {
    let dataset = printed("pushdown");
    for (suite, expected, scores) in [(TS1, "T2 T4 T1", "57.14 16.67"), (TS3, "T12 T10 T4 T5", "55.56 0.00")] {
        let suite = tests(suite);
        let kept = run(Reduce, "sb-tso", "", "", &dataset, &suite).unwrap();
        assert_eq!(kept, tests(expected));
        let loss = fdl(dataset.faults.as_ref().unwrap(), &suite, &kept).unwrap();
        assert_eq!(format!("{:.2} {loss:.2}", ssr(suite.len(), kept.len()).unwrap()), scores);
    }
}

#[test]
fn table_5_11_clusters() {
    let dataset = printed("pushdown");
    for (name, suite) in [("TS-1", TS1), ("TS-3", TS3)] {
        let rows = table("5.11-clusters").into_iter().filter(|row| row[0] == name);
        let mut expected: Vec<_> = rows.map(|row| sorted(tests(&row[2]))).collect();
        expected.sort();
        assert_eq!(explain::sb_tso(&dataset, &tests(suite), &[], &options("")).unwrap().clusters, expected);
    }
}

#[test]
fn table_5_9_follows_in_194_of_198_cells() {
    let dataset = printed("pushdown");
    let steps = explain::sb_tso(&dataset, &dataset.pool(), &[], &options("")).unwrap();
    let cells = table("5.9-similarity");
    let differs = |row: &&Vec<String>| {
        let found = steps.similarities.iter().find(|found| (found.a, found.b) == pair(row)).unwrap();
        !agrees(found.by_criterion[steps.criteria.iter().position(|name| *name == row[2]).unwrap()], &row[3])
    };
    let mut differing: Vec<String> = cells.iter().filter(differs).map(|row| row[..3].join(" ")).collect();
    differing.sort();
    assert_eq!(cells.len(), 198);
    assert_eq!(differing, ["T11 T12 statement", "T2 T5 branch", "T2 T6 branch", "T9 T11 branch"]);
}

#[test]
fn table_5_12_branch_weights() {
    let dataset = printed("pushdown");
    let steps = explain::sb_tso(&dataset, &dataset.pool(), &words("branch"), &options("")).unwrap();
    let expected: Vec<f64> = table("5.12-weights").iter().map(|row| row[1].parse().unwrap()).collect();
    assert_eq!(steps.weights.iter().map(|weight| (weight.overall * 10.0).floor() / 10.0).collect::<Vec<_>>(), expected);
}

#[test]
fn ps_orders_at_level_one() {
    let dataset = printed("pushdown");
    for (name, expected) in [
        ("ps1", "T1 T7 T5 T11 T9 T12 T2 T10 T4 T6 T8 T3"),
        ("ps2", "T1 T3 T7 T4 T8 T5 T11 T10 T6 T2 T12 T9"),
        ("ps6", "T1 T7 T5 T10 T12 T2 T9 T6 T4 T3 T11 T8"),
    ] {
        assert_eq!(run(Prioritize, name, "statement", "", &dataset, &dataset.pool()), Some(tests(expected)), "{name}");
    }
}

#[test]
fn table_6_5_gives_10_of_the_18_orders_of_table_6_9() {
    let (cells, suite) = (table("6.5-levels"), named_tests(12).pool());
    let mut follows = Vec::new();
    for row in table("6.9-ranks") {
        let Some((name, level)) = row[0].split_once('_') else { continue };
        let cell = |a, b| cells.iter().find(|cell| pair(cell) == (a, b) && cell[2] == level).unwrap();
        let similarity = |a, b| cell(a, b)[3].parse().unwrap();
        let steps = explain::ps_from_similarities(&name.to_lowercase(), &suite, similarity, &options("")).unwrap();
        follows.push(steps.order.iter().zip(1..).all(|(&test, rank)| row[1 + test] == rank.to_string()));
    }
    assert_eq!((follows.iter().filter(|&&follows| follows).count(), follows.len()), (10, 18));
}

/// The counts of the prime program's loop on 7, 2, 6, 15, 1 and 10, and a decision that is no loop.
fn prime() -> Dataset {
    let mut dataset = printed("prime");
    let edges = dataset.criteria["edge"].clone();
    dataset.criteria.extend(["block", "defuse"].map(|name| (name.to_owned(), edges.clone())));
    for (test, times_true, times_false, iterations) in
        [(0, 2, 1, 2), (1, 0, 1, 0), (2, 1, 0, 0), (3, 2, 0, 1), (5, 1, 0, 0)]
    {
        let details = &mut dataset.details;
        let count = DecisionCount { test, decision: "for".into(), is_loop: true, times_true, times_false };
        details.decisions.push(count);
        details.decisions.push(DecisionCount { test, decision: "if".into(), times_true: 1, ..Default::default() });
        details.loops.push(LoopCount { test, name: "for".into(), entries: 1, iterations });
    }
    dataset
}

#[test]
fn table_4_5_divergences() {
    let dataset = prime();
    let steps = explain::sbga(&dataset, &dataset.pool(), &[], &options("decisions=loops")).unwrap();
    let cells: Vec<_> = table("4.5-pair-metrics").into_iter().filter(|row| row[2].ends_with('F')).collect();
    assert_eq!(cells.len(), 30);
    for row in cells {
        let found = steps.pairs.iter().find(|found| (found.a, found.b) == pair(&row)).unwrap();
        match if row[2] == "M_CF" { found.m_cf } else { found.m_df } {
            Some(value) => assert!(agrees(value, &row[3]), "{row:?}: {value}"),
            None => assert_eq!(row[3], "", "{row:?}"),
        }
    }
    let all = explain::sbga(&dataset, &dataset.pool(), &[], &options("")).unwrap();
    assert_eq!(all.pairs[0].m_cf, steps.pairs[0].m_cf.map(|value| value / 2.0));
}

#[test]
fn cmimx_follows_the_steps_of_chapter_4() {
    assert_eq!(run(Reduce, "cmimx", "", "", &printed("prime"), &tests("T1 T2 T5")), Some(tests("T1 T2 T5")));
}

#[test]
fn tables_4_8_and_4_9_unique_edges() {
    let mut dataset = prime();
    // Table 4.8 gives T2 two edges that Table 4.4 does not.
    let mut rows: Vec<Vec<u32>> = dataset.criteria["edge"].iter().map(<[u32]>::to_vec).collect();
    rows[1].extend([11, 12]);
    dataset.criteria.insert("edge".into(), matrix(13, rows));
    for (suite, unique, order) in [
        ("T1 T2 T5", vec!["R9 R11", "R2 R4 R12 R13", "R6"], "T2 T1 T5"),
        ("T3 T4", vec!["R2 R4", "R3 R5 R11"], "T4 T3"),
    ] {
        for set in ["order=reduce-first", "order=prioritize-first"] {
            let steps = explain::sbga(&dataset, &tests(suite), &[], &options(set)).unwrap();
            assert_eq!(steps.clusters[0].members.iter().map(|test| test.unique.join(" ")).collect::<Vec<_>>(), unique);
            assert_eq!(steps.kept, tests(order));
        }
    }
}

#[test]
fn optimal_is_the_best_order_of_the_apfd_example() {
    let dataset = printed("apfd-example");
    let score = |order: &[usize]| apfd(dataset.faults.as_ref().unwrap(), order);
    let orders = (0..256).map(|code| [code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6]);
    let best = orders.filter(|order| sorted(order.to_vec()) == [0, 1, 2, 3]).filter_map(|order| score(&order));
    let order = run(Task::Prioritize, "optimal", "", "", &dataset, &dataset.pool()).unwrap();
    assert_eq!(score(&order), best.reduce(f64::max));
}
