//! Several imports into one folder.

use std::path::Path;

use proptest::collection::btree_map;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitelab_formats::import::{Joined, add_to};
use suitelab_formats::{dataset_files, read_dataset};
use suitelab_model::details::{DecisionCount, Outcome, Requirement};
use suitelab_model::{Dataset, Matrix};

fn named(tests: &[&str]) -> Dataset {
    Dataset::new(tests.iter().map(ToString::to_string).collect())
}

/// Each test covers one requirement, which is named as the criterion is.
fn covering(criterion: &str, tests: &[&str]) -> Dataset {
    let mut dataset = named(tests);
    dataset.criteria.insert(criterion.into(), Matrix::new(vec![criterion.into()], tests.iter().map(|_| [0])));
    let requirement = Requirement { criterion: criterion.into(), requirement: criterion.into(), ..Default::default() };
    dataset.details.requirements.push(requirement);
    dataset
}

fn costing(tests: &[&str], costs: &[f64]) -> Dataset {
    let mut dataset = named(tests);
    dataset.costs = Some(costs.to_vec());
    dataset
}

#[track_caller]
fn add(folder: impl AsRef<Path>, dataset: Dataset) -> Joined {
    let joined = add_to(folder.as_ref(), "table", dataset.into()).unwrap();
    assert_eq!(read_dataset(folder).unwrap(), joined.dataset);
    joined
}

#[test]
fn costs_count_only_once_every_test_has_one() {
    let folder = tempfile::tempdir().unwrap();
    add(&folder, costing(&["b", "a"], &[2.0, 1.5]));
    let joined = add(&folder, covering("line", &["a", "b", "c"]));
    assert_eq!(joined.dataset.costs, None);
    assert_eq!(joined.dataset.attributes["partial_cost"], ["2", "1.5", ""]);
    assert!(joined.warnings.concat().contains("none for 1 test (\"c\")"), "{:?}", joined.warnings);
    // Once c is gone, the known costs are all.
    let joined = add(&folder, covering("line", &["a", "b"]));
    assert_eq!((joined.removed, joined.dataset.costs), (vec!["c".to_owned()], Some(vec![2.0, 1.5])));
    assert!(joined.dataset.attributes.is_empty());
}

#[test]
fn a_replaced_part_takes_its_caveats_and_details_along() {
    let killing = |caveat: &str, tests: &[&str]| {
        let mut dataset = named(tests);
        dataset.kills = Some(Matrix::new(vec!["M1".into()], tests.iter().map(|_| [0])));
        dataset.caveats.push(caveat.into());
        dataset.provenance.insert(caveat.into(), "yes".into());
        dataset
    };
    let folder = tempfile::tempdir().unwrap();
    add(&folder, killing("old", &["a", "b"]));
    assert_eq!(add(&folder, covering("line", &["b", "a"])).dataset.caveats, ["old"]);
    assert_eq!(add(&folder, covering("line", &["a", "b"])).dataset.details.requirements.len(), 1);

    let mut kills = killing("new", &["b", "a"]);
    kills.details.mutant_outcomes = vec![vec![Outcome::Crash], vec![Outcome::Different]];
    let Joined { dataset, replaced, .. } = add(&folder, kills);
    assert_eq!([replaced, dataset.caveats], [["kills"], ["new"]]);
    assert!(!dataset.provenance.contains_key("old"));
    assert_eq!(dataset.details.mutant_outcomes, [[Outcome::Different], [Outcome::Crash]]);
}

#[test]
fn a_measured_dataset_keeps_its_tests_and_parts() {
    let folder = tempfile::tempdir().unwrap();
    let mut measured = covering("line", &["C.a", "C.b"]);
    measured.details.decisions.push(DecisionCount { test: 1, decision: "D1".into(), ..Default::default() });
    dataset_files(&measured).unwrap().write_to(&folder).unwrap();
    let joined = add(&folder, covering("mine", &["C#z", "C#b"]));
    assert_eq!([joined.left_out, joined.only_in_dataset], [["C#z"], ["C.a"]]);
    assert_eq!(joined.dataset.tests, measured.tests);
    assert_eq!(joined.dataset.details.decisions, measured.details.decisions);
    let error = add_to(folder.path(), "table", covering("line", &["C.a"]).into()).unwrap_err();
    assert!(error.to_string().contains("no import made it"), "{error}");
}

#[test]
fn unknown_cells_survive_in_a_large_matrix() {
    let folder = tempfile::tempdir().unwrap();
    let mut large = Dataset::new((0..1000).map(|test| format!("t{test}")).collect());
    let columns = (0..2001).map(|column| format!("R{column}")).collect();
    large.criteria.insert("line".into(), Matrix::new(columns, (0..1000).map(|test| [test])));
    add(&folder, large);
    assert!(folder.path().join("line.txt").exists());
    let dataset = add(&folder, covering("other", &["t0", "new"])).dataset;
    assert_eq!(dataset.criteria["line"].unknown().unwrap().row(1000).len(), 2001);
}

#[test]
fn concurrent_imports_all_count() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d", "e", "f"] {
            let path = folder.path();
            scope.spawn(move || add_to(path, "table", covering(name, &["shared", name]).into()).unwrap());
        }
    });
    let dataset = read_dataset(&folder).unwrap();
    assert_eq!((dataset.criteria.len(), dataset.tests.len()), (6, 7));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn each_cell_is_its_last_sources_or_unknown(
        imports in proptest::collection::vec(("[xyz]", btree_map("[a-f]", any::<bool>(), 0..5)), 1..6),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let mut last = std::collections::BTreeMap::new();
        for (criterion, mut cells) in imports {
            cells.insert("shared".into(), true);
            let mut dataset = Dataset::new(cells.keys().cloned().collect());
            let matrix = Matrix::new(vec!["R".into()], cells.values().map(|cell| cell.then_some(0)));
            dataset.criteria.insert(criterion.clone(), matrix);
            add(&folder, dataset);
            last.insert(criterion, cells);
        }
        let dataset = read_dataset(&folder).unwrap();
        let tests: std::collections::BTreeSet<&String> = last.values().flat_map(|cells| cells.keys()).collect();
        prop_assert_eq!(dataset.tests.len(), tests.len());
        for (criterion, cells) in &last {
            let matrix = &dataset.criteria[criterion];
            for (test, name) in dataset.tests.iter().enumerate() {
                let is_known = matrix.unknown().is_none_or(|unknown| !unknown.get(test, 0));
                prop_assert_eq!(is_known.then(|| matrix.get(test, 0)), cells.get(name).copied());
            }
        }
    }
}

#[test]
fn a_class_that_is_one_test_takes_in_its_methods_in_either_order() {
    let mut methods = costing(&["p.Db#reads", "p.P.runs", "p.Db.writes[1]"], &[0.25, 2.0, 0.5]);
    let line = Matrix::new(vec!["L1".into(), "L2".into(), "L3".into()], [vec![0], vec![1], vec![]]);
    methods.criteria.insert("line".into(), line.with_unknown([vec![], vec![], vec![0, 2]]));
    let classes = covering("mutant-coverage", &["p.Db", "p.P.runs"]);
    for (first, second) in [(&methods, &classes), (&classes, &methods)] {
        let folder = tempfile::tempdir().unwrap();
        add(&folder, first.clone());
        let Joined { dataset, warnings, .. } = add(&folder, second.clone());
        assert_eq!((&dataset.tests, dataset.costs), (&classes.tests, Some(vec![0.75, 2.0])));
        let line = &dataset.criteria["line"];
        assert_eq!([line.row(0), line.unknown().unwrap().row(0)], [[0], [2]]);
        assert!(warnings[0].contains("class as one test"), "{warnings:?}");
    }
}

#[test]
fn another_universe_is_refused() {
    let with_line = |criterion, line: &str| {
        let mut dataset = covering(criterion, &["t1"]);
        dataset.attributes.insert("universe".into(), vec![line.into()]);
        dataset
    };
    let folder = tempfile::tempdir().unwrap();
    add(&folder, with_line("a", "1 2"));
    add(&folder, with_line("b", "1 2"));
    let error = add_to(folder.path(), "sir", with_line("c", "2 1").into()).unwrap_err();
    assert!(error.to_string().contains("the universes differ"), "{error}");
}

#[test]
fn coverage_that_is_imported_again_does_not_keep_the_old_source() {
    let mut coverage = covering("line", &["a"]);
    coverage.details.requirements[0].file = "a.py".into();
    let mut with_source = coverage.clone();
    with_source.details.sources.insert("a.py".into(), vec!["old".into()]);
    let folder = tempfile::tempdir().unwrap();
    add(&folder, with_source);
    assert_eq!(add(&folder, costing(&["a"], &[1.0])).dataset.details.sources.len(), 1);
    assert!(add(&folder, coverage).dataset.details.sources.is_empty());
}
