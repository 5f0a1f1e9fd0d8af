//! Studies that take their suites from files.

use crate::Folder;

const MATRIX: &str = "2 listversions\n4 listtests\n-a 1\n-b  2\n-a 1\n-c 3\n\
    unitest0:\nv1:\n1\nv2:\n0\nunitest1:\nv1:\n0\nv2:\n0\nunitest2:\nv1:\n1\nv2:\n0\nunitest3:\nv1:\n0\nv2:\n1\n";
const TECHNIQUE: &str = "[[prioritize]]\ntechnique = 'original'\n";
const RUN: [&str; 4] = ["run", "study.toml", "--out", "out"];

fn study(suites: &str) -> Folder {
    let folder = Folder::new(&[
        ("study.toml", &format!("datasets = ['p']\noutputs = []\n[suites]\nkind = 'files'\n{suites}\n{TECHNIQUE}")),
        ("matrix", MATRIX),
        ("p/plans/suite10", "t4\nt1\n"),
        ("p/plans/suite2", " -b 2\n-a 1\n-a 1\n-c 3\n"),
        ("p/plans/suite2~", "t1\n"),
        ("p/plans/suite3", ""),
        ("p/plans/universe", "-a 1\n"),
        ("lists/p/a.txt", "t2 t1\n"),
    ]);
    folder.stdout(&["import", "sir", "matrix", "--out", "p"]);
    folder.write("p/line.txt", "1\n2\n1\n3\n");
    folder
}

/// The suite, size and APFD of each trial.
fn trials(folder: &Folder) -> Vec<[String; 3]> {
    let sheet = suitelab_formats::Sheet::read(&folder.path("out/trials.csv"), "", |_| true).unwrap();
    let columns = ["suite", "size", "apfd"].map(|name| sheet.column(name).unwrap());
    sheet.rows().map(Result::unwrap).map(|row| columns.map(|column| row.cell(column).to_owned())).collect()
}

#[test]
fn plans_become_suites_and_are_redrawn_without_their_files() {
    let folder = study("files = 'plans/suite*'");
    folder.stdout(&RUN);
    // APFD is 1 - (2 + 4) / 8 + 1 / 8, and 1 - (1 + 2) / 4 + 1 / 4.
    assert_eq!(trials(&folder), [["suite2", "4", "37.5"], ["suite10", "2", "50.0"]]);
    let page = folder.read("out/index.html");
    assert!(page.contains("one suite from each file of") && page.contains("3 files for each subject"));
    assert!(page.contains("such as suite3, there is no test to take"));

    let before = folder.snapshot("out");
    std::fs::remove_dir_all(folder.path("p")).unwrap();
    folder.stdout(&["report", "out"]);
    assert!(folder.snapshot("out") == before);
}

#[test]
fn a_count_takes_the_first_and_a_placeholder_starts_from_the_study() {
    for (keys, suite) in [("files = './plans/suite*'\ncount = 1", "suite2"), ("files = 'lists/{subject}/*'", "a.txt")] {
        let folder = study(keys);
        folder.stdout(&RUN);
        assert_eq!(trials(&folder).iter().map(|trial| &trial[0]).collect::<Vec<_>>(), [suite]);
    }
}

#[test]
fn a_wrong_pattern_or_line_is_refused_with_its_place() {
    for (keys, words) in [
        ("files = 'plan/*'", "study.toml:3: p: no file matches p/plan/*"),
        ("files = 'plans/*'", "matches the file \"universe\" too"),
        ("files = 'plans/suite*'\ncount = 4", "matches only 3"),
        ("files = 'plans/['", "is no pattern"),
        ("files = 'plans/suite3'", "lists a test that the dataset has"),
        ("files = '../matrix'", "matrix:1: p: \"2 listversions\" is neither"),
        ("", "missing or empty"),
    ] {
        study(keys).refuses(&RUN, words);
    }
}

#[test]
fn parts_made_before_a_plan_changed_do_not_merge() {
    let folder = study("files = 'plans/suite*'");
    for shard in ["1/2", "2/2"] {
        folder.stdout(&[&RUN[..], &["--shard", shard]].concat());
    }
    let merge = ["merge", "study.toml", "--out", "out"];
    folder.write("p/plans/suite10", "t1\nt4\n");
    folder.refuses(&merge, "study");
    folder.write("p/plans/suite10", "t4\nt1\n");
    folder.stdout(&merge);
    assert_eq!(trials(&folder).len(), 2);
}
