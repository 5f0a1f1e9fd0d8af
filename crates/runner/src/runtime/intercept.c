/* Running many cells in one process, because a fork costs many times what a small cell does.
 *
 * While a cell runs, the kernel hands each of its system calls to `intercept` (Syscall User Dispatch). As long as
 * emulation.c can answer them, all the cell's state is in memory: its exit or crash is caught, the memory is put back,
 * and the next cell starts. At any other call the interception ends, and the cell goes on as an ordinary process. It
 * first starts over in a new one if other cells have run in this, since the kernel would show their traces, such as
 * their time in `clock()`. */

enum { SET_DISPATCH = 59, DISPATCH_ON = 1 };

struct Interceptor {
    volatile char active;
    int exit_status, signal, is_stuck, is_reused, starts_over;
    /* Whether a cell that reads the clock would be noticed, and whether its addresses are the same in every run. */
    int guards_clock, has_fixed_addresses;
    void *between_cells;
    struct Emulation emulation;
    char signal_stack[64 << 10];
};

/* A cell could overwrite a pointer to it. */
#define interceptor ((struct Interceptor *)IN_PLACE_AT)

static const int CAUGHT[] = {SIGSYS, SIGSEGV, SIGFPE, SIGILL, SIGBUS};

static void end_cell(int exit_status, int signal) {
    interceptor->active = 0;
    interceptor->exit_status = exit_status;
    interceptor->signal = signal;
    come_back(interceptor->between_cells);
}

static void stop_catching(void) {
    const u64 default_action[4] = {0, 0, 0, 0};
    for (size_t i = 0; i < sizeof CAUGHT / sizeof *CAUGHT; i++)
        SYS(rt_sigaction, CAUGHT[i], default_action, NULL, sizeof(u64));
}

/* The clock needs no system call, so its code is made to fault. */
static void guard_clock(int is_guarded) {
    const struct Range clock = interceptor->emulation.memory.clock;
    if (!on_range(SYS_mprotect, clock.start, clock.size, is_guarded ? PROT_READ : PROT_READ | PROT_EXEC))
        interceptor->guards_clock = is_guarded && clock.size;
}

/* Whether a fault comes from a guard or a protection of ours, which is now lifted. */
static int is_mended(const char *address) {
    struct Memory *const memory = &interceptor->emulation.memory;
    if (!interceptor->guards_clock || !rest_of(memory->clock.start, memory->clock.size, address))
        return open_page(memory, address);
    guard_clock(0);
    return !interceptor->guards_clock;
}

/* Whether a call waits without a limit for a lock, which no other thread is there to release. */
static int waits_forever(long number, const long *arguments) {
    const int *const lock = (const int *)arguments[0], futex_wait_private = 128;
    if (number != SYS_futex || (int)arguments[1] != futex_wait_private || arguments[3] || arguments[0] % 4) return 0;
    if (!accessible_bytes(&interceptor->emulation.memory, (const char *)lock, PROT_READ)) return 0;
    return *lock == (int)arguments[2];
}

static void intercept_call(ucontext_t *context) {
    greg_t *const r = context->uc_mcontext.gregs;
    const long number = r[REG_RAX];
    const long arguments[6] = {r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10], r[REG_R8], r[REG_R9]};
    if (number == SYS_exit_group) end_cell(arguments[0] & 0xff, 0);
    if (number == SYS_tgkill && (int)arguments[2] == SIGABRT && (int)arguments[1] == SYS(gettid, 0))
        end_cell(0, SIGABRT);
    if ((interceptor->is_stuck = waits_forever(number, arguments))) end_cell(0, 0);
    const long result = answer(&interceptor->emulation, number, arguments);
    if (result != DECLINED) {
        r[REG_RAX] = result;
        interceptor->active = 1;
        return;
    }
    if ((interceptor->starts_over = interceptor->is_reused)) end_cell(0, 0);
    end_emulation(&interceptor->emulation);
    guard_clock(0);
    stop_catching();
    context->uc_stack.ss_flags = SS_DISABLE;
    /* Back to the `syscall` instruction, which the kernel now carries out. */
    r[REG_RIP] -= 2;
}

static void intercept(int signal, siginfo_t *info, void *context) {
    const int was_active = interceptor->active;
    interceptor->active = 0;
    if (signal == SIGSEGV && info->si_code == SEGV_ACCERR && is_mended((const char *)info->si_addr))
        interceptor->active = was_active;
    /* The cell has damaged the runtime. The fault comes again, and ends the process. */
    else if (!was_active) stop_catching();
    else if (signal != SIGSYS) end_cell(0, signal);
    else intercept_call((ucontext_t *)context);
}

/* In a static program the linker sends stdio's calls here, which saves them the way through a signal. */
static long call_directly(long number, long first, long second, long third, long fourth) {
    const long arguments[6] = {first, second, third, fourth};
    long result = DECLINED;
    if (interceptor->active) {
        interceptor->active = 0;
        result = answer(&interceptor->emulation, number, arguments);
        interceptor->active = 1;
    }
    if (result == DECLINED) result = call_kernel(number, arguments);
    if (result >= 0) return result;
    errno = -result;
    return -1;
}

EXPORT long __wrap___read(int fd, long data, long size) { return call_directly(SYS_read, fd, data, size, 0); }
EXPORT long __wrap___write(int fd, long data, long size) { return call_directly(SYS_write, fd, data, size, 0); }
EXPORT long __wrap___lseek64(int fd, long offset, int from) { return call_directly(SYS_lseek, fd, offset, from, 0); }
EXPORT int __wrap___fstat64(int fd, long status) { return call_directly(SYS_fstat, fd, status, 0, 0); }
EXPORT int __wrap___open(long path, int flags, int mode) {
    return call_directly(SYS_openat, AT_FDCWD, path, flags, mode);
}
EXPORT int __wrap___close_nocancel(int fd) { return call_directly(SYS_close, fd, 0, 0, 0); }

EXPORT void __wrap__exit(int status) {
    if (interceptor->active) end_cell(status & 0xff, 0);
    SYS(exit_group, status);
}

/* Every process needs the interceptor, if only to see that it is not active. */
static void map_interceptor(void) {
    if (map(IN_PLACE_AT, sizeof *interceptor, MAP_PRIVATE | MAP_ANONYMOUS, -1) == (char *)interceptor) return;
    errno = EEXIST;
    must(-1, "mmap");
}

/* There is no snapshot if forking is the cheaper way to restore the subject's memory. */
static void prepare_in_place(void) {
    struct Memory *const memory = &interceptor->emulation.memory;
    if (!find_regions(memory, stack_top - STACK_BYTES, STACK_BYTES)) return;
    memory->snapshot = map(SNAPSHOT_AT, memory->page_count * PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    take_snapshot(memory);
    const long persona = SYS(personality, 0xffffffffL);
    interceptor->has_fixed_addresses = persona != -1 && persona & ADDR_NO_RANDOMIZE;
}

/* Makes the present state of this process the one to restore. Returns whether the kernel can intercept. */
static int start_intercepting(const struct Test *test) {
    struct Emulation *const emulation = &interceptor->emulation;
    struct sigaction action;
    stack_t stack = {interceptor->signal_stack, 0, sizeof interceptor->signal_stack};
    if (!emulation->memory.snapshot) return 0;
    memset(&action, 0, sizeof action);
    action.sa_sigaction = intercept;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (size_t i = 0; i < sizeof CAUGHT / sizeof *CAUGHT; i++) sigaction(CAUGHT[i], &action, NULL);
    sigaction(SIGSYS, NULL, &action);
    /* The call that returns from a signal handler must always pass. */
    if (SYS(prctl, SET_DISPATCH, (long)DISPATCH_ON, action.sa_restorer, 16L, &interceptor->active)) {
        stop_catching();
        return 0;
    }
    SYS(sigaltstack, &stack, NULL);
    emulation->streams = batch->streams, emulation->test = test, emulation->contents = batch->contents;
    if (batch->may_determine && interceptor->has_fixed_addresses) guard_clock(1);
    take_snapshot(&emulation->memory);
    return 1;
}

/* Ends the process as the cell would have, had it not been intercepted. */
static void end_process(void) {
    if (interceptor->signal) {
        stop_catching();
        SYS(kill, SYS(getpid, 0), interceptor->signal);
    }
    SYS(exit_group, interceptor->exit_status);
}

/* Whether there is a next cell, and it needs the process as the current one does. */
static int may_go_on(const struct Test *test) {
    const u64 cell = progress->cells_done + 1;
    if (cell < test->end_cell || cell == batch->cells) return cell < batch->cells;
    struct Test next = *test;
    seek_test(&next, cell);
    return are_equal(next.folder, test->folder) && next.memory_limit == test->memory_limit;
}

static void begin_next_test(struct Test *test) {
    seek_test(test, progress->cells_done);
    open_streams(test);
    if (are_equal(progress->laid_out, test->files)) return;
    MUST(chdir, SCRATCH_PATH);
    lay_out(test);
    SYS(chdir, test->folder.data);
    for (int slot = 0; slot < OPEN_FILES; slot++) interceptor->emulation.files[slot].path = NULL;
}

/* Only the server can empty the reply. */
static int fits_reply(const struct Record *record) {
    const u64 attached = record->output_bytes + record->error_bytes + record->marked_words * 2 * sizeof(u64);
    return batch->reply->size + sizeof *record + (batch->full ? attached : 0) <= REPLY_BYTES;
}

/* Runs cells until one ends the process; the server finishes that one. Returns if the kernel cannot intercept. */
static void run_in_place(struct Test *test) {
    struct Emulation *const emulation = &interceptor->emulation;
    unsigned short x87_control;
    unsigned sse_control;
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(x87_control), "=m"(sse_control));
    if (!start_intercepting(test)) return;
    for (;;) {
        char *const top = begin_cell(test);
        for (int slot = 0; slot < OPEN_FILES; slot++) emulation->files[slot].is_open = 0;
        emulation->is_simple = emulation->is_determined = interceptor->active = 1;
        call_on_stack(top, start_subject, &interceptor->between_cells);
        __asm__ volatile("fninit; fldcw %0; ldmxcsr %1" : : "m"(x87_control), "m"(sse_control));
        /* The cell may have written over the runtime's variables too. */
        restore_memory(&emulation->memory);
        if (interceptor->starts_over) {
            progress->cells_started = progress->cells_done;
            end_process();
        }
        progress->is_simple = emulation->is_simple;
        progress->is_determined = emulation->is_determined && interceptor->guards_clock;
        progress->is_stuck = interceptor->is_stuck;
        const int signal = interceptor->signal;
        const struct Record record = describe_cell(test, signal ? SIGNALED : EXITED, signal | interceptor->exit_status);
        if (!may_go_on(test) || !fits_reply(&record) || ends_batch(&record)) end_process();
        finish_cell(&record);
        interceptor->is_reused = 1, interceptor->is_stuck = 0;
        if (progress->cells_done == test->end_cell) begin_next_test(test);
        progress->cells_started = progress->cells_done + 1;
    }
}
