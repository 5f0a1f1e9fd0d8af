//! `sanitize = true`.

use suitelab_model::details::Outcome::{Crash, Different, Same};
use suitelab_model::{Dataset, Result};
use suitelab_runner::Options;

use crate::fixture::{fault, measure_one, subject};
use crate::outcomes_of;

/// The exception leaves frames behind whose red zones the next call must not meet.
const SOURCE: &str = r#"#include <cstdio>
#include <cstdlib>
void fail(int depth) { char frame[40] = {}; if (depth) fail(depth - 1); throw frame[0]; }
void print() { char text[999] = "ok"; puts(text); }
int main(int argc, char **) {
    char *cells = (char *)malloc(4);
    for (int i = 0; i < 4; i++) cells[i] = 1;
    /* here */
    try { fail(9); } catch (char) { print(); }
    if (argc == 2) cells[5] = 1;
    if (argc == 3) argc += 2147483647;
}"#;

fn measure(settings: &str, rest: &str) -> Result<Dataset> {
    let manifest = format!("sources = ['a.cpp']\noperators = ['relational']\n{settings}\n{rest}");
    measure_one(&subject(&manifest, &[("a.cpp", SOURCE)]), &Options::default())
}

fn check_kills(compiler: &str) {
    let cases = [
        ("free(cells); argc *= 1 + 0 * *(volatile char *)cells;", Crash),
        ("int local[2], *p = local; p[argc + 1] = 0;", Crash),
        ("int big = 2147483647; big += argc;", Crash),
        ("cells = (char *)malloc(9);", Same),
        ("puts(\"more\");", Different),
        // Without a limit, these 2.4 GB would be granted.
        (
            "for (int i = 0; i < 6000; i++) if (!malloc(100000) || !malloc(100000) || !malloc(100000) || !malloc(100000)) return 1;",
            Different,
        ),
    ];
    let faults = cases.iter().zip(1..).map(|((code, _), n)| fault(&format!("F{n}"), "a.cpp", 8, "/* here */", code));
    let rest = format!("tests = [{{ stdin = '', expect = \"ok\\n\" }}]\n{}", faults.collect::<String>());
    let dataset = measure(&format!("sanitize = true\n{compiler}"), &rest).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outcomes_of(&dataset, 7, "i <= 4"), [Crash]);
    assert_eq!(outcomes_of(&dataset, 7, "i != 4"), [Same]);
    assert_eq!(dataset.details.fault_outcomes, [cases.map(|(_, outcome)| outcome)]);
}

fn check_originals(compiler: &str) {
    for (args, words) in [("'a'", "heap-buffer-overflow"), ("'a', 'b'", "a.cpp:11:")] {
        let tests = format!("tests = [{{ stdin = '' }}, {{ name = 'bad', args = [{args}] }}]");
        let dataset = measure(&format!("sanitize = true\n{compiler}"), &tests).unwrap();
        let message = &dataset.caveats[0];
        assert_eq!(dataset.tests, ["T1"]);
        assert!(["tests (bad)", "a sanitizer finds", words].iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_silent_write_out_of_bounds_is_killed_only_with_sanitizers() {
    assert_eq!(outcomes_of(&measure("", "tests = [{ stdin = '' }]").unwrap(), 7, "i <= 4"), [Same]);
    check_kills("");
}

#[test]
fn an_original_that_trips_a_sanitizer_has_that_test_set_aside() {
    check_originals("");
}

#[test]
#[ignore = "needs clang-19 and libclang-rt-19-dev"]
fn clang_does_the_same() {
    check_kills("compiler = 'clang++-19'");
    check_originals("compiler = 'clang++-19'");
}
