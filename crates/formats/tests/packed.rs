//! The packed form of a dataset.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use suitelab_formats::import::add_to;
use suitelab_formats::{packed_files, read_dataset, read_stored_dataset, stored_dataset_files};
use suitelab_model::details::{DecisionCount, LoopCount, MutantStatus, Outcome};
use suitelab_model::{Dataset, Matrix, Result};
use tempfile::TempDir;

const PACKED: &str = "packed.json.zst";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("details")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn packed(dataset: &Dataset) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    packed_files(dataset).unwrap().write_to(&folder).unwrap();
    folder
}

fn read_json(json: &str) -> Result<Dataset> {
    let folder = folder(&[]);
    fs::write(folder.path().join(PACKED), zstd::bulk::compress(json.as_bytes(), 1).unwrap()).unwrap();
    read_dataset(&folder)
}

/// Each place that may quote a program or a test says SECRET.
fn measured() -> Dataset {
    let files = [
        (
            "dataset.toml",
            "format_version = 1\ncaveats = ['A sample.']\n[provenance]\nlicence = 'MIT'\nsource = 'measured'",
        ),
        ("tests.csv", "test,cost,input,output\na,3,SECRET,SECRET\nb,0.1,SECRET,SECRET\n"),
        ("branch.csv", "test,B1,B2,B3\na,1,0,?\nb,0,1,1\n"),
        ("kills.csv", "test,M1\na,1\nb,0\n"),
        ("faults.csv", "test,F1\na,0\nb,1\n"),
        (
            "details/requirements.csv",
            "criterion,requirement,file,line,function,text\nbranch,B1,a.c,2,SECRET,SECRET is true\n\
             branch,B2,a.c,2,SECRET,SECRET is false\nbranch,B3,a.c,3,SECRET,case SECRET\n",
        ),
        ("details/decisions.csv", "test,decision,is_loop,times_true,times_false\nb,D1,true,7,2\n"),
        ("details/loops.csv", "test,name,entries,iterations\na,LP1,2,5\n"),
        ("details/nodes.csv", "function,node,block,line,text\nSECRET,S1,BL1,2,SECRET\n"),
        ("details/edges.csv", "function,edge,from,to,label\nSECRET,E1,S1,S2,case SECRET\n"),
        ("details/faults.csv", "fault,kind,file,line,original,replacement\nF1,,a.c,2,SECRET,SECRET\n"),
        (
            "details/mutants.csv",
            "mutant,operator,file,line,column,function,original,replacement,status\n\
             M1,relational,a.c,2,9,SECRET,SECRET,SECRET,valid\nM2,relational,a.c,4,1,SECRET,SECRET,SECRET,invalid\n",
        ),
        ("details/mutant_outcomes.csv", "test,M1\na,timed-out\nb,same\n"),
        ("details/sources.csv", "file,line,text\na.c,1,SECRET\n"),
        ("details/flaky.csv", "test,input\nc,SECRET\n"),
    ];
    read_dataset(folder(&files)).unwrap()
}

#[test]
fn matrices_counts_costs_and_notes_come_back() {
    let dataset = read_dataset(packed(&measured())).unwrap();
    assert_eq!(dataset.tests, ["a", "b"]);
    assert_eq!(dataset.costs, Some(vec![3.0, 0.1]));
    let names = |names: &[&str]| names.iter().map(ToString::to_string).collect();
    let branches = Matrix::new(names(&["B1", "B2", "B3"]), [vec![0], vec![1, 2]]).with_unknown([vec![2], vec![]]);
    assert_eq!(dataset.criteria["branch"], branches);
    assert_eq!(dataset.kills, Some(Matrix::new(names(&["M1"]), [vec![0], vec![]])));
    assert_eq!(dataset.faults, Some(Matrix::new(names(&["F1"]), [vec![], vec![0]])));
    assert_eq!((&*dataset.caveats.concat(), &*dataset.provenance["licence"]), ("A sample.", "MIT"));

    let details = dataset.details;
    let decision = DecisionCount { test: 1, decision: "D1".into(), is_loop: true, times_true: 7, times_false: 2 };
    assert_eq!(details.decisions, [decision]);
    assert_eq!(details.loops, [LoopCount { test: 0, name: "LP1".into(), entries: 2, iterations: 5 }]);
    assert_eq!(details.mutant_outcomes, [[Outcome::TimedOut], [Outcome::Same]]);
    let mutants: Vec<_> = details.mutants.iter().map(|it| (&*it.file, it.line, it.status)).collect();
    assert_eq!(mutants, [("a.c", 2, MutantStatus::Valid), ("a.c", 4, MutantStatus::Invalid)]);
    let texts: Vec<_> = details.requirements.iter().map(|it| &it.text).collect();
    assert_eq!(texts, ["condition 1 is true", "condition 1 is false"]);
}

#[test]
fn no_source_text_is_in_the_files() {
    let mut without_counts = measured();
    (without_counts.details.decisions, without_counts.details.loops) = Default::default();
    for dataset in [measured(), without_counts] {
        assert!(format!("{dataset:?}").contains("SECRET"));
        for (name, bytes) in packed_files(&dataset).unwrap().iter() {
            let bytes = if name == PACKED { zstd::decode_all(bytes).unwrap() } else { bytes.to_vec() };
            assert!(!String::from_utf8(bytes).unwrap().contains("SECRET"), "{name}");
        }
    }
}

#[test]
fn packing_again_gives_the_same_bytes() {
    let again = read_dataset(packed(&measured())).unwrap();
    assert_eq!(packed_files(&again).unwrap(), packed_files(&measured()).unwrap());
}

#[test]
fn results_store_a_program_packed_only_where_that_loses_nothing() {
    let mut without_sources = measured();
    without_sources.details.sources.clear();
    let unpacked = read_dataset(packed(&measured())).unwrap();
    for (dataset, is_packed) in [(measured(), false), (without_sources, false), (unpacked, true)] {
        let folder = folder(&[]);
        stored_dataset_files(&dataset).unwrap().write_to(&folder).unwrap();
        assert_eq!(folder.path().join(PACKED).exists(), is_packed);
        assert_eq!(read_stored_dataset(&folder).unwrap(), dataset);
    }
}

#[test]
fn a_row_counts_zeros_and_ones_in_turn() {
    let line = r#"{"columns": ["a", "b", "c", "d", "e"], "ones": [[0, 2, 2, 1], [], [3, 1]]}"#;
    let json = format!(r#"{{"format_version": 1, "tests": ["x", "y", "z"], "criteria": {{"line": {line}}}}}"#);
    let dataset = read_json(&json).unwrap();
    assert_eq!(Vec::from_iter(dataset.criteria["line"].iter()), [&[0, 1, 4][..], &[], &[3]]);
}

#[test]
fn contents_that_do_not_fit_together_are_refused() {
    for (rest, cause) in [
        (r#""tests": []"#, "no test"),
        (r#""tests": ["a", "a"]"#, "two tests"),
        (r#""tests": ["a"], "costs": [1, 2]"#, "2 rows for 1 tests"),
        (r#""tests": ["a"], "costs": [-1]"#, "negative"),
        (r#""tests": ["a"], "loops": [[], [["LP1", 1, 1]]]"#, "2 rows for 1 tests"),
        (r#""tests": ["a"], "kills": {"columns": ["M"], "ones": []}"#, "0 rows for 1 tests"),
        (r#""tests": ["a"], "kills": {"columns": ["M", "M"], "ones": [[]]}"#, "two columns"),
        (r#""tests": ["a"], "kills": {"columns": ["M"], "ones": [[1]]}"#, "does not fit"),
        (r#""tests": ["a"], "kills": {"columns": ["M"], "ones": [[4294967295, 1]]}"#, "does not fit"),
        (r#""tests": ["a"], "kills": {"columns": ["M"], "ones": [[]], "unknown": [[1, 1]]}"#, "does not fit"),
        (r#""tests": ["a"], "mutant_outcomes": [["same"]]"#, "outcomes do not fit"),
        (r#""tests": 7"#, "invalid type"),
    ] {
        let error = read_json(&format!(r#"{{"format_version": 1, {rest}}}"#)).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(PACKED) && error.contains("help:"), "{error}");
    }
    assert!(read_json(r#"{"format_version": 2, "tests": 7}"#).unwrap_err().to_string().contains("newer"));
}

#[test]
fn a_cut_or_changed_file_is_refused() {
    let folder = packed(&measured());
    let bytes = fs::read(folder.path().join(PACKED)).unwrap();
    let mut changed = bytes.clone();
    changed[bytes.len() / 2] ^= 1;
    for bytes in [&[][..], &bytes[..bytes.len() - 1], &changed] {
        fs::write(folder.path().join(PACKED), bytes).unwrap();
        assert!(read_dataset(&folder).unwrap_err().to_string().contains("is damaged"));
    }
}

#[test]
fn no_table_is_added_to_it_or_passed_over() {
    let folder = packed(&measured());
    assert!(
        add_to(folder.path(), "table", measured().into()).unwrap_err().to_string().contains("nothing can be added")
    );
    fs::write(folder.path().join("costs.csv"), "test,cost\na,1\nb,2\n").unwrap();
    assert!(read_dataset(&folder).unwrap_err().to_string().contains("would be passed over"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn any_matrix_comes_back(rows in vec(vec(0..12u32, 0..20), 1..6)) {
        let mut dataset = Dataset::new((0..rows.len()).map(|test| format!("t{test}")).collect());
        dataset.criteria.insert("line".into(), Matrix::new((0..12).map(|line| line.to_string()).collect(), rows));
        prop_assert_eq!(read_dataset(packed(&dataset)).unwrap(), dataset);
    }
}
