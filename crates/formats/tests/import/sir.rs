//! SIR's fault matrices.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitelab_formats::import;
use suitelab_model::{Dataset, Result};

fn read(bytes: impl AsRef<[u8]>) -> Result<Dataset> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Ok(import::sir(&[file.path().to_owned()])?.dataset)
}

fn write(rows: &[Vec<bool>]) -> String {
    let mut text = format!("\t{} listversions\n\t{} listtests\n", rows[0].len(), rows.len());
    text.extend((0..rows.len()).map(|test| format!("-P [v1: {test}] -I [in/{test}]\n")));
    // SIR sorts tests and versions as text.
    let sorted = |count: usize, first: usize| {
        let mut places: Vec<usize> = (0..count).collect();
        places.sort_by_key(|place| (place + first).to_string());
        places
    };
    for test in sorted(rows.len(), 0) {
        text += &format!("unitest{test}:\n");
        let cell = |version: usize| format!("v{}:\n\t{}\n", version + 1, u8::from(rows[test][version]));
        text.extend(sorted(rows[0].len(), 1).into_iter().map(cell));
    }
    text
}

#[test]
fn a_matrix_that_contradicts_its_counts_is_refused_at_the_line() {
    let text = write(&[vec![true, false], vec![false, true]]);
    for (from, to, message) in [
        ("2 listversions", "3 listversions", ":10: expected one of v1 to v3, not \"unitest1\""),
        ("2 listtests", "99999999999 listtests", ":2: expected the count of tests"),
        ("unitest1", "unitest0", ":10: unitest0 comes a second time"),
        ("unitest1", "unitest2", ":10: expected one of unitest0 to unitest1"),
        ("v2:", "v1:", ":8: v1 comes a second time"),
        ("\t0\n", "\t2\n", ":9: expected 0 or 1, not \"2\""),
        ("v2:\n\t1\n", "v2:\n\t1\nunitest2:\n", ":15: the file goes on"),
    ] {
        let error = read(text.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

fn matrices() -> impl Strategy<Value = Vec<Vec<bool>>> {
    (1..12usize).prop_flat_map(|versions| vec(vec(any::<bool>(), versions), 1..12))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_cell_comes_back(rows in matrices(), line_end in "\n|\r\n") {
        let dataset = read(write(&rows).replace('\n', &line_end)).unwrap();
        let faults = dataset.faults.unwrap();
        prop_assert_eq!((faults.len(), faults.width()), (rows.len(), rows[0].len()));
        for (test, row) in rows.iter().enumerate() {
            prop_assert_eq!(&faults.columns()[row.len() - 1], &format!("v{}", row.len()));
            prop_assert_eq!(&dataset.tests[test], &format!("t{}", test + 1));
            prop_assert_eq!(&dataset.attributes["universe"][test], &format!("-P [v1: {test}] -I [in/{test}]"));
            prop_assert_eq!(&(0..row.len()).map(|fault| faults.get(test, fault)).collect::<Vec<_>>(), row);
        }
    }

    #[test]
    fn a_lost_line_or_end_is_refused_and_a_changed_byte_changes_one_cell_at_most(
        rows in matrices(), at: prop::sample::Index, byte: u8,
    ) {
        let text = write(&rows);
        prop_assert!(read(&text[..at.index(text.len() - 1)]).is_err());
        let mut lines: Vec<&str> = text.lines().collect();
        lines.remove(at.index(lines.len()));
        prop_assert!(read(lines.join("\n")).is_err());

        let mut bytes = text.clone().into_bytes();
        bytes[at.index(text.len())] = byte;
        if let Ok(dataset) = read(bytes) {
            let faults = dataset.faults.unwrap();
            let cells = rows.iter().enumerate().flat_map(|(test, row)| (0..row.len()).map(move |fault| (test, fault)));
            prop_assert!(cells.filter(|&(test, fault)| faults.get(test, fault) != rows[test][fault]).count() <= 1);
        }
    }
}
