//! The original runs as it would without suitelab, under the conditions that the manifest sets, or its test is named.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use suitelab_model::Dataset;
use suitelab_model::details::Outcome::{self, Crash, Different, Same};
use suitelab_runner::Options;

use crate::fixture::{fault, measure_one, subject};
use crate::{HEADERS, check};

/// Measures a `main` with this body, without mutants.
fn measured(keys: &str, body: &str, files: &[(&str, &str)], options: &Options) -> Dataset {
    let source = format!("{HEADERS}int main(int argc, char **argv) {{\n{body}\n}}\n");
    let manifest = format!("sources = ['a.cpp']\nmutants.sample = 0\n{keys}");
    let dir = subject(&manifest, &[files, &[("a.cpp", &source)]].concat());
    measure_one(&dir, options).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn temporary_files_work_with_and_without_a_private_tmp() {
    let body = r#"char name[999]; sprintf(name, "%s/XXXXXX", getenv("TMPDIR"));
        printf("%d %d", tmpfile() != 0, mkstemp(name) >= 0); remove(name);"#;
    for private_tmp in [true, false] {
        let mut options = Options::default();
        options.private_tmp = private_tmp;
        let dataset = measured("tests = [{}]", body, &[], &options);
        assert_eq!(dataset.attributes["output"], ["1 1"], "private: {private_tmp}");
    }
}

#[test]
fn each_run_has_an_empty_tmp() {
    let body = r#"printf("%d", open("/tmp/suitelab-lock", O_CREAT + O_EXCL, 0600) >= 0);"#;
    check(body, "expect = '1'", &[("argc++;", Same), ("argc--;", Same), ("puts(\"\");", Different)]);
}

#[test]
fn a_large_allocation_succeeds_in_every_build() {
    let body = "char *big = (char *)malloc(300 << 20);\nif (!big) return puts(\"fallback\");
        for (int i = 0; i < 40 << 20; i += 8) *(long *)(big + i) = i;\nprintf(\"%d\", big[8]);";
    let line = HEADERS.lines().count() + 5;
    let faults = fault("F1", "a.cpp", line, "[8]", "[16]") + &fault("F2", "a.cpp", line, "[8]", "[264]");
    let dataset = measured(&format!("tests = [{{ expect = '8' }}]{faults}"), body, &[], &Options::default());
    assert_eq!(dataset.details.fault_outcomes, [[Different, Same]]);
    assert_eq!(dataset.caveats.iter().filter(|caveat| !caveat.contains("mutants")).count(), 0, "{:?}", dataset.caveats);
    let fallback = dataset.criterion("branch").unwrap().column_counts()[0];
    assert_eq!(fallback, 0);
}

#[test]
fn what_the_engine_refuses_the_original_is_named_with_its_stderr() {
    let outside = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let body = r#"if (argc == 2 && !malloc(300 << 20)) fputs("no memory", stderr);
        if (argc == 3 && !fopen(argv[2], "w")) fputs("no file", stderr);
        printf("%d", argc);"#;
    let mut tests = "memory = 64\ntests = [{ name = 'small' }, { name = 'large', args = ['a'] },
        { name = 'allowed', args = ['a'], memory = '1 GiB' },"
        .to_owned();
    let mut expected = vec![("large", "more than 64 MiB; its stderr is \"no memory\"")];
    if suitelab_runner::confines_files() {
        tests += &format!("{{ name = 'writes', args = ['a', {:?}] }}", outside.path().join("log"));
        expected.push(("writes", "log; its stderr is \"no file\""));
    }
    let dataset = measured(&(tests + "]"), body, &[], &Options::default());
    assert_eq!(dataset.tests, ["small", "allowed"]);
    assert_eq!(dataset.details.set_aside.len(), expected.len());
    for (found, (name, words)) in dataset.details.set_aside.iter().zip(expected) {
        assert!(found.refused && found.name == name && found.reason.contains(words), "{found:?}");
    }
}

#[test]
fn a_slow_test_is_set_aside_unless_it_is_given_time() {
    let mut options = Options::default();
    options.original_time = Duration::from_millis(100);
    let tests = "tests = [{ name = 'quick' }, { name = 'slow', args = ['a'] },
        { name = 'allowed', args = ['a'], timeout = '1 min' }]";
    let dataset = measured(tests, "if (argc > 1) usleep(400000);", &[], &options);
    assert_eq!(dataset.tests, ["quick", "allowed"]);
    let slow = &dataset.details.set_aside[0];
    assert!(slow.name == "slow" && !slow.refused && slow.reason.contains("raise `timeout`"), "{slow:?}");
}

#[test]
fn a_tests_own_keys_add_to_those_for_all() {
    let keys = "env = { A = 'all', B = 2 }\nfixtures = ['data']\ntests = [
        { name = 'map<int, int> inserts', args = ['data/deep/x'] },
        { args = ['deep/x'], cwd = 'data', env = { B = 'own' } },
        { args = ['more/y.txt'], files = ['more/*.txt'] },
        { args = ['more/z.bin'], files = ['more/*.txt'] }]";
    let body = r#"FILE *in = fopen(argv[1], "r"); printf("%s %s %c", getenv("A"), getenv("B"), in ? getc(in) : '-');"#;
    let files = [("data/deep/x", "X"), ("more/y.txt", "Y"), ("more/z.bin", "Z")];
    let dataset = measured(keys, body, &files, &Options::default());
    assert_eq!(dataset.tests[0], "map<int, int> inserts");
    assert_eq!(dataset.attributes["output"], ["all 2 X", "all own X", "all 2 Y", "all 2 -"]);
}

#[test]
fn the_measured_files_may_be_a_folder_or_a_pattern() {
    let files = [
        ("src/f.c", "int f(void) { return 1; }"),
        ("src/g.c", "int g(void) { return 1; }"),
        ("test.c", "int f(void), g(void); int main(void) { return f() - g(); }"),
    ];
    for chosen in ["src", "src/", "./src", "src/*.c", "**/[fg].c"] {
        let dir = subject(&format!("sources = ['src/*.c', 'test.c']\nfiles = ['{chosen}']\ntests = [{{}}]"), &files);
        let dataset = measure_one(&dir, &Options::default()).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(dataset.criterion("line").unwrap().columns(), ["src/f.c:1", "src/g.c:1"], "{chosen}");
    }
}

#[test]
fn home_is_the_working_folder_wherever_the_program_goes() {
    let body =
        r#"char name[999]; chdir("/"); sprintf(name, "%s/.rc", getenv("HOME")); printf("%d", access(name, R_OK));"#;
    let dataset = measured("fixtures = ['.rc']\ntests = [{}]", body, &[(".rc", "")], &Options::default());
    assert_eq!(dataset.attributes["output"], ["0"]);
}

#[test]
fn fixtures_keep_their_links_and_their_owners_rights() {
    let source = r#"#include <stdio.h>
        #include <sys/stat.h>
        int main(int argc, char **argv) {
            struct stat status;
            for (int i = 1; i < argc; i++) printf("%o ", lstat(argv[i], &status) ? 0 : status.st_mode);
            if (argc > 9) remove("d/link"); }"#;
    let tests = "fixtures = ['d']\ntests = [{ args = ['d/locked', 'd/link', 'd/dangling', 'd/outward'] }]";
    let faults = fault("F1", "a.c", 6, "9", "0")
        + &fault(
            "F2",
            "a.c",
            6,
            "if (argc > 9) remove",
            "rename(\"d\", \"e\"); rename(\"e\", \"d\"); lstat(\"\", 0); (void)",
        );
    let dir = subject(
        &format!("sources = ['a.c']\nmutants.sample = 0\n{tests}{faults}"),
        &[("a.c", source), ("d/locked", "")],
    );
    fs::set_permissions(dir.path().join("d/locked"), fs::Permissions::from_mode(0o400)).unwrap();
    for (link, target) in [("d/link", "locked"), ("d/dangling", "gone"), ("d/outward", "../a.c")] {
        symlink(target, dir.path().join(link)).unwrap();
    }
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert_eq!(dataset.attributes["output"], ["100444 120777 120777 100644"]);
    assert_eq!(dataset.details.fault_outcomes, [[Different, Same]]);
}

#[test]
fn a_file_of_the_real_tmp_is_shown_to_an_original_that_asks_for_it() {
    let file = tempfile::NamedTempFile::new_in("/tmp").unwrap();
    let body = format!("printf(\"%d\", access({:?}, R_OK));", file.path());
    assert_eq!(measured("tests = [{}]", &body, &[], &Options::default()).attributes["output"], ["0"]);
}

#[test]
fn a_programs_own_strlen_or_malloc_runs_only_where_it_would_in_a_plain_build() {
    let source = "typedef unsigned long size; int printf(const char *, ...); char *strdup(const char *);
        int syscall; static char pool[1 << 20];
        size strlen(const char *text) { size n = 0; while (text[n]) n++; return n; }
        void *malloc(size n) { syscall += n + 15 & ~15; return pool + syscall - (n + 15 & ~15); }
        void free(void *block) {}
        int main(int argc, char **argv) { char *copy = strdup(argv[0]);
            printf(\"%s %d %d\", copy, copy >= pool && copy < pool + sizeof pool, argc > 1 ? (int)strlen(argv[1]) : 0); }";
    let manifest = "sources = ['a.c']\nfunctions = ['strlen']\ntests = [{}, { args = ['four'] }]";
    let dataset = measure_one(&subject(manifest, &[("a.c", source)]), &Options::default()).unwrap();
    assert_eq!(dataset.attributes["output"], ["subject 1 0", "subject 1 4"]);
    for matrix in [dataset.criterion("function").unwrap(), dataset.kills.as_ref().unwrap()] {
        assert!(matrix.row(0).is_empty() && !matrix.row(1).is_empty());
    }
}

/// The outcomes of three versions of a program that prints a word: one with `damage`, one that behaves as the
/// original does, and one that fails. There is a row for each of three tests.
fn outcomes_beside(damage: &str) -> Vec<Vec<Outcome>> {
    let runtime = "extern \"C\" { extern unsigned __sl_mutant; extern unsigned char *__sl_shared; }";
    let source = format!("{HEADERS}{runtime} int main(int argc, char **argv) {{\n/* here */ puts(\"ok\");\n}}\n");
    let line = HEADERS.lines().count() + 2;
    let faults = [damage, "argc++;", "return 1;"].into_iter().zip(1..);
    let faults: String = faults.map(|(code, n)| fault(&format!("F{n}"), "a.cpp", line, "/* here */", code)).collect();
    let manifest = format!("sources = ['a.cpp']\nmutants.sample = 0\ntests = [{{}}, {{}}, {{}}]{faults}");
    measure_one(&subject(&manifest, &[("a.cpp", &source)]), &Options::default()).unwrap().details.fault_outcomes
}

#[test]
fn a_version_that_overwrites_the_runtimes_data_costs_only_its_own_cell() {
    // It finds the batch's settings by their values, and changes the one that says how to reply.
    let damage = "for (long *at = (long *)&__sl_mutant - 200; at < (long *)&__sl_mutant + 2000; at++) \
                  if (!at[0] && at[1] == 1 && !at[2] && !at[5] && at[6] == 1) { *at = 1; break; }";
    assert_eq!(outcomes_beside(damage)[0][1..], [Same, Different]);
}

#[test]
fn a_version_that_overwrites_what_it_shares_with_the_server_costs_only_its_own_cell() {
    for byte in [0, 1, 255] {
        // It takes whole pages, so that the step budget does not stop it first.
        let damage = format!("for (long at = (long)__sl_shared & -4096;;) memset((char *)(at -= 4096), {byte}, 4096);");
        let rows = outcomes_beside(&damage);
        assert_eq!(rows.len(), 3);
        assert!(rows.iter().all(|row| row[0].detects() && row[1..] == [Same, Different]), "{byte}: {rows:?}");
    }
}

#[test]
fn a_write_far_outside_the_stack_crashes_as_in_a_plain_build() {
    for offset in [70_000, 200_000, 1_000_000, -82_800_000] {
        let rows = outcomes_beside(&format!("volatile char local[8]; volatile int at = {offset}; local[at] = 1;"));
        assert_eq!(rows, [[Crash, Same, Different]; 3], "{offset}");
    }
}
