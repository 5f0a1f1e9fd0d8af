use suitelab_formats::import::major;

use super::*;

fn files(grid: &[Vec<u8>]) -> Vec<(&'static str, String)> {
    let mutants = || 0..grid[0].len();
    let pairs = |least, end: &str| {
        let of = |mutant| tests_with(grid, mutant, least..=2).into_iter().map(move |test| (test + 1, mutant + 1));
        String::from_iter(mutants().flat_map(of).map(|(test, mutant)| format!("{test},{mutant}{end}\n")))
    };
    let status = |mutant: usize| {
        let status = ["UNCOV", "LIVE", "TIME"][grid.iter().map(|row| row[mutant]).max().unwrap() as usize];
        format!("{},{status}\n", mutant + 1)
    };
    let tests = String::from_iter((0..grid.len()).map(|test| format!("{},p.T[t{test}],5\n", test + 1)));
    let entry = |mutant: usize| format!("{}:LVR:0:POS:p.A@f(int):7:0 |==> 1\n", mutant + 1);
    vec![
        ("killMap.csv", format!("TestNo,MutantNo,[FAIL | TIME | EXC]\n{}", pairs(2, ",TIME"))),
        ("testMap.csv", format!("TestNo,TestName,Runtime\n{tests}")),
        ("mutants.log", mutants().map(entry).collect()),
        ("kill.csv", format!("MutantNo,[FAIL | TIME | EXC | LIVE]\n{}", String::from_iter(mutants().map(status)))),
        ("covMap.csv", format!("TestNo,MutantNo\n{}", pairs(1, ""))),
    ]
}

/// One test that kills the first of two mutants and passes on the second, with one file changed.
fn with(name: &str, text: &str) -> Result<Imported> {
    let mut files = files(&[vec![2, 1]]);
    files.iter_mut().find(|file| file.0 == name).unwrap().1 = text.into();
    import_named(major, &files)
}

#[test]
fn the_log_has_colons_line_breaks_and_offsets() {
    let log = "1:COR:f(a ? b : 1):TRUE:p.A$B@g(int):12:f(a ? b\n : 1) |==> true\n2:LVR:POS:0:p.A:45:1817:2 |==> 0";
    let mutants = with("mutants.log", log).unwrap().dataset.details.mutants;
    let shown = mutants.iter().map(|it| format!("{} {} {} {}", it.file, it.line, it.function, it.original));
    assert_eq!(Vec::from_iter(shown), ["p/A.java 12 p.A$B.g(int) f(a ? b\n : 1)", "p/A.java 45 p.A 2"]);
}

#[test]
fn a_covered_mutant_without_a_status_never_ran() {
    let dataset = with("kill.csv", "MutantNo;;Status\r\n1;;fail\r\n").unwrap().dataset;
    assert_eq!(kills(&dataset), ["p.T.t0 1?"]);
    assert_eq!(dataset.caveats, ["For 1 of 2 mutants no test was run."]);
}

#[test]
fn a_test_that_ran_twice_is_one_test() {
    let imported = with("testMap.csv", "TestNo,TestName\n2,p.T::a[0]\n1,p.T::a[0]").unwrap();
    assert_eq!(kills(&imported.dataset), ["p.T.a[0] 10"]);
    assert!(imported.warnings[0].contains("more than once"));
}

#[test]
fn files_that_disagree_are_refused() {
    refused(with("killMap.csv", "TestNo,MutantNo\n9,1"), "killMap.csv:2: testMap.csv has no test 9");
    refused(with("killMap.csv", "TestNo,MutantNo\n1,9"), "killMap.csv:2: mutants.log has no mutant 9");
    refused(with("kill.csv", "MutantNo,Status\n1,LIVE\n2,FAIL"), "kill.csv:2: the status is LIVE");
    refused(with("mutants.log", "Compiling\n1:LVR:0:POS:p.A:7:0 |==> 1"), "mutants.log:1: ");
    refused(import_named(major, &files(&[vec![2]])[1..]), "exportKillMap");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_full_matrix_comes_back(grid in grids()) {
        holds(&import_named(major, &files(&grid)).unwrap().dataset, &grid);
    }

    #[test]
    fn damage_is_survived(grid in grids(), damage in damages(), file in 0..5_usize) {
        let texts = files(&grid);
        let mut files = Vec::from_iter(texts.iter().map(|(name, text)| (*name, text.as_bytes().to_vec())));
        files[file].1 = damaged(&texts[file].1, &damage);
        is_sound(import_named(major, &files));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_folders_have_their_counts() {
    // The killed mutants are those of Major's own summary.csv.
    for (name, expected, killed) in [
        ("Chart-5", [292, 398, 2655, 0], 211),
        ("Closure-5", [314, 233, 2214, 0], 196),
        ("Lang-11", [11, 308, 412, 0], 227),
    ] {
        let dataset = from_corpus(major, &format!("major/{name}")).unwrap().dataset;
        assert_eq!((counts(&dataset), dataset.caveats.len()), (expected, 0), "{name}");
        assert_eq!(dataset.kills.unwrap().column_counts().iter().filter(|&&count| count > 0).count(), killed);
    }
}

#[test]
fn a_name_may_hold_commas_quotes_and_line_breaks() {
    for (text, name) in [
        ("TestNo,TestName,Runtime\n1,p.T[a[0: \"x\",2]],5\n", "p.T.a[0: \"x\",2]"),
        ("TestNo,TestName\n1,p.T[a[x\n7,y]]\n", "p.T.a[x 7,y]"),
        ("TestNo,TestName\n1,\"p.T[a[x,y]]\"\n", "p.T.a[x,y]"),
        ("TestNo,TestName\n1,\n", "test 1"),
    ] {
        assert_eq!(with("testMap.csv", text).unwrap().dataset.tests, [name]);
    }
}

#[test]
fn one_odd_record_costs_only_itself() {
    let imported = with("kill.csv", "MutantNo,Status\n1,FAIL\n2,FAIL").unwrap();
    assert_eq!(kills(&imported.dataset), ["p.T.t0 1"]);
    assert!(imported.warnings[0].contains("kill.csv:3: the status is FAIL"));
    assert!(imported.dataset.caveats[0].starts_with("For 1 of 2 mutants"));

    let imported = with("mutants.log", "1:LVR:0\n2:LVR:0:POS:p.A:7:a ?\n1: 0 |==> 1").unwrap();
    assert_eq!(kills(&imported.dataset), ["p.T.t0 10"]);
    assert!(imported.warnings[0].contains("mutants.log:1: "));
}
