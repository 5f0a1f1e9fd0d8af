//! Tests that do not repeat themselves, and tests that crash.

use suitelab_model::Dataset;
use suitelab_runner::Options;

use crate::fixture::{fault, measure_one, subject};

const SOURCE: &str = r#"#include <stdio.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv) {
    long n = 0;
    if (*argv[1] == 't') n = time(0);
    if (*argv[1] == 'p') n = getpid();
    if (*argv[1] == 'r') fread(&n, sizeof n, 1, fopen("/dev/urandom", "r"));
    if (*argv[1] == 'a') n = (long)&n;
    printf("%ld", n + argc);
}"#;

fn manifest(tests: &[&str]) -> String {
    let tests: String = tests.iter().map(|name| format!("[[tests]]\nname = '{name}'\nargs = ['{name}']\n")).collect();
    format!("sources = ['a.c']\noperators = ['arithmetic']\n{tests}{}", fault("F1", "a.c", 10, "+", "-"))
}

#[test]
fn flaky_tests_are_named_and_leave_no_other_trace() {
    let all = subject(&manifest(&["time", "first", "pid", "random", "address", "last"]), &[("a.c", SOURCE)]);
    let mut options = Options::default();
    options.cache = Some(all.path().join("cache"));
    let mut found = measure_one(&all, &options).unwrap();
    let names: Vec<&str> = found.details.flaky.iter().map(|flaky| &*flaky.test).collect();
    assert_eq!(names, ["time", "pid", "random", "address"]);
    assert!(found.caveats[0].contains("4 of 6 tests (time, pid, random, address): flaky"), "{:?}", found.caveats);
    let mut folders = std::fs::read_dir(all.path().join("cache")).unwrap().map(|entry| entry.unwrap().path());
    let entry = folders.find(|folder| folder.join("seal").exists()).unwrap();
    assert_eq!(suitelab_formats::read_dataset(&entry).unwrap(), found);

    let stable = measure_one(&subject(&manifest(&["first", "last"]), &[("a.c", SOURCE)]), &Options::default()).unwrap();
    found.details.flaky.clear();
    found.details.set_aside.clear();
    found.caveats.remove(0);
    found.provenance.clone_from(&stable.provenance);
    assert_eq!(found, stable);
}

/// No test can see a change on lines 4 and 5. To be wrong, three runs of a cell must all throw the rare side, while
/// none of some 30 other runs does: about one measurement in 1,000.
#[test]
fn a_test_that_differs_one_time_in_ten_kills_nothing() {
    let source = "#include <stdio.h>\n#include <sys/random.h>\nint main(int argc, char **argv) {
        int unused = argc * 2 + 3;
        unused = unused - argc * 7 + 4;
        unsigned char coin; getrandom(&coin, 1, 0);
        if (argc > 1 && coin < 26) puts(\"rare\"); }";
    let dir = subject("sources = ['a.c']\ntests = [{}, { args = ['a'] }]", &[("a.c", source)]);
    let is_wrong = |_: &usize| {
        let dataset = measure_one(&dir, &Options::default()).unwrap();
        let kills = dataset.kills.unwrap();
        let mut counts = kills.columns().iter().zip(kills.column_counts());
        counts.any(|(mutant, killers)| killers > 0 && (mutant.starts_with("a.c:4:") || mutant.starts_with("a.c:5:")))
    };
    assert!((0..5).filter(is_wrong).count() <= 1);
}

fn covered_lines(dataset: &Dataset, test: usize) -> Vec<u32> {
    let matrix = dataset.criterion("line").unwrap();
    let lines = dataset.details.requirements.iter().filter(|requirement| requirement.criterion == "line");
    let is_covered = |name: &String| matrix.row(test).iter().any(|&column| matrix.columns()[column as usize] == *name);
    lines.filter(|line| is_covered(&line.requirement)).map(|line| line.line).collect()
}

#[test]
fn a_test_that_crashes_keeps_the_coverage_that_it_reached() {
    let source = "#include <signal.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {
        if (argc == 2) *(volatile int *)0 = 1;
        if (argc == 3) abort();
        if (argc == 4) raise(SIGKILL);
        return 0; }";
    let tests = "tests = [{ args = ['a'] }, { args = ['a', 'b'] }, { args = ['a', 'b', 'c'] }, { stdin = '' }]";
    let dir = subject(&format!("sources = ['a.c']\noperators = ['bitwise']\n{tests}"), &[("a.c", source)]);
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert!(dataset.caveats[0].contains("crashes on 3 of its tests"));
    let in_body = |test| covered_lines(&dataset, test).into_iter().filter(|&line| line > 3).collect::<Vec<_>>();
    assert_eq!([0, 1, 2, 3].map(in_body), [vec![4], vec![4, 5], vec![4, 5, 6], vec![4, 5, 6, 7]]);
}
