/* The fork server. It takes over in an early constructor, reads one batch from stdin, and replies on stdout. */

enum { TICK_MS = 20, STACK_MOVE = 0x110000 };

static const uintptr_t STACK_TOP = 0x7ff00000;

extern void open_iostreams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void flush_iostreams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

static u64 awaited_signals(void) {
    return 1 << (SIGCHLD - 1) | 1 << (SIGTERM - 1) | 1 << (SIGINT - 1) | 1 << (SIGHUP - 1) | 1 << (SIGQUIT - 1);
}

/* The cell that a child has come to. A child can overwrite the count, so the server relies on it only in place,
 * and gives up on one that cannot be true. The engine then runs the batch with a fork for each cell. */
static u64 current_cell(u64 first_cell) {
    const u64 cell = batch->in_place ? progress->cells_done : first_cell;
    if (cell < first_cell || cell >= batch->cells) _exit(1);
    return cell;
}

/* The clock counts the time that a cell computes or sleeps. The time that it waits for a core does
 * not count, so a loaded machine gives the same outcomes. Returns whether the batch goes on. */
static int await_child(long pid, struct Test *test, u64 first_cell) {
    const struct timespec tick = {0, TICK_MS * 1000000L}, at_once = {0, 0};
    const u64 signals = awaited_signals();
    /* The child may be several tests ahead already, and `test` has the limits of its first cell. */
    u64 timed_cell = first_cell, computed_before = 0, asleep = 0;
    int status, stopped = 0, reason = TIMED_OUT;
    for (;;) {
        struct timespec patience = tick;
        struct pollfd event = {SIGNALS_FD, POLLIN, 0};
        int is_tick = !SYS(ppoll, &event, 1L, &patience, NULL, sizeof signals);
        long caught = SYS(rt_sigtimedwait, &signals, NULL, &at_once, sizeof signals);
        if (caught > 0 && caught != SIGCHLD) {
            SYS(kill, pid, SIGKILL);
            end_descendants(pid);
            _exit(1);
        }
        if (MUST(wait4, pid, &status, WNOHANG, NULL)) break;
        if (stopped) continue;
        char text[1024];
        const char *fields = read_stat(pid, text, sizeof text);
        u64 computed = (stat_field(fields, 14) + stat_field(fields, 15)) * 1000 / sysconf(_SC_CLK_TCK);
        if (timed_cell != current_cell(first_cell)) {
            timed_cell = current_cell(first_cell);
            computed_before = computed;
            asleep = 0;
            seek_test(test, timed_cell);
        }
        if (is_tick && strchr("STt", fields[2])) asleep += TICK_MS;
        const u64 millis = progress->millis = asleep + computed - computed_before;
        if (progress->forks > test->fork_limit || count_descendants() > MOST_PROCESSES) reason = OVER_FORKS;
        if (millis > test->millis_limit || reason == OVER_FORKS) stopped = !SYS(kill, pid, SIGKILL);
    }
    end_descendants(pid);
    const u64 cell = progress->cells_done = current_cell(first_cell);
    seek_test(test, cell);
    struct Written written = {0, 0};
    /* Only a child that has run cells in place can have laid out other files. */
    if (cell == first_cell) progress->laid_out = test->files;
    const struct Bytes laid_out = progress->laid_out;
    if (laid_out.size && (batch->whole || !files_are_intact(laid_out.data))) {
        const struct Census census = {test->unsteady_files, batch->full && !batch->watched ? log_file_left : NULL,
                                      batch->whole ? send_entry : NULL, 0};
        written = empty_scratch(&census);
        written.work -= digest_layout(laid_out.data);
        progress->laid_out.size = 0;
    }
    if (batch->whole) end_entries();
    /* The cell may have switched these to appending. */
    for (int fd = 1; fd <= 2; fd++) MUST(fcntl, fd, F_SETFL, 0);
    /* Only a cell that runs in place adds to the reply or has emulated streams, whatever another has overwritten. */
    if (batch->in_place) batch->reply->size = progress->replied[cell % 2];
    else batch->streams->are_emulated = 0;
    /* A stop that came too late for its cell must not count against the next. */
    if (cell != first_cell && (progress->cells_started == cell || (stopped && timed_cell != cell))) {
        if (batch->full) memset(__sl_shared, 0, batch->shared_bytes);
        return 1;
    }
    struct Record record = WIFSIGNALED(status) ? describe_cell(test, stopped ? reason : SIGNALED, WTERMSIG(status))
                                               : describe_cell(test, EXITED, WEXITSTATUS(status));
    record.written = written;
    if (stopped) record.is_determined = 0;
    finish_cell(&record);
    return !ends_batch(&record);
}

/* Becomes the process of the current cell, and in place of those that follow. */
static void run_cells(struct Test *test) {
    const u64 no_signals = 0;
    SYS(setpgid, 0, 0);
    SYS(prctl, PR_SET_PDEATHSIG, (long)SIGKILL);
    for (int fd = REPLY_FD; fd <= SIGNALS_FD; fd++) SYS(close, fd);
    SYS(chdir, test->folder.data);
    SYS(getcwd, home_variable + sizeof "HOME", PATH_BYTES - sizeof "HOME");
    if (batch->watched) watch_cell(test);
    set_limit(RLIMIT_AS, batch->server_bytes + test->memory_limit);
    /* AddressSanitizer's heap is address space that it has reserved already, which only the limit on data sees. */
    if (batch->sanitized) set_limit(RLIMIT_DATA, batch->server_data_bytes + test->memory_limit);
    SYS(rt_sigprocmask, SIG_SETMASK, &no_signals, NULL, sizeof no_signals);
    run_in_place(test);
    char *const top = begin_cell(test);
    settle_streams(batch->streams);
    if (__sanitizer_start_switch_fiber) __sanitizer_start_switch_fiber(NULL, stack_top - STACK_BYTES, STACK_BYTES);
    switch_to_subject(top);
}

static void run_batch(const char *tests) {
    struct Test test = {0};
    const char *opened = NULL;
    test.next = tests;
    while (progress->cells_done < batch->cells) {
        seek_test(&test, progress->cells_done);
        if (opened != test.next) open_streams(&test);
        opened = test.next;
        if (!are_equal(progress->laid_out, test.files)) lay_out(&test);
        if (batch->reply->size > REPLY_BYTES / 2) flush_reply();
        const u64 cell = progress->cells_done;
        progress->replied[cell % 2] = batch->reply->size;
        progress->cells_started = cell + 1;
        /* The server may look at the forks before the child has begun its cell. */
        progress->forks = batch->watch->peak_bytes = batch->watch->log_size = 0;
        long pid = fork_cell();
        if (!pid) run_cells(&test);
        if (!await_child(pid, &test, cell)) return;
    }
}

/* Starts again without address randomization, where that is allowed. */
static void fix_addresses(char **argv) {
    long persona = SYS(personality, 0xffffffffL);
    if (persona == -1 || persona & ADDR_NO_RANDOMIZE || SYS(personality, persona | ADDR_NO_RANDOMIZE) == -1) return;
    if (SYS(personality, 0xffffffffL) & ADDR_NO_RANDOMIZE) SYS(execve, "/proc/self/exe", argv, environ);
}

static void reset_process(void) {
    const u64 signals = awaited_signals(), default_action[4] = {0, 0, 0, 0};
    for (int number = 1; number < 32; number++) SYS(rt_sigaction, number, default_action, NULL, sizeof signals);
    MUST(rt_sigprocmask, SIG_SETMASK, &signals, NULL, sizeof signals);
    MUST(prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    SYS(umask, 022);
    MUST(dup3, 1, REPLY_FD, 0);
    error_fd = MUST(dup3, 2, ERROR_FD, 0);
    move_fd(MUST(memfd_create, "stdout", 0), 1);
    move_fd(MUST(memfd_create, "stderr", 0), 2);
    move_fd(MUST(signalfd4, -1, &signals, sizeof signals, 0), SIGNALS_FD);
}

static void close_iostreams(void) { flush_iostreams(&unlimited); }

/* Libraries may call the subject's own `malloc` as they start, and its probes need somewhere to write. */
static void before_libraries(int argc, char **argv, char **envp) {
    (void)argc, (void)argv, (void)envp;
    map_interceptor();
    batch_page = (uintptr_t)map(HEAD_AT, sizeof *batch, MAP_PRIVATE | MAP_ANONYMOUS, -1) / PAGE;
    MUST(pread64, 0, batch, (long)HEAD_BYTES, 0L);
    __sl_shared = (unsigned char *)map(0, batch->shared_bytes + 1, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}
__attribute__((section(".preinit_array"), used)) static Initializer first_of_all = before_libraries;

static void serve(int argc, char **argv, char **envp) {
    (void)argc, (void)envp;
    /* Older sanitizers fail at random on the addresses of newer kernels. */
    if (!batch->moved || batch->sanitized) fix_addresses(argv);
    reset_process();
    /* It is read-only, so that it is not among the memory to restore. */
    const void *mapped = mmap((void *)BATCH_AT, MUST(lseek, 0, 0L, SEEK_END), PROT_READ, MAP_PRIVATE, 0, 0);
    const char *tests = (const char *)must((long)mapped, "mmap") + HEAD_BYTES;
    const struct Bytes places = next_bytes(&tests);
    batch->contents = next_bytes(&tests).data;
    if (batch->isolated) isolate(places.data);
    MUST(getcwd, SCRATCH_PATH, PATH_BYTES - sizeof "TMPDIR");
    MUST(prctl, PR_SET_PDEATHSIG, (long)SIGTERM);
    /* Setting up the standard streams costs more than most cells do, so it is done once. */
    if (open_iostreams && flush_iostreams) {
        open_iostreams(&unlimited);
        atexit(close_iostreams);
    }

    SYS(munmap, __sl_shared, batch->shared_bytes + 1);
    const uintptr_t stack_at = STACK_TOP - STACK_BYTES - (batch->moved ? STACK_MOVE : 0);
    char *stack = map(stack_at, STACK_BYTES, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    SYS(madvise, stack, (long)STACK_BYTES, MADV_NOHUGEPAGE);
    stack_top = stack + STACK_BYTES;
    struct Shared { struct Progress progress; struct Streams streams; struct Watch watch; u64 region[8]; };
    struct Shared *shared;
    shared = (struct Shared *)map(SHARED_AT, sizeof *shared + batch->shared_bytes, MAP_SHARED | MAP_ANONYMOUS, -1);
    progress = &shared->progress;
    batch->streams = &shared->streams;
    batch->watch = &shared->watch;
    __sl_shared = (unsigned char *)shared->region;
    const int sharing = batch->in_place ? MAP_SHARED : MAP_PRIVATE;
    batch->reply = (struct Reply *)map(REPLY_AT, sizeof *batch->reply, sharing | MAP_ANONYMOUS, -1);
    if (batch->in_place) prepare_in_place();

    confine(".");
    MUST(prctl, PR_SET_CHILD_SUBREAPER, 1L);
    batch->server_bytes = status_bytes(SYS(getpid, 0), "VmSize:");
    batch->server_data_bytes = status_bytes(SYS(getpid, 0), "VmData:");
    set_limit(RLIMIT_FSIZE, FILE_BYTES);
    /* Unlike 0, this value also turns away a crash reporter that is fed through a pipe. */
    set_limit(RLIMIT_CORE, 1);

    run_batch(tests);
    empty_scratch(NULL);
    flush_reply();
    _exit(0);
}
