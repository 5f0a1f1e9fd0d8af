//! `suitelab compare`, on Student's sleep data and on tables as people keep them.

use serde_json::{Value, json};

use crate::{Folder, close};

const SLEEP: &str = "patient,old,new\nA,0.7,1.9\nB,-1.6,0.8\nC,-0.2,1.1\nD,-1.2,0.1\nE,-0.1,-0.1\n\
                     F,3.4,4.4\nG,3.7,5.5\nH,0.8,1.6\nI,0,4.6\nJ,2,3.4\n";
const TWO: [&str; 6] = ["compare", "t.csv", "--a", "old", "--b", "new"];

fn compare(table: &str, options: &[&str]) -> Value {
    Folder::new(&[("t.csv", table)]).json(&[&TWO[..], options].concat())
}

#[test]
fn students_sleep_data() {
    let found = compare(SLEEP, &[]);
    close(&found["t_test"]["t"], -4.0621);
    close(&found["t_test"]["interval"][0], -2.4599);
    close(&found["a12"], 0.255);
    assert_eq!(found["t_test"]["df"], 9);
    // Power tables give d = 0.996 for ten pairs, and the differences' standard deviation is 1.23.
    close(&found["power"]["least_effect"], 0.996 * 1.23);
    assert_eq!(found["power"]["ties"], 1);
    assert!((found["t_test"]["p_two_tail"].as_f64().unwrap() - 0.002833).abs() < 5e-7);
    assert_eq!(found["wilcoxon"]["p_two_tail"], 2.0 / 512.0);
    assert_eq!((&found["dropped"], &found["warnings"]), (&json!(0), &json!([])));
    assert_eq!(found, compare(SLEEP, &["--jobs", "1"]));
    let few = |seed| compare(SLEEP, &["--resamples", "100", "--seed", seed])["bootstrap"]["interval"].clone();
    assert_ne!(few("1"), few("2"));
    close(&compare(SLEEP, &["--alpha", "0.01"])["t_test"]["critical_two_tail"], 3.25);
    close(&compare(SLEEP, &["--unpaired"])["mann_whitney"]["p_two_tail"], 0.0693);
    assert!(Folder::new(&[("t.csv", SLEEP)]).stdout(&TWO).contains("t = -4.062, df = 9"));
}

#[test]
fn missing_values_are_dropped_and_counted() {
    let table = format!("{SLEEP}K,,9\nL,NA,8\n");
    let found = compare(&table, &[]);
    assert_eq!((&found["dropped"], &found["t_test"]), (&json!(2), &compare(SLEEP, &[])["t_test"]));
    let found = compare(&table, &["--unpaired"]);
    assert_eq!([&found["a"]["n"], &found["b"]["n"], &found["dropped"]], [10, 12, 2]);
}

#[test]
fn a_constant_difference_has_a_reason_in_place_of_p() {
    let found = compare("old,new\n0.2,0.1\n0.8,0.7\n33.4,33.3\n", &[]);
    assert_eq!(found["t_test"].get("p_two_tail"), Some(&Value::Null));
    assert_eq!(found["t_test"]["reason"], "the difference is constant: 0.1 in every pair");
}

#[test]
fn summary_rows_are_left_out_with_a_warning() {
    for footer in
        ["Total,7.5,23.3", "Mean (%),0.8,2.3\nSD,1.79,2\nmin,0,0", ",0.75,2.33", "Median,0.35,1.75", "Avg.,x,y"]
    {
        let found = compare(&format!("{SLEEP}{footer}\n"), &[]);
        assert_eq!(found["n"], 10, "{footer}");
        assert!(found["warnings"][0].as_str().unwrap().contains("t.csv:12"), "{footer}");
    }
}

#[test]
fn doubtful_rows_are_kept_with_a_warning() {
    for row in ["median,5,6", "Gesamt,7.5,23.3", "A,5,6"] {
        let found = compare(&format!("{SLEEP}{row}\n"), &[]);
        assert_eq!(found["n"], 11, "{row}");
        assert!(found["warnings"][0].as_str().unwrap().contains("t.csv:12"), "{row}");
    }
    assert_eq!(compare(&format!("{SLEEP}k-means,5,6\n"), &[])["warnings"], json!([]));
}

#[test]
fn many_columns_are_ranked_and_drawn() {
    let folder = Folder::new(&[("t.csv", "s,x,\"y (a=1, b=2)\",z\np,1,2,3\nq,4,5,9\nr,0,7,8\nu,2,3,5\n")]);
    let command = ["compare", "t.csv", "--columns", "x,z", "--columns", "y (a=1, b=2)"];
    let found = folder.json(&[&command[..], &["--lower-is-better", "--out", "out"]].concat());
    assert_eq!(found["friedman"]["chi_square"], 8.0);
    assert_eq!(found["friedman"]["mean_ranks"]["x"], 1.0);
    // Demšar's q for three techniques is 2.343.
    close(&found["nemenyi"]["critical_difference"], 2.343 * 0.5_f64.sqrt());
    assert_eq!(found["nemenyi"]["groups"], json!([["x", "y (a=1, b=2)"], ["y (a=1, b=2)", "z"]]));
    assert!(folder.read("out/critical-difference.svg").contains("y (a=1, b=2)"));
    assert_eq!(folder.json(&command)["friedman"]["mean_ranks"]["x"], 3.0);
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let folder = Folder::new(&[("t.csv", SLEEP)]);
    folder.refuses(&["compare", "t.csv", "--a", "old", "--b", "neww"], "did you mean \"new\"");
    folder.refuses(&["compare", "t.csv", "--columns", "old,OLD"], "named twice");
    folder.refuses(&["compare", "t.csv", "--columns", "old"], "one column");
    folder.refuses(&[&TWO[..], &["--alpha", "5"]].concat(), "--alpha");
    Folder::new(&[("t.csv", "old,new\n1,2\n3,fast\n")]).refuses(&TWO, "t.csv:3");
    Folder::new(&[("t.csv", "old,new\n1,\n")]).refuses(&TWO, "no row");
}

#[test]
fn many_rows_named_like_a_summary_are_data_and_get_few_warnings() {
    let rows = |name: &'static str| (0..200).map(move |row| format!("{name},{}.25,{}.5\n", row % 7, row % 11 + 1000));
    let table: String =
        ["technique,old,new\n".to_owned()].into_iter().chain(rows("additional")).chain(rows("total")).collect();
    let found = compare(&table, &["--resamples", "100"]);
    assert_eq!(found["n"], 400);
    assert!(found["warnings"].as_array().unwrap().len() < 25, "{}", found["warnings"]);
}
