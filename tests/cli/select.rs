//! `suitelab select`.

use std::path::Path;

use serde_json::{Value, json};
use suitelab_formats::read_dataset;
use suitelab_model::{ChangeKind, Dataset, Edit, FileChange, Patch};

use crate::{Folder, PUSHDOWN};

const SOURCE: &str = "int limit = 3;
int f(int a, int b) {
    int unset;
    if (a
        || b)
        return 1;
    return 0;
}
int g(void) {
    return limit;
}
";

/// `a` and `b` make that operand of `f` true, `neither` none, and `g` calls only `g`.
fn project(file: &str) -> Folder {
    let places = [(2, "f"), (4, "f"), (5, "f"), (6, "f"), (7, "f"), (9, "g"), (10, "g")];
    let rows = places.map(|(line, function)| format!("line,L{line},{file},{line},{function},\n")).concat();
    let lines = SOURCE.lines().zip(1..).map(|(text, line)| format!("{file},{line},\"{text}\"\n"));
    Folder::new(&[
        (
            "d/line.csv",
            "test,L2,L4,L5,L6,L7,L9,L10\na,1,1,0,1,0,0,0\nb,1,1,1,1,0,0,0\nneither,1,1,1,0,1,0,0\ng,0,0,0,0,0,1,1\n",
        ),
        ("d/details/requirements.csv", &format!("criterion,requirement,file,line,function,text\n{rows}")),
        ("d/details/sources.csv", &format!("file,line,text\n{}", lines.collect::<Vec<_>>().concat())),
    ])
}

fn hunk(path: &str, body: &str) -> String {
    format!("diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{body}")
}

const RETURN: &str = "@@ -6 +6 @@\n-        return 1;\n+        return 2;\n";
const ALL: &str = "a b neither g";

/// The selected tests, and stderr.
#[track_caller]
fn select(folder: &Folder, patch: &str, options: &[&str]) -> (String, String) {
    let mut command = folder.command(&[&["select", "d", "--diff", "-"], options].concat());
    let output = command.write_stdin(patch).assert().success().get_output().clone();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (text(output.stdout).trim().replace('\n', " "), text(output.stderr))
}

#[test]
fn an_edit_selects_its_lines_its_function_or_everything() {
    let folder = project("x.c");
    for (body, tests, said) in [
        (RETURN, "a b", "2 of 4 tests"),
        ("@@ -6,0 +7 @@\n+    a = 2;\n", "neither", "1 of 4 tests"),
        // Both change what `neither` does, which runs neither line.
        ("@@ -6 +5,0 @@\n-        return 1;\n", "a b neither", "enter f"),
        ("@@ -5,0 +6 @@\n+        a = 2;\n", "a b neither", "enter f"),
        // `a` never evaluates the second operand.
        ("@@ -5 +5 @@\n-        || b)\n+        && b)\n", "a b neither", "enter f"),
        ("@@ -3 +3 @@\n-    int unset;\n+    long unset;\n", "a b neither", "enter f"),
        ("@@ -1 +1 @@\n-int limit = 3;\n+int limit = 4;\n", ALL, "x.c:1 is not known to lie inside"),
        ("@@ -8,0 +9 @@\n+int h;\n", ALL, "x.c:9 is not known to lie inside"),
        ("@@ -6,0 +7 @@\n+#define limit 5\n", ALL, "directive"),
    ] {
        let (found, stderr) = select(&folder, &hunk("x.c", body), &[]);
        assert!(found == tests && stderr.contains(said), "{body}{found}\n{stderr}");
    }
}

#[test]
fn paths_match_by_their_ends_and_ambiguity_is_named() {
    for (known, path) in [("/home/me/p/src/x.c", "src/x.c"), ("x.c", "src/x.c"), ("..\\src\\x.c", "p/src/x.c")] {
        assert_eq!(select(&project(known), &hunk(path, RETURN), &[]).0, "a b");
    }
    assert_eq!(select(&project("/p/x.c"), &format!("--- v1/x.c\n+++ v2/x.c\n{RETURN}"), &[]).0, "a b");
    assert_eq!(select(&project("x.c"), &format!("--- x.c.orig\n+++ x.c\n{RETURN}"), &[]).0, "a b");
    assert_eq!(select(&project("six.c"), &hunk("x.c", RETURN), &[]).0, ALL);
    assert_eq!(select(&project("x.c"), &(hunk("x.c", RETURN) + &hunk("old/x.c", RETURN)), &[]).0, ALL);

    let folder = project("p/x.c");
    folder.write("d/details/sources.csv", &(folder.read("d/details/sources.csv") + "q/x.c,1,int q;\n"));
    let (tests, stderr) = select(&folder, &hunk("x.c", RETURN), &["--ignore-unknown"]);
    assert!(tests == ALL && stderr.contains("x.c could be any of p/x.c, q/x.c"), "{stderr}");
}

#[test]
fn an_unknown_file_is_named_and_selects_everything_unless_ignored() {
    let (folder, patch) = (project("x.c"), hunk("x.c", RETURN) + &hunk("docs/a.md", "@@ -1 +1 @@\n-a\n+b\n"));
    for (options, tests) in [
        (&[][..], ALL),
        (&["--ignore-unknown", "*.txt"], ALL),
        (&["--ignore-unknown", "*.txt", "--ignore-unknown", "*.md"], "a b"),
        (&["--ignore-unknown"], "a b"),
    ] {
        let (found, stderr) = select(&folder, &patch, options);
        assert!(found == tests && stderr.contains("docs/a.md is not in the dataset"), "{found}\n{stderr}");
    }
    folder.write("p", &patch);
    let result = folder.json(&["select", "d", "--diff", "p", "--ignore-unknown"]);
    assert_eq!((&result["tests"], &result["unknown_files"]), (&json!(["a", "b"]), &json!(["docs/a.md"])));
    assert_eq!((&result["metrics"]["ssr"], &result["metrics"]["apfd"]), (&json!(50.0), &Value::Null));
}

#[test]
fn whole_files_unknown_cells_and_orders() {
    let folder = project("x.c");
    for patch in [
        "diff --git a/x.c b/y.c\nrename from x.c\nrename to y.c\n",
        "diff --git a/x.c b/x.c\nBinary files a/x.c and b/x.c differ\n",
        "diff --git a/x.c b/x.c\ndeleted file mode 100644\n",
        "diff --git a/x.c b/x.c\nold mode 100644\nnew mode 100755\n",
        "--- /dev/null\n+++ b/new/x.c\n@@ -0,0 +1 @@\n+int n;\n",
    ] {
        assert_eq!(select(&folder, patch, &[]).0, ALL, "{patch}");
    }
    let (tests, stderr) = select(&folder, "", &["--format", "gtest"]);
    assert!(tests == "-*" && stderr.contains("the patch is empty"));
    let patch = hunk("x.c", RETURN);
    assert_eq!(select(&folder, &patch, &["--technique", "total"]).0, "b a");
    assert_eq!(select(&folder, &patch, &["--suite", "g,b"]).0, "b");
    folder.write("d/line.csv", &folder.read("d/line.csv").replace("g,0,0,0,0", "g,0,0,0,?"));
    let (tests, stderr) = select(&folder, &patch, &[]);
    assert!(tests == "a b g" && stderr.contains("was never run: g"), "{stderr}");
}

#[test]
fn a_test_that_was_set_aside_is_selected() {
    let (folder, patch) = (project("x.c"), hunk("x.c", RETURN));
    folder.write("d/details/flaky.csv", "test,input\nflaky,\n");
    assert_eq!(select(&folder, &patch, &[]).0, "a b flaky");
    assert_eq!(select(&folder, &patch, &["--format", "gtest"]).0, "a:b:flaky");
    assert_eq!(select(&folder, &patch, &["--suite", "g,b"]).0, "b");
    assert_eq!(select(&folder, &patch, &["--budget", "25%"]).0, "a");
    assert_eq!(select(&folder, "", &[]).0, "");
}

#[test]
fn what_cannot_be_answered_is_refused() {
    let folder = project("x.c");
    folder.write("p", &hunk("x.c", &RETURN.replace("-6 +6", "-7 +7")));
    folder.refuses(&["select", "d", "--diff", "p"], "`return 1;` at x.c:7, but the dataset's x.c has `return 0;`");
    folder.refuses(&["select", PUSHDOWN, "--diff", "p"], "where its requirements stand");
    folder.refuses(&["select", "d", "--diff", "d/line.csv"], "no unified diff");
    folder.refuses(&["select", "d", "--diff", "p", "--seed", "1"], "--technique");

    // A test can run a line and not reach its mutant, which may be the second operand of `||`.
    folder.write("m/mutant-coverage.csv", "test,M1\na,0\nb,1\n");
    let places = "criterion,requirement,file,line,function,text\nmutant-coverage,M1,x.c,7,f,\n";
    folder.write("m/details/requirements.csv", places);
    folder.refuses(&["select", "m", "--diff", "p"], "import line coverage");
}

#[test]
fn a_line_of_the_patch_that_is_no_diff_selects_everything() {
    let folder = project("x.c");
    for (line, options, tests, said) in [
        ("Submodule sub 1111111...2222222 (commits not present)", &[][..], ALL, "sub is not in the dataset"),
        ("Submodule sub 1111111...2222222 (commits not present)", &["--ignore-unknown", "sub"], "a b", "ignored"),
        ("* Unmerged path y.c", &["--ignore-unknown"], ALL, "line 7 of the patch is not understood"),
    ] {
        let (found, stderr) = select(&folder, &format!("{}{line}\n", hunk("x.c", RETURN)), options);
        assert!(found == tests && stderr.contains(said), "{found}\n{stderr}");
    }
}

/// Imports a source file, and the lines of it that each test runs. `heads` are records that every test has.
fn imported(file: &str, source: &str, heads: &str, tests: &[(&str, &[u32])]) -> Folder {
    let folder = Folder::new(&[(file, source)]);
    for (test, lines) in tests {
        let counts: Vec<_> = lines.iter().map(|line| format!("DA:{line},1\n")).collect();
        folder.write(&format!("traces/{test}.info"), &format!("SF:{file}\n{heads}{}end_of_record\n", counts.concat()));
    }
    folder.stdout(&["import", "lcov", "traces", "--out", "d"]);
    folder
}

/// The patch that turns the line with `old` into lines with `new`. If the line stays last, they are inserted.
fn replacing(file: &str, source: &str, old: &str, new: &str) -> String {
    let (line, number) = source.lines().zip(1..).find(|(line, _)| line.contains(old)).unwrap();
    let changed = line.replacen(old, new, 1);
    let mut added: Vec<_> = changed.lines().map(|line| format!("+{line}\n")).collect();
    let count = added.len();
    if changed.ends_with(&format!("\n{line}")) {
        added[count - 1] = format!(" {line}\n");
    } else {
        added.insert(0, format!("-{line}\n"));
    }
    hunk(file, &format!("@@ -{number} +{number},{count} @@\n{}", added.concat()))
}

#[test]
fn an_import_records_the_source_so_that_another_version_is_noticed() {
    let folder = imported("x.c", SOURCE, "", &[("f", &[2, 4, 6]), ("g", &[9, 10]), ("subprocess", &[])]);
    let (tests, stderr) = select(&folder, &hunk("x.c", RETURN), &[]);
    assert!(tests == "f subprocess" && !stderr.contains("cannot be checked"), "{tests}\n{stderr}");
    let shifted = hunk("x.c", &RETURN.replace("-6 +6", "-10 +10"));
    folder.write("p", &shifted);
    folder.refuses(&["select", "d", "--diff", "p"], "but the dataset's x.c has `return limit;`");
    std::fs::remove_file(folder.path("d/details/sources.csv")).unwrap();
    assert!(select(&folder, &shifted, &[]).1.contains("the version cannot be checked"));
}

const PYTHON: &str = r##"TEMPLATE = """
def fake():
    text
"""
def f(n, prefix="# "):
    """Says what it does."""
    if n:
        a = 1
        print("# (", a)
    return len(
        "x"
        "y"
    )
@functools.cache
def g():
    return 5
def h():
    yield 6
"##;

#[test]
fn strings_and_scopes_decide_how_far_an_edit_of_python_reaches() {
    let tests: [(&str, &[u32]); 3] = [("one", &[7, 8, 9, 10, 11]), ("other", &[16, 18]), ("zero", &[7, 10, 11])];
    let folder = imported("m.py", PYTHON, "", &tests);
    for (old, new, tests) in [
        ("a = 1", "a = 2", "one"),
        ("\"# (\"", "\"# ) '''\"", "one"),
        ("a = 1", "a = 1  # if /* it", "one"),
        ("    return len(", "    import missing\n    return len(", "one zero"),
        // `len` becomes a local name, which `zero` reads before it is set.
        ("a = 1", "a = len = 1", "one zero"),
        ("        print", "        for len in (): pass\n        print", "one zero"),
        ("print(", "yield (", "one zero"),
        ("\"y\"", "\"z\"", "one zero"),
        ("    text", "    other text", "one other zero"),
        ("Says", "Tells", "one other zero"),
        ("prefix", "start", "one other zero"),
        ("return 5", "return 7", "one other zero"),
        ("yield 6", "return [6]", "one other zero"),
    ] {
        let (found, stderr) = select(&folder, &replacing("m.py", PYTHON, old, new), &[]);
        assert_eq!(found, tests, "{new}\n{stderr}");
    }
    let cached =
        format!("{PYTHON}@cached_property\ndef p(self):\n    return middle()\ndef middle():\n    return f(1)\n");
    let (found, stderr) =
        select(&imported("m.py", &cached, "", &tests), &replacing("m.py", &cached, "a = 1", "a = 2"), &[]);
    assert_eq!(found, "one other zero", "{stderr}");

    let places = folder.read("d/details/requirements.csv").replace("m.py,8,,", "m.py,8,,runs in a fixture");
    folder.write("d/details/requirements.csv", &places);
    assert_eq!(select(&folder, &replacing("m.py", PYTHON, "a = 1", "a = 2"), &[]).0, "one other zero");
}

const CPP: &str = r#"constexpr int size(int n)
{
    return n * 2;
}
int f(int n) {
    if (n) {
        puts("// ");
        n++;
    }
    return n;
}
"#;

#[test]
fn what_a_compiler_sees_decides_how_far_an_edit_reaches() {
    let tests: [(&str, &[u32]); 3] = [("one", &[5, 6, 7, 8, 10]), ("size", &[1, 3]), ("zero", &[5, 6, 10])];
    let folder = imported("x.cc", CPP, "FN:1,4,size\nFN:5,11,f\n", &tests);
    for (old, new, tests) in [
        ("\"// \"", "\"/* {\"", "one"),
        ("\"// \");", "\"// \"); } {", "one zero"),
        ("n++;", "n++; /* ", "one size zero"),
        ("n++;", "n++; // \\", "one size zero"),
        ("n * 2", "n * 3", "one size zero"),
        ("f(int n)", "f(long n)", "one size zero"),
    ] {
        let (found, stderr) = select(&folder, &replacing("x.cc", CPP, old, new), &[]);
        assert_eq!(found, tests, "{new}\n{stderr}");
    }
}

/// The tests for a change of `original` to `replacement` on one line, if it stands there once.
fn for_change(dataset: &Dataset, file: &str, line: u32, original: &str, replacement: &str) -> Option<Vec<usize>> {
    let line = line as usize;
    let old = Some(&dataset.details.sources[file][line - 1]).filter(|old| old.contains(original))?;
    let mut change = FileChange::new(file, ChangeKind::Edited);
    let added = old.replacen(original, replacement, 1).lines().map(str::to_owned).collect();
    change.edits.push(Edit { removed: line..line + 1, added });
    let patch = Patch { files: vec![change], ..Patch::default() };
    Some(suitelab_optimizers::affected(dataset, &dataset.pool(), &patch, |_| false).unwrap().tests)
}

/// The truth is what the faulty programs did when they were run.
#[test]
fn the_diff_of_a_fault_or_mutant_selects_every_test_that_detects_it() {
    let (mut changes, mut selected, mut offered) = (0, 0, 0);
    for subject in ["triangle", "calculator", "pushdown"] {
        let folder = Folder::new(&[]);
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("subjects").join(subject);
        folder.stdout(&["measure", path.to_str().unwrap(), "--out", "d"]);
        let data = read_dataset(folder.path("d")).unwrap();
        let (details, faults, kills) = (&data.details, data.faults.as_ref().unwrap(), data.kills.as_ref().unwrap());
        let seeded =
            details.faults.iter().map(|it| (faults, &it.fault, &it.file, it.line, &it.original, &it.replacement));
        let mutants =
            details.mutants.iter().map(|it| (kills, &it.mutant, &it.file, it.line, &it.original, &it.replacement));
        for (matrix, name, file, line, original, replacement) in seeded.chain(mutants) {
            let Some(column) = matrix.columns().iter().position(|column| column == name) else { continue };
            let Some(tests) = for_change(&data, file, line, original, replacement) else { continue };
            let missed = data.pool().into_iter().find(|test| matrix.get(*test, column) && !tests.contains(test));
            assert_eq!(missed, None, "{subject} {name}");
            (changes, selected, offered) = (changes + 1, selected + tests.len(), offered + data.tests.len());
        }
    }
    assert!(changes > 300 && selected * 4 < offered * 3, "{changes} changes select {selected} of {offered}");
}
