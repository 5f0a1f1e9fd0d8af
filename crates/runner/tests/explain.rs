//! One cell, explained, against the same cell of a whole measurement.

mod fixture;

use std::path::Path;

use fixture::{fault, measure_one, subject};
use rayon::prelude::*;
use suitelab_model::details::{MutantStatus, Outcome};
use suitelab_model::{Dataset, Matrix, Seed, Silent};
use suitelab_runner::{Change, Ending, Explanation, Finding, Observed, Options, Runs, SampleSize, explain, measure};
use tempfile::TempDir;

/// Each of its lines offers a fault for one way of being detected.
const SOURCE: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int argc, char **argv) {
    printf("out %d\n", 1);
    for (int i = 0; i < 2000; i++) fprintf(stderr, "line %d\n", i);
    mkdir("deep", 0700); FILE *file = fopen("deep/result", "w"); fputs("kept\n", file); fclose(file);
    if (argc == 2) fprintf(stderr, "%d\n", getpid());
    if (argc == 3) printf("%d\n", getpid());
    return 0;
}
"#;

fn with_faults() -> TempDir {
    let faults = [
        fault("stdout", "a.c", 6, "1)", "2)"),
        fault("stderr", "a.c", 7, ", i)", ", i + !i)"),
        fault("content", "a.c", 8, "kept", "lost"),
        fault("removal", "a.c", 8, "fclose(file)", "fclose(file), unlink(\"input\")"),
        fault("status", "a.c", 11, "0", "3"),
        fault("crash", "a.c", 11, "return 0", "abort()"),
        fault("loop", "a.c", 11, "return 0", "for (;;)"),
        fault("sleep", "a.c", 11, "return 0", "pause()"),
        fault("harmless", "a.c", 11, "0", "1 - 1"),
        fault("broken", "a.c", 11, "0", "nothing"),
    ];
    let manifest = "sources = ['a.c']\nmutants.sample = 0\ntests = [
        { name = 'plain', inline_files.input = 'given' },
        { name = 'unsteady', args = ['1'] },
        { name = 'flaky', args = ['1', '2'] },
        { name = 'verdict', oracle = 'verdict' },
        { name = 'wrong', expect = 'other' },
    ]";
    subject(&(manifest.to_owned() + &faults.concat()), &[("a.c", SOURCE)])
}

fn hasty() -> Options {
    let mut options = Options::default();
    options.spare_time = std::time::Duration::from_millis(500);
    options
}

/// The outcome that a dataset has for a cell, if it has the cell.
fn measured(dataset: &Dataset, test: &str, version: &str) -> Option<Outcome> {
    let row = dataset.tests.iter().position(|name| name == test)?;
    let cell = |matrix: &Option<Matrix>, outcomes: &[Vec<Outcome>]| {
        Some(outcomes.get(row)?[matrix.as_ref()?.columns().iter().position(|name| name == version)?])
    };
    cell(&dataset.kills, &dataset.details.mutant_outcomes).or(cell(&dataset.faults, &dataset.details.fault_outcomes))
}

fn compared(explanation: &Explanation) -> [&Observed; 2] {
    match &explanation.runs {
        Some(Runs::Compared { original, faulty, .. }) => [original, faulty],
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_way_of_counting_is_named_and_is_the_measured_one() {
    let (dir, options) = (with_faults(), hasty());
    let dataset = measure_one(&dir, &options).unwrap();
    type Channels<'a> = &'a [&'a str];
    let cases: [(&str, &str, Outcome, Channels<'_>, Channels<'_>); 12] = [
        ("plain", "stdout", Outcome::Different, &["stdout"], &[]),
        ("plain", "stderr", Outcome::Different, &["stderr"], &[]),
        ("plain", "content", Outcome::Different, &["files"], &[]),
        ("plain", "removal", Outcome::Different, &["files"], &[]),
        ("plain", "status", Outcome::Different, &["status"], &[]),
        ("plain", "crash", Outcome::Crash, &[], &[]),
        ("plain", "loop", Outcome::OverBudget, &[], &[]),
        ("plain", "sleep", Outcome::TimedOut, &[], &[]),
        ("plain", "harmless", Outcome::Same, &[], &[]),
        ("unsteady", "stderr", Outcome::Same, &[], &["stderr"]),
        ("verdict", "stdout", Outcome::Same, &[], &["stdout"]),
        ("verdict", "status", Outcome::Different, &["verdict"], &["status"]),
    ];
    cases.into_par_iter().for_each(|(test, fault, outcome, differences, ignored)| {
        let explanation = explain(dir.path(), test, Some(fault), &options).unwrap();
        let (differences, ignored) = (differences.to_vec(), ignored.to_vec());
        assert_eq!(explanation.finding, Finding::Judged { outcome, differences, ignored, repeats: true }, "{fault}");
        assert_eq!(measured(&dataset, test, fault), Some(outcome), "{fault}");
        let [original, faulty] = compared(&explanation);
        match (test, fault) {
            ("plain", "stdout") => assert_eq!([&original.stdout, &faulty.stdout], [b"out 1\n", b"out 2\n"]),
            // A measurement itself keeps only the last 8 KiB.
            ("plain", "stderr") => assert!(faulty.stderr.starts_with(b"line 1\nline 1\n")),
            ("plain", "content") => {
                assert_eq!(Vec::from_iter(faulty.files.keys()), ["deep/result"]);
                assert_eq!([original, faulty].map(|run| &run.files["deep/result"].content), [b"kept\n", b"lost\n"]);
            }
            ("plain", "removal") => assert!(original.files["input"].content == b"given" && faulty.files.len() == 1),
            ("plain", "crash") => assert_eq!(faulty.ending, Ending::Signaled(6)),
            ("unsteady", _) => assert_eq!(explanation.oracle.as_ref().unwrap().unsteady, ["stderr"]),
            _ => {}
        }
    });
}

#[test]
fn what_is_set_aside_has_the_datasets_reason() {
    let (dir, options) = (with_faults(), hasty());
    let dataset = measure_one(&dir, &options).unwrap();
    let reason = |name| dataset.details.set_aside.iter().find(|entry| entry.name == name).unwrap().reason.clone();
    let flaky = explain(dir.path(), "flaky", Some("stdout"), &options).unwrap();
    assert_eq!(flaky.finding, Finding::TestSetAside { reason: reason("flaky") });
    assert!(matches!(flaky.runs, Some(Runs::Repeated([first, second])) if first.stdout != second.stdout));
    let wrong = explain(dir.path(), "wrong", None, &options).unwrap();
    assert_eq!(wrong.finding, Finding::TestSetAside { reason: reason("wrong") });
    let broken = explain(dir.path(), "plain", Some("broken"), &options).unwrap();
    assert_eq!(broken.finding, Finding::FaultSetAside { reason: reason("broken") });
    assert!(matches!(broken.change, Some(Change::Fault { diff, .. }) if diff.contains("\n+    return nothing;\n")));
}

#[test]
fn a_test_is_shown_though_no_test_is_left_to_measure() {
    let manifest = "sources = ['a.c']\nuniverse = 'universe'\ntests = [{ expect = 'b' }]";
    let source = "int putchar(int);\nint main(int argc, char **argv) { putchar('a'); while (argc > 1) putchar('a'); }";
    let dir = subject(manifest, &[("a.c", source), ("universe", "x\nx | y\n")]);
    assert!(measure_one(&dir, &Options::default()).is_err());
    for (test, words) in [("T1", "expected \"b\""), ("t1", "does not finish"), ("t2", "needs a shell")] {
        let finding = explain(dir.path(), test, None, &Options::default()).unwrap().finding;
        assert!(matches!(&finding, Finding::TestSetAside { reason } if reason.contains(words)), "{finding:?}");
    }
}

#[test]
fn a_mutant_that_is_no_column_has_the_datasets_status() {
    let source = "struct OnlySums { int operator+(unsigned rest) { return rest; } };
    int main(int argc, char **argv) {
        unsigned rest = argc % 4u;
        if (rest > 0) return OnlySums() + rest;
        return 0;
    }";
    let manifest =
        "sources = ['a.cpp']\nmutants.equivalence = true\ntests = [{}, { args = ['a'] }, { args = ['a', 'b', 'c'] }]";
    let dir = subject(manifest, &[("a.cpp", source)]);
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    let statuses = [MutantStatus::Valid, MutantStatus::Invalid, MutantStatus::Equivalent, MutantStatus::Duplicate];
    statuses.into_par_iter().for_each(|status| {
        let mutant = dataset.details.mutants.iter().rfind(|mutant| mutant.status == status).unwrap();
        let finding = explain(dir.path(), "T2", Some(&mutant.mutant), &Options::default()).unwrap().finding;
        assert_eq!(finding.outcome(), measured(&dataset, "T2", &mutant.mutant));
        match (status, finding) {
            (MutantStatus::Valid, _) | (MutantStatus::Equivalent, Finding::Equivalent) => {}
            (MutantStatus::Invalid, Finding::Invalid { message }) => assert!(message.contains("error"), "{message}"),
            (MutantStatus::Duplicate, Finding::Duplicate { of }) => assert!(measured(&dataset, "T2", &of).is_some()),
            other => panic!("{other:?}"),
        }
    });
}

#[test]
fn sampled_cells_of_a_bundled_subject_have_the_measured_outcome() {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../subjects/prime");
    let mut options = Options::default();
    options.sample = Some(SampleSize::Count(40));
    let dataset = measure(std::slice::from_ref(&dir), &options, &Silent).unwrap().remove(0);
    let (names, mut rng) = (dataset.kills.as_ref().unwrap().columns(), Seed::new(1).rng());
    let mut cells: Vec<(&str, &str)> = Vec::new();
    for _ in 0..1000 {
        let cell = (&*dataset.tests[rng.below(dataset.tests.len())], &*names[rng.below(names.len())]);
        let outcome = |(test, mutant): &(&str, &str)| measured(&dataset, test, mutant);
        if !cells.iter().any(|known| outcome(known) == outcome(&cell)) {
            cells.push(cell);
        }
    }
    assert!(cells.len() >= 3, "{cells:?}");
    cells.into_par_iter().for_each(|(test, mutant)| {
        let finding = explain(&dir, test, Some(mutant), &options).unwrap().finding;
        assert_eq!(finding.outcome(), measured(&dataset, test, mutant), "{test} {mutant}");
    });
}
