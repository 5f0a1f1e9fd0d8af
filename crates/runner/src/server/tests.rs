//! Which cells the server runs in place, and which of them it knows to repeat.

use super::*;
use crate::build_log::BuildLog;
use crate::builder::Builder;
use crate::chance::has_no_hidden_chance;
use crate::compiler::Compilers;

/// Runs each test once on a program with this `main`.
fn runs(main: &str, manifest: &str, in_place: bool) -> Vec<Run> {
    let dir = tempfile::tempdir().unwrap();
    let headers = ["stdio", "stdlib", "sys/random", "time", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    std::fs::write(dir.path().join("a.c"), format!("{}int main() {{ {main} }}", headers.concat())).unwrap();
    std::fs::write(dir.path().join("subject.toml"), format!("sources = ['a.c']\n{manifest}")).unwrap();
    let subject = Subject::load(dir.path()).unwrap();
    let (compiler, log) = (Compilers::default().find(&subject).unwrap(), BuildLog::default());
    let options = Options { in_place, ..Options::default() };
    let mut builder = Builder::new(&subject, &compiler, &options, &log).unwrap();
    let units = builder.units().unwrap();
    let program = builder.plain(&units).unwrap();
    let limits = Limits { steps: 1, output_bytes: 10_000, millis: 10_000, forks: 0, memory_bytes: 1 << 28 };
    let job = |test| Job { test, limits, expected: &[], selectors: vec![0] };
    let server =
        Server { has_no_hidden_chance: has_no_hidden_chance(&builder), ..Server::new(&program, &subject, &options) };
    server.run(&Vec::from_iter(subject.tests.iter().map(job))).unwrap()
}

/// A test for each letter, which is its stdin.
fn tests(letters: &str) -> String {
    let test = |letter| format!("[[tests]]\nstdin = '{letter}'\ninline_files.f = '{letter}'\n");
    letters.chars().map(test).collect()
}

#[test]
fn cells_share_a_process_until_one_makes_a_call_that_leaves_a_trace() {
    let main = r#"int c = getchar();
        printf("%d", getpid());
        fflush(stdout);
        if (c == 'a') abort();
        if (c == 'r') return getc(fopen("f", "r"));
        if (c == 'm') fopen("missing", "r");
        if (c == 'l') malloc(1 << 20);
        if (c == 'w') fopen("f", "w");
        if (c == 'd') dup(0);"#;
    let shares = |in_place| -> Vec<bool> {
        runs(main, &tests("xarmlwxd"), in_place).windows(2).map(|pair| pair[0].output == pair[1].output).collect()
    };
    assert_eq!(shares(true), [true, true, true, true, false, false, false]);
    assert_eq!(shares(false), [false; 7]);
}

#[test]
fn a_cell_is_determined_unless_it_has_met_a_source_of_chance() {
    let main = r#"int c = getchar();
        struct timespec now;
        if (c == 'r') fprintf(stderr, "%d", getc(fopen("f", "r")));
        if (c == 's') *(volatile int *)0 = 0;
        if (c == 'p') getpid();
        if (c == 'g') getrandom(&c, 1, 0);
        if (c == 'u') getc(fopen("/dev/urandom", "r"));
        if (c == 'm') fopen("/no such file", "r");
        if (c == 't') time(0);
        if (c == 'c') clock_gettime(CLOCK_MONOTONIC, &now);"#;
    let determined = |main: &str, manifest: &str, in_place| -> Vec<bool> {
        runs(main, manifest, in_place).iter().map(|run| run.is_determined).collect()
    };
    // SAFETY: it changes only this thread, which then ends. A container may forbid fixed addresses, and then nothing is determined.
    let has_fixed_addresses = std::thread::spawn(|| unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) } != -1);
    let can = has_fixed_addresses.join().unwrap();
    assert_eq!(
        determined(main, &tests("xrspgmxutuc"), true),
        "11100010000".chars().map(|bit| can && bit == '1').collect::<Vec<_>>()
    );
    assert_eq!(determined(main, &tests("x"), false), [false]);
    assert_eq!(determined("if (getchar() == 'z') return __builtin_ia32_rdtsc();", &tests("x"), true), [false]);
    assert_eq!(determined("", &format!("libs = ['-lresolv']\n{}", tests("x")), true), [false]);
}
