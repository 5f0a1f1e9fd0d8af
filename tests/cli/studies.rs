//! The commands that write a folder.

use crate::Folder;

const SIGN: &str = r#"#include <cstdio>
int main() {
    int n = 0;
    std::scanf("%d", &n);
    if (n < 0)
        std::puts("negative");
    else
        std::puts("other");
    return 0;
}
"#;

const SUBJECT: &str = r#"sources = ["sign.cpp"]

[[tests]]
name = "minus"
stdin = "-1"
expect = "negative\n"

[[tests]]
name = "one"
stdin = "1"

[[tests]]
name = "zero"
stdin = "0"

[[faults]]
name = "F1"
file = "sign.cpp"
line = 5
find = "n < 0"
replace = "n <= 0"
"#;

const STUDY: &str = r#"subjects = ["sign"]
fault_sets = ["seeded", "mutants", "subsuming"]

[[reduce]]
technique = "greedy"
criteria = ["branch"]

[[prioritize]]
technique = "reverse"
"#;

const RUN: &[&str] = &["run", "study.toml", "--out", "out"];

fn sign() -> Folder {
    Folder::new(&[("sign/sign.cpp", SIGN), ("sign/subject.toml", SUBJECT), ("study.toml", STUDY)])
}

#[test]
fn measure_writes_a_dataset_that_reduce_reads() {
    let folder = sign();
    assert_eq!(folder.json(&["measure", "sign", "--out", "data"])["criteria"]["branch"]["covered"], 2);
    assert_eq!(folder.read("data/faults.csv"), "test,F1\nminus,0\none,0\nzero,1\n");
    let reduced = folder.json(&["reduce", "data", "--technique", "greedy", "--criteria", "branch"]);
    assert_eq!(reduced["metrics"]["fdl"], 100.0);
}

#[test]
fn report_draws_again_what_run_drew() {
    let folder = sign();
    assert_eq!(folder.json(RUN)["trials"], 6);
    assert!(folder.read("out/trials.csv").contains("\nsign,pool,reduce,greedy,seeded,3,2,33.333333333333336,100.0,,"));
    let drawn = folder.snapshot("out");
    std::fs::remove_file(folder.path("out/index.html")).unwrap();
    std::fs::remove_dir_all(folder.path("out/figures")).unwrap();
    std::fs::remove_dir_all(folder.path("sign")).unwrap();
    folder.stdout(&["report", "out"]);
    assert!(folder.snapshot("out") == drawn);
}

#[test]
fn bad_input_is_refused_and_leaves_earlier_results_whole() {
    let folder = sign();
    folder.stdout(RUN);
    let earlier = folder.snapshot("out");
    for (path, good, from, to, words) in [
        ("study.toml", STUDY, "criteria", "criterion", "study.toml:6: no key \"criterion\""),
        ("study.toml", STUDY, "\"sign\"", "\"sine\"", "study.toml:1: there is no folder"),
        ("sign/sign.cpp", SIGN, "return 0;", "return m;", "sign.cpp:9"),
        ("sign/subject.toml", SUBJECT, "\"n < 0\"", "\"n > 0\"", "subject.toml:1"),
        ("sign/subject.toml", SUBJECT, "sources", "compiler = 'no-such-c++'\nsources", "no-such-c++"),
    ] {
        folder.write(path, &good.replace(from, to));
        folder.refuses(RUN, words);
        folder.write(path, good);
        assert!(folder.snapshot("out") == earlier, "{words}");
    }
}

#[test]
fn a_starter_study_runs_to_a_t_test_and_is_never_overwritten() {
    let folder = Folder::new(&[]);
    folder.stdout(&["init", "mine"]);
    assert_eq!(folder.json(&["run", "mine/study.toml"])["report"], "mine/results/study/index.html");
    assert!(folder.read("mine/results/study/index.html").contains("Pearson"));
    assert!(std::fs::read(folder.path("mine/results/study/trials.parquet")).unwrap().starts_with(b"PAR1"));
    assert_eq!(folder.read("mine/study.schema.json"), folder.stdout(&["schema"]));
    folder.refuses(&["init", "mine"], "exists already");
}
