/* A cell: its start, its steps and its record. */

typedef void (*Initializer)(int, char **, char **);

enum { EXITED, SIGNALED, OVER_STEPS, OVER_OUTPUT, TIMED_OUT, OVER_FORKS, SANITIZED };
enum { STACK_BYTES = 64 << 20 };

/* In a full batch, the last four numbers are the sizes of what follows the record. */
struct Record {
    u64 ending, code, steps, millis, forks, matches, stderr_digest;
    struct Written written;
    u64 is_simple, is_determined, peak_bytes, output_bytes, error_bytes, log_bytes, marked_words;
};
/* The server and its child share this, the streams and the region `__sl_shared`. */
struct Progress {
    u64 steps, step_limit, forks, fork_limit, over_steps, sanitized;
    /* Whether the cell has used nothing but its streams, its test's files and a small heap. */
    u64 is_simple;
    /* Whether it has learnt nothing from the system that can differ in another run. */
    u64 is_determined;
    /* Whether it was ended because only the clock could have stopped it. */
    u64 is_stuck;
    volatile u64 millis, cells_started, cells_done;
    /* The reply's size after an even and an odd `cells_done`, so that one store finishes a cell. */
    volatile size_t replied[2];
    /* The list of the files that the scratch folder holds. Its size is 0 if they are not known. */
    struct Bytes laid_out;
};

/* Steps and forks that come before the server starts belong to no cell. */
static struct Progress unlimited = {0, UINT64_MAX, 0, UINT64_MAX};
static struct Progress *progress = &unlimited;
static char *stack_top;
static const char *cell_arguments;
static char home_variable[PATH_BYTES] = "HOME=";

EXPORT unsigned char *__sl_shared;
EXPORT unsigned __sl_mutant;
unsigned char *__sl_shared;
unsigned __sl_mutant;

/* A static program that cannot fork has no `__register_atfork`. glibc has had the other since 2.32. */
extern int register_at_fork(void (*)(void), void (*)(void), void (*)(void), void *) __asm__("__register_atfork")
    __attribute__((weak));
extern char single_threaded __asm__("__libc_single_threaded") __attribute__((weak));

/* Whether nothing else takes steps. An atomic addition costs several plain ones, so it waits for a thread or a fork. */
static const char never = 0, *steps_alone = &never;

/* The C library calls it before each `fork`. Unlike a count from time to time, this one is the same on every run. */
static void note_fork(void) {
    steps_alone = &never;
    if (__atomic_add_fetch(&progress->forks, 1, __ATOMIC_RELAXED) > progress->fork_limit) _exit(0);
}

static void watch_company(int argc, char **argv, char **envp) {
    (void)argc, (void)argv, (void)envp;
    if (&single_threaded) steps_alone = &single_threaded;
    if (register_at_fork) register_at_fork(note_fork, NULL, NULL, NULL);
}
__attribute__((section(".preinit_array"), used)) static Initializer before_steps = watch_company;

EXPORT void __sl_step(void) {
    struct Progress *const own = progress;
    const u64 steps = *steps_alone ? ++own->steps : __atomic_add_fetch(&own->steps, 1, __ATOMIC_RELAXED);
    if (steps > own->step_limit) {
        progress->over_steps = 1;
        _exit(0);
    }
}

/* The sanitizers call these before they write a report, which is slow and seldom read. */
EXPORT void __asan_on_error(void) {
    if (batch->lets_sanitizer_report) return;
    progress->sanitized = 1;
    SYS(exit_group, 0);
}
EXPORT void __ubsan_on_report(void) { __asan_on_error(); }

/* AddressSanitizer must know the stack, or it sees errors after each exception and longjmp. */
EXPORT void __sanitizer_start_switch_fiber(void **, const void *, size_t) __attribute__((weak));
EXPORT void __sanitizer_finish_switch_fiber(void *, const void **, size_t *) __attribute__((weak));

extern int subject_main(int, char **, char **) __asm__("main");
EXPORT Initializer __init_array_start[] __attribute__((visibility("hidden")));
EXPORT Initializer __init_array_end[] __attribute__((visibility("hidden")));

/* g++ takes the priority from the first declaration. 101 is the earliest that a program may ask for. */
__attribute__((constructor(101))) static void serve(int, char **, char **);

/* Runs on the private stack what the C library would have run after the server's constructor. */
static void start_subject(void) {
    if (__sanitizer_finish_switch_fiber) __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
    const char *cursor = cell_arguments;
    int argc = (int)next_number(&cursor);
    char **argv = (char **)__builtin_alloca((argc + 1) * sizeof *argv);
    for (int i = 0; i < argc; i++) argv[i] = (char *)next_bytes(&cursor).data;
    argv[argc] = 0;
    u64 count = next_number(&cursor);
    char **variable = environ = (char **)__builtin_alloca((count + 3) * sizeof *environ);
    char *tmpdir = tmpdir_variable, *home = home_variable;
    for (; count; count--, variable++) {
        *variable = (char *)next_bytes(&cursor).data;
        if (!strncmp(*variable, tmpdir_variable, sizeof "TMPDIR")) tmpdir = 0;
        if (!strncmp(*variable, home_variable, sizeof "HOME")) home = 0;
    }
    if (tmpdir) *variable++ = tmpdir;
    if (home) *variable++ = home;
    *variable = 0;
    Initializer *next = __init_array_start;
    while (*next++ != serve) {}
    errno = 0;
    for (; next < __init_array_end; next++) (*next)(argc, argv, environ);
    exit(subject_main(argc, argv, environ));
}

/* The shared region is large and mostly zero, so only its other words are sent, each after its index. Counts them.
 * If it `sends` them, it also clears them for the next cell. */
static u64 find_marked_words(int sends) {
    u64 *const region = (u64 *)__sl_shared, count = 0;
    for (u64 *line = region, *const end = region + (batch->shared_bytes + 7) / 8; line < end; line += 8) {
        if (!(line[0] | line[1] | line[2] | line[3] | line[4] | line[5] | line[6] | line[7])) continue;
        for (u64 *word = line; word < line + 8; word++) {
            const u64 entry[2] = {(u64)(word - region), *word};
            count += *word != 0;
            if (sends && *word) add_reply(entry, sizeof entry), *word = 0;
        }
    }
    return count;
}

static struct Record describe_cell(const struct Test *test, u64 ending, u64 code) {
    const u64 output_bytes = stream_size(1), error_bytes = stream_size(2);
    if (progress->is_stuck) ending = TIMED_OUT;
    if (progress->sanitized) ending = SANITIZED;
    if (progress->forks > test->fork_limit) ending = OVER_FORKS;
    if (progress->over_steps) ending = OVER_STEPS;
    if (output_bytes > test->output_limit || (ending == SIGNALED && code == SIGXFSZ)) ending = OVER_OUTPUT;
    struct Record record = {ending, code, progress->steps, progress->millis, progress->forks};
    record.is_simple = progress->is_simple;
    record.is_determined = progress->is_determined;
    record.marked_words = batch->full ? find_marked_words(0) : 0;
    record.error_bytes = error_bytes < SHOWN_ERROR_BYTES ? error_bytes : SHOWN_ERROR_BYTES;
    record.peak_bytes = batch->watch->peak_bytes;
    record.log_bytes = batch->watch->log_size;
    if (ending <= SIGNALED) {
        record.output_bytes = output_bytes;
        if (batch->whole) record.error_bytes = error_bytes;
        record.matches = output_bytes == test->expected.size && output_equals(test->expected);
        record.stderr_digest = digest_stream(2, error_bytes);
    }
    return record;
}

/* A full batch has the original's cells. A runaway there is slow, so the engine decides whether to go on. */
static int ends_batch(const struct Record *record) { return batch->full && record->ending > SIGNALED; }

/* Replies for the current cell and moves on to the next. */
static void finish_cell(const struct Record *record) {
    const u64 done = progress->cells_done + 1;
    add_reply(record, sizeof *record);
    if (batch->full) {
        reply_with_stream(1, record->output_bytes);
        reply_with_stream(2, record->error_bytes);
        add_reply(batch->watch->log, record->log_bytes);
        find_marked_words(1);
    }
    progress->replied[done % 2] = batch->reply->size;
    __atomic_store_n(&progress->cells_done, done, __ATOMIC_RELEASE);
}

/* The current folder must be the scratch folder. */
static void lay_out(const struct Test *test) {
    progress->laid_out.size = 0;
    lay_out_files(test->files.data);
    progress->laid_out.data = test->files.data;
    __atomic_store_n(&progress->laid_out.size, test->files.size, __ATOMIC_RELEASE);
}

/* Readies the current cell, and returns where its stack begins. The arguments and the environment lie above that. */
static char *begin_cell(const struct Test *test) {
    const char *selector = test->selectors + (progress->cells_done - test->first_cell) * sizeof(u64);
    const size_t size = (test->arguments.size + 63) & ~(size_t)63;
    __sl_mutant = (unsigned)next_number(&selector);
    progress->steps = progress->over_steps = progress->forks = progress->sanitized = progress->millis = 0;
    progress->is_simple = progress->is_determined = progress->is_stuck = 0;
    progress->step_limit = test->step_limit;
    progress->fork_limit = test->fork_limit;
    rewind_streams();
    cell_arguments = (const char *)memcpy(stack_top - size, test->arguments.data, test->arguments.size);
    return stack_top - size;
}
