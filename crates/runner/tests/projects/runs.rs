//! What tests do: threads, processes, files, and ends of every kind.

use std::io::{Read, Write};

use suitelab_runner::{Finding, Options, explain};

use crate::fixture::{fault, measure_one, subject};
use crate::*;

/// A project whose one program runs the body that its argument names.
fn project(library: &str, bodies: &[(&str, &str)], more: &str) -> TempDir {
    let headers = "assert fcntl pthread signal stdio stdlib string sys/file sys/mman sys/random sys/shm sys/wait unistd netinet/in";
    let mut source: String = headers.split(' ').map(|header| format!("#include <{header}.h>\n")).collect();
    source += "#include \"lib.c\"\nint main(int count, char **words) {\n";
    let mut manifest = "[project]\nbuild = 'cc test.c -pthread -o test'\n".to_owned();
    for (name, body) in bodies {
        source += &format!("if (!strcmp(words[1], {name:?})) {{ {body} }}\n");
        manifest += &format!("[[tests]]\nname = {name:?}\ncommand = './test {name}'\n");
    }
    subject(&(manifest + more), &[("lib.c", library), ("test.c", &(source + "}")), ("data", "3")])
}

#[test]
fn threads_and_children_are_counted_exactly() {
    let library = "void *work(void *unused) {\n  for (int i = 0; i < 50000; i++) {}\n  return 0;\n}\n";
    let threads = "pthread_t all[4]; for (int i = 0; i < 4; i++) pthread_create(all + i, 0, work, 0); \
                   for (int i = 0; i < 4; i++) pthread_join(all[i], 0);";
    let children = "for (int i = 0; i < 3; i++) if (!fork()) work(0), _exit(0); work(0); while (wait(0) > 0) {}";
    let dataset = measured(&project(library, &[("threads", threads), ("children", children)], "[mutants]\nsample = 0"));
    // Four calls with their iterations, and one for the start.
    assert_eq!(dataset.costs, Some(vec![4.0 * 50_001.0 + 1.0; 2]));
    assert_eq!(dataset.caveats, [""; 0]);
}

#[test]
fn a_test_that_takes_another_way_each_time_is_a_caveat() {
    let body = "unsigned short n; getrandom(&n, sizeof n, 0); for (int i = 0; i < 16 * n; i++) twice(0);";
    let dataset = measured(&project(LIBRARY, &[("steady", "twice(1);"), ("random", body)], "[mutants]\nsample = 0"));
    assert!(
        dataset.caveats[0].starts_with("The code that 1 of 2 tests run differs")
            && dataset.caveats[0].contains(": random.")
    );
}

#[test]
fn a_test_that_gives_up_under_the_probes_keeps_its_kills() {
    // It looks for the probes, so that the machine's speed does not decide.
    let body = "extern char __sl_sizes[] __attribute__((weak)); if (twice(3) != 6) return 1; if (__sl_sizes) return sleep(2) + 1;";
    let dataset = measured(&project(LIBRARY, &[("hurried", body)], ""));
    assert!(
        dataset.caveats[0].starts_with("With coverage probes these tests are slow and fail"),
        "{:?}",
        dataset.caveats
    );
    assert_eq!(functions(&dataset, "hurried"), ["twice"]);
    assert!(!dataset.kills.unwrap().row(0).is_empty());
}

#[test]
fn each_kill_has_its_reason() {
    let changes =
        [("wrong", "n"), ("crash", "*(volatile int *)0"), ("loop", "({ for (;;) {} 0; })"), ("sleep", "pause()")];
    let faults: String = changes.map(|(name, value)| fault(name, "lib.c", 1, "n + n", value)).concat();
    let dir = project(LIBRARY, &[("status", "return twice(2) != 4;"), ("assert", "assert(twice(2) == 4);")], &faults);
    let mut options = Options::default();
    options.spare_time = std::time::Duration::from_millis(500);
    let dataset = measure_one(&dir, &options).unwrap();
    for test in ["status", "assert"] {
        let found = changes.map(|(name, _)| outcome(&dataset, test, name));
        assert_eq!(found, [Outcome::Different, Outcome::Crash, Outcome::OverBudget, Outcome::TimedOut]);
    }
    let explained = explain(dir.path(), "assert", Some("wrong"), &options).unwrap();
    assert!(matches!(explained.finding, Finding::Judged { outcome: Outcome::Different, .. }));
}

/// Each of these would spoil a cell that began as a copy of the original, or that found an earlier cell's files.
#[test]
fn no_cell_sees_what_another_has_done() {
    let bodies = [
        ("offset", "FILE *f = fopen(\"data\", \"r\"); twice(1); return getc(f) != '3';"),
        ("input", "freopen(\"data\", \"r\", stdin); twice(1); return getchar() != '3';"),
        (
            "flags",
            "int f = open(\"data\", 0); twice(1); return fcntl(f, F_GETFL) & O_NONBLOCK || fcntl(f, F_SETFL, O_NONBLOCK);",
        ),
        (
            "locks",
            "int f = open(\"data\", 0), g = open(\"data\", 0); twice(1); return flock(g, 6) || flock(g, 8) || flock(f, 6);",
        ),
        ("locked", "int f = open(\"data\", 0); flock(f, 6); twice(1); is_odd(1); return !flock(open(\"data\", 0), 6);"),
        ("rewritten", "FILE *f = fopen(\"data\", \"r\"); twice(1); return getc(f) != '3' || truncate(\"data\", 0);"),
        ("pid", "long own = getpid(); twice(1); return own != getpid();"),
        ("mapped", "int *n = mmap(0, 4, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0); twice(1); return ++*n != 1;"),
        ("written", "fclose(fopen(\"mark\", \"w\")); twice(1); return remove(\"mark\") != 0;"),
        ("child", "if (!fork()) _exit(7); int how; twice(1); return wait(&how) < 0;"),
        ("alarm", "alarm(100); twice(1); return !alarm(0);"),
        (
            "files",
            "twice(1); return system(\"set -C; rm data && mkdir -p a/b && : > a/b/c && : > $TMPDIR/d && chmod 0 a\") != 0;",
        ),
        (
            "segment",
            "int id = shmget(42, 8, IPC_CREAT | IPC_EXCL | 0600); twice(1); return shmctl(id, IPC_RMID, 0) != 0;",
        ),
        ("killer", "return twice(3) != 6;"),
    ];
    let dir = project(LIBRARY, &bodies, "");
    let dataset = measured(&dir);
    assert_eq!(set_aside(&dataset), []);
    let killing = (0..bodies.len()).filter(|&test| !dataset.kills.as_ref().unwrap().row(test).is_empty());
    let mut alone = Options::default();
    alone.in_place = false;
    assert_eq!(measure_one(&dir, &alone).unwrap(), dataset);
    assert_eq!(dataset.names(&killing.collect::<Vec<_>>()), ["killer"]);
}

#[test]
fn a_program_starts_once_for_many_mutants() {
    // Each start takes a byte from a pipe, since a test can write nowhere.
    let outside = TempDir::new().unwrap();
    assert!(succeeds(outside.path(), "mkfifo pipe"));
    let path = outside.path().join("pipe");
    let mut pipe = fs::File::options().read(true).write(true).open(&path).unwrap();
    let rest = "fopen(\"data\", \"r\"); twice(1); is_odd(1);";
    let body = format!("FILE *f = fopen({path:?}, \"r\"); setbuf(f, 0); getc(f); fclose(f); {rest}");
    let dir = project(LIBRARY, &[("counted", &body)], &format!("env.PIPE = {path:?}"));
    let mut starts = |is_split| {
        let (mut options, mut bytes) = (Options::default(), [0; 1000]);
        options.in_place = is_split;
        pipe.write_all(&bytes).unwrap();
        let mutants = measure_one(&dir, &options).unwrap().details.mutants.len();
        (bytes.len() - pipe.read(&mut bytes).unwrap(), mutants)
    };
    let ((split, mutants), (whole, _)) = (starts(true), starts(false));
    assert!(split < mutants && whole >= split + mutants, "{split}, {whole}, {mutants}");
}

#[test]
fn a_shells_pipelines_do_not_fail_by_being_watched() {
    let body = "return twice(0) || system(\"for i in $(seq 200); do echo a | cat | cat >/dev/null || exit; done\");";
    assert_eq!(measured(&project(LIBRARY, &[("pipes", body)], "[mutants]\nsample = 0")).caveats, [""; 0]);
}

#[test]
fn endless_forks_are_stopped() {
    let faults = fault("forks", "lib.c", 1, "n + n", "system(\"while :; do sleep 60 & done\")");
    let mut options = Options::default();
    options.spare_time *= 60;
    let dir = project(LIBRARY, &[("calls", "twice(1);")], &format!("{faults}[mutants]\nsample = 0"));
    assert_eq!(outcome(&measure_one(&dir, &options).unwrap(), "calls", "forks"), Outcome::OverBudget);
}

#[test]
fn a_test_cannot_change_files_outside_its_copy() {
    let outside = TempDir::new().unwrap();
    let body = format!("fopen({:?}, \"w\"); return twice(0);", outside.path().join("new"));
    let dataset = measured(&project(LIBRARY, &[("writes", &body)], "[mutants]\nsample = 2"));
    assert_eq!(dataset.tests, ["writes"]);
    assert!(!suitelab_runner::confines_files() || !outside.path().join("new").exists());
}
