//! Cells that share a process, against the kernel's own answers in a fork for each.

mod fixture;

use std::time::Duration;

use fixture::{fault, measure_one, subject};
use suitelab_model::Seed;
use suitelab_model::details::Outcome;
use suitelab_runner::Options;

/// Does what its arguments say, and prints all that it learns. Each mutant of `pick` makes it do other things.
const CALLS: &str = r#"#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
static const char *PATHS[] = {"a", "./b", "sub/c", "empty", "missing", "sub", "a/b", "../missing", "sub/../a"};
static char pages[40][4096], is_open[99], *heap;
static unsigned pick(unsigned n, unsigned k) { return (n * 3 + k * 5 - 7) ^ (n >> 1 | k << 2) ^ (n > k) ^ (k <= 4); }
static long act(char call, unsigned n) {
    int fd = is_open[3 + n % 3] ? 3 + n % 3 : is_open[3] ? 3 : 0;
    char *page = pages[n % 40], line[9] = "";
    struct stat status;
    FILE *file;
    switch (call) {
    case 'o': return fd = open(PATHS[n % 5], n % 2 ? O_RDONLY : O_CLOEXEC), fd > 0 && is_open[fd]++, fd;
    case 'O': return open(PATHS[n % 9], O_RDONLY);
    case 'f': return (file = fopen(PATHS[n % 5], "r")) ? fgets(line, 9, file), fputs(line, stdout), n % 2 ? fclose(file) : ftell(file) : -1;
    case 'r': return read(fd, page, n % 7) + 100 * page[0];
    case 'R': return read(fd, (void *)8, 1);
    case 's': return lseek(fd, n % 23 - (n % 17 == 0) * 9L, n % 3);
    case 'S': return fstat(fd, &status) ? -1 : status.st_size * 1000 + status.st_mode % 1000;
    case 'c': return fd ? is_open[fd] = 0, close(fd) : isatty(3);
    case 'g': return page[n % 4096]++;
    case 'm': return heap = malloc(n % 4 * 100000 + 1), heap[n % 4 * 100000 / 2]++;
    case 'F': return free(heap), heap = 0, 0;
    case 'd': return ((volatile char *)&status)[-30000 * (1 + (long)(n % 4))]++;
    case 'e': return fprintf(stderr, "%u", n);
    case 'x': return n % 11 ? 0 : *(volatile int *)0;
    case 'l': return n % 13 ? 0 : fcntl(3, F_GETFD) + dup(0);
    }
}
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        errno = 0;
        long result = act(argv[i][0], pick(atoi(argv[i] + 1), i));
        printf(" %ld/%d", result, result < 0 ? errno : 0);
    }
}
"#;

fn check_calls(compiler: &str) {
    let (mut rng, calls) = (Seed::new(2018).rng(), b"ooffrrrssScggmFddexROl");
    let mut manifest = "sources = ['a.c']\nfunctions = ['pick']\ncompiler = 'sh ./cc.sh'\n".to_owned();
    for test in 0..30 {
        // The last three calls end the sharing, so most tests do without them.
        let choices = calls.len() - if test % 4 == 0 { 0 } else { 3 };
        let args = [(); 10].map(|()| format!("{}{}", calls[rng.below(choices)] as char, rng.below(100)));
        // Neighbours have the same files, or others of the same names.
        let text = "0123456789".repeat(1 + test / 3 % 2);
        let files = format!("{{ a = '{text}', b = 'b{}', 'sub/c' = 'c', empty = '' }}", test / 3);
        manifest += &format!("[[tests]]\nargs = {args:?}\nstdin = 'input {test}'\ninline_files = {files}\n");
    }
    let dir = subject(&manifest, &[("a.c", CALLS), ("cc.sh", compiler)]);
    let mut forking = Options::default();
    forking.in_place = false;
    let [fast, plain] = [Options::default(), forking].map(|options| measure_one(&dir, &options).unwrap());
    assert_eq!(fast.details.set_aside, []);
    assert_eq!(fast.details.mutant_outcomes, plain.details.mutant_outcomes);
    assert!(fast == plain);
    for outcome in [Outcome::Same, Outcome::Different, Outcome::Crash] {
        assert!(
            fast.details.mutant_outcomes.iter().flatten().filter(|cell| **cell == outcome).count() > 20,
            "{outcome:?}"
        );
    }
}

#[test]
fn a_static_program_gets_the_kernels_answers() {
    check_calls("exec ${CC:-cc} \"$@\"");
}

#[test]
fn a_dynamic_program_gets_the_kernels_answers() {
    check_calls("case \"$*\" in *-static*) exit 1;; esac\nexec ${CC:-cc} \"$@\"");
}

#[test]
fn a_cell_that_waits_for_its_own_lock_is_timed_out() {
    let source = "#include <pthread.h>\npthread_mutex_t lock;
        int main(int argc, char **argv) { pthread_mutex_lock(&lock); if (argc > 1) pthread_mutex_lock(&lock); }";
    let dir = subject("sources = ['a.c']\noperators = ['negation']\ntests = [{}]", &[("a.c", source)]);
    for in_place in [true, false] {
        let mut options = Options::default();
        (options.in_place, options.spare_time) = (in_place, Duration::from_millis(200));
        assert_eq!(measure_one(&dir, &options).unwrap().details.mutant_outcomes, [[Outcome::TimedOut]]);
    }
}

/// The runtime's variables lie just before the subject's. The batch has two cells for each test, and only the pointer to
/// the reach marks may lead to the server's mappings.
#[test]
fn a_read_before_an_array_finds_nothing_of_the_batch() {
    let source = "static long array[1];\nint main(void) {\nint found = 0;\n/* here */\nreturn found > 1; }";
    let search = |name, condition| {
        fault(
            name,
            "a.c",
            4,
            "/* here */",
            &format!("for (long *at = array - 300; at < array; at++) found += {condition};"),
        )
    };
    let faults = search("cells", "2 * (*at == 778)") + &search("pointers", "*at >> 40 == 0x30");
    let manifest = format!("sources = ['a.c']\nmutants.sample = 0\ntests = [{}]\n{faults}", ["{}"; 389].join(","));
    let dataset = measure_one(&subject(&manifest, &[("a.c", source)]), &Options::default()).unwrap();
    assert_eq!(dataset.details.fault_outcomes, [[Outcome::Same; 2]; 389]);
}
