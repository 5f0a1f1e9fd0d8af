//! Seeing what happened: `explain`, `-v`, the log of a failed measurement, and `--keep`.

use std::path::Path;

use crate::Folder;

const SOURCE: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int size = getchar() - '0';
    printf("size\n\033[1m%d\n", size > 3);
    if (argc > 2) return size + 1;
}
"#;
const MANIFEST: &str = "sources = ['a.c']
operators = ['relational', 'arithmetic']
tests = [{ name = 'three', stdin = '3', args = ['a b'], env.MODE = 'x' }]
faults = [{ name = 'binary', line = 4, find = 'size\\n', replace = '\\377\\n' }]";
const UNLINKED: &str = "void nowhere(void);\nint main(void) { nowhere(); }";

fn program() -> Folder {
    Folder::new(&[("p/subject.toml", MANIFEST), ("p/a.c", SOURCE)])
}

fn stderr(folder: &Folder, arguments: &[&str], code: i32) -> String {
    let assertion = folder.command(arguments).env("TMPDIR", folder.path("")).assert().code(code);
    String::from_utf8(assertion.get_output().stderr.clone()).unwrap()
}

#[test]
fn a_kill_is_shown_with_the_command_the_change_and_both_outputs() {
    let shown = program().stdout(&["explain", "p", "--test", "three", "--mutant", "a.c:4:33:relational:5"]);
    let expected = r#"test     three
command  MODE=x subject 'a b'
stdin    3
mutant   a.c:4:33:relational:5 in main
         line 4: printf("size\n\033[1m%d\n", size > 3);
         - size > 3
         + size >= 3
oracle   stdout, stderr, status, files

         original                                       mutant
status   exits with 0                                   exits with 0
steps    1                                              1
stdout   size                                           size
         \x1b[1m0                                     | \x1b[1m1
         (first difference in line 2, at byte 10)

Killed: it differs from the original in stdout.
The dataset has this cell as "different".
"#;
    assert_eq!(shown, expected);
}

#[test]
fn json_has_every_byte() {
    let json = program().json(&["explain", "p", "--test", "three", "--mutant", "binary"]);
    assert_eq!((&json["outcome"], &json["detects"]), (&"different".into(), &true.into()));
    assert_eq!(json["finding"]["differences"][0], "stdout");
    assert_eq!(json["runs"]["original"]["stdout"]["text"], "size\n\x1b[1m0\n");
    assert_eq!(json["runs"]["faulty"]["stdout"]["hex"], "ff0a1b5b316d300a");
}

#[test]
fn what_cannot_be_explained_gets_a_way_out() {
    let folder = program();
    folder.refuses(&["explain", "p", "--test", "thre"], "did you mean \"three\"?");
    folder.refuses(&["explain", "p", "--test", "three", "--mutant", "binry"], "did you mean \"binary\"?");
    folder.refuses(&["explain", "p", "--test", "three", "--mutant", ":5:"], "choose from a.c:5:");
    let undrawn = ["explain", "p", "--test", "three", "--mutant", "a.c:4:33:relational:5", "--sample", "0"];
    folder.refuses(&undrawn, "is not in the sample");
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/subjects/fuel-pump");
    folder.refuses(&["explain", model, "--test", "T1"], "this is a model");
    folder.refuses(&["explain", crate::PUSHDOWN, "--test", "T1"], "this is a dataset");
}

#[test]
fn verbose_tells_why_the_cache_is_not_used_and_keep_builds_in_spite_of_it() {
    let folder = Folder::new(&[("p/subject.toml", "sources = ['a.c']\ntests = [{}]"), ("p/a.c", "#include \"b.h\"")]);
    folder.write("p/b.h", "int main(void) {}");
    let measure = |more: &str| stderr(&folder, &["measure", "p", "--out", "d", more], 0);
    let first = measure("-vv");
    assert!(first.contains("cache miss: no entry") && first.contains("-E -x c a.c): exit status: 0"), "{first}");
    assert!(measure("-v").contains("cache hit"));
    folder.write("p/b.h", "int main(void) { return 0; }");
    let changed = measure("-v");
    assert!(changed.contains("cache miss: b.h has changed") && !changed.contains("exit status"), "{changed}");

    let told = measure("--keep");
    let kept = told.lines().find_map(|line| line.split_once("until you remove them, in ")).unwrap().1;
    let logs =
        Path::new(kept).read_dir().unwrap().filter(|entry| entry.as_ref().unwrap().path().join("build.log").exists());
    assert_eq!(logs.count(), 2, "the subject's and the runtime's");
}

#[test]
fn each_failed_run_has_a_log_of_its_own_until_it_succeeds() {
    let folder = program();
    folder.write("p/a.c", UNLINKED);
    folder.write("p/subject.toml", "sources = ['a.c']\ntests = [{}]");
    folder.write("s.toml", "subjects = ['p']\n[[reduce]]\ntechnique = 'greedy'\ncriteria = ['line']");
    let runs: [(&[&str], &str); 4] = [
        (&["measure", "p", "--out", "d/"], "d.log"),
        (&["run", "s.toml"], "results/s.log"),
        (&["run", "s.toml", "--shard", "1/2"], "results/s.shard-1-of-2.log"),
        (&["run", "s.toml", "--shard", "2/2"], "results/s.shard-2-of-2.log"),
    ];
    for (arguments, log) in runs {
        let told = stderr(&folder, arguments, 2);
        assert!(told.contains(&format!("log: {log} has each compile and link")), "{told}");
    }
    folder.write("p/a.c", "int main(void) {}");
    for (arguments, log) in runs {
        assert!(folder.read(log).contains("undefined reference"));
        stderr(&folder, arguments, 0);
        assert!(!folder.path(log).exists());
    }
}
