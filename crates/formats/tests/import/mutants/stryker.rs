use serde_json::{Value, json};
use suitelab_formats::import::stryker;

use super::*;

/// Tests have the ids 0, 1, …
fn report<S: AsRef<str>>(config: Value, tests: &[S], mut mutants: Value) -> String {
    for (id, mutant) in mutants.as_array_mut().unwrap().iter_mut().enumerate() {
        mutant["id"] = json!(id.to_string());
        mutant["mutatorName"] = json!("Block");
        mutant["location"] = json!({ "start": { "line": 1, "column": 4 }, "end": { "line": 2, "column": 2 } });
    }
    let test = |(id, name): (usize, &S)| json!({ "id": id.to_string(), "name": name.as_ref() });
    let report = json!({
        "schemaVersion": "1.0",
        "config": config,
        "files": { "a.js": { "source": "😀 {a\r\n};", "mutants": mutants } },
        "testFiles": { "a.spec.js": { "tests": Value::from_iter(tests.iter().enumerate().map(test)) } },
    });
    format!("{report:#}")
}

fn full(grid: &[Vec<u8>]) -> String {
    let mutant = |mutant| {
        let ids = |least| Vec::from_iter(tests_with(grid, mutant, least..=2).iter().map(usize::to_string));
        let status = ["NoCoverage", "Survived", "Killed"][grid.iter().map(|row| row[mutant]).max().unwrap() as usize];
        json!({ "status": status, "killedBy": ids(2), "coveredBy": ids(1) })
    };
    let tests = Vec::from_iter((0..grid.len()).map(|test| format!("p.T.t{test}")));
    report(json!({ "disableBail": true }), &tests, (0..grid[0].len()).map(mutant).collect())
}

#[test]
fn only_what_ran_is_known() {
    let mutants = json!([
        { "status": "Killed", "killedBy": ["0"], "coveredBy": ["0", "1"] },
        { "status": "Killed", "killedBy": ["0"], "coveredBy": ["0"], "static": true },
        { "status": "Timeout", "coveredBy": ["2"] },
        { "status": "Survived", "coveredBy": ["1"] },
        { "status": "NoCoverage" },
        { "status": "Pending", "coveredBy": ["1"] },
        { "status": "RuntimeError" },
        { "status": "Ignored", "statusReason": "by a comment" },
    ]);
    let read = |config| import(stryker, report(config, &["a", "b", "c"], mutants.clone())).unwrap().dataset;
    let (bailed, whole) = (read(json!({})), read(json!({ "disableBail": true })));
    assert_eq!(kills(&bailed), ["a 110000", "b ??000?", "c 0?1000"]);
    assert_eq!(kills(&whole), ["a 110000", "b 00000?", "c 001000"]);
    assert_eq!(coverage(&whole), ["a 110000", "b 1?0101", "c 0?1000"]);
    assert!(bailed.caveats[0].contains("not a kill matrix") && !whole.caveats[0].contains("not a kill matrix"));
    assert_eq!((whole.details.mutants.len(), whole.details.mutants[0].original.as_str()), (7, "{a\n}"));
}

#[test]
fn several_killers_are_complete_unless_the_report_shows_a_stop() {
    let read = |completed: u32| {
        let mutant = json!({
            "status": "Killed", "killedBy": ["0", "1"], "coveredBy": ["0", "1", "2"], "testsCompleted": completed
        });
        import(stryker, report(Value::Null, &["a", "b", "c"], json!([mutant]))).unwrap().dataset
    };
    assert_eq!([&kills(&read(3))[2], &kills(&read(2))[2]], ["c 0", "c ?"]);
    assert!(read(3).caveats[0].contains("taken as complete"));
}

#[test]
fn namesakes_and_undefined_tests_stay_apart() {
    let text = report(Value::Null, &["a b", "a\nb"], json!([{ "status": "Killed", "killedBy": ["1", "doc"] }]));
    let imported = import(stryker, text).unwrap();
    assert_eq!(kills(&imported.dataset), ["a.spec.js: a b 0", "a.spec.js: a b #2 1", "doc 1"]);
    assert_eq!(imported.warnings.len(), 2);
}

#[test]
fn wrong_files_are_refused() {
    let good = full(&[vec![2, 2], vec![1, 1]]);
    refused(import(stryker, good.replace("Killed", "Dead")), "unknown variant `Dead`");
    refused(import(stryker, good.replace("Killed", "Survived")), "mutant \"0\": it has a killer");
    refused(import(stryker, good.replace("1.0", "3")), "schemaVersion is \"3\"");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_full_matrix_comes_back(grid in grids()) {
        holds(&import(stryker, full(&grid)).unwrap().dataset, &grid);
    }

    #[test]
    fn damage_is_survived_and_a_cut_is_refused(grid in grids(), damage in damages()) {
        let text = full(&grid);
        is_sound(import(stryker, damaged(&text, &damage)));
        prop_assert!(import(stryker, &text.as_bytes()[..damage.0.index(text.len())]).is_err());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_reports_have_their_counts() {
    let rust = from_corpus(stryker, "stryker/rust-example.json").unwrap();
    assert_eq!((counts(&rust.dataset), rust.dataset.details.mutants.len()), ([134, 763, 3016, 934], 1016));
    assert!(rust.dataset.criteria.is_empty() && rust.warnings[0].contains("Url::query_pairs_mut"));

    let bailed = from_corpus(stryker, "stryker/test-files-example.json").unwrap().dataset;
    assert_eq!((counts(&bailed), bailed.criteria["mutant-coverage"].ones()), ([82, 161, 147, 885], 809));
    assert!(bailed.caveats[0].contains("not a kill matrix"));

    refused(from_corpus(stryker, "stryker/scala-example.json"), "names no test");
}

#[test]
fn a_static_mutant_is_complete_only_if_the_whole_suite_ran() {
    let killed = |completed: u32| json!({ "status": "Killed", "static": true, "killedBy": ["0"], "coveredBy": ["0", "1"], "testsCompleted": completed });
    let read = |runner: &str, mutants| {
        let text = report(json!({ "disableBail": true, "testRunner": runner }), &["a", "b", "c"], mutants);
        import(stryker, text).unwrap().dataset
    };
    let dataset = read("mocha", json!([killed(3), killed(2)]));
    assert_eq!(kills(&dataset), ["a 11", "b 0?", "c 0?"]);
    assert!(dataset.caveats[0].contains("cut short"));
    // The survivor shows that one test is always skipped.
    let survivor = json!({ "status": "Survived", "static": true, "testsCompleted": 2 });
    assert_eq!(kills(&read("mocha", json!([killed(2), survivor]))), ["a 10", "b 00", "c 00"]);
    assert_eq!(kills(&read("jest", json!([killed(2)]))), ["a 1", "b 0", "c 0"]);
}

#[test]
fn a_title_that_the_mutant_changed_is_no_test() {
    let mutants = json!([{ "status": "Killed", "killedBy": ["is 0", "1"], "coveredBy": ["0", "1"] }]);
    let mut text: Value =
        serde_json::from_str(&report(json!({ "disableBail": true }), &["is 2", "b", "c"], mutants)).unwrap();
    text["framework"] = json!({ "name": "StrykerJS" });
    let imported = import(stryker, text.to_string()).unwrap();
    assert_eq!(kills(&imported.dataset), ["is 2 ?", "b 1", "c 0"]);
    assert!(imported.warnings[0].ends_with("\"is 0\""));
}

#[test]
fn odd_records_cost_only_themselves() {
    let mutants = json!([
        { "status": "Dead" },
        { "status": "Survived", "killedBy": ["0"] },
        { "status": "Killed", "killedBy": ["0"] },
        { "status": "Killed", "killedBy": ["1"] },
    ]);
    let text = report(json!({ "disableBail": true }), &["a", ""], mutants).replace("\"id\": \"3\"", "\"id\": \"2\"");
    let Imported { dataset, warnings, .. } = import(stryker, text).unwrap();
    assert_eq!(kills(&dataset), ["a 10", "a.spec.js: (no name) 01"]);
    assert_eq!(dataset.kills.unwrap().columns(), ["2", "2 #2"]);
    assert!(dataset.caveats[0].starts_with("For 2 of 4 mutants") && warnings.len() == 3, "{warnings:?}");

    let twice = report(Value::Null, &["a", "b"], json!([{ "status": "Killed", "killedBy": ["0"] }]));
    let imported = import(stryker, twice.replace("\"id\": \"1\"", "\"id\": \"0\"")).unwrap();
    assert_eq!(kills(&imported.dataset), ["a 1"]);
    assert!(imported.warnings[0].ends_with("one test with it: \"b\""));
}
