//! `suitelab repeats`.

use serde_json::{Value, json};

use crate::{Folder, close};

/// A plain trace with one letter a message.
fn letters(tests: &[&str]) -> String {
    let lines = |(test, number): (&&str, usize)| -> Vec<String> {
        test.chars().map(|letter| format!("t{number}\t{letter}\n")).collect()
    };
    tests.iter().zip(1..).flat_map(lines).collect()
}

fn words(listing: &Value) -> Vec<String> {
    let word = |repeat: &Value| repeat["messages"].as_array().unwrap().iter().map(|m| m.as_str().unwrap()).collect();
    let mut words: Vec<String> = listing["repeats"].as_array().unwrap().iter().map(word).collect();
    words.sort();
    words
}

#[test]
fn the_thesis_examples_give_its_answers() {
    let (one, two, three) = (letters(&["abceabcd"]), letters(&["abceabcdabcd"]), letters(&["abcds", "abcded", "abcs"]));
    let folder = Folder::new(&[("one", &one), ("two", &two), ("three", &three)]);
    assert_eq!(words(&folder.json(&["repeats", "one", "--mode", "whole"])), ["abc"]);
    assert_eq!(words(&folder.json(&["repeats", "two", "--mode", "whole"])), ["abcd"]);
    assert_eq!(words(&folder.json(&["repeats", "three", "--mode", "whole"])), ["abcd", "s"]);
    assert_eq!(words(&folder.json(&["repeats", "three"])), ["abc", "abcd", "d", "s"]);
    assert_eq!(words(&folder.json(&["repeats", "three", "--min-length", "3"])), ["abc", "abcd"]);
    assert!(words(&folder.json(&["repeats", "three", "--min-length", "5"])).is_empty());
    let top = folder.json(&["repeats", "three", "--top", "1"]);
    assert_eq!(words(&top).len(), 1);
    assert_eq!(top["totals"], json!({ "tests": 3, "messages": 15, "distinct_messages": 6, "repeats": 4 }));
}

#[test]
fn a_repeat_is_listed_with_its_cost_and_places() {
    let trace = "t1\t=open 1\t1\nt1\tlog in\t2\n@t2\twait\t0.5\n@t2\t=open 22\t2\n@t2\tlog in\t3\n";
    let folder = Folder::new(&[("trace.tsv", trace)]);
    let command = ["repeats", "trace.tsv", "--mask", r"\d+"];
    let repeat = &folder.json(&command)["repeats"][0];
    assert_eq!(repeat["messages"], json!(["=open <*>", "log in"]));
    assert_eq!(repeat["occurrences"], json!([{ "test": "t1", "index": 0 }, { "test": "@t2", "index": 1 }]));
    assert_eq!(repeat["whole_tests"], json!(["t1"]));
    close(&repeat["cost"], 8.0);
    close(&repeat["mean"], 4.0);
    close(&repeat["deviation"], 2f64.sqrt());

    assert_eq!(
        folder.stdout(&[&command[..], &["--out", "out", "--dataset", "data"]].concat()),
        "#  cost/s  mean/s   sd/s  count  length  phase  messages\n\
         1   8.000   4.000  1.414      2       2  body   [1 whole test] =open <*>; log in\n"
    );
    assert_eq!(
        folder.read("out/repeats.csv"),
        "repeat,length,count,mean,deviation,cost,covered,phases,period,group,whole_tests,messages\n\
         1,2,2,4.0,1.4142135623730951,8.0,4,body,,1,1,\"'=open <*>\nlog in\"\n"
    );
    assert_eq!(
        folder.read("out/occurrences.csv"),
        "repeat,test,index,start,seconds,phase,path\n1,t1,0,0.0,3.0,body,\n1,'@t2,1,0.5,5.0,body,\n"
    );
    assert!(folder.read("out/index.html").contains("trace.tsv"));
    let kept = folder.json(&["reduce", "data", "--technique", "greedy", "--criteria", "message"]);
    assert_eq!(kept["tests"], json!(["@t2"]));
}

#[test]
fn a_loop_is_folded() {
    let folder = Folder::new(&[("trace", &letters(&["xababab", "ababababy"]))]);
    let repeat = &folder.json(&["repeats", "trace"])["repeats"][0];
    let stretches = json!([{ "test": "t1", "index": 1, "times": 3 }, { "test": "t2", "index": 0, "times": 4 }]);
    assert_eq!((&repeat["period"], &repeat["stretches"]), (&json!(2), &stretches));
    assert!(folder.stdout(&["repeats", "trace"]).ends_with("[3 to 4 times] a; b\n"));
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let folder = Folder::new(&[
        ("cut.xml", "<robot>\n<suite name='S'>\n<test name='T'>\n"),
        ("junit.xml", "<testsuite/>"),
        ("trace", "t\ta\n"),
        ("idle.xml", "<robot><suite name='S'/></robot>"),
    ]);
    folder.refuses(&["repeats", "cut.xml", "--out", "out"], "cut.xml:4: the file ends inside <test>");
    folder.refuses(&["repeats", "junit.xml"], "the root element is <testsuite>");
    folder.refuses(&["repeats", "missing"], "cannot read it");
    folder.refuses(&["repeats", "trace", "--mask", "("], "the mask is no regular expression");
    folder.refuses(&["repeats", "trace", "--pattern", "a"], "no log messages");
    folder.refuses(&["repeats", "trace", "--out", "out", "--dataset", "./out/"], "the same folder");
    folder.refuses(&["repeats", "idle.xml", "--out", "out", "--dataset", "data"], "no test has a message");
    assert!(!folder.path("out").exists());
}

const SUITE: &str = "\
*** Settings ***
Suite Setup    Log    start
Test Setup    Boot

*** Test Cases ***
First
    VAR    ${name}    first
    Log    ${name}
    Sleep    1ms
Second
    FOR    ${round}    IN RANGE    3
        IF    $round == 1    Log    middle    ELSE    No Operation
    END
Third
    GROUP    Attempt
        TRY
            Fail    planned
            Log    never
        EXCEPT
            Log    caught
        END
    END
    Sleep    1ms

*** Keywords ***
Boot
    Log    power on
    Sleep    100ms
    Log    ready
    RETURN
";

#[test]
#[ignore = "needs Robot Framework"]
fn a_real_robot_run_shows_its_planted_setup_on_top() {
    let folder = Folder::new(&[("device.robot", SUITE)]);
    for format in [&[][..], &["--legacyoutput"]] {
        let mut robot = assert_cmd::Command::new("robot");
        robot.current_dir(folder.path("")).args(format).args(["-l", "NONE", "-r", "NONE", "device.robot"]);
        robot.assert().success();
        let listing = folder.json(&["repeats", "output.xml"]);
        assert_eq!(listing["totals"]["messages"], 1 + 5 + 6 + 6);
        let top = &listing["repeats"][0];
        assert_eq!(top["messages"], json!(["BuiltIn.Log | power on", "BuiltIn.Sleep | 100ms", "BuiltIn.Log | ready"]));
        let places = ["First", "Second", "Third"].map(|test| json!({ "test": format!("Device.{test}"), "index": 0 }));
        assert_eq!(top["occurrences"], json!(places));
        assert_eq!(top["phases"], json!(["setup"]));
        assert!(top["cost"].as_f64().unwrap() > 0.29, "{top}");

        let logged = folder.json(&["repeats", "output.xml", "--pattern", "^(power|ready) ?(.*)"]);
        assert_eq!(logged["repeats"][0]["messages"], json!(["power | on", "ready"]));
    }
}

#[test]
fn the_table_shows_one_of_each_group_unless_a_number_is_asked_for() {
    let test =
        |(name, messages): (&str, &str)| messages.chars().map(|it| format!("{name}\t{it}\n")).collect::<String>();
    let folder = Folder::new(&[("trace", &[("t1", "abcdex"), ("t2", "abcdey"), ("t3", "abcdz")].map(test).concat())]);
    let table = folder.stdout(&["repeats", "trace"]);
    assert!(table.lines().count() == 2 && table.ends_with("a; b; c; d [+1 near-duplicate]\n"), "{table}");
    assert!(folder.stdout(&["repeats", "trace", "--top", "2"]).ends_with("a; b; c; d; e\n"));
}

#[test]
fn robot_frameworks_json_is_refused_with_the_way_to_xml() {
    let folder = Folder::new(&[("output.json", "{\n\"generator\":\"Robot 7.2\",\n\"suite\":{}}")]);
    folder.refuses(&["repeats", "output.json"], "rebot --output output.xml");
}
