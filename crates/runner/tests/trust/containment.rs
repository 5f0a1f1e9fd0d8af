//! Runaways harm neither the run, nor the next cell, nor anything outside their folder.
//!
//! Whatever forks or writes here has a bound of its own, in case a guard fails.

use std::fs::{self, File};

use suitelab_model::details::Outcome::{self, Crash, Different, OverBudget, Same, TimedOut};
use suitelab_runner::Options;

use crate::fixture::{measure_one, subject};
use crate::{HEADERS, check};

/// Follows each runaway with a sound cell. That prints whether its folder is as laid out, and whether
/// some process still has a lock on the file `OUTSIDE`.
fn contain(runaways: &[(&str, Outcome)]) {
    contain_beside(env!("CARGO_TARGET_TMPDIR"), runaways);
}

fn contain_beside(parent: &str, runaways: &[(&str, Outcome)]) {
    let folder = tempfile::tempdir_in(parent).unwrap();
    let outside = folder.path().join("outside");
    fs::write(&outside, "precious").unwrap();
    let place = |code: &str| code.replace("OUTSIDE", &format!("{outside:?}"));
    let rest = "printf(\"%d %d %d\", access(\"in\", R_OK), access(\"1\", F_OK),
        flock(open(OUTSIDE, O_RDONLY), LOCK_SH + LOCK_NB));";
    let codes: Vec<String> = runaways.iter().map(|(code, _)| place(code)).collect();
    let cases = codes.iter().zip(runaways).flat_map(|(code, (_, outcome))| [(&**code, *outcome), ("argc++;", Same)]);
    check(&place(rest), "inline_files = { in = 'a' }\nexpect = '0 -1 0'", &cases.collect::<Vec<_>>());
    assert_eq!(fs::read_to_string(&outside).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    File::open(&outside).unwrap().try_lock().expect("a process has outlived the run");
}

#[test]
fn looping_recursing_sleeping_printing_and_allocating() {
    contain(&[
        ("for (;;) {}", OverBudget),
        ("main(argc, argv);", OverBudget),
        ("*(char *)alloca(1 << 16) = 1; main(argc, argv);", Crash),
        ("signal(SIGTERM, SIG_IGN); for (;;) sleep(1);", TimedOut),
        ("raise(SIGSTOP);", TimedOut),
        ("for (;;) puts(\"again and again\");", OverBudget),
        ("for (;;) fputs(\"again and again\", stderr);", OverBudget),
        ("for (;;) new char[1 << 20];", Crash),
    ]);
}

#[test]
fn forking() {
    contain(&[
        // The original starts no process, so the budget is 50.
        ("for (int i = 0; i < 50; i++) { if (!fork()) _exit(0); wait(0); }", Same),
        ("for (int i = 0; i < 51; i++) { if (!fork()) _exit(0); wait(0); }", OverBudget),
        // Processes that start in another way count only while they live.
        ("for (int i = 0; i < 51; i++) system(\"exit\");", Same),
        ("for (int i = 0; i < 1100; i++) if (!_Fork()) { sleep(20); _exit(0); } sleep(20);", OverBudget),
        (
            "flock(open(OUTSIDE, O_RDONLY), LOCK_EX); for (int i = 0; i < 7; i++) if (!fork()) setsid(); sleep(20);",
            OverBudget,
        ),
    ]);
}

#[test]
fn a_signal_makes_no_fork_fail() {
    // A shell too catches its children's ends without `SA_RESTART`.
    let handler = "struct sigaction action = {}; action.sa_handler = [](int) {}; sigaction(SIGCHLD, &action, 0);";
    let forks = "for (int i = 0; i < 50; i++) { int child = fork(); if (!child) _exit(0); if (child < 0) return 1; }";
    let pipeline = format!("for (int i = 0; i < 4; i++) if (system(\"{}:\")) return 1;", ": | ".repeat(10));
    contain(&[(&*format!("{handler} {forks}"), Same), (&*pipeline, Same)].repeat(4));
}

#[test]
fn children_that_outlive_the_cell() {
    // The parent leaves when the last of its descendants has closed the pipe.
    let leave = |escape: &str| {
        format!(
            "int p[2]; pipe(p); if (!fork()) {{ flock(open(OUTSIDE, O_RDONLY), LOCK_EX); {escape} close(p[1]); \
             sleep(20); _exit(0); }} close(p[1]); read(p[0], p, 1); return 0;"
        )
    };
    let escapes = ["", "setsid();", "setpgid(0, 0);", "setsid(); if (fork()) _exit(0);", "setsid(); fork(); setsid();"];
    let codes = escapes.map(leave);
    contain(&codes.each_ref().map(|code| (&**code, Different)));
}

#[test]
fn filling_and_emptying_its_folder() {
    contain(&[
        (
            "for (char n[9];;) { sprintf(n, \"%d\", argc++); close(creat(n, 0)); for (int i = 0; i < 50; i++) {} }",
            OverBudget,
        ),
        ("for (int i = 0; i < 1500; i++) { mkdir(\"1\", 0700); chdir(\"1\"); }", Different),
        ("int f = creat(\"1\", 0600); for (long i = 0; i < 9; i++) pwrite(f, \"x\", 1, i << 26);", OverBudget),
        ("remove(\"in\"); symlink(OUTSIDE, \"1\"); chmod(\".\", 0);", Different),
    ]);
}

#[test]
#[ignore = "needs a kernel with Landlock"]
fn writing_and_deleting_outside_its_folder() {
    assert!(suitelab_runner::confines_files());
    let runaways = [
        ("remove(OUTSIDE);", Same),
        ("rename(OUTSIDE, \"1\");", Same),
        ("write(open(OUTSIDE, O_WRONLY), \"x\", 1);", Same),
        ("creat(OUTSIDE \".new\", 0600);", Same),
        ("symlink(OUTSIDE, \"link\"); fopen(\"link\", \"w\"); remove(\"link\");", Same),
        ("if (!fork()) _exit(remove(OUTSIDE)); wait(0);", Same),
        // This makes the server empty the private /tmp, in which the folder may be shown.
        ("creat(\"/tmp/left\", 0600);", Same),
    ];
    contain(&runaways);
    contain_beside("/tmp", &runaways);
}

#[test]
fn an_original_may_use_threads_and_processes_but_not_without_end() {
    let source = format!(
        "{HEADERS}void *work(void *) {{ return 0; }}
        int main(int, char **argv) {{
            for (int i = 0; i < atoi(argv[1]); i++) {{ if (!fork()) _exit(0); wait(0); }}
            pthread_t thread; printf(\"%d\", pthread_create(&thread, 0, work, 0) + pthread_join(thread, 0)); }}"
    );
    let run = |forks: u32| {
        let head = "sources = ['a.cpp']\nlibs = ['-pthread']\noperators = ['bitwise']";
        let manifest = format!("{head}\ntests = [{{ args = ['{forks}'], expect = '0' }}]");
        measure_one(&subject(&manifest, &[("a.cpp", &source)]), &Options::default())
    };
    assert_eq!(run(60).unwrap().attributes["output"], ["0"]);
    let error = run(501).unwrap_err().to_string();
    assert!(error.contains("starts more than 500 processes"), "{error}");
}
