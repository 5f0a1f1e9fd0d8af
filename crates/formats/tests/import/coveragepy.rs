use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::Index;
use rusqlite::Connection;
use serde_json::{Map, json};
use suitelab_formats::import::{Imported, Sysmon, coveragepy};
use suitelab_model::{Dataset, ErrorKind, Result};

use crate::coverage_support::{check_whole, covered, expected, folder, grids, rows, seeded};

fn read(content: impl AsRef<[u8]>) -> Result<Imported> {
    coveragepy(&[folder(&[("data", content)]).path().join("data")], Sysmon::Refuse)
}

/// Contexts, each with the lines of m.py that it ran.
type Runs = [(String, Vec<usize>)];

fn database(runs: &Runs) -> Vec<u8> {
    database_with(runs, "")
}

fn database_with(runs: &Runs, statements: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let database = Connection::open(file.path()).unwrap();
    let schema = "PRAGMA synchronous = off; PRAGMA page_size = 512;
        CREATE TABLE coverage_schema (version); INSERT INTO coverage_schema VALUES (7);
        CREATE TABLE meta (key, value); INSERT INTO meta VALUES ('has_arcs', '0');
        CREATE TABLE file (id, path); INSERT INTO file VALUES (4, 'm.py');
        CREATE TABLE context (id, context); CREATE TABLE arc (file_id, context_id, fromno, tono);
        CREATE TABLE line_bits (file_id, context_id, numbits);";
    database.execute_batch(schema).unwrap();
    for ((context, lines), id) in runs.iter().zip(1..) {
        let bits = lines.iter().fold(0u32, |bits, line| bits | (1 << line)).to_le_bytes();
        database.execute("INSERT INTO context VALUES (?, ?)", (id, context)).unwrap();
        database.execute("INSERT INTO line_bits VALUES (4, ?, ?)", (id, &bits[..])).unwrap();
    }
    database.execute_batch(statements).unwrap();
    fs::read(file.path()).unwrap()
}

fn report(runs: &Runs) -> Vec<u8> {
    let lines: BTreeSet<usize> = runs.iter().flat_map(|run| run.1.clone()).collect();
    let contexts = |line| runs.iter().filter(|run| run.1.contains(line)).map(|run| run.0.clone()).collect();
    let contexts: Map<_, _> = lines.iter().map(|line| (line.to_string(), contexts(line))).collect();
    let file = json!({"executed_lines": lines, "missing_lines": [30], "contexts": contexts});
    json!({"meta": {"branch_coverage": false}, "files": {"m.py": file}}).to_string().into_bytes()
}

fn sample() -> Vec<(String, Vec<usize>)> {
    let runs = [("", 1), ("t.py::a[x|y]|setup", 2), ("t.py::a[x|y]|run", 8), ("t.py::b|teardown", 9)];
    runs.map(|(context, line)| (context.to_owned(), vec![line])).into()
}

#[test]
fn phases_make_one_test_and_import_time_makes_none() {
    for content in [database(&sample()), report(&sample())] {
        let Imported { dataset, warnings, .. } = read(content).unwrap();
        assert_eq!(dataset.tests, ["t.py::a[x|y]", "t.py::b"]);
        assert_eq!(rows(&dataset, "line"), ["m.py:2 m.py:8", "m.py:9"]);
        let first = &dataset.details.requirements[0];
        assert_eq!((&*first.file, first.line, &*first.text), ("m.py", 1, "runs outside any test"));
        assert_eq!(dataset.details.requirements[1].text, "runs in a fixture");
        assert!(matches!(&warnings[..], [a, b] if a.contains("no line is run by two") && b.contains("at import: 1;")));
    }
}

fn runs(runs: &[(&str, &[usize])]) -> Vec<(String, Vec<usize>)> {
    runs.iter().map(|&(context, lines)| (context.to_owned(), lines.to_vec())).collect()
}

#[test]
fn data_of_the_sysmon_core_is_refused_unless_it_is_allowed() {
    let import = |data: &[u8], sysmon| {
        let source: &[u8] = b"def f(x):\n    if x > 1:\n        return x\n    return -x\n";
        coveragepy(&[folder(&[("m.py", source), (".coverage", data)]).path().to_owned()], sysmon)
    };
    let is_refused = |result: Result<Imported>| result.is_err_and(|error| error.to_string().contains("CORE=ctrace"));
    // What the cores record for f(1), f(2) and f(3); the third is from two processes under sysmon.
    let sound = runs(&[("", &[1]), ("t::a|run", &[2, 4]), ("t::b|run", &[2, 3]), ("t::c|run", &[2, 3])]);
    let lossy = runs(&[("", &[1]), ("t::a|run", &[2, 4]), ("t::b|run", &[3])]);
    let parallel = [&lossy[..], &sound[3..]].concat();
    let warnings = import(&database(&sound), Sysmon::Refuse).unwrap().warnings;
    assert!(!warnings.concat().contains("sysmon"));
    for data in [database(&lossy), database(&parallel)] {
        assert!(is_refused(import(&data, Sysmon::Refuse)));
        assert!(import(&data, Sysmon::Allow).unwrap().dataset.caveats[0].contains("sysmon"));
    }

    // Without the source, arcs show it, or many tests that share no line.
    let arcs = |first| database_with(&lossy, &format!("INSERT INTO arc VALUES (4, 2, {first}, 2), (4, 2, 2, 4)"));
    assert!(is_refused(read(arcs(2))) && !read(arcs(-1)).unwrap().warnings.concat().contains("sysmon"));
    let many: Vec<_> = (1..=10).map(|test| (format!("t::t{test}|run"), vec![test])).collect();
    assert!(is_refused(read(database(&many))) && is_refused(read(report(&many))));
}

#[test]
fn an_odd_row_or_an_empty_file_is_passed_over_and_counted() {
    let data = database_with(&sample(), "INSERT INTO line_bits VALUES (4, NULL, x'ff')");
    let files = folder(&[(".coverage.1", data), (".coverage.2", Vec::new())]);
    let Imported { dataset, warnings, .. } = coveragepy(&[files.path().to_owned()], Sysmon::Refuse).unwrap();
    assert_eq!(rows(&dataset, "line"), ["m.py:2 m.py:8", "m.py:9"]);
    assert!(warnings.concat().contains("passed over: 2"));
}

#[test]
fn runs_that_become_one_test_are_named() {
    let labelled = runs(&[("3.13|t.py::a|run", &[1]), ("3.14|t.py::a|run", &[2]), ("3.14|t.py::b|run", &[1])]);
    let Imported { dataset, warnings, .. } = read(database(&labelled)).unwrap();
    assert_eq!(dataset.tests, ["t.py::a", "t.py::b"]);
    assert!(matches!(&warnings[..], [only] if only.contains("\"t.py::a\" under \"3.13\" and \"3.14\"")));
    let warnings = read(database(&runs(&[("t.test_a", &[1]), ("t.test_b", &[1])]))).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("all parameters")));
}

#[test]
fn data_without_contexts_is_refused_with_the_way_out() {
    for content in [database(&sample()[..1]), report(&sample()[..1])] {
        assert!(read(content).unwrap_err().to_string().contains("--cov-context=test"));
    }
    let plain = String::from_utf8(report(&sample())).unwrap().replace("contexts", "other");
    assert!(read(plain).unwrap_err().to_string().contains("--show-contexts"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn written_data_reads_back(mut grid in grids()) {
        // A test that ran no line is in no report.
        grid.iter_mut().for_each(|row| row.push(true));
        let runs: Vec<_> = grid.iter().zip(0..).map(|(row, test)| (format!("t{test}"), covered(row).collect())).collect();
        for content in [database(&runs), report(&runs)] {
            let dataset = read(content).unwrap().dataset;
            prop_assert_eq!(rows(&dataset, "line"), expected(&grid, |line| format!("m.py:{line}")));
            check_whole(&dataset);
        }
    }

    #[test]
    fn cut_data_is_refused_and_damaged_data_is_read_or_blamed(at in any::<Index>(), byte in any::<u8>()) {
        for mut content in [database(&sample()), report(&sample())] {
            let end = at.index(content.len());
            prop_assert!(read(&content[..end]).is_err() && read(&content[..end / 512 * 512]).is_err());
            content[end] = byte;
            prop_assert!(read(content).err().is_none_or(|error| error.kind() == ErrorKind::Input));
        }
    }
}

const MODULE: &str = "LIMIT = 3\n\ndef clamp(x):\n    if x > LIMIT:\n        return LIMIT\n    return x\n\n\
    def total(n):\n    return sum(\n        clamp(i) for i in range(n)\n    )\n\ndef unused():\n    return 0\n";
const TESTS: &str = "import pytest, m\n\n@pytest.fixture\ndef big():\n    yield m.clamp(9)\n    m.total(0)\n\n\
    def test_big(big):\n    assert big == 3\n\n@pytest.mark.parametrize('text', ['a|run', 'a b,c'])\n\
    def test_text(text):\n    assert m.total(len(text))\n\nclass TestSmall:\n    def test_one(self):\n        m.clamp(1)\n";

fn cells(dataset: &Dataset) -> BTreeSet<String> {
    let mut cells = BTreeSet::new();
    for criterion in dataset.criteria.keys() {
        for (test, row) in dataset.tests.iter().zip(rows(dataset, criterion)) {
            cells.extend(row.split_whitespace().map(|column| format!("{criterion}\t{test}\t{column}")));
        }
    }
    cells
}

#[test]
#[ignore = "needs pytest-cov"]
fn real_data_agrees_with_the_api_of_coveragepy() {
    for (settings, run, tests) in [
        ("branch = true", "-m pytest --cov --cov-context=test", 4),
        ("context = label", "-m pytest --cov --cov-context=test", 4),
        ("dynamic_context = test_function\nrelative_files = true", "-m coverage run -m pytest", 3),
    ] {
        let settings = format!("[run]\nsource = .\ncore = ctrace\n{settings}\n");
        let project = folder(&[("m.py", MODULE), ("test_m.py", TESTS), (".coveragerc", &settings)]);
        let python = |arguments: Vec<&str>| {
            let output = Command::new("python3").args(arguments).current_dir(&project).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        python(run.split(' ').collect());
        python(vec!["-m", "coverage", "json", "--show-contexts"]);
        let mut truth: BTreeSet<_> =
            python(vec!["-c", include_str!("coveragepy_cells.py")]).lines().map(str::to_owned).collect();

        let Imported { dataset, warnings, .. } = coveragepy(&[project.path().to_owned()], Sysmon::Refuse).unwrap();
        assert!(warnings.concat().contains("own files are measured, such as test_m.py"));
        assert_eq!(dataset.details.sources["m.py"], Vec::from_iter(MODULE.lines()));
        assert_eq!((dataset.tests.len(), &cells(&dataset)), (tests, &truth), "{settings}");
        check_whole(&dataset);

        let dataset = coveragepy(&[project.path().join("coverage.json")], Sysmon::Refuse).unwrap().dataset;
        truth.retain(|cell| cell.starts_with("line"));
        assert_eq!(cells(&dataset), truth, "{settings}");
        assert!(dataset.criteria["line"].columns().contains(&"m.py:14".to_owned()));
    }
}
