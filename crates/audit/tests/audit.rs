//! The audit's findings, against values that were worked out apart from this code.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use suitelab_audit::audit;
use suitelab_experiment::{Results, Study, Subject, run};
use suitelab_formats::Files;
use suitelab_model::{FaultSet, Metric, Result, Silent};
use suitelab_runner::{Options, measure};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The bundled studies, on prime and pushdown alone.
static STUDIES: LazyLock<Vec<(String, Results)>> = LazyLock::new(|| {
    let names = ["prime", "pushdown"];
    let datasets = measure(&names.map(|name| root().join("subjects").join(name)), &Options::default(), &Silent);
    let subjects: Vec<Subject> = names.iter().zip(datasets.unwrap()).map(|(name, it)| Subject::new(name, it)).collect();
    let results = |name: &str| {
        let mut study = Study::load(root().join(format!("experiments/{name}.toml"))).unwrap();
        study.sources.retain(|source| names.contains(&&*source.name));
        let used = subjects.iter().filter(|it| study.sources.iter().any(|source| *source.name == *it.name));
        let used = used.cloned().collect();
        (name.to_owned(), run(study, used, &Silent).unwrap())
    };
    ["case-prime", "case-pushdown", "chapter-4", "chapter-5", "chapter-6"].map(results).into()
});

static AUDIT: LazyLock<Files> = LazyLock::new(|| audit(&root().join("experiments/printed"), &STUDIES).unwrap());

fn file<'a>(files: &'a Files, path: &str) -> &'a [u8] {
    files.iter().find(|file| file.0 == path).unwrap().1
}

fn rows(files: &Files, path: &str) -> Vec<Vec<String>> {
    let mut reader = csv::Reader::from_reader(file(files, path));
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// A check's cells, as row, column, printed, recomputed and whether they agree.
fn cells(files: &Files, check: &str) -> Vec<Vec<String>> {
    rows(files, "cells.csv").into_iter().filter(|row| row[0] == check).map(|row| row[1..].to_vec()).collect()
}

/// Asserts how many cells a check has, and all that disagree. Recomputed numbers are rounded to `digits`.
#[track_caller]
fn finds(check: &str, count: usize, digits: i32, expected: &[&str]) {
    let (cells, scale) = (cells(&AUDIT, check), 10f64.powi(digits));
    let shown = |text: &str| text.parse().map_or(text.to_owned(), |it: f64| ((it * scale).round() / scale).to_string());
    let describe = |cell: &Vec<String>| format!("{} {}: {} -> {}", cell[0], cell[1], cell[2], shown(&cell[3]));
    let found: Vec<String> = cells.iter().filter(|cell| cell[4] == "no").map(describe).collect();
    assert_eq!(found, expected);
    assert_eq!(cells.len(), count);
}

fn agreeing(check: &str, column: &str) -> usize {
    cells(&AUDIT, check).iter().filter(|cell| cell[1] == column && cell[4] == "yes").count()
}

#[track_caller]
fn says(sentence: &str) {
    assert!(std::str::from_utf8(file(&AUDIT, "index.html")).unwrap().contains(sentence), "{sentence}");
}

#[test]
fn no_test_detects_f2_of_prime() {
    finds("faults-4.2", 4, 0, &["F2 Is a fault: yes -> no"]);
    says("changes the output in 0 of our 210 tests");
}

#[test]
fn sbga_loses_no_fault_of_prime_from_the_printed_clusters_and_one_from_its_thresholds() {
    let recomputed = |row: &str| {
        let cells = cells(&AUDIT, "sbga-4.3").into_iter().filter(|cell| cell[0].starts_with(row));
        cells.map(|cell| cell[3].chars().take(14).collect::<String>()).collect::<Vec<_>>()
    };
    assert_eq!(recomputed("Printed clusters, measured"), ["T1 T2 T3 T4 T5", "0"]);
    assert_eq!(recomputed("Two clusters"), ["T2 T3 T4 T5", "33.33333333"]);
    // Counting down from 2 reaches a divisor of 1, which changes the output only for a prime that enters the loop: 7.
    says("Our two clusters lose F3, which only T1 detects.");
    says("also holds T4, which covers 3 of those 3 edges");
    says("a commonality of at most 0.83");
}

#[test]
fn t6_of_prime_runs_as_t3_does() {
    let paths = ["T1 Same path as: T6 -> none", "T3 Same path as: none -> T6", "T6 Same path as: T1 -> T3"];
    finds("paths-4.4", 6, 0, &paths);
    finds("twins-4.5", 10, 2, &["T4–T6 M_B: 0.42 -> 0.66"]);
}

#[test]
fn divergences_and_signatures_follow() {
    finds("divergence-4.5", 30, 2, &[]);
    finds("signatures-4.6", 30, 2, &[]);
}

#[test]
fn only_t3_and_t6_are_similar() {
    says("Similar under the thresholds: T3–T6.");
    assert_eq!(agreeing("labels-4.7", "Label"), 7);
}

#[test]
fn table_4_8_gives_t2_two_more_paths() {
    let covered = "T2 Covered: P1 P2 P4 P7 P8 P12 P13 -> P1 P2 P4 P7 P8";
    finds("paths-4.8", 15, 0, &[covered, "T2 Count: 7 -> 5", "T2 Unique: P2 P4 P12 P13 -> P2 P4"]);
}

#[test]
fn every_wrong_output_inside_the_array_is_printed() {
    says("Wrong outputs that are not printed: none.");
    says("the output does not change: F3 on T7, F3 on T11.");
    assert_eq!(["F4", "F5", "F6", "F7"].map(|fault| agreeing("faults-5.4", fault)), [12; 4]);
}

#[test]
fn coverage_follows_from_running_pushdown() {
    finds("statements-5.5", 156, 0, &[]);
    finds("totals-5.5", 36, 0, &["T12 Statements: 7 -> 10"]);
    finds("mcdc-5.7", 168, 0, &["T4 FF: 0 -> 1", "T6 FF: 0 -> 1", "T8 FF: 0 -> 1"]);
}

#[test]
fn running_pushdown_confirms_the_mended_branches() {
    let t2 = ["T2 B9: 0 -> 1", "T2 B10: 1 -> 0"];
    let t9 = ["T9 B11: 1 -> 0", "T9 B12: 0 -> 1", "T9 B14: 1 -> 0", "T9 B15: 0 -> 1"];
    finds("branches-5.8", 228, 0, &[&t2[..], &t9].concat());
    says("mended: T2 B9, T2 B10, T9 B11, T9 B12, T9 B14, T9 B15.");
    says("Mending leaves 3 that disagree, of 10.");
}

#[test]
fn table_5_9_is_jaccard_and_not_dice() {
    let expected = [
        "T2–T5 Branch: 0.54 -> 0.64",
        "T2–T6 Branch: 0.41 -> 0.36",
        "T9–T11 Branch: 0.63 -> 0.58",
        "T11–T12 Statement: 0.4 -> 0.5",
    ];
    finds("similarity-5.9", 198, 2, &expected);
    // The two measures are equal only at 0 and 1, and two pairs are duplicates.
    assert_eq!(["Statement", "MC/DC", "Branch"].map(|column| agreeing("dice-5.9", column)), [2; 3]);
}

#[test]
fn diversities_and_levels_follow_from_table_5_9() {
    finds("diversity-5.10", 66, 2, &["T2–T3 Diversity: 0.49 -> 0.47", "T4–T12 Diversity: 0.27 -> 0.37"]);
    finds("levels-6.5", 198, 3, &[]);
}

#[test]
fn t8_stands_alone_in_ts_2() {
    finds("clusters-5.11", 10, 0, &["TS-2 C1 Tests: T3 T4 T8 T9 -> T3 T4 T9 | T8"]);
    says("In TS-2, the nearest test to T8 is at 0.37.");
}

#[test]
fn most_mcdc_weights_do_not_follow() {
    assert_eq!(["Branch", "Statement"].map(|column| agreeing("weights-5.12", column)), [12, 11]);
    assert!(cells(&AUDIT, "weights-5.12").contains(&["T12", "Statement", "7", "10", "no"].map(String::from).into()));
    assert!(agreeing("weights-5.12", "MC/DC") < 6);
}

#[test]
fn table_6_9_holds_ranks() {
    assert_eq!(["Read as ranks", "Read as a sequence"].map(|reading| agreeing("ranks-6.9", reading)), [18, 0]);
    assert_eq!(agreeing("orders-6.9", "Read as ranks"), 10);
}

#[test]
fn table_6_10_reads_them_as_sequences() {
    assert_eq!(["Read as ranks", "Read as a sequence"].map(|reading| agreeing("apfd-6.10", reading)), [0, 19]);
    says("Under neither reading: PS2 C-I, PS4 C-I, PS6 C-III.");
    let means = rows(&AUDIT, "tables/means-6.10.csv");
    let as_ranks = |name| format!("{:.2}", means.iter().find(|it| it[0] == name).unwrap()[3].parse::<f64>().unwrap());
    assert_eq!(["P1", "P2–P4", "PS1–PS6", "Expected at random"].map(as_ranks), ["88.69", "80.36", "76.79", "78.33"]);
    says("Read as ranks, PS1–PS6 are on average below P1 and below P2–P4.");
    // PS2 ties: its first detections sum to 21, 19 and 20, against 20 for each of P2 to P4.
    says("match or beat P2–P4 as ranks: PS2, PS3, PS5.");
}

#[test]
fn triangle_repeats_pushdown() {
    let first = &rows(&AUDIT, "tables/repeats-6.11.csv")[0];
    assert_eq!(first[..2], ["Triangle", "Pushdown"]);
    assert!(first[3].starts_with("P1, P2, P3, P4"));
}

#[test]
fn three_cells_of_the_t_tests_do_not_follow() {
    let expected = [
        "5.14 (b) Two-tailed critical t: 1.882157 -> 2.262157",
        "6.12 Two-tailed p: 0.021811 -> 0.061811",
        "6.12 Two-tailed critical t: 2.376445 -> 2.776445",
    ];
    finds("t-tests", 70, 6, &expected);
}

#[test]
fn ten_claims_follow_under_the_thesiss_rule_and_five_under_the_strict_one() {
    let found = |rule: &str, direction: &str| {
        let cells = cells(&AUDIT, "claims").into_iter().filter(|cell| cell[1].contains(rule) && cell[3] == direction);
        cells.map(|mut cell| cell.remove(0)).collect::<Vec<_>>()
    };
    assert_eq!([found("thesis", "supported").len(), found("strict", "supported").len()], [10, 5]);
    assert_eq!(found("thesis", "reversed"), ["4.12 (c)"]);
    assert_eq!(found("thesis", "no difference detected"), ["4.12 (d)", "5.14 (a)", "6.12"]);
    // The text accepts these, and the rule does not.
    let expected = [
        "4.12 (b) Under the strict rule: supported -> no difference detected",
        "4.12 (c) Under the thesis's rule: supported -> reversed",
        "4.12 (c) Under the strict rule: supported -> no difference detected",
        "4.13 (c) Under the strict rule: supported -> no difference detected",
        "5.14 (b) Under the strict rule: supported -> no difference detected",
        "5.15 (a) Under the strict rule: supported -> no difference detected",
        "5.15 (b) Under the strict rule: supported -> no difference detected",
        "6.12 Under the thesis's rule: supported -> no difference detected",
        "6.12 Under the strict rule: supported -> no difference detected",
    ];
    finds("claims", 28, 0, &expected);
    says("SSR is 67.6 for SBGA and 75.6 for HGS_du");
    says("Significant one-tailed only: 5.14 (b), 6.12.");
}

#[test]
fn table_5_15_b_has_other_means() {
    finds("summaries", 24, 3, &["5.15 (b) Baseline: 24.93 -> 31.65", "5.15 (b) Proposed: 17.66 -> 16.331"]);
    finds("samples", 18, 4, &["5.15 (b) Mean: 16.331 -> 17.665", "5.15 (b) Variance: 107.2575 -> 155.6729"]);
}

#[test]
fn the_replication_has_students_interval_on_both_fault_sets() {
    for (number, study, technique, metric, printed) in [
        ("4.11", 2, "HGS-du", Metric::Fdl, 43.92),
        ("5.13", 3, "SB-TSO", Metric::Ssr, 51.64),
        ("6.11", 4, "P1", Metric::Apfd, 68.724),
    ] {
        let table = rows(&AUDIT, &format!("tables/replication-{number}.csv"));
        assert!(table.iter().all(|row| !row[5].is_empty() && !row[8].is_empty()));
        let row = table.iter().find(|row| row[0] == technique && row[1] == metric.title()).unwrap();
        let mut expected = vec![printed];
        for set in [FaultSet::Seeded, FaultSet::Mutants] {
            let results = &STUDIES[study].1;
            let of = |name| {
                results.subject_mean(&results.study.designs[0], name, technique, Some(set), metric).unwrap().value
            };
            let (a, b) = (of("prime"), of("pushdown"));
            // With one degree of freedom, Student's distribution is Cauchy's.
            let (mean, half) = ((a + b) / 2.0, (0.475 * std::f64::consts::PI).tan() * (a - b).abs() / 2.0);
            expected.extend([mean, mean - half, mean + half]);
        }
        for (found, expected) in row[4..].iter().zip(expected) {
            assert!((found.parse::<f64>().unwrap() - expected).abs() < 1e-5, "{number}: {found} {expected}");
        }
    }
}

/// The audit of a copy of the printed figures with one change.
fn changed(path: &str, from: &str, to: &str) -> Result<Files> {
    let copy = tempfile::tempdir().unwrap();
    for folder in ["prime", "pushdown", "tables"] {
        fs::create_dir(copy.path().join(folder)).unwrap();
        for entry in fs::read_dir(root().join("experiments/printed").join(folder)).unwrap().map(|it| it.unwrap()) {
            fs::copy(entry.path(), copy.path().join(folder).join(entry.file_name())).unwrap();
        }
    }
    let text = fs::read_to_string(copy.path().join(path)).unwrap();
    assert!(text.contains(from), "{path}: {from}");
    fs::write(copy.path().join(path), text.replacen(from, to, 1)).unwrap();
    audit(copy.path(), &STUDIES)
}

#[test]
fn changing_one_printed_cell_changes_which_cells_agree() {
    for (path, from, to, check) in [
        ("prime/edge.csv", "T5,1", "T5,0", "paths-4.8"),
        ("pushdown/statement.csv", "T1,1", "T1,0", "similarity-5.9"),
        ("pushdown/faults.csv", "T1,0", "T1,1", "apfd-6.10"),
        ("tables/singh-4.5-pair-metrics.csv", "M_CF,0.88", "M_CF,0.87", "divergence-4.5"),
        ("tables/singh-5.9-similarity.csv", "statement,0.55", "statement,0.57", "levels-6.5"),
        ("tables/singh-6.10-apfd.csv", "P1,74.40", "P1,88.69", "apfd-6.10"),
        ("tables/singh-t-tests.csv", "0.021811", "0.061811", "t-tests"),
        ("tables/singh-t-tests.csv", "54.17,", "54.18,", "t-tests"),
        ("tables/singh-claims.csv", "6.12,yes", "6.12,no", "claims"),
    ] {
        let verdicts = |files: &Files| cells(files, check).into_iter().map(|mut it| it.remove(4)).collect::<Vec<_>>();
        assert_ne!(verdicts(&changed(path, from, to).unwrap()), verdicts(&AUDIT), "{path}: {to}");
    }
    assert!(changed("tables/singh-claims.csv", "yes", "yes").unwrap() == *AUDIT);
}

#[test]
fn a_broken_cell_is_refused_with_its_place() {
    for (path, from, to) in
        [("tables/singh-6.10-apfd.csv", "74.40", "high"), ("tables/singh-6.9-ranks.csv", "P1,2", "P1,13")]
    {
        let message = changed(path, from, to).unwrap_err().to_string();
        assert!(message.contains(&format!("{path}:2")), "{message}");
    }
}
