//! Threads, child processes and signal handlers lose no count, and the probes never make them wait for ever.

use suitelab_model::Dataset;
use suitelab_runner::Options;

use crate::fixture::{measure_one, subject};

const WORK: &str = "#include <pthread.h>\n#include <signal.h>\n#include <stdlib.h>\n#include <sys/time.h>
    #include <sys/wait.h>\n#include <unistd.h>
    static long work(long n) {
        long sum = 0;
        for (long i = 0; i < n; i++) {
            if (i % 3 == 1) sum += i; else sum -= 1;
        }
        return sum;
    }
    static void *run(void *n) { work((long)n); return 0; }\n";

/// Measures `work` alone, under a `main` that `rest` defines.
fn measured(file: &str, rest: &str, tests: &str) -> Dataset {
    let manifest = format!("sources = ['{file}']\nlibs = ['-lpthread']\nfunctions = ['work']\nmutants.sample = 0\n");
    let dir = subject(&format!("{manifest}tests = {tests}"), &[(file, &format!("{WORK}{rest}"))]);
    let dataset = measure_one(&dir, &Options::default()).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(dataset.details.set_aside, []);
    assert!(!dataset.caveats.iter().any(|caveat| caveat.contains("incomplete")), "{:?}", dataset.caveats);
    dataset
}

/// Four workers that `start` starts and `join` awaits must measure as four calls in a row do.
fn check_workers(file: &str, start: &str, join: &str) {
    let main = format!(
        "int main(int argc, char **argv) {{
            pthread_t threads[4];
            void *n = (void *)300000L;
            for (int i = 0; i < 4; i++) if (argc > 1) {{ {start} }} else run(n);
            for (int i = 0; i < 4; i++) if (argc > 1) {join}
            return 0;
        }}"
    );
    let dataset = measured(file, &main, "[{ name = 'in a row' }, { name = 'at once', args = ['a'] }]");
    let loops: Vec<_> = dataset.details.loops.iter().map(|count| (count.entries, count.iterations)).collect();
    assert_eq!(loops, [(4, 1_200_000); 2]);
    // The start, `main` and its eight iterations, then two calls and the iterations of each worker.
    assert_eq!(dataset.costs.as_deref(), Some(&[f64::from(1 + 1 + 8 + 4 * (2 + 300_000)); 2][..]));
    assert!(["defuse", "path"].iter().all(|name| !dataset.criteria[*name].row(1).is_empty()));
    for (name, matrix) in &dataset.criteria {
        assert_eq!(matrix.row(0), matrix.row(1), "{name}");
    }
}

#[test]
fn threads_are_counted_exactly() {
    for file in ["a.c", "a.cpp"] {
        check_workers(file, "pthread_create(&threads[i], 0, run, n);", "pthread_join(threads[i], 0);");
    }
}

#[test]
fn forked_children_are_counted_exactly() {
    check_workers("a.c", "if (!fork()) { run(n); _exit(0); }", "wait(0);");
}

#[test]
fn a_child_goes_on_though_another_thread_was_in_a_probe_at_the_fork() {
    let main = "int main(void) {
        pthread_t threads[2];
        for (int i = 0; i < 2; i++) pthread_create(&threads[i], 0, run, (void *)400000L);
        for (int i = 0; i < 30; i++) {
            if (!fork()) { run((void *)10L); _exit(0); }
            wait(0);
        }
        for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
        return 0;
    }";
    let count = &measured("a.c", main, "[{}]").details.loops[0];
    assert_eq!((count.entries, count.iterations), (2 + 30, 2 * 400_000 + 30 * 10));
}

#[test]
fn a_signal_handler_may_interrupt_a_probe_of_its_own_thread() {
    // Real-time signals are queued, so each of them is handled.
    let main = "static void handle(int number) { work(5); }
    static void *pester(void *target) {
        for (int i = 0; i < 200; i++) { pthread_kill(*(pthread_t *)target, SIGRTMIN); usleep(50); }
        return 0;
    }
    int main(void) {
        pthread_t self = pthread_self(), other;
        signal(SIGRTMIN, handle);
        pthread_create(&other, 0, pester, &self);
        work(400000);
        return pthread_join(other, 0);
    }";
    let count = &measured("a.c", main, "[{}]").details.loops[0];
    assert_eq!((count.entries, count.iterations), (1 + 200, 400_000 + 200 * 5));
}
