use proptest::prelude::*;
use proptest::sample::Index;
use suitelab_formats::import::{Imported, gzoltar};
use suitelab_model::{ErrorKind, Result};

use crate::coverage_support::{check_whole, corpus, expected, folder, grids, rows, seeded};

const REPORT: [&str; 3] = [
    "1 0 0 1 -\n0 1 1 0 +\n",
    "name\na.b$C#f(int,int):7\na.b$C$1#run():7\na.b$C$1#run():12\n$Main#main(java.lang.String[]):3\n",
    "name,outcome,runtime,stacktrace\na.T#t[1,PASS,x],FAIL,1500000000,Error: 1,2\n at T.t\na.T#u,PASS,250,\n",
];

fn read<T: AsRef<[u8]>>([matrix, spectra, tests]: [T; 3]) -> Result<Imported> {
    let files = [("sfl/txt/matrix.txt", matrix), ("sfl/txt/spectra.csv", spectra), ("sfl/txt/tests.csv", tests)];
    gzoltar(&[folder(&files).path().to_owned()])
}

#[test]
fn a_report_gives_lines_verdicts_and_costs() {
    let Imported { dataset, warnings, .. } = read(REPORT).unwrap();
    assert_eq!(dataset.tests, ["a.T#t[1,PASS,x]", "a.T#u"]);
    assert_eq!(rows(&dataset, "line"), ["Main.java:3 a/b/C.java:7", "a/b/C.java:7 a/b/C.java:12"]);
    assert_eq!(dataset.costs, Some(vec![1.5, 2.5e-7]));
    assert_eq!(dataset.attributes["outcome"], ["fail", "pass"]);
    assert_eq!(dataset.faults.as_ref().unwrap().transpose().row(0), [0]);
    assert!(matches!(&warnings[..], [only] if only.contains("4 entries are 3 lines")));
    check_whole(&dataset);
}

#[test]
fn files_that_disagree_are_refused() {
    for (file, from, to, message) in [
        (0, "0 +", "0 -", "matrix.txt:2: the row does not end in +"),
        (0, "1 0 0", "1 0", "matrix.txt:1: the row has 3 cells"),
        (0, "1 0 0", "1 2 0", "neither 0 nor 1"),
        (0, "0 1 1 0 +\n", "", "it has 1 rows"),
        (1, "#", "", "spectra.csv:2: "),
        (1, "a.b$C#f(int,int):7", "\"a.b$C#f(int,int):7\"", "spectra.csv:2: "),
        (2, "a.T#u", "\"a.T#u\"", "tests.csv:4: the name is quoted"),
    ] {
        let mut report = REPORT.map(str::to_owned);
        report[file] = report[file].replace(from, to);
        let error = read(report).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_entry_without_a_line_is_passed_over_with_its_column() {
    let spectra = REPORT[1].replace("#run():7", "#run():-1");
    let Imported { dataset, warnings, .. } = read([REPORT[0], &spectra, REPORT[2]]).unwrap();
    assert_eq!(rows(&dataset, "line"), ["Main.java:3 a/b/C.java:7", "a/b/C.java:12"]);
    assert!(matches!(&warnings[..], [only] if only.contains("passed over: 1") && only.contains("spectra.csv:3")));
}

#[test]
fn rows_are_tests_as_a_runner_knows_them() {
    let tests = "name,outcome,runtime,stacktrace\nT#data,PASS,1000000000,\nU#initializationError,FAIL,1,Error\n\
                 T#text[a\nb],PASS,0,\nT#data,FAIL,2000000000,Error\n";
    let report = ["1 0 +\n0 0 -\n0 1 +\n0 1 -\n", "name\n$C#f():1\n$C#f():2\n", tests];
    let Imported { dataset, warnings, .. } = read(report).unwrap();
    assert_eq!(dataset.tests, ["T#data", "T#text[a b]"]);
    assert_eq!(rows(&dataset, "line"), ["C.java:1 C.java:2", "C.java:2"]);
    assert_eq!(dataset.costs, Some(vec![3.0, 0.0]));
    assert_eq!(dataset.attributes["outcome"], ["fail", "pass"]);
    assert!(matches!(&warnings[..], [a, b] if a.contains("T#data") && b.contains("U#initializationError")));
}

#[test]
fn a_report_of_methods_is_not_taken_for_lines() {
    let spectra = (1..=20).map(|method| format!("$C#f{method}():{method}0\n")).collect::<Vec<_>>().concat();
    let report = [&format!("{}+\n", "1 ".repeat(20)), &spectra, "name,outcome,runtime,stacktrace\nT#t,PASS,1,\n"];
    assert_eq!(Vec::from_iter(read(report).unwrap().dataset.criteria.keys()), ["function"]);
}

#[test]
fn a_cut_file_is_refused_or_reads_the_same() {
    let whole = read(REPORT).unwrap().dataset;
    for (file, text) in REPORT.into_iter().enumerate() {
        for end in 0..text.len() {
            let mut report = REPORT;
            report[file] = &text[..end];
            assert!(read(report).ok().is_none_or(|imported| imported.dataset == whole), "{}", report[file]);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_report_reads_back(grid in grids()) {
        let mut report = ["", "name\n", "name,outcome,runtime,stacktrace\n"].map(str::to_owned);
        report[1].extend((1..=grid[0].len()).map(|line| format!("p$C#f(int,int):{line}\r\n")));
        for (test, row) in grid.iter().enumerate() {
            let (sign, verdict) = if row[0] { ("-\n", "FAIL") } else { ("+\n", "PASS") };
            report[0].extend(row.iter().map(|&hit| if hit { "1 " } else { "0 " }).chain([sign]));
            report[2] += &format!("T#t[{test},x],{verdict},{test},\n");
        }
        let dataset = read(report).unwrap().dataset;
        prop_assert_eq!(rows(&dataset, "line"), expected(&grid, |line| format!("p/C.java:{line}")));
        let failures = grid.iter().filter(|row| row[0]).count();
        prop_assert_eq!(dataset.faults.as_ref().map_or(0, |faults| faults.ones()), failures);
        check_whole(&dataset);
    }

    #[test]
    fn a_damaged_report_is_read_or_blamed(file in 0..3usize, at in any::<Index>(), byte in any::<u8>()) {
        let mut report = REPORT.map(|text| text.as_bytes().to_vec());
        *at.get_mut(&mut report[file]) = byte;
        match read(report) {
            Ok(imported) => prop_assert_eq!(&imported.dataset.attributes["outcome"], &["fail", "pass"]),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Input),
        }
    }
}

/// The counts are from awk.
#[test]
#[ignore = "needs the corpus"]
fn corpus_report_has_the_counted_cells() {
    let dataset = gzoltar(&[corpus("gzoltar/mid/matrix.txt")]).unwrap().dataset;
    let lines = &dataset.criteria["line"];
    assert_eq!((lines.width(), &*lines.columns()[12]), (13, "mypackage/App.java:17"));
    assert_eq!(lines.iter().map(<[u32]>::len).collect::<Vec<_>>(), [6, 6, 8, 7, 6, 6]);
    assert_eq!(dataset.attributes["outcome"], ["fail", "pass", "pass", "pass", "pass", "pass"]);
    assert_eq!(dataset.costs.unwrap()[0], 0.004536873);
}
