use std::collections::BTreeSet;
use std::fs;

use super::*;

/// Loads a folder with a few files, whose manifest has `sources` on line 1 unless `text` gives them.
fn load(text: &str) -> Result<Subject> {
    let root = tempfile::tempdir().unwrap();
    let dir = root.path().join("demo");
    fs::create_dir_all(dir.join("inputs")).unwrap();
    for (name, content) in [("main.c", &b""[..]), ("util.c", b""), ("inputs/a.bin", b"\xff\0")] {
        fs::write(dir.join(name), content).unwrap();
    }
    let sources = if text.contains("sources") { "" } else { "sources = ['main.c']\n" };
    fs::write(dir.join("subject.toml"), format!("{sources}{text}")).unwrap();
    Subject::load(&dir)
}

#[track_caller]
fn refuses(text: &str, line: usize, words: &str) {
    let error = load(text).unwrap_err();
    let message = error.to_string();
    assert_eq!(error.kind(), suitelab_model::ErrorKind::Input);
    assert!(message.contains(&format!("subject.toml:{line}: ")) && message.contains(words), "{message}");
}

/// A template on line 2, with `stdin` on line 4 and its values from line 5.
fn template(count: usize, stdin: &str, values: &str) -> String {
    format!("[[generate.templates]]\ncount = {count}\nstdin = '{stdin}'\n{values}\n")
}

fn inputs(text: &str) -> Vec<String> {
    load(text).unwrap().tests.into_iter().map(|test| String::from_utf8(test.stdin).unwrap()).collect()
}

/// The template gives all of `expected` and has nothing more to give.
#[track_caller]
fn gives_exactly(stdin: &str, values: &str, expected: &[&str]) {
    let found = inputs(&template(expected.len(), stdin, values));
    assert_eq!(found.iter().map(String::as_str).collect::<BTreeSet<_>>(), expected.iter().copied().collect());
    refuses(&template(expected.len() + 1, stdin, values), 2, &format!("only {} new inputs", expected.len()));
}

#[test]
fn reads_tests_and_faults_with_their_defaults() {
    let subject = load(
        "sources = ['./main.c']
        [[tests]]
        args = ['-v', 'a b']
        stdin_file = 'inputs/a.bin'
        files = ['./inputs/a.bin']
        inline_files = { 'conf' = 'x' }
        expect = 'ok'
        [[faults]]
        line = 3
        find = '<'
        replace = '<='",
    )
    .unwrap();
    assert_eq!((subject.name.as_str(), &subject.sources[..]), ("demo", &["main.c".to_owned()][..]));
    let test = Test {
        name: "T1".into(),
        args: vec!["-v".into(), "a b".into()],
        stdin: vec![255, 0],
        files: vec![("conf".into(), b"x".into())],
        fixtures: subject.tests[0].fixtures.clone(),
        expect: Some("ok".into()),
        line: 2,
        ..Test::default()
    };
    assert_eq!(*test.fixtures.files, [("inputs/a.bin".to_owned(), vec![255, 0].into())].into());
    assert_eq!(subject.tests, [test]);
    let fault = &subject.faults[0];
    assert_eq!((fault.name.as_str(), fault.file.as_str(), fault.line, fault.manifest_line), ("F1", "main.c", 3, 8));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = "sources = ['main.c']\n[[tests]]\nstdin = '''\n1\n2\n'''\nexpect = \"\"\"\n3\n\"\"\"\n[[tests]]\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(load(&saved).unwrap().tests, load(clean).unwrap().tests);
}

#[test]
fn a_folder_without_a_manifest_or_without_tests_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    assert!(Subject::load(dir.path()).unwrap_err().to_string().contains("no subject.toml here"));
    assert!(load("").unwrap_err().to_string().contains("has no test"));
}

#[test]
fn bad_sources_and_tests_are_refused_at_their_line() {
    refuses("sources = []", 1, "`sources` is empty");
    refuses("sources = [\n'mian.c']", 2, "did you mean \"main.c\"");
    refuses("sources = ['main.c', './main.c']", 1, "listed twice");
    refuses("files = ['lib/x.h']\n[[tests]]", 2, "no file \"lib/x.h\"");
    refuses("[[tests]]\nstdn = '1'", 3, "stdin");
    refuses("[[tests]]\n[[tests]]\nname = 'T1'", 3, "line 2 is also named \"T1\"");
    refuses("[[tests]]\nname = \"a\\nb\"", 2, "one line");
    refuses("[[tests]]\nname = 'caf\u{e9}'\n[[tests]]\nname = 'cafe\u{301}'", 4, "also named");
    refuses("timeout = 0\n[[tests]]", 2, "`timeout` must be");
    refuses("[[tests]]\nmemory = '3 apples'", 3, "`memory` must be");
    refuses("[[tests]]\nenv = { 'A=B' = '' }", 3, "cannot name an environment variable");
    refuses("[[tests]]\ncwd = '../x'", 3, "`cwd` must be");
    refuses("[[tests]]\ncwd = 'lost'", 2, "no folder");
    refuses("oracle = ['stdot']\n[[tests]]", 2, "`oracle` must be");
    refuses("oracle = []\n[[tests]]", 2, "`oracle` must be");
    refuses("fixtures = ['inputs/*.txt']\n[[tests]]", 2, "nothing matches");
    refuses("fixtures = ['inputs']\n[[tests]]\ninline_files.inputs = ''", 3, "twice");
    refuses("[[tests]]\nstdin = ''\nstdin_file = 'main.c'", 2, "both");
    refuses("[[tests]]\nargs = [\"\\u0000\"]", 2, "NUL");
    refuses("[[tests]]\nfiles = ['inputs/b.bin']", 2, "did you mean \"inputs/a.bin\"");
    for path in ["../x", "/x", "a/../../x", "", "."] {
        refuses(&format!("[[tests]]\ninline_files = {{ '{path}' = '' }}"), 2, "working folder");
    }
    refuses("[[tests]]\ninline_files = { 'a' = '', 'a.b' = '', 'a/b' = '' }", 2, "\"a\" twice");
}

#[test]
fn bad_faults_are_refused_at_their_line() {
    let fault = |line, find| format!("[[faults]]\nname = 'F'\nline = {line}\nfind = '{find}'\nreplace = 'b'\n");
    refuses(&format!("[[tests]]\n{}", fault(0, "a")), 3, "count from 1");
    refuses(&format!("[[tests]]\n{}", fault(1, "")), 3, "`find` is empty");
    refuses(&format!("[[tests]]\n{}", fault(1, "b")), 3, "changes nothing");
    refuses(&format!("[[tests]]\n{}file = 'x.c'", fault(1, "a")), 3, "no file \"x.c\"");
    refuses(&format!("[[tests]]\n{0}{0}", fault(1, "a")), 8, "line 3 is also named \"F\"");
    refuses(&format!("sources = ['main.c', 'util.c']\n[[tests]]\n{}", fault(1, "a")), 3, "which file");
}

#[test]
fn an_input_file_past_the_limit_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    fs::File::create(dir.path().join("big.c")).unwrap().set_len((256 << 20) + 1).unwrap();
    fs::write(dir.path().join("subject.toml"), "sources = ['big.c']\n[[tests]]\nstdin_file = 'big.c'").unwrap();
    assert!(Subject::load(&dir.path().join("subject.toml")).unwrap_err().to_string().contains("more than 256 MiB"));
}

#[test]
fn ranges_choices_and_lists_give_what_they_describe() {
    gives_exactly("{a} {a}", "values.a = { min = -1, max = 1 }", &["-1 -1", "0 0", "1 1"]);
    gives_exactly("{a}", "values.a = { min = -0.01, max = 0.01, decimals = 2 }", &["-0.01", "0.00", "0.01"]);
    gives_exactly("{a}", "values.a = { min = 0.9, max = 1, decimals = 1 }", &["0.9", "1.0"]);
    gives_exactly("{{{a}}}", "values.a = { choices = ['x', 2, 2.5, true] }", &["{x}", "{2}", "{2.5}", "{true}"]);
    gives_exactly("{a}", "values.a = { min = 0, max = 1, length = 2 }", &["0 0", "0 1", "1 0", "1 1"]);
    let varying = "values.a = { choices = ['x'], length = 'n', separator = ',' }\nvalues.n = { min = 0, max = 2 }";
    gives_exactly("{a}", varying, &["", "x", "x,x"]);
    let bounded = "values.a = { min = 1, max = 'b' }\nvalues.b = { min = 1, max = 2 }";
    gives_exactly("{a} {b}", bounded, &["1 1", "1 2", "2 2"]);
}

#[test]
fn the_widest_range_is_drawn_from() {
    let values = format!("values.a = {{ min = {}, max = {} }}", i64::MIN, i64::MAX);
    let signs = inputs(&template(40, "{a}", &values)).into_iter().map(|text| text.parse::<i64>().unwrap().signum());
    assert_eq!(signs.collect::<BTreeSet<_>>(), [-1, 1].into());
}

#[test]
fn generated_tests_fill_arguments_and_files_and_repeat_no_listed_test() {
    let listed = "[[tests]]\nargs = ['-n1']\ninline_files = { f = '1' }\n";
    let text = |count| {
        format!(
            "{listed}[[generate.templates]]\nname = 'g'\ncount = {count}\nargs = ['-n{{a}}']
            inline_files = {{ './f' = '{{a}}' }}\nvalues.a = {{ min = 1, max = 2 }}"
        )
    };
    let files = vec![("f".into(), b"2".into())];
    let test = Test { name: "g-1".into(), args: vec!["-n2".into()], files, line: 5, ..Test::default() };
    assert_eq!(load(&text(1)).unwrap().tests[1..], [test]);
    refuses(&text(2), 5, "only 1 new inputs");
}

#[test]
fn tests_depend_on_the_seed_but_not_on_the_count_or_the_order_of_keys() {
    let (a, b) = ("values.a = { min = 1, max = 999 }\n", "values.b = { min = 1, max = 99 }\n");
    let draw = |seed, count, values: [&str; 2]| {
        inputs(&format!("[generate]\nseed = {seed}\n{}", template(count, "{a} {b}", &values.concat())))
    };
    assert_eq!(draw(1, 10, [a, b]), draw(1, 20, [b, a])[..10]);
    assert_ne!(draw(1, 10, [a, b]), draw(2, 10, [a, b]));
}

#[test]
fn bad_templates_are_refused_at_their_line() {
    let range = "values.size = { min = 1, max = 9 }";
    refuses(&template(100_001, "{size}", range), 2, "more than 100000 tests");
    refuses(&template(1, "{sise}", range), 4, "did you mean \"size\"");
    refuses(&template(1, "{a}", ""), 4, "add values.a");
    refuses(&template(1, "{\"size\": {size}}", range), 4, "literal brace");
    refuses(&template(1, "size", range), 5, "nothing uses it");
    refuses(&template(1, "{size}", range).repeat(2), 6, "line 2 is also named \"random\"");
    for (value, words) in [
        ("{ min = 1, mx = 2 }", "max"),
        ("{ min = 1 }", "neither"),
        ("{ min = 1, max = 2, choices = [1] }", "neither"),
        ("{ min = 2, max = 1 }", "above `max`"),
        ("{ min = 0.5, max = 1 }", "needs `decimals`"),
        ("{ min = 0, max = inf }", "no number"),
        ("{ min = 0, max = 1, decimals = 10 }", "0 to 9"),
        ("{ min = 0, max = 'a' }", "circle"),
        ("{ choices = [] }", "empty"),
        ("{ choices = [[1]] }", "quotes"),
        ("{ choices = [1], length = -1 }", "0 to 10000"),
        ("{ choices = [1], length = [1, 5] }", "varying length"),
        ("{ choices = [1], separator = ',' }", "needs a `length`"),
        ("['x', 'y']", "choices"),
        ("[1, 9]", "choices"),
        ("5", "choices"),
    ] {
        refuses(&template(1, "{a}", &format!("values.a = {value}")), 5, words);
    }
}
