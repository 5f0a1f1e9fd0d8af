//! What the engine makes of each way in which a faulty version can behave.

mod fixture;
mod mutants;
mod trust;

use std::path::Path;
use std::time::Duration;

use fixture::{fault, measure_one, subject};
use suitelab_model::details::MutantStatus;
use suitelab_model::details::Outcome::{self, Crash, Different, NotReached, OverBudget, Same, TimedOut};
use suitelab_model::{Dataset, Silent};
use suitelab_runner::{Options, measure};

const HEADERS: &str = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <fcntl.h>\n#include <fenv.h>
    #include <pthread.h>\n#include <signal.h>\n#include <sys/file.h>\n#include <sys/stat.h>\n#include <sys/wait.h>
    #include <unistd.h>\n";

/// Seeds each statement into `main`, before `rest`, and checks its outcome with and without restoring in place.
fn check(rest: &str, test: &str, cases: &[(&str, Outcome)]) {
    let source = format!("{HEADERS}int main(int argc, char **argv) {{\n/* here */\n{rest}\n}}\n");
    let line = HEADERS.lines().count() + 2;
    let faults = cases.iter().zip(1..).map(|((code, _), n)| fault(&format!("F{n}"), "a.cpp", line, "/* here */", code));
    let head = "sources = ['a.cpp']\noperators = ['bitwise']\n[[tests]]\nname = 't'";
    let dir = subject(&format!("{head}\n{test}\n{}", faults.collect::<String>()), &[("a.cpp", &source)]);
    for in_place in [true, false] {
        let mut options = Options::default();
        (options.in_place, options.spare_time) = (in_place, Duration::from_millis(400));
        let dataset = measure_one(&dir, &options).unwrap_or_else(|error| panic!("{error}"));
        let outcomes = &dataset.details.fault_outcomes[0];
        let found: Vec<_> = cases.iter().zip(outcomes).map(|((code, _), outcome)| (*code, *outcome)).collect();
        assert_eq!(found, cases, "in place: {in_place}");
        let detected: Vec<u32> =
            (0..).zip(cases).filter(|(_, case)| case.1 != Same).map(|(column, _)| column).collect();
        assert_eq!(dataset.faults.unwrap().row(0), detected);
    }
}

#[test]
fn each_way_to_end_has_its_outcome() {
    let cases = [
        ("argc = argc;", Same),
        ("fputs(\"noise\", stderr);", Different),
        ("puts(\"more\");", Different),
        ("puts(\"no\"); return 0;", Different),
        ("puts(\"ok\"); exit(3);", Different),
        ("puts(\"ok\"); _exit(0);", Different),
        ("abort();", Crash),
        ("throw 1;", Crash),
        ("*(volatile int *)0 = 1;", Crash),
        ("for (;;) memset(malloc(1 << 24), 1, 1);", Crash),
        ("for (;;) {}", OverBudget),
        ("again: goto again;", OverBudget),
        ("main(argc, argv);", OverBudget),
        ("printf(\"%100000d\", 1);", OverBudget),
        ("sleep(600);", TimedOut),
        ("argc++;", Same),
    ];
    check("puts(\"ok\");", "stdin = ''", &cases);
}

#[test]
fn overflow_wraps_variables_start_at_zero_and_containers_check_their_bounds() {
    let source = "#include <array>
        int dirty() { volatile int left = 7; return left; }
        int unset() { volatile int fresh; return fresh; }
        int main(int argc, char **) {
            int most = 2147483646 + argc;
            std::array<int, 1> rows[2] = {};
            return 0;
        }";
    let cases = ["most + 1 > most", "(dirty(), unset())", "rows[0][argc]"];
    let faults = cases.iter().zip(1..).map(|(code, n)| fault(&format!("F{n}"), "a.cpp", 7, "0", code));
    let head = "sources = ['a.cpp']\ntests = [{}]\nmutants.sample = 0";
    let dir = subject(&format!("{head}\n{}", faults.collect::<String>()), &[("a.cpp", source)]);
    assert_eq!(measure_one(&dir, &Options::default()).unwrap().details.fault_outcomes[0], [Same, Same, Crash]);
}

#[test]
fn the_step_budget_is_exact() {
    // The original takes one step, its call of main.
    let cases = [("for (int i = 0; i < 10009; i++) {}", Same), ("for (int i = 0; i < 10010; i++) {}", OverBudget)];
    check("", "stdin = ''", &cases);
}

#[test]
fn no_cell_leaves_a_trace_in_the_next() {
    let rest = "static int runs; char *heap = (char *)malloc(64);
        printf(\"%d %d %s %s %c %d\", runs++, heap[32]++, argv[1], getenv(\"TZ\"), getchar(), fegetround());";
    let spoilers = [
        "argv[1][0] = 'y';",
        "getenv(\"TZ\")[0] = 'x';",
        "getchar();",
        "close(1);",
        "fesetround(FE_UPWARD);",
        "atexit([] { puts(\"late\"); });",
        "for (int i = 0; i < 9; i++) memset(malloc(100000), 1, 100000); putchar('!');",
    ];
    let cases: Vec<_> = spoilers.iter().flat_map(|code| [(*code, Different), ("argc++;", Same)]).collect();
    check(rest, "stdin = 'ab'\nargs = ['x']\nexpect = '0 0 x UTC0 a 0'", &cases);
}

#[test]
fn each_cell_gets_the_tests_files_and_no_others() {
    let rest = "FILE *in = fopen(\"data/in\", \"r\"); printf(\"%c %d\", in ? getc(in) : '-', access(\"out\", F_OK));";
    let spoilers = [
        "remove(\"data/in\");",
        "FILE *f = fopen(\"data/in\", \"r+\"); putc('z', f); fclose(f);",
        "fopen(\"out\", \"w\");",
        "rename(\"data\", \"moved\");",
    ];
    let cases: Vec<_> = spoilers.iter().flat_map(|code| [(*code, Different), ("argc++;", Same)]).collect();
    check(rest, "inline_files = { 'data/in' = 'a' }\nexpect = 'a -1'", &cases);
}

#[test]
fn streams_are_the_same_through_stdio_and_through_the_kernel() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            long sum = 0;
            char first = getchar(), rest[8];
            printf("%c", first);
            fflush(stdout);
            if (first == 'r') printf("%d", (int)read(0, rest, sizeof rest));
            if (first == 'w') write(1, "raw", 3);
            if (first == 's') { fseek(stdin, -2, SEEK_END); putchar(getchar()); }
            if (first == 'b') { fflush(stdin); read(0, rest, 1); putchar(*rest); }
            if (first == 'l') for (int c; (c = getchar()) != EOF;) sum += c == 'x';
            if (first == 'o') printf("%*d", atoi(argv[1]), 7);
            if (first == 'f') putchar(getc(fopen("f", "r")));
            if (first == 'a') abort();
            if (first == 't') __builtin_trap();
            printf(".%ld", sum + argc);
        }"#;
    let long = format!("l{}", "x".repeat(9000));
    let cases = [("r12", "r0.1"), ("w", "wraw.1"), ("s123", "s2.1"), ("b12", "b1.1"), (&long, "l.9001")];
    let cases = cases.iter().chain(&[("a", "a"), ("t", "t"), ("z", "z.1")]);
    let mut tests: Vec<String> =
        cases.map(|(stdin, expect)| format!("stdin = '{stdin}'\nexpect = '{expect}'")).collect();
    // Around the size of stdio's buffer, and of what the emulation holds, which is also that of the server's reply.
    for width in [4092, 4093, 4094, 300_000, (1 << 20) - 4, (1 << 20) - 3, (1 << 20) - 2] {
        tests.push(format!("stdin = 'o'\nargs = ['{width}']\nexpect = 'o{}7.2'", " ".repeat(width - 1)));
    }
    tests.extend(["p", "q"].map(|text| format!("stdin = 'f'\ninline_files.f = '{text}'\nexpect = 'f{text}.1'")));
    let tests: String = tests.iter().map(|test| format!("[[tests]]\n{test}\n")).collect();
    let dir = subject(&format!("sources = ['a.c']\noperators = ['arithmetic']\n{tests}"), &[("a.c", source)]);
    let mut forking = Options::default();
    forking.in_place = false;
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert!(dataset.details.flaky.is_empty());
    assert!(dataset == measure_one(&dir, &forking).unwrap());
}

#[test]
fn output_counts_however_stdout_is_opened() {
    let cases = [
        ("freopen(NULL, \"wb\", stdout);", Same),
        ("freopen(NULL, \"wb\", stdout); putchar('!');", Different),
        ("freopen(\"/dev/stdout\", \"a\", stdout);", Same),
        ("stdout = fdopen(1, \"a\");", Same),
        ("argc++;", Same),
        ("fputs(\"!\", fopen(\"/dev/stdout\", \"w\"));", Different),
        ("argc++;", Same),
        ("rewind(stdout);", Same),
        ("freopen(NULL, \"w\", stdout); printf(\"%100000d\", 1);", OverBudget),
        ("argc++;", Same),
    ];
    check("printf(\"%5000d\", 1);", "stdin = ''", &cases);
    let cases = [("argc++;", Different), ("argv++;", Same)];
    check("fprintf(fopen(\"/dev/stdout\", \"w\"), \"%d\", argc);", "expect = '1'", &cases);
}

#[test]
fn a_cell_has_its_own_clock_and_its_own_tests_limits() {
    let source = r#"#include <stdio.h>
        #include <sys/wait.h>
        #include <time.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            /* here */
            if (*argv[1] == 'l') for (volatile int i = 0; i < 50000000; i++) {}
            if (*argv[1] == 'c') printf("%d", clock() < CLOCKS_PER_SEC / 50);
            if (*argv[1] == 'f') for (int i = 0; i < 60; i++) if (fork()) wait(0); else _exit(0);
        }"#;
    let tests = "tests = [{ args = ['l'] }, { args = ['c'], expect = '1' }, { args = ['q'] }, { args = ['f'] }]";
    let fault = fault("F", "a.c", 6, "/* here */", "argc++;");
    let dir = subject(&format!("sources = ['a.c']\nmutants.sample = 0\n{tests}\n{fault}"), &[("a.c", source)]);
    assert_eq!(measure_one(&dir, &Options::default()).unwrap().details.fault_outcomes, [[Same]; 4]);
}

fn outcomes_of(dataset: &Dataset, line: u32, replacement: &str) -> Vec<Outcome> {
    let mutants = &dataset.details.mutants;
    let mutant = mutants.iter().find(|mutant| mutant.line == line && mutant.replacement == replacement).unwrap();
    let column = dataset.kills.as_ref().unwrap().columns().iter().position(|name| *name == mutant.mutant).unwrap();
    dataset.details.mutant_outcomes.iter().map(|row| row[column]).collect()
}

#[test]
fn unreached_cells_are_skipped_and_invalid_mutants_are_no_columns() {
    let source = "#include <cstdio>
        struct Sum { int n; Sum operator+(Sum other) const { return other; } };
        int main(int argc, char **) { Sum a{1}, b{2}; Sum c = a + b;
        if (argc > 1) printf(\"%d\", argc * c.n); }";
    let tests =
        "tests = [{ name = 'none', stdin = '' }, { name = 'one', args = ['a'] }, { name = 'two', args = ['a', 'b'] }]";
    let dir = subject(&format!("sources = ['a.cpp']\n{tests}"), &[("a.cpp", source)]);
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert_eq!(outcomes_of(&dataset, 4, "argc + c.n"), [NotReached, Same, Different]);
    let invalid = dataset.details.mutants.iter().find(|mutant| mutant.replacement == "a - b").unwrap();
    assert_eq!(invalid.status, MutantStatus::Invalid);
    assert!(!dataset.kills.unwrap().columns().contains(&invalid.mutant));
    assert_eq!(dataset.attributes["input"], ["", "a", "a b"]);
    assert_eq!(dataset.attributes["output"], ["", "4", "6"]);
    assert_eq!(dataset.faults, None);
}

#[test]
fn static_initializers_and_streams_belong_to_each_cell() {
    let source = "#include <iostream>
        int twice(int n) { return n * 2; }
        int early = twice(3), first; __attribute__((constructor(200))) void f() { first = twice(1); }
        int main() { std::ios::sync_with_stdio(false); int n; std::cin >> n; std::cout << n << early << first; }";
    let manifest = "sources = ['a.cpp']\ntests = [{ name = 't', stdin = '7', expect = '762' }]";
    let manifest = format!("{manifest}{}", fault("global", "a.cpp", 3, "(3)", "(4)"));
    let dataset = measure_one(&subject(&manifest, &[("a.cpp", source)]), &Options::default()).unwrap();
    assert_eq!(outcomes_of(&dataset, 2, "n + 2"), [Different]);
    assert_eq!(dataset.details.fault_outcomes, [[Different]]);
}

#[test]
fn a_c_program_of_several_files_takes_faults_in_headers_and_beside_labels() {
    let header = "#define BASE 2\nstatic int scale(int n) { return n * BASE; }\n";
    let main = "#include <stdio.h>\n#include \"include/scale.h\"\nint kill, class; int other(int);
        int main(int argc, char **argv) { if (argc > 1) goto end;
        class = 5;
        end: printf(\"%d %d %s\", scale(class), other(argc), __FILE__); return 0; }";
    let other = "#include \"../include/scale.h\"\nint other(int n) { return scale(n); }";
    let manifest = [
        "sources = ['main.c', 'lib/other.c']
         tests = [{ name = 'a', stdin = '', expect = '10 2 main.c' }, { name = 'b', args = ['x'] }]"
            .to_owned(),
        fault("macro", "include/scale.h", 1, "2", "3"),
        fault("harmless", "include/scale.h", 2, "n * BASE", "BASE * n"),
        fault("label", "main.c", 5, "5", "6"),
    ];
    let dir = subject(&manifest.concat(), &[("main.c", main), ("lib/other.c", other), ("include/scale.h", header)]);
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert_eq!(dataset.details.fault_outcomes, [[Different, Same, Different], [Different, Same, Same]]);
}

#[test]
fn an_original_that_crashes_is_the_oracle_and_is_named() {
    let source = "#include <cstdlib>\nint main(int argc, char **) { if (argc > 1) abort(); }";
    let manifest = "sources = ['a.cpp']\ntests = [{ name = 'fine', stdin = '' }, { name = 'bad', args = ['x'] }]";
    let dataset = measure_one(&subject(manifest, &[("a.cpp", source)]), &Options::default()).unwrap();
    assert_eq!(outcomes_of(&dataset, 2, "argc >= 1"), [Crash, Same]);
    assert_eq!(outcomes_of(&dataset, 2, "argc < 1"), [Same, Different]);
    assert!(dataset.caveats[0].contains("crashes on 1 of its tests, first on bad"));
}

#[test]
fn threads_folders_and_restoring_in_place_change_nothing() {
    let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../subjects/pushdown");
    let read = |name| std::fs::read_to_string(original.join(name)).unwrap();
    let copy = subject(&read("subject.toml"), &[("pushdown.cpp", &read("pushdown.cpp"))]);
    let run = |dir: &Path, threads, in_place| {
        let mut options = Options::default();
        options.in_place = in_place;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| measure(&[dir.to_owned()], &options, &Silent)).unwrap()
    };
    assert!(run(&original, 1, true) == run(copy.path(), 3, false));
}

#[test]
fn a_subject_that_cannot_be_linked_statically_is_linked_dynamically() {
    let source = "#include <iostream>\nint runs;\nint main(int n, char **) { std::cout << n * 3 << runs++; }";
    let compiler = "case \"$*\" in *-static*) exit 1;; esac\nexec ${CXX:-c++} \"$@\"";
    let manifest = "sources = ['a.cpp']\ncompiler = 'sh ./cc.sh'\ntests = [{ name = 't', stdin = '', expect = '30' }]";
    let dir = subject(manifest, &[("a.cpp", source), ("cc.sh", compiler)]);
    let dataset = measure_one(&dir, &Options::default()).unwrap();
    assert_eq!(outcomes_of(&dataset, 3, "n + 3"), [Different]);
}
