//! Dataset folders, clean and as people save them.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitelab_formats::{FolderLock, Sheet, TomlFile, dataset_files, read_dataset, read_test_list, read_text};
use suitelab_model::details::{DecisionCount, Mutant, MutantStatus, Outcome};
use suitelab_model::{Dataset, Matrix, Result, Rng, Seed};

fn read(files: &[(&str, &str)]) -> Result<Dataset> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    read_dataset(folder.path())
}

#[track_caller]
fn refused(files: &[(&str, &str)], cause: &str) {
    let error = read(files).unwrap_err().to_string();
    assert!(error.contains(cause) && error.contains("help:"), "{error}");
}

#[test]
fn files_join_by_name_in_the_order_of_the_first() {
    let dataset = read(&[("faults.csv", "test,F\na,1\nb,0\n"), ("branch.csv", "test,B\nb,1\na,?\n")]).unwrap();
    assert_eq!(dataset.tests, ["b", "a"]);
    assert_eq!(dataset.faults, Some(Matrix::new(vec!["F".into()], [vec![], vec![0]])));
    assert!(dataset.criteria["branch"].unknown().unwrap().get(1, 0));
}

#[test]
fn an_empty_cell_is_unknown_where_zeros_are_spelled_out() {
    let expected = read(&[("line.csv", "test,A,B\na,?,1\nb,1,0\n")]).unwrap().criteria;
    for text in ["test,A,B\na,,1.0\nb,1.0,0.0\n", "test,item,value\na,A,\na,B,1\nb,A,1\nb,B,0\n"] {
        let dataset = read(&[("line.csv", text)]).unwrap();
        assert_eq!(dataset.criteria, expected);
        assert_eq!(dataset.caveats, ["In line.csv, the table spells out zeros, so its empty cells are unknown: 1."]);
    }
    let ticked = read(&[("line.csv", "test,A,B\na,,x\nb,x,\n")]).unwrap();
    assert!(ticked.criteria["line"].unknown().is_none() && ticked.caveats.is_empty());
}

#[test]
fn kills_that_cannot_list_survivors_say_so() {
    for (name, text, has_caveat) in [
        ("kills.txt", "1 5\n9\n", true),
        ("kills.csv", "test,mutant\na,M1\nb,M5\n", true),
        ("kills.csv", "test,M1,M2\na,1,0\nb,0,1\n", false),
        ("faults.txt", "1 5\n9\n", false),
    ] {
        let caveats = read(&[(name, text)]).unwrap().caveats;
        assert_eq!(caveats.iter().any(|caveat| caveat.contains("survive")), has_caveat, "{text}");
    }
}

#[test]
fn sparse_lines_are_t1_onwards_unless_tests_are_named() {
    let line = ("line.txt", "10 9 10 \n\n99999999999\n\n");
    let dataset = read(&[line, ("faults.csv", "test,F\nt3,1\nt1,0\nt2,0\n")]).unwrap();
    assert_eq!(dataset.tests, ["t3", "t1", "t2"]);
    let columns = ["9", "10", "99999999999"].map(String::from).to_vec();
    assert_eq!(dataset.criteria["line"], Matrix::new(columns, [vec![2], vec![0, 1], vec![]]));

    let named = read(&[line, ("tests.csv", "test,Cost (s)\nz,1\ny,2.5\nx,0\n")]).unwrap();
    assert_eq!(named.criteria["line"].row(0), [0, 1]);
    assert_eq!(named.costs, Some(vec![1.0, 2.5, 0.0]));
}

#[test]
fn saved_forms_equal_the_clean_one() {
    let clean = read(&[("branch.csv", "test,B1,B2\nT1,1,0\nT2,0,1\n")]).unwrap();
    for (name, text) in [
        ("Branch.CSV", "\u{feff}Coverage, as printed;;\r\n;;\r\nTest Case;B1;B2\r\nT1;×;\r\n\r\nT2;;x\r\n;;\r\n"),
        ("branch.csv", "test,B1,B2\nT1,x,-\nT2,-,x\n"),
        ("branch.csv", "B1,test,B2\n1.00E+00,T1,0.0\n0,T2,1\n"),
        ("branch.txt", "Test\tB1\tB2\r\nT1\t1\t0\r\nT2\t0\t1\r\n"),
        ("branch.tsv", "\tB1\tB2\t\n T1 \tTRUE\tfalse\t\nT2\t0\t*\t"),
    ] {
        assert_eq!(read(&[(name, text)]).unwrap(), clean, "{text:?}");
    }
}

#[test]
fn doubtful_files_are_refused_with_the_cause() {
    refused(&[("a.csv", "T1,1,0\nT2,0,1\n")], "no header");
    refused(&[("a.csv", "test,R\nT1,1\n\nT1,0\n")], "a.csv:4: test \"T1\" has a second row");
    refused(&[("a.csv", "test,R\n,1\n")], "no test name");
    refused(&[("a.csv", "test,R,R\nT1,1,0\n")], "two columns");
    refused(&[("a.csv", "test,R,S\nT1,1\n")], "2 cells");
    refused(&[("a.csv", "test,R\nT1,2\n")], "column \"R\" has \"2\"");
    refused(&[("a.csv", "test,R\nT1,1\n"), ("b.csv", "test,R\nt1,1\n")], "no row for \"T1\"");
    refused(&[("a.txt", "1\n2\n"), ("b.txt", "1\n")], "2 lines");
    refused(&[("a.txt", "1\n2\n \n")], "a.txt:3: this empty line could be a test");
    refused(&[("a.txt", "1,2\n")], "comma");
    refused(&[("tests.csv", "test,cost\nT1,-1\n")], "the cost of \"T1\" is \"-1\"");
    refused(&[("a.txt", "1\n"), ("dataset.toml", "format_version = 99")], "newer");
    refused(&[("a.txt", "1\n"), ("dataset.toml", "format_version = 2\ncaveats = 7")], "newer");
    refused(&[], "no matrix");
    refused(&[("a.txt", "1 0 1\n0 0 1\n")], "table of 0 and 1");
    refused(&[("a.txt", "test R1 R2\nT1 1 1\nT2 0 1\n")], "table of 0 and 1");
    refused(&[("a.txt", "Line coverage\n4 5\n6\n")], "a.txt:1: \"Line\" seems to be a title");
    refused(&[("a.txt", "T1: 4 5\nT2: 6\n")], "a test's name");
    refused(&[("a.txt", "1\n"), ("Faults.xlsx", "")], "save it as faults.csv");
    refused(&[("a.csv", "t\0e\0s\0t\0")], "UTF-8");
}

#[test]
fn tests_in_columns_get_the_flag_that_reads_them() {
    for corner in ["Requirement", "", "Test cases"] {
        refused(&[("a.csv", &format!("{corner},T1,T2\nR1,x,\nR2,,x\n"))], "import table FILE --tests-in-columns");
    }
    refused(&[("a.csv", "test,R\nadds,1\n"), ("b.csv", ",adds\nR,1\n")], "--tests-in-columns");
    assert_eq!(read(&[("transition.csv", "test,T1,T2\nopens,1,0\n")]).unwrap().tests, ["opens"]);
}

#[test]
fn sparse_lines_end_in_any_way_and_mark_unknown_cells() {
    let expected = Matrix::new(vec!["4".into(), "5".into()], [vec![1], vec![], vec![0]]);
    let expected = expected.with_unknown([vec![0], vec![], vec![]]);
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(read(&[("a.txt", &"5 ?4\n\n4\n".replace('\n', end))]).unwrap().criteria["a"], expected);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((256 << 20) + 1).unwrap();
    assert!(TomlFile::read(&file).unwrap_err().to_string().contains("limit of 256 MiB"));
    file.as_file().set_len((4 << 30) + 1).unwrap();
    assert!(read_text(file.path()).unwrap_err().to_string().contains("limit of 4 GiB"));

    let nested = |depth| format!("a = {}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(read(&[("a.txt", "1\n"), ("dataset.toml", &nested(79))]).is_ok());
    for text in [nested(81), nested(100_000), format!("{}a = 1", "a.".repeat(100_000))] {
        refused(&[("a.txt", "1\n"), ("dataset.toml", &text)], "limit of 80 levels");
    }
}

/// Every file of it differs with `name`.
fn named(name: &str) -> Dataset {
    let mut dataset = Dataset::new(vec![name.into()]);
    for criterion in ["a", "b", "c", name] {
        dataset.criteria.insert(criterion.into(), Matrix::new(vec![name.into()], [vec![0]]));
    }
    dataset
}

#[test]
fn a_reader_between_two_writers_sees_one_whole_dataset() {
    let (folder, versions) = (tempfile::tempdir().unwrap(), [named("old"), named("new")]);
    let write = |dataset| dataset_files(dataset).unwrap().write_to(&folder).unwrap();
    write(&versions[0]);
    std::thread::scope(|scope| {
        let writers = versions.each_ref().map(|dataset| scope.spawn(move || (0..60).for_each(|_| write(dataset))));
        while writers.iter().any(|writer| !writer.is_finished()) {
            assert!(versions.contains(&read_dataset(&folder).unwrap()));
            std::thread::yield_now();
        }
    });
    assert!(versions.contains(&read_dataset(&folder).unwrap()));
}

#[test]
fn changes_made_under_the_lock_are_all_kept() {
    let folder = tempfile::tempdir().unwrap();
    dataset_files(&named("t")).unwrap().write_to(&folder).unwrap();
    let add = || {
        let _lock = FolderLock::new(folder.path()).unwrap();
        let mut dataset = read_dataset(&folder).unwrap();
        dataset.caveats.push("one more".into());
        dataset_files(&dataset).unwrap().write_to(&folder).unwrap();
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| add()));
        }
    });
    assert_eq!(read_dataset(&folder).unwrap().caveats.len(), 40);
}

const NAME: &str = "[a-cX1=+@'\",;#×é?-]([a-c ,;\t\n\"'/:]{0,4}[a-c1\"'])?";

fn datasets() -> impl Strategy<Value = Dataset> {
    (btree_set(NAME, 1..6), btree_set(NAME, 1..6), vec(0..3u8, 25), vec(0..9000u32, 5)).prop_map(
        |(tests, columns, cells, costs)| {
            let mut dataset = Dataset::new(tests.into_iter().collect());
            let rows = |mark| -> Vec<Vec<u32>> {
                let row = |row: &[u8]| (0..columns.len() as u32).filter(|&it| row[it as usize] == mark).collect();
                cells.chunks(5).take(dataset.tests.len()).map(row).collect()
            };
            let matrix = Matrix::new(columns.iter().cloned().collect(), rows(1)).with_unknown(rows(2));
            dataset.costs = Some(costs[..matrix.len()].iter().map(|&cost| f64::from(cost) / 1000.0).collect());
            dataset.criteria.insert("line".into(), matrix);
            dataset
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2018), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_sparse_line_is_its_words_whatever_their_length_and_the_space_between(
        ids in vec("[a-cé][a-cé?\u{1}]{0,18}|0?[0-9]", 1..8),
        lines in vec(vec((0..8usize, "[?]?", "( | | |\t|  |\u{b}|\u{a0}|\u{2003})"), 1..30), 1..6),
    ) {
        let id = |number: usize| ids[number % ids.len()].as_str();
        let mut columns: Vec<&str> = lines.iter().flatten().map(|word| id(word.0)).collect();
        columns.sort_by_key(|&id| (id.len(), id));
        columns.dedup();
        let (mut text, mut ones, mut unknown) = (String::new(), Vec::new(), Vec::new());
        for words in &lines {
            text.extend(words.iter().flat_map(|(number, mark, space)| [mark, id(*number), space]).chain(["\n"]));
            let has = |column: u32, mark: &str| {
                words.iter().any(|it| id(it.0) == columns[column as usize] && it.1 == mark)
            };
            let all = || 0..columns.len() as u32;
            ones.push(all().filter(|&column| has(column, "")).collect::<Vec<_>>());
            unknown.push(all().filter(|&column| has(column, "?") && !has(column, "")).collect::<Vec<_>>());
        }
        let expected = Matrix::new(columns.into_iter().map(str::to_owned).collect(), ones).with_unknown(unknown);
        match read(&[("a.txt", &text)]) {
            Ok(dataset) => prop_assert_eq!(&dataset.criteria["a"], &expected),
            Err(error) => prop_assert!(["a title", "0 and 1"].iter().any(|it| error.to_string().contains(it))),
        }
    }

    /// A table as suitelab writes it takes a shorter way through the reader, which a quoted header bars.
    #[test]
    fn quotes_in_the_header_change_no_matrix_and_no_error(
        rows in vec(("t[0-9]{1,2}|t[0-9]{1,2}|Total|e\u{301}|é|[ 't\"=,]{0,3}", "(,[01]){3}|(,[01]){3}|(,[01?2]?){2,4}"), 1..4),
        end in "\n|\n|\r\n|\r|\n\n",
    ) {
        let body: String = rows.iter().flat_map(|(name, cells)| [&end, name, cells]).map(String::as_str).collect();
        let folder = tempfile::tempdir().unwrap();
        let [plain, quoted] = ["test,a,b,c", "test,a,b,\"c\""].map(|header| {
            std::fs::write(folder.path().join("line.csv"), format!("{header}{body}")).unwrap();
            read_dataset(&folder).map_err(|error| error.to_string())
        });
        prop_assert_eq!(plain, quoted);
    }

    #[test]
    fn odd_names_and_unknown_cells_come_back(dataset in datasets()) {
        let folder = tempfile::tempdir().unwrap();
        dataset_files(&dataset).unwrap().write_to(&folder).unwrap();
        prop_assert_eq!(read_dataset(&folder).unwrap(), dataset);
    }

    #[test]
    fn a_damaged_file_is_refused_by_name_or_gives_a_row_to_each_test(
        victim in 0..5usize,
        edits in vec((any::<prop::sample::Index>(), 0..4usize, vec(prop::sample::select(&b"01?\",;\t\r\n \0\xff=t"[..]), 0..3)), 1..4),
    ) {
        let files = [
            ("branch.csv", "test,B1,B2\nt1,1,?\nt2,0,1\n"),
            ("line.txt", "1 2 ?3\n3\n"),
            ("tests.csv", "test,cost\nt1,1.5\nt2,2\n"),
            ("dataset.toml", "format_version = 1\ncaveats = ['a']\n"),
            (".order", "t2\nt1\n"),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (index, (name, text)) in files.into_iter().enumerate() {
            let mut bytes = text.as_bytes().to_vec();
            for (place, removed, added) in edits.iter().filter(|_| index == victim) {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), added.iter().copied());
            }
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let outcome = read_dataset(&folder).and_then(|dataset| {
            assert!(dataset.criteria.values().all(|matrix| matrix.len() == dataset.tests.len()));
            read_test_list(&folder.path().join(".order"), &dataset)
        });
        match outcome {
            Ok(order) => prop_assert!([&[1, 0][..], &[0, 1], &[0], &[1]].contains(&order.as_slice())),
            Err(error) => {
                let error = error.to_string();
                prop_assert!(error.starts_with(folder.path().to_str().unwrap()) && error.contains("help:"), "{}", error);
            }
        }
    }
}

fn random_matrix(rng: &mut Rng, tests: usize, width: usize) -> Matrix {
    let rows: Vec<Vec<u32>> = (0..tests).map(|_| (0..3).map(|_| rng.below(width) as u32).collect()).collect();
    Matrix::new((0..width).map(|column| format!("={}", width - column)).collect(), rows)
}

#[test]
fn matrices_are_written_in_the_documented_forms() {
    let written = |width: usize, file: &str| {
        let mut dataset = Dataset::new(["t1", "a,\"b", "=c", " d"].map(String::from).into());
        let columns = (0..width).map(|column| format!("R{column}")).collect();
        let matrix = Matrix::new(columns, [vec![0, 1], vec![], vec![1], vec![]]);
        dataset.criteria.insert("line".into(), matrix.with_unknown([vec![], vec![], vec![0], vec![1]]));
        let files = dataset_files(&dataset).unwrap();
        String::from_utf8(files.iter().find(|(path, _)| *path == file).unwrap().1.to_vec()).unwrap()
    };
    assert_eq!(written(2, "line.csv"), "test,R0,R1\nt1,1,1\n\"a,\"\"b\",0,0\n'=c,?,1\n' d',0,?\n");
    assert_eq!(written(500_001, "line.txt"), "R0 R1\n\nR1 ?R0\n?R1\n");
}

#[test]
fn a_written_dataset_reads_back_whole() {
    let mut rng = Seed::new(2018).rng();
    for (tests, width) in [(1, 1), (5, 9), (300, 7000)] {
        let mut dataset = Dataset::new((0..tests).map(|test| format!("@t, \"{test}\";\tx")).collect());
        let line = random_matrix(&mut rng, tests, width);
        let unknown: Vec<_> = line.iter().map(|row| (0..width as u32).find(|column| !row.contains(column))).collect();
        dataset.criteria.insert("line".into(), line.with_unknown(unknown));
        dataset.kills = Some(random_matrix(&mut rng, tests, 2));
        dataset.costs = Some((0..tests).map(|_| rng.unit()).collect());
        dataset.attributes.insert("input".into(), vec![" -1 2\n".into(); tests]);
        dataset.caveats.push("a caveat".into());
        dataset.details.mutant_outcomes = vec![vec![Outcome::OverBudget, Outcome::NotReached]; tests];
        dataset.details.decisions.push(DecisionCount { test: tests - 1, times_true: 3, ..Default::default() });
        let mutant = Mutant { replacement: "-x".into(), status: MutantStatus::Invalid, ..Default::default() };
        dataset.details.mutants.push(mutant);

        let (folder, files) = (tempfile::tempdir().unwrap(), dataset_files(&dataset).unwrap());
        assert_eq!(files.iter().any(|(path, _)| path == "line.txt"), width > 1000);
        files.write_to(&folder).unwrap();
        assert!(read_dataset(&folder).unwrap() == dataset, "{tests} × {width}");
    }
}

#[test]
#[ignore = "needs the corpus in SUITELAB_CORPUS"]
fn the_corpus_has_the_sizes_that_its_index_gives() {
    let corpus = std::path::PathBuf::from(std::env::var("SUITELAB_CORPUS").unwrap()).join("matrices");
    let index = Sheet::read(&corpus.join("index.csv"), "subject", |header| header[0] == "subject").unwrap();
    for row in index.rows().map(Result::unwrap) {
        let dataset = read_dataset(corpus.join(row.cell(0))).unwrap();
        let matrix = dataset.criterion(row.cell(1)).unwrap();
        let empty = matrix.iter().filter(|row| row.is_empty()).count();
        let found = [matrix.len(), matrix.width(), empty, dataset.faults.as_ref().unwrap().width()];
        assert_eq!(found, [2, 3, 4, 5].map(|column| row.cell(column).parse::<usize>().unwrap()), "{}", row.cell(0));
    }
}
