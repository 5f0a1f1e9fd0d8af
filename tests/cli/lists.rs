//! The commands that print a list.

use serde_json::json;

use crate::{Folder, PUSHDOWN, close};

#[test]
fn reduce_gives_the_thesis_first_suite() {
    let arguments = ["reduce", PUSHDOWN, "--technique", "sb-tso", "--suite", "T1,T2,T3,T4,T5,T6,T7"];
    let folder = Folder::new(&[]);
    assert_eq!(folder.stdout(&arguments), "T2\nT4\nT1\n");
    let result = folder.json(&arguments);
    assert_eq!(result["tests"], json!(["T2", "T4", "T1"]));
    close(&result["metrics"]["ssr"], 57.14);
    close(&result["metrics"]["fdl"], 16.67);
    assert_eq!(result["metrics"].get("apfd"), Some(&json!(null)));
}

#[test]
fn an_order_scores_the_same_when_evaluated() {
    let arguments = ["prioritize", PUSHDOWN, "--technique", "ps1", "--criteria", "statement", "--set", "digits=2"];
    let folder = Folder::new(&[]);
    let order = folder.stdout(&arguments);
    assert_eq!(order.replace('\n', " "), "T1 T7 T5 T11 T9 T12 T2 T10 T4 T6 T8 T3 ");
    folder.write("order.txt", &order);
    let evaluated = folder.json(&["evaluate", PUSHDOWN, "--tests", "order.txt"]);
    assert_eq!(evaluated, folder.json(&arguments));
    close(&evaluated["metrics"]["expected_apfd"], 78.33);
}

#[test]
fn evaluate_reads_lists_as_people_type_them() {
    let example = PUSHDOWN.replace("pushdown", "apfd-example");
    for list in ["T3\nT2\nT4\nT1", "\u{feff}Test\r\n\"T3\"\r\n\r\n# then\r\nT2, T4 T1\r\n"] {
        let result = Folder::new(&[("order", list)]).json(&["evaluate", &example, "--tests", "order"]);
        close(&result["metrics"]["apfd"], 77.5);
    }
    Folder::new(&[("order", "T3\nT9")]).refuses(&["evaluate", &example, "--tests", "order"], "order:2: no test \"T9\"");
}

#[test]
fn a_budget_cuts_the_order_and_leaves_napfd() {
    let example = PUSHDOWN.replace("pushdown", "apfd-example");
    let result = Folder::new(&[]).json(&["prioritize", &example, "--technique", "original", "--budget", "50%"]);
    assert_eq!((&result["tests"], &result["metrics"]["apfd"]), (&json!(["T1", "T2"]), &json!(null)));
    close(&result["metrics"]["napfd"], 35.0);
}

#[test]
fn wrong_names_are_refused() {
    let folder = Folder::new(&[]);
    folder.refuses(&["reduce", PUSHDOWN, "--technique", "gredy"], "did you mean \"greedy\"");
    folder.refuses(&["reduce", PUSHDOWN, "--technique", "hgs"], "criteri");
    folder.refuses(&["reduce", PUSHDOWN, "--technique", "sb-tso", "--suite", "T1,T1"], "twice");
    folder.refuses(&["reduce", "nowhere", "--technique", "hgs"], "nowhere");
}

#[test]
fn list_has_techniques_criteria_and_operators() {
    let list = Folder::new(&[]).json(&["list"]);
    for (key, name) in [("techniques", "sb-tso"), ("criteria", "mcdc"), ("measures", "dice"), ("linkages", "average")] {
        assert!(list[key].as_array().unwrap().iter().any(|entry| entry["name"] == name), "{key}");
    }
    assert_eq!(list["operators"].as_array().unwrap().len(), 9);
}

#[test]
fn a_suite_takes_a_name_that_holds_a_comma() {
    let folder = Folder::new(&[("data/branch.csv", "test,R1\n\"f(1, 2)\",1\na,1\nb,1\n")]);
    let order = folder.stdout(&["prioritize", "data", "-t", "original", "--suite", "b, a", "--suite", "f(1, 2)"]);
    assert_eq!(order, "b\na\nf(1, 2)\n");
}
