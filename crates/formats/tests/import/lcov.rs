use std::fs::File;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use suitelab_formats::import::{Imported, lcov};
use suitelab_model::{ErrorKind, Result};

use crate::coverage_support::{check_whole, corpus, expected, folder, grids, rows, seeded};

fn read<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Result<Imported> {
    lcov(&[folder(files).path().to_owned()])
}

const SECOND: &str = "# a comment\nTN:a\nSF:./src\\m.cc\nVER:1\nFNL:0,3,9\nFNA:0,0,f<int, int>\nFNA:0,2,f<char, int>\n\
    FNL:1,12\nFNA:1,0,g\nBRDA:4,0,h(x, y),1\nBRDA:4,0,!h(x, y),0\nBRDA:4,e1,0,-\nBRDA:5,fU0,0,1\n\
    MCDC:4,2,t,1,0,h(x, y)\nMCDC:4,2,f,0,0,h(x, y)\nMCDC:4,U2,t,0,1,z\nDA:4,1.2e+10,abc\nDA:12,0\nLF:2\nLH:1\n\
    end_of_record\nTN:b\nSF:src/m.cc\nFNL:0,12\nFNA:0,1,g\nDA:12,18446744073709551616\nend_of_record\n";

#[test]
fn the_records_of_version_2_are_read() {
    let Imported { dataset, warnings, .. } = read(&[("all.info", SECOND)]).unwrap();
    assert_eq!(warnings, [""; 0]);
    assert_eq!(rows(&dataset, "line"), ["src/m.cc:4", "src/m.cc:12"]);
    assert_eq!(rows(&dataset, "function"), ["src/m.cc:3:FN", "src/m.cc:12:FN"]);
    assert_eq!(rows(&dataset, "branch"), ["src/m.cc:4:B0.h(x,_y)", ""]);
    assert_eq!(rows(&dataset, "mcdc"), ["src/m.cc:4:C2.0T", ""]);
    assert_eq!(["branch", "mcdc"].map(|name| dataset.criteria[name].width()), [3, 2]);
    let lines = dataset.details.requirements.iter().filter(|it| it.criterion == "line");
    assert_eq!(lines.map(|it| it.function.as_str()).collect::<Vec<_>>(), ["f<int, int>", ""]);
    check_whole(&dataset);
}

#[test]
fn functions_of_version_1_may_have_an_end_and_commas() {
    let text =
        "SF:m.c\nFN:1,5,f(int, int)\nFN:7,g(int, int)\nFN:9,h\nFNDA:0,f(int, int)\nFNDA:3,g(int, int)\nend_of_record";
    let dataset = read(&[("t.info", text)]).unwrap().dataset;
    let functions: Vec<_> = dataset.details.requirements.iter().map(|it| (it.line, it.function.as_str())).collect();
    assert_eq!(functions, [(1, "f(int, int)"), (7, "g(int, int)"), (9, "h")]);
    assert_eq!(dataset.criteria["function"].row(0), [1]);
}

#[test]
fn files_without_their_own_names_are_named_by_their_paths() {
    let names = |head: &str, paths: [&str; 2]| {
        let text = format!("{head}SF:m.c\nDA:1,1\nend_of_record\n");
        read(&paths.map(|path| (path, &text))).map(|imported| imported.dataset.tests)
    };
    assert_eq!(names("TN:\n", ["Suite.b.info", "Suite.a.INFO"]).unwrap(), ["Suite.a", "Suite.b"]);
    assert_eq!(names("", ["x/t.info", "y/u.info"]).unwrap(), ["x/t", "y/u"]);
    assert_eq!(names("", ["out/x/lcov.info", "out/y/lcov.info"]).unwrap(), ["x", "y"]);
    assert_eq!(names("TN:build\n", ["a.info", "b.info"]).unwrap(), ["a", "b"]);
    assert!(names("", ["a.info", "a.lcov"]).unwrap_err().to_string().contains("\"a\" is also in"));
}

#[test]
fn a_baseline_and_a_negative_count_are_no_coverage() {
    let text = "TN:\nSF:m.c\nDA:9,0\nend_of_record\nTN:a\nSF:m.c\nDA:1,1\nDA:2,-1\nend_of_record\n\
                SF:n.c\nDA:1,1\nend_of_record\nTN:b\nSF:m.c\nDA:2,1\nend_of_record\n";
    let Imported { dataset, warnings, .. } = read(&[("all.info", text)]).unwrap();
    assert_eq!(rows(&dataset, "line"), ["m.c:1 n.c:1", "m.c:2"]);
    assert_eq!(dataset.criteria["line"].columns(), ["m.c:1", "m.c:2", "m.c:9", "n.c:1"]);
    assert!(matches!(&warnings[..], [only] if only.contains("negative")));
}

#[test]
fn what_is_no_whole_tracefile_is_refused_with_its_line() {
    for (text, message) in [
        ("", "t.info: the tracefiles list no line"),
        ("SF:m.c\nDA:1,1\n", "t.info:2: the file does not end"),
        ("TN:\n1.5 2.5\n", "t.info:2: this is no lcov tracefile"),
        ("SF:m.c\nDA:1,1\nSF:n.c\n", "t.info:3: "),
        ("SF:m.c\nDA:1,1,x\nend_of_record\nSF:m.c\nDA:1,1,y\n", "another version"),
        ("SF:m.c\nend_of_record\n", "list no line"),
    ] {
        let error = read(&[("t.info", text)]).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_odd_record_is_passed_over_and_counted() {
    let whole = read(&[("all.info", SECOND)]).unwrap().dataset;
    for odd in ["DA:7,NaN", "DA:undefined,1", "DA:-1,1", "FNA:7,1,f", "FNDA:1,h", "BRDA:4", "NEW:1", "a remark"] {
        let text = SECOND.replace("LF:2\n", &format!("{odd}\n")).replace("TN:b", "DA:1,1\nTN:b");
        let Imported { dataset, warnings, .. } = read(&[("all.info", text)]).unwrap();
        assert_eq!(dataset.criteria, whole.criteria, "{odd}");
        assert!(matches!(&warnings[..], [only] if only.contains("passed over: 2") && only.contains("all.info:")));
        assert!(matches!(&dataset.caveats[..], [only] if only.contains("left out: 2")));
    }
}

#[test]
fn the_habits_of_other_tools_are_read() {
    // gcovr 7.2's block, source text in Latin-1, and files joined without a line break.
    let text = b"TN:a\nSF:m.c\nBRDA:1,None,1,3\nMCDC:1,1,t,1,0,'\xe9'\nend_of_recordTN:b\nSF:m.c\nend_of_record";
    let Imported { dataset, warnings, .. } = read(&[("all.info", text)]).unwrap();
    assert!(matches!(&warnings[..], [only] if only.contains("cover nothing: 1")));
    assert_eq!(rows(&dataset, "branch"), ["m.c:1:BNone.1", ""]);
    assert_eq!(rows(&dataset, "mcdc"), ["m.c:1:C1.0T", ""]);

    // c8 and nyc write an empty file for a test that loads no measured code.
    let files = [("a.info", "SF:m.js\nDA:1,1\nend_of_record\n"), ("b.info", "")];
    assert_eq!(rows(&read(&files).unwrap().dataset, "line"), ["m.js:1", ""]);

    for (names, column) in [(["a.c:f", "b.c:f"], "m:3:f"), (["anonymous_8", "anonymous_9"], "m:3:anonymous")] {
        let [a, b] = names.map(|name| format!("SF:m\nFN:3,{name}\nFNDA:1,{name}\nend_of_record\n"));
        assert_eq!(rows(&read(&[("a.info", a), ("b.info", b)]).unwrap().dataset, "function"), [column; 2]);
    }
}

#[test]
fn a_file_name_restores_what_lcov_takes_from_the_test_name() {
    let names = |files: &[(&'static str, &'static str)]| {
        let file = |&(path, name)| (path, format!("TN:{name}\nSF:m.c\nDA:1,1\nend_of_record\n"));
        read(&files.iter().map(file).collect::<Vec<_>>()).unwrap().dataset.tests
    };
    assert_eq!(names(&[("1.info", "none"), ("one-arg.info", "one_arg")]), ["none", "one-arg"]);
    assert_eq!(names(&[("All/S.T/0.info", "All_S_T_0"), ("é/lcov.info", "__")]), ["All/S.T/0", "é"]);
    assert_eq!(names(&[("a-b.info", "a_b"), ("a_b.info", "a_b"), ("c.info", "c")]), ["a-b", "a_b", "c"]);
    assert_eq!(names(&[("a-b.info", "a_b"), ("more.info", "a_b"), ("x-c.info", "c")]), ["a-b", "c"]);

    let text = ["a_b", "c", "a_b"].map(|name| format!("TN:{name}\nSF:m.c\nDA:1,1\nend_of_record\n")).concat();
    let warnings = read(&[("all.info", text)]).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("comes back at") && only.ends_with("all.info:10")));
}

#[test]
fn branches_that_are_numbered_anew_in_each_run_are_left_out() {
    let import = |file: &str, branches: [&str; 2]| {
        let [a, b] = branches.map(|records| format!("SF:{file}\nDA:7,1\nDA:8,1\n{records}end_of_record\n"));
        read(&[("a.info", a), ("b.info", b)]).unwrap()
    };
    let Imported { dataset, warnings, .. } = import("m.js", ["BRDA:7,1,0,1\n", "BRDA:7,1,0,1\nBRDA:8,2,0,0\n"]);
    assert_eq!(Vec::from_iter(dataset.criteria.keys()), ["line"]);
    assert!(matches!(&warnings[..], [only] if only.starts_with("branch is left out") && only.contains("nyc")));
    check_whole(&dataset);

    // c8 writes this for either arm of a `?:`.
    assert!(!import("m.js", ["BRDA:7,0,0,1\nBRDA:8,1,0,0\n"; 2]).dataset.criteria.contains_key("branch"));

    let [first, second] = ["BRDA:7,0,0,1\nBRDA:7,0,1,0\n", "BRDA:7,0,0,0\nBRDA:7,0,1,1\n"];
    let Imported { dataset, warnings, .. } = import("m.js", [first, second]);
    assert_eq!(rows(&dataset, "branch"), ["m.js:7:B0.0", "m.js:7:B0.1"]);
    assert!(warnings.is_empty() && dataset.caveats.is_empty());

    let dataset = import("m.h", [first, &format!("{second}BRDA:7,0,2,0\nBRDA:7,0,3,0\n")]).dataset;
    assert_eq!(rows(&dataset, "branch"), ["m.h:7:B0.0", "m.h:7:B0.1"]);
    assert!(matches!(&dataset.caveats[..], [only] if only.contains("m.h:7")));
}

#[test]
fn sources_are_recorded_unless_they_have_changed() {
    const SOURCE: &str = "int f(void)\n{\n    return 1;\n}\n";
    let import = |name: &str, source: &str, minutes_later: u64| {
        let trace = format!("SF:{name}\nFN:1,f\nFNDA:1,f\nDA:3,1\nend_of_record\n");
        let files = [("src/m.c", source), ("out/a.info", &trace), ("out/b.info", &trace), (".git/HEAD", "")];
        let project = folder(&files);
        let file = File::options().write(true).open(project.path().join("src/m.c")).unwrap();
        let written = project.path().join("out/a.info").metadata().unwrap().modified().unwrap();
        file.set_modified(written + Duration::from_secs(60 * minutes_later)).unwrap();
        let Imported { dataset, warnings, .. } = lcov(&[project.path().join("out")]).unwrap();
        check_whole(&dataset);
        (dataset.details.sources.get(name).map(|lines| lines.join("\n") + "\n"), warnings.concat())
    };
    for name in ["src/m.c", "/builds/elsewhere/src/m.c"] {
        assert_eq!(import(name, SOURCE, 0), (Some(SOURCE.into()), String::new()));
    }
    assert_eq!(import("lib/m.c", SOURCE, 0), (None, String::new()));
    for (source, minutes, sign) in
        [(SOURCE, 1, "are newer"), ("int f;\n", 0, "do not fit"), (&format!("\n\n{SOURCE}"), 0, "do not fit")]
    {
        assert!(matches!(import("src/m.c", source, minutes), (None, warning) if warning.contains(sign)), "{source}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_written_tracefile_reads_back(grid in grids()) {
        let mut text = String::new();
        for (test, row) in grid.iter().enumerate() {
            text += &format!("TN:t{test}\r\nSF:m.c\r\n");
            for (index, &hit) in row.iter().enumerate().rev() {
                let (line, count) = (index + 1, usize::from(hit) * (index + 1));
                text += &format!("FN:{line},f{line}\nFNDA:{count},f{line}\nDA:{line},{count}\n");
                text += &format!("BRDA:{line},0,1,{count}\nMCDC:{line},1,f,{count},0,x\n");
            }
            text += "end_of_record\r\n";
        }
        let dataset = read(&[("all.info", text)]).unwrap().dataset;
        prop_assert_eq!(rows(&dataset, "line"), expected(&grid, |line| format!("m.c:{line}")));
        prop_assert_eq!(rows(&dataset, "branch"), expected(&grid, |line| format!("m.c:{line}:B0.1")));
        prop_assert_eq!(rows(&dataset, "mcdc"), expected(&grid, |line| format!("m.c:{line}:C1.0F")));
        prop_assert_eq!(rows(&dataset, "function"), expected(&grid, |line| format!("m.c:{line}:f{line}")));
        check_whole(&dataset);
    }

    #[test]
    fn a_damaged_tracefile_is_read_or_blamed(at in any::<Index>(), byte in 0..128u8) {
        let mut bytes = SECOND.as_bytes().to_vec();
        *at.get_mut(&mut bytes) = byte;
        match read(&[("all.info", bytes)]) {
            Ok(imported) => prop_assert!(imported.dataset.criteria["line"].ones() <= 3),
            Err(error) => prop_assert!(error.kind() == ErrorKind::Input && error.to_string().contains("all.info:")),
        }
    }
}

#[test]
fn a_cut_is_refused_unless_it_falls_between_sections() {
    for end in 0..SECOND.len() {
        let text = &SECOND[..end];
        assert_eq!(read(&[("all.info", text)]).is_ok(), text.trim_end().ends_with("end_of_record"), "{text}");
    }
}

/// Found and hit are from `lcov --summary` 1.16, the cells from awk.
#[test]
#[ignore = "needs the corpus"]
fn corpus_tracefiles_of_both_versions_agree_with_lcov() {
    let [old, new] =
        ["1.16", "2.3.2"].map(|version| lcov(&[corpus(&format!("lcov/cjson-lcov{version}.info"))]).unwrap());
    for Imported { dataset, warnings, .. } in [&old, &new] {
        assert_eq!((dataset.tests.len(), &*dataset.tests[0], warnings.len()), (18, "cjson_add", 0));
        let counts = ["line", "branch", "function"].map(|name| {
            let matrix = &dataset.criteria[name];
            (matrix.width(), matrix.column_counts().iter().filter(|&&tests| tests > 0).count(), matrix.ones())
        });
        assert_eq!(counts, [(1404, 1203, 4096), (938, 685, 2381), (113, 111, 310)]);
        check_whole(dataset);
    }
    for (name, matrix) in &old.dataset.criteria {
        assert!(matrix.iter().eq(new.dataset.criteria[name].iter()), "{name}");
    }
}
