//! `rsr`, `mrsr` and `dataflow`, against worked examples and plain transcriptions of their definitions.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use suitelab_model::Task::{Prioritize, Reduce};
use suitelab_model::details::Requirement;
use suitelab_model::{Dataset, Seed, apfd};
use suitelab_optimizers::{Configured, Input, Options};

use crate::naive::{Set, cover, union};
use crate::{matrix, named_tests, run, words};

/// The decision of each column of `branch`: two of two ways, and three arms of a switch.
const DECISIONS: [Option<&str>; 7] = [Some("x"), Some("x"), None, None, Some("y"), Some("y"), None];

fn dataset(criteria: &[(&str, &[&[u32]])]) -> Dataset {
    let mut dataset = named_tests(criteria[0].1.len());
    for (name, rows) in criteria {
        dataset.criteria.insert((*name).into(), matrix(DECISIONS.len(), rows.iter().map(|row| row.to_vec())));
    }
    dataset
}

fn name_decisions(dataset: &mut Dataset) {
    for (column, decision) in DECISIONS.iter().enumerate() {
        dataset.details.requirements.push(Requirement {
            criterion: "branch".into(),
            requirement: format!("R{}", column + 1),
            text: decision.map_or(format!("case {column}"), |it| format!("{it} is {}", column % 2 == 0)),
            ..Requirement::default()
        });
    }
}

/// Datasets with a suite in random order. The narrow `def` makes tests with equal definitions common.
fn cases() -> impl Iterator<Item = (Dataset, Vec<usize>)> {
    let mut rng = Seed::new(2018).rng();
    let case = move || {
        let tests = 1 + rng.below(16);
        let mut dataset = named_tests(tests);
        for (name, width) in [("branch", DECISIONS.len()), ("defuse", 8), ("def", 2), ("nondc", 3), ("line", 5)] {
            let density = 0.05 + 0.9 * rng.unit();
            let mut row = || (0..width as u32).filter(|_| rng.unit() < density).collect();
            dataset.criteria.insert(name.into(), matrix(width, (0..tests).map(|_| row())));
        }
        let size = tests - rng.below(tests.min(3));
        (dataset, rng.sample(tests, size))
    };
    let covers =
        |(dataset, suite): &(Dataset, Vec<usize>)| sets(dataset, suite, "defuse").iter().any(|it| !it.is_empty());
    std::iter::repeat_with(case).filter(covers).take(1000)
}

fn sets(dataset: &Dataset, suite: &[usize], criterion: &str) -> Vec<Set> {
    suite.iter().map(|&test| dataset.criteria[criterion].row(test).iter().map(|&r| (0, r)).collect()).collect()
}

fn tests(suite: &[usize], positions: Vec<usize>) -> Option<Vec<usize>> {
    Some(positions.into_iter().map(|at| suite[at]).collect())
}

fn naive_rsr(primary: &[Set], others: &[Vec<Set>]) -> Vec<usize> {
    let adds = |sets: &[Set], kept: &[usize], test: usize| (&sets[test] - &union(sets, kept.to_vec())).len();
    let retain = |kept: &mut Vec<usize>, redundant: Vec<usize>| {
        for sets in others {
            while redundant.iter().any(|&test| adds(sets, kept, test) > 0) {
                kept.push(*redundant.iter().max_by_key(|&&test| (adds(sets, kept, test), Reverse(test))).unwrap());
            }
        }
    };
    let mut kept = Vec::new();
    for pick in cover::hgs(primary) {
        let useful: Vec<usize> = (0..primary.len()).filter(|&test| adds(primary, &kept, test) > 0).collect();
        kept.push(pick);
        let redundant = useful.into_iter().filter(|&test| adds(primary, &kept, test) == 0).collect();
        retain(&mut kept, redundant);
    }
    retain(&mut kept, (0..primary.len()).filter(|&test| primary[test].is_empty()).collect());
    kept
}

/// The kept tests, and how many the third step dropped.
fn naive_mrsr([branches, pairs, definitions]: &[Vec<Set>; 3], decisions: [Option<&str>; 7]) -> (Vec<usize>, usize) {
    let mut kept: Vec<usize> = (0..pairs.len()).filter(|&test| !branches[..test].contains(&branches[test])).collect();
    for (test, covered) in pairs.iter().enumerate() {
        if !covered.is_subset(&union(pairs, kept.clone())) {
            kept.push(test);
        }
    }
    let one_decision = |a: &Set, b: &Set| {
        let differing: BTreeSet<_> = (a ^ b).iter().map(|&(_, branch)| decisions[branch as usize]).collect();
        differing.len() == 1 && (!differing.contains(&None) || ((a - b).len() <= 1 && (b - a).len() <= 1))
    };
    let can_go = |kept: &[usize], test: usize| {
        let rest = || kept.iter().copied().filter(|&other| other != test);
        rest().any(|other| definitions[other] == definitions[test] && one_decision(&branches[other], &branches[test]))
            && [branches, pairs].iter().all(|sets| sets[test].is_subset(&union(sets, rest())))
    };
    let before = kept.len();
    while let Some(latest) = kept.iter().copied().filter(|&test| can_go(&kept, test)).max() {
        kept.retain(|&test| test != latest);
    }
    let dropped = before - kept.len();
    (kept, dropped)
}

#[test]
fn rsr_follows_its_definition() {
    for (dataset, suite) in cases() {
        let [branches, others @ ..] = ["branch", "defuse", "line"].map(|name| sets(&dataset, &suite, name));
        for (criteria, others) in [("", &others[..1]), ("branch defuse line", &others[..])] {
            assert_eq!(run(Reduce, "rsr", criteria, "", &dataset, &suite), tests(&suite, naive_rsr(&branches, others)));
        }
    }
}

#[test]
fn rsr_keeps_a_redundant_test_that_a_later_pick_would_have_made_useless() {
    // T1 makes T2 and T3 redundant. T3 adds more pairs, and is kept although T4 has them too.
    let data = dataset(&[("branch", &[&[0, 1], &[0], &[0], &[2]]), ("defuse", &[&[0], &[1], &[1, 2], &[1, 2]])]);
    assert_eq!(run(Reduce, "rsr", "", "", &data, &data.pool()), Some(vec![0, 2, 3]));
    assert_eq!(run(Reduce, "hgs", "branch defuse", "", &data, &data.pool()), Some(vec![0, 3]));
}

#[test]
fn mrsr_follows_its_definition() {
    let (mut dropped, mut changed) = (0, 0);
    for (mut dataset, suite) in cases() {
        let sets = ["branch", "defuse", "def"].map(|name| sets(&dataset, &suite, name));
        let (unnamed, named) = (naive_mrsr(&sets, [None; 7]), naive_mrsr(&sets, DECISIONS));
        (dropped, changed) = (dropped + named.1, changed + usize::from(named != unnamed));
        assert_eq!(run(Reduce, "mrsr", "", "", &dataset, &suite), tests(&suite, unnamed.0));
        name_decisions(&mut dataset);
        assert_eq!(run(Reduce, "mrsr", "", "", &dataset, &suite), tests(&suite, named.0));
    }
    assert!(dropped > 100 && changed > 100, "the cases must reach the third step: {dropped}, {changed}");
}

#[test]
fn mrsr_drops_only_twins_that_it_can_spare() {
    // Two decisions in all four combinations. T5 repeats T1 with a new pair, and T6 with nothing new. T4 and T1 have
    // twins; T3 has other definitions, and T2 holds the last false outcome of the second decision.
    let mut data = dataset(&[
        ("branch", &[&[0, 4], &[0, 5], &[1, 4], &[1, 5], &[0, 4], &[0, 4]]),
        ("defuse", &[&[0], &[0], &[0], &[0], &[1], &[1]]),
        ("def", &[&[0], &[0], &[1], &[0], &[0], &[0]]),
    ]);
    name_decisions(&mut data);
    assert_eq!(run(Reduce, "mrsr", "", "", &data, &data.pool()), Some(vec![1, 2, 4]));
}

#[test]
fn dataflow_follows_its_definition() {
    for (dataset, suite) in cases() {
        let sets = ["nondc", "defuse", "line"].map(|name| sets(&dataset, &suite, name));
        let mut waiting: Vec<usize> = (0..suite.len()).filter(|&test| !sets[0][test].is_empty()).collect();
        let mut expected = Vec::new();
        while !waiting.is_empty() {
            let mut best = waiting.clone();
            for sets in &sets {
                let most = best.iter().map(|&test| sets[test].len()).max().unwrap();
                best.retain(|&test| sets[test].len() == most);
            }
            waiting.retain(|&test| test != best[0]);
            expected.push(suite[best[0]]);
        }
        assert!(run(Prioritize, "dataflow", "", "", &dataset, &suite).unwrap().starts_with(&expected));
    }
}

#[test]
fn dataflow_leaves_the_tests_with_clear_paths_only_to_the_seed() {
    let rows: &[&[u32]] = &[&[0, 1], &[0], &[]];
    let data = dataset(&[("nondc", &[&[], &[], &[0]]), ("defuse", rows), ("line", rows)]);
    let dataflow = Configured::new(Prioritize, "dataflow", &[], &Options::new()).unwrap();
    let order = |seed| dataflow.run(&Input::new(&data, &[0, 1, 2], Seed::new(seed))).unwrap().unwrap().tests;
    assert_eq!((0..30).map(order).collect::<BTreeSet<_>>(), [vec![2, 0, 1], vec![2, 1, 0]].into());
}

fn income() -> Dataset {
    suitelab_formats::read_dataset(concat!(env!("CARGO_MANIFEST_DIR"), "/../../experiments/printed/income")).unwrap()
}

#[test]
fn dataflow_gives_the_printed_order_and_apfd() {
    let income = income();
    let order = run(Prioritize, "dataflow", "", "", &income, &income.pool()).unwrap();
    assert_eq!(income.names(&order), ["TC1", "TC3", "TC2", "TC4"]);
    for (order, printed) in [(order, 79.17), (vec![3, 2, 1, 0], 37.5)] {
        assert!((apfd(income.faults.as_ref().unwrap(), &order).unwrap() - printed).abs() < 0.005);
    }
}

#[test]
fn dataflow_names_what_is_wrong_with_the_lines() {
    let with = |lines: Option<&str>| {
        let mut income = income();
        income.attributes = lines.map(|lines| ("lines".to_owned(), words(lines))).into_iter().collect();
        let dataflow = Configured::new(Prioritize, "dataflow", &[], &Options::new()).unwrap();
        let chosen = dataflow.run(&Input::new(&income, &[0, 1, 2, 3], Seed::new(1)));
        chosen.map(|it| it.unwrap().tests).map_err(|error| error.to_string())
    };
    assert_eq!(with(Some("42.0 100.0 24.0 31.0")), Ok(vec![0, 1, 2, 3]));
    assert!(with(Some("42 many 24 31")).unwrap_err().contains("\"many\" for TC2"));
    assert!(with(None).unwrap_err().contains("add line.csv"));
}

#[test]
fn too_few_criteria_are_refused() {
    for (task, name) in [(Reduce, "rsr"), (Reduce, "mrsr"), (Prioritize, "dataflow")] {
        let error = Configured::new(task, name, &words("branch"), &Options::new()).unwrap_err();
        assert!(error.to_string().contains("criteria are needed, not 1"), "{error}");
    }
}
