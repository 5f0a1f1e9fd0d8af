//! What `measure` says of a project, and `--diff`.

use serde_json::json;

use crate::Folder;

const LIBRARY: &str = "int twice(int n) { return n + n; }\nint less(int n) { return n - 1; }\n";

fn project() -> Folder {
    Folder::new(&[
        (
            "p/subject.toml",
            "operators = ['arithmetic']\n[project]\nbuild = 'cc lib.c tests/a.c -o a'\nprograms = ['a']",
        ),
        ("p/lib.c", LIBRARY),
        ("p/tests/a.c", "int twice(int), less(int);\nint main(void) { return twice(5) != 10 || less(5) != 4; }"),
    ])
}

#[test]
fn it_tells_what_it_found_and_how_long_it_will_take() {
    let folder = project();
    let output =
        folder.command(&["measure", "p", "--out", "data", "--jobs", "1"]).assert().success().get_output().clone();
    let (stdout, stderr) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    let told = "p: built with cc lib.c tests/a.c -o a\np: 1 test, and 0 set aside\n  code under test  lib.c\n  \
                tests            tests/a.c\np: 8 mutants in 8 runs, about ";
    assert!(stderr.starts_with(told) && stderr.ends_with(" on 1 thread\n"), "{stderr}");
    assert!(stdout.ends_with("killing runs: 8 by an assertion, 0 by a crash, 0 by a limit\n"), "{stdout}");
}

#[test]
fn a_patch_chooses_the_lines_to_mutate() {
    let folder = project();
    let patch = "--- a/p/lib.c\n+++ b/p/lib.c\n@@ -1,3 +1,2 @@\n-int gone;\n int twice(int n) { return n + n; }\n\
                 -int less(int n) { return n; }\n+int less(int n) { return n - 1; }\n";
    folder.write("edit.patch", &format!("{patch}--- a/lib.c\n+++ b/lib.c\n@@ -1 +1 @@\n-another\n+file\n"));
    let found = folder.json(&["measure", "p", "--out", "data", "--diff", "edit.patch"]);
    assert_eq!(found["kills"], json!({ "assertion": 4, "crash": 0, "limit": 0 }));
    assert!(folder.read("data/details/mutants.csv").lines().skip(1).all(|line| line.starts_with("lib.c:2:")));

    folder.write("p/lib.c", &LIBRARY.replace("n - 1", "n"));
    folder.refuses(
        &["measure", "p", "--out", "data", "--diff", "edit.patch"],
        "lib.c:2: the patch does not lead to this line",
    );
    folder.refuses(&["measure", "p", "--out", "data", "--diff"], "git says");
}

#[test]
fn a_makefile_alone_gets_the_lines_to_write() {
    Folder::new(&[("p/Makefile", "all:")]).refuses(&["measure", "p", "--out", "data"], "[project]");
}
