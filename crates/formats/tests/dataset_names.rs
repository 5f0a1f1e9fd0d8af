//! What the names in a dataset's folder mean: totals, costs, kills, spellings, and any text as a test's name.

use proptest::collection::btree_set;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitelab_formats::import::{self, TableOptions};
use suitelab_formats::{TestLists, dataset_files, read_dataset, read_stored_dataset, read_test_list};
use suitelab_model::details::{FlakyTest, LoopCount, Outcome, Requirement, SetAside, SetAsideKind};
use suitelab_model::{Dataset, Matrix, Result};
use tempfile::TempDir;

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";
const BRANCH: (&str, &str) = ("branch.csv", "test,R1,R2\nT1,1,1\nT2,0,1\nT3,1,0\n");

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn written(dataset: &Dataset) -> TempDir {
    let folder = folder(&[]);
    dataset_files(dataset).unwrap().write_to(&folder).unwrap();
    folder
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// One file as a dataset's folder, and as an import.
fn both_ways(name: &str, text: &str) -> [Result<Dataset>; 2] {
    let folder = folder(&[(name, text)]);
    let imported = import::table(&[folder.path().join(name)], &TableOptions::default());
    [read_dataset(&folder), imported.map(|imported| imported.dataset)]
}

#[test]
fn both_readers_refuse_a_sum() {
    for text in [
        "test,R1,R2,R3\nT1,1,0,0\nT2,0,1,0\nT3,0,0,1\nTotal,1,1,1\n",
        "test,R1,R2,R3,Total\nT1,1,0,0,1\nT2,0,1,0,1\nT3,0,0,0,0\n",
        "test,R1,R2,R3\nT1,1,0,0\nT2,0,1,0\nT3,0,0,1\nSum,1,1,1\n",
        "test,R1,R2\nTotal covered:,1,1\nT1,1,0\nT2,0,1\n",
        "test;Summe;R1;R2\nT1;1;1;0\nT2;1;0;1\n",
        "test,item,count\nT1,R1,1\nT1,R2,1\nT1,Total,2\nT2,R1,1\nT2,Total,1\n",
    ] {
        for read in both_ways("branch.csv", text) {
            let error = read.unwrap_err().to_string();
            assert!(error.contains("branch.csv") && error.contains("seems to be a sum"), "{error}");
        }
    }
    for last in ["Total,9", "Sum,4", "Average,2"] {
        for read in both_ways("tests.csv", &format!("test,time\na,1\nb,3\n{last}\n")) {
            assert!(read.unwrap_err().to_string().contains("seems to be a"), "{last}");
        }
    }
}

#[test]
fn both_readers_give_the_same_dataset() {
    for (name, text) in [
        ("function.csv", "test,main,sum,product\nsum,1,1,0\nproduct,1,0,1\nnone,1,0,0\n"),
        ("mutants.csv", "test,M1,M2\nT1,0,0\nT2,1,0\n"),
        ("Fault.csv", "test,F1,F2\nT1,0,0\nT2,1,0\n"),
        ("faults.csv", "ID,Test case,F1,Notes,F2,cost\n7,T1,1,,0,1\n8,T2,0,,1,1\n"),
        ("branch.csv", ",test,R1,R2\n0,T1,1,0\n1,T2,0,1\n"),
        ("line.csv", "test,file,line\na,x.c,3\na,x.c,4\nb,x.c,3\n"),
        ("tests.csv", "test,Time (ms)\na,1.5\nb,2\n"),
    ] {
        let [mut read, imported] = both_ways(name, text).map(Result::unwrap);
        assert_eq!(read.caveats.drain(..).count(), usize::from(text.contains("Notes")), "{text}");
        assert_eq!(read, imported, "{text}");
        let is_criterion = ["function.csv", "branch.csv", "line.csv"].contains(&name);
        assert_eq!((read.criteria.len(), read.kills.is_some()), (is_criterion.into(), name == "mutants.csv"));
    }
}

#[test]
fn times_are_costs_in_the_list_of_tests_or_in_a_file_of_their_own() {
    for file in [
        ("tests.csv", "test,time\nT1,100\nT2,1\nT3,2\n"),
        ("tests.csv", "test,duration,cost\nT1,7,100\nT2,7,1\nT3,7,2\n"),
        ("costs.csv", "test,weight\nT3,2\nT1,100\nT2,1\n"),
        ("times.tsv", "test\tlines\tseconds\nT1\t5\t100\nT2\t5\t1\nT3\t5\t2\n"),
    ] {
        assert_eq!(read_dataset(folder(&[BRANCH, file])).unwrap().costs, Some(vec![100.0, 1.0, 2.0]), "{file:?}");
    }
    for (text, cause) in [
        ("test,time,duration\nT1,1,1\n", "could be \"time\" or \"duration\""),
        ("test,time\nT1,12:30\n", "rename \"time\" if it holds no costs"),
    ] {
        let error = read_dataset(folder(&[BRANCH, ("tests.csv", text)])).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn what_suitelab_wrote_is_no_sum_but_a_column_added_to_it_is() {
    let mut dataset = Dataset::new(names(&["a", "b", "Total", COMPOSED, DECOMPOSED]));
    let rows = [vec![0, 2], vec![1, 2], vec![], vec![], vec![]];
    dataset.criteria.insert("function".into(), Matrix::new(names(&["cost", "main", "total"]), rows));
    dataset.faults = Some(Matrix::new(names(&["F1", "Total"]), [vec![0], vec![1], vec![0, 1], vec![], vec![]]));
    dataset.costs = Some(vec![1.0, 2.0, 3.0, 0.0, 0.0]);
    assert!(read_dataset(written(&dataset)).unwrap_err().to_string().contains("\"total\" seems to be a sum"));
    let total = Requirement { criterion: "function".into(), requirement: "total".into(), ..Requirement::default() };
    dataset.details.requirements.push(total);
    assert_eq!(read_dataset(written(&dataset)).unwrap(), dataset);
}

#[test]
fn a_stored_copy_is_read_as_it_was_used() {
    let mut dataset = Dataset::new(names(&["a", "b"]));
    dataset.criteria.insert("mutants".into(), Matrix::new(names(&["M1", "M2", "Total"]), [[0, 2], [1, 2]]));
    dataset.attributes.insert("time".into(), names(&["100", ""]));
    assert_eq!(read_stored_dataset(written(&dataset)).unwrap(), dataset);
}

#[test]
fn equal_spellings_join_under_the_first_and_look_alikes_are_named() {
    let long = format!("test,item\n{DECOMPOSED},R1\n{COMPOSED},R2\nlogin,{COMPOSED}\nLogin,{DECOMPOSED}\n");
    for read in both_ways("line.csv", &long) {
        let dataset = read.unwrap();
        assert_eq!(dataset.tests, [DECOMPOSED, "login", "Login"]);
        assert_eq!(
            dataset.criteria["line"],
            Matrix::new(names(&["R1", "R2", COMPOSED]), [vec![0, 1], vec![2], vec![2]])
        );
    }
    for text in [format!("test,R\n{COMPOSED},1\n{DECOMPOSED},0\n"), format!("test,{COMPOSED},{DECOMPOSED}\na,1,0\n")] {
        assert!(both_ways("line.csv", &text).iter().all(Result::is_err), "{text}");
    }

    let folder = folder(&[
        ("tests.csv", &format!("test\n{DECOMPOSED}\nlog in\nlog\u{a0}in\n")),
        ("faults.csv", &format!("test,F\nlog in,0\nlog\u{a0}in,0\n{COMPOSED},1\n")),
        ("function.txt", &format!("{COMPOSED}\n{DECOMPOSED}\n\n")),
        (".list", COMPOSED),
    ]);
    let dataset = read_dataset(&folder).unwrap();
    assert_eq!(dataset.tests[0], DECOMPOSED);
    assert_eq!((dataset.faults.as_ref().unwrap().row(0), dataset.criteria["function"].width()), (&[0][..], 1));
    assert!(dataset.caveats[0].contains(r#""log in" and "log\u{a0}in""#), "{:?}", dataset.caveats);
    assert_eq!(read_test_list(&folder.path().join(".list"), &dataset).unwrap(), [0]);
}

#[test]
fn a_plan_lists_universe_lines_in_any_spacing_that_means_the_same() {
    let mut dataset = Dataset::new(names(&["t1", "t2", "t3", "t4", "t6", "t7"]));
    dataset.attributes.insert("universe".into(), names(&["1 2", "1  2", "'a b'", "'a  b'", "1 2", "< in"]));
    let (name, universe) = ("t5".to_owned(), "0 0".to_owned());
    let aside = SetAside { kind: SetAsideKind::Test, name, reason: String::new(), refused: false, universe };
    dataset.details.set_aside.push(aside);
    let lists = TestLists::new(&dataset);
    let parse = |text: &str| lists.parse("plan".as_ref(), text);

    let listed = parse("# a plan\r\n <\tin \r\n1 2\r\n\r\n1 2\r\n0 0\r\n'a  b'\r\n< in\r\n1 2\r\n").unwrap();
    assert_eq!((listed.tests, listed.set_aside, listed.repeats), (vec![5, 0, 4, 3, 1], names(&["t5"]), 1));
    let listed = parse("t7, t5\nt1\n").unwrap();
    assert_eq!((listed.tests, listed.set_aside), (vec![5, 0], names(&["t5"])));
    for (text, cause) in [("1 2\n'a   b'\n", "plan:2: \"'a   b'\" is neither"), ("< other\n", "plan:1: \"< other\" is")]
    {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// One-line texts, rich in what tables and lists give a meaning.
const NAME: &str = "([ \t\u{a0}'\"=+@#<>,;?1é-]|e\u{301}|test|name|Total|NA){1,5}";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_name_survives_every_file(tests in btree_set(NAME, 1..6), fault in NAME, has_costs: bool) {
        prop_assume!(fault != "test");
        let mut dataset = Dataset::new(tests.into_iter().collect());
        let pool = dataset.pool();
        dataset.faults = Some(Matrix::new(vec![fault], pool.iter().map(|test| (test % 2 == 0).then_some(0))));
        dataset.costs = has_costs.then(|| vec![1.0; pool.len()]);
        dataset.details.fault_outcomes = vec![vec![Outcome::Crash]; pool.len()];
        dataset.details.loops = pool.iter().map(|&test| LoopCount { test, ..LoopCount::default() }).collect();
        let flaky = FlakyTest { test: format!(" {}! ", dataset.tests[0]), ..FlakyTest::default() };
        dataset.details.flaky.push(flaky);
        let folder = written(&dataset);

        // The sparse form takes its names from tests.csv.
        let lines: String = pool.iter().map(|test| format!("{test}\n")).collect();
        std::fs::write(folder.path().join("line.txt"), &lines).unwrap();
        let line = Matrix::new(lines.lines().map(String::from).collect(), pool.iter().map(|&test| [test as u32]));
        dataset.criteria.insert("line".into(), line);
        prop_assert_eq!(&read_dataset(&folder).unwrap(), &dataset);

        let list = folder.path().join(".list");
        for end in ["\n", "\r\n"] {
            std::fs::write(&list, dataset.tests.iter().flat_map(|test| [test.as_str(), end]).collect::<String>()).unwrap();
            prop_assert_eq!(&read_test_list(&list, &dataset).unwrap(), &pool);
        }
    }
}

#[test]
fn a_script_may_print_a_name_as_the_table_has_it() {
    let dataset = Dataset::new(names(&[" a ", "=b", "c, \"d\"", "#e", "= "]));
    let folder = written(&dataset);
    assert_eq!(read_test_list(&folder.path().join("tests.csv"), &dataset).unwrap(), dataset.pool());
}
