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
fn no_change_of_a_patch_is_passed_over_in_silence() {
    let folder = project();
    let command = ["measure", "p", "--out", "data", "--diff", "edit.patch"];
    let hunk = "@@ -2 +2 @@\n-int less(int n) { return n; }\n+int less(int n) { return n - 1; }\n";
    let edit = format!("--- old/lib.c\n+++ p/lib.c\n{hunk}");
    let mode = "diff --git a/tests/a.c b/tests/a.c\nold mode 100644\nnew mode 100755\n";
    let renaming = "diff --git a/was.c b/lib.c\nsimilarity index 60%\nrename from was.c\nrename to lib.c\n";
    for patch in [
        format!("{renaming}--- a/was.c\n+++ b/lib.c\n{hunk}{mode}"),
        format!("Only in p: subject.toml\nOnly in old: gone.c\n{edit}"),
        format!("--- old/NEWS\n+++ p/NEWS\n{hunk}{edit}"),
    ] {
        folder.write("edit.patch", &patch);
        assert_eq!(folder.json(&command)["mutants"]["total"], 4, "{patch}");
    }
    for (patch, error) in [
        (edit.replace("lib.c", "other.c"), "p/other.c: the patch changes this file, which is not there"),
        (format!("Only in p: lib.c\n{edit}"), "p/lib.c: the patch names this code"),
        (format!("Only in p: tests\n{edit}"), "p/tests: the patch names this code"),
    ] {
        folder.write("edit.patch", &patch);
        folder.refuses(&command, error);
    }
    folder.write("edit.patch", &format!("Nur in p: neu.c\n{edit}"));
    assert!(folder.json(&command)["warnings"].to_string().contains("Line 1 of the patch is not understood"));
}

#[test]
fn a_makefile_alone_gets_the_lines_to_write() {
    Folder::new(&[("p/Makefile", "all:")]).refuses(&["measure", "p", "--out", "data"], "[project]");
}
