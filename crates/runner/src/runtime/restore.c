/* Running many cells in one process, because a fork costs several times what a small cell does.
 *
 * While a cell runs, the kernel hands each of its system calls to `intercept` (Syscall User Dispatch).
 * As long as the cell only reads stdin, writes stdout or stderr and moves the end of its heap, all its state is
 * in memory: its exit or crash is caught, the memory is put back, and the next cell starts. At any other call
 * the interception ends, and the cell goes on as an ordinary process. It first starts over in a new one if other
 * cells have run in this, since the kernel would show their traces, such as their time in `clock()`. */

enum { MAX_REGIONS = 64, MAX_RESTORED_BYTES = 4 << 20, LARGE_HEAP = 32 << 20, SET_DISPATCH = 59, DISPATCH_ON = 1 };

/* It lives on the process's first stack, which is not restored. */
struct Interceptor {
    volatile char active;
    int exit_status, signal, is_reused, starts_over, has_large_heap;
    long heap_end;
    ucontext_t between_cells;
    char signal_stack[32 << 10];
};

static struct Interceptor *interceptor;
static struct { char *start; size_t size; } regions[MAX_REGIONS];
static int region_count;
static char *snapshot;
/* The start and the end of the coverage probes' tables, which are zero before a cell. */
EXPORT char *__sl_sparse[2] __attribute__((weak));

/* Writes only the pages that differ, since the first write to a page after a fork is a fault. */
static void copy_regions(int to_snapshot) {
    char *saved = snapshot;
    for (int i = 0; i < region_count; i++) {
        char *live = regions[i].start, *end = live + regions[i].size;
        for (; live < end; live += PAGE, saved += PAGE)
            if (memcmp(live, saved, PAGE)) memcpy(to_snapshot ? saved : live, to_snapshot ? live : saved, PAGE);
    }
}

/* Returns its size, or more than can be restored if there are too many. */
static size_t add_region(uintptr_t start, uintptr_t end) {
    if (start >= end) return 0;
    if (region_count == MAX_REGIONS) return MAX_RESTORED_BYTES + 1;
    regions[region_count].start = (char *)start;
    return regions[region_count++].size = end - start;
}

/* Notes the subject's writable memory. There is no snapshot if forking is the cheaper way to restore it. */
static void find_regions(uintptr_t snapshot_at) {
    char text[16 << 10];
    size_t size = 0, total = 0;
    int fd = MUST(openat, AT_FDCWD, "/proc/self/maps", O_RDONLY);
    for (long more; (more = MUST(read, fd, text + size, sizeof text - 1 - size));) size += more;
    SYS(close, fd);
    if (size == sizeof text - 1) return;
    text[size] = 0;
    for (char *line = text, *next; (next = strchr(line, '\n')); line = next + 1) {
        *next = 0;
        uintptr_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
        if (line[2] != 'w' || strstr(line, "[stack]")) continue;
        if (__sl_sparse && start <= (uintptr_t)__sl_sparse[0] && (uintptr_t)__sl_sparse[1] <= end) {
            total += add_region(start, (uintptr_t)__sl_sparse[0]);
            start = (uintptr_t)__sl_sparse[1];
        }
        if ((total += add_region(start, end)) > MAX_RESTORED_BYTES) return;
    }
    snapshot = map(snapshot_at, total, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    copy_regions(1);
}

static void restore_memory(void) {
    /* A cell that has called the kernel may have moved the end of the heap. */
    if (!streams->are_emulated) SYS(brk, interceptor->heap_end);
    copy_regions(0);
    if (__sl_sparse) MUST(madvise, __sl_sparse[0], __sl_sparse[1] - __sl_sparse[0], MADV_DONTNEED);
}

/* Ends the process as the cell would have, had it not been intercepted. */
static void end_process(const struct Interceptor *own) {
    const u64 default_action[4] = {0, 0, 0, 0};
    if (own->signal) {
        SYS(rt_sigaction, own->signal, default_action, NULL, sizeof(u64));
        SYS(kill, SYS(getpid, 0), own->signal);
    }
    SYS(exit_group, own->exit_status);
}

#ifdef __x86_64__

static const int CAUGHT[] = {SIGSYS, SIGSEGV, SIGFPE, SIGILL, SIGBUS};

static void end_cell(int exit_status, int signal) {
    interceptor->exit_status = exit_status;
    interceptor->signal = signal;
    setcontext(&interceptor->between_cells);
}

static void stop_catching(void) {
    const u64 default_action[4] = {0, 0, 0, 0};
    for (size_t i = 0; i < sizeof CAUGHT / sizeof *CAUGHT; i++)
        SYS(rt_sigaction, CAUGHT[i], default_action, NULL, sizeof(u64));
}

static int leaves_no_trace(const greg_t *registers) {
    const unsigned fd = (unsigned)registers[REG_RDI], futex_wake_private = 129, terminal_query = 0x5401;
    switch (registers[REG_RAX]) {
    case SYS_read: case SYS_readv: case SYS_write: case SYS_writev: return fd <= 2;
    case SYS_fstat: case SYS_newfstatat: return fd <= 2;
    case SYS_lseek: return fd == 0 || fd == 2;
    case SYS_ioctl: return (unsigned)registers[REG_RSI] == terminal_query;
    case SYS_futex: return (unsigned)registers[REG_RSI] == futex_wake_private;
    case SYS_rt_sigprocmask: return (int)registers[REG_RDI] == SIG_UNBLOCK && !registers[REG_RDX];
    case SYS_brk: case SYS_getrandom: case SYS_getpid: case SYS_gettid: return 1;
    default: return 0;
    }
}

static void intercept(int signal, siginfo_t *info, void *raw) {
    ucontext_t *context = (ucontext_t *)raw;
    greg_t *r = context->uc_mcontext.gregs;
    int cells_errno = errno, was_active = interceptor->active;
    (void)info;
    interceptor->active = 0;
    if (!was_active) {
        /* The cell has damaged the runtime. The fault comes again, and ends the process. */
        stop_catching();
    } else if (signal != SIGSYS) {
        end_cell(0, signal);
    } else if (r[REG_RAX] == SYS_exit_group) {
        end_cell(r[REG_RDI] & 0xff, 0);
    } else if (r[REG_RAX] == SYS_tgkill && (int)r[REG_RDX] == SIGABRT && (int)r[REG_RSI] == SYS(gettid, 0)) {
        end_cell(0, SIGABRT);
    } else if (leaves_no_trace(r)) {
        settle_streams();
        long result = syscall(r[REG_RAX], r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10], r[REG_R8], r[REG_R9]);
        if (r[REG_RAX] == SYS_brk && r[REG_RDI] - interceptor->heap_end > LARGE_HEAP) interceptor->has_large_heap = 1;
        r[REG_RAX] = result == -1 ? -errno : result;
        interceptor->active = 1;
    } else if (interceptor->is_reused) {
        interceptor->starts_over = 1;
        end_cell(0, 0);
    } else {
        settle_streams();
        stop_catching();
        context->uc_stack.ss_flags = SS_DISABLE;
        /* Back to the `syscall` instruction, which the kernel now carries out. */
        r[REG_RIP] -= 2;
    }
    errno = cells_errno;
}

static int is_restored(const char *data, size_t size) {
    for (int i = 0; i < region_count; i++)
        if (size <= regions[i].size && (uintptr_t)data - (uintptr_t)regions[i].start <= regions[i].size - size) return 1;
    return 0;
}

/* What the kernel would answer to the calls of ordinary reading and writing, or -1 to any other. A buffer
 * that may be a stray pointer is left to the kernel, which refuses it without a crash. */
static long emulate(long number, int fd, char *data, size_t size) {
    const u64 unread = streams->input.size - streams->read;
    if (number == SYS_read && fd == 0 && is_restored(data, size)) {
        if (size > unread) size = unread;
        memcpy(data, streams->input.data + streams->read, size);
        streams->read += size;
        return size;
    }
    if (number == SYS_write && fd == 1 && size <= HELD_BYTES - streams->written && is_restored(data, size)) {
        memcpy(streams->held + streams->written, data, size);
        streams->written += size;
        return size;
    }
    /* `exit` gives back what stdio has read ahead. */
    if (number == SYS_lseek && fd == 0 && size == SEEK_CUR && -(uintptr_t)data <= streams->read)
        return streams->read += (intptr_t)data;
    if (number == SYS_fstat && fd < 2) {
        memcpy(data, &streams->status[fd], sizeof *streams->status);
        return 0;
    }
    return -1;
}

/* In a static program the linker sends stdio's calls here, which saves them the way through a signal. */
static long call_directly(long number, int fd, long first, long second) {
    const int may_leave_trace = (unsigned)fd > 2 || (number == SYS_lseek && fd == 1);
    if (!interceptor || !interceptor->active || may_leave_trace) return syscall(number, fd, first, second);
    long result = streams->are_emulated ? emulate(number, fd, (char *)first, second) : -1;
    if (result >= 0) return result;
    interceptor->active = 0;
    settle_streams();
    result = syscall(number, fd, first, second);
    interceptor->active = 1;
    return result;
}

EXPORT long __wrap___read(int fd, long data, long size) { return call_directly(SYS_read, fd, data, size); }
EXPORT long __wrap___write(int fd, long data, long size) { return call_directly(SYS_write, fd, data, size); }
EXPORT long __wrap___lseek64(int fd, long offset, int from) { return call_directly(SYS_lseek, fd, offset, from); }
EXPORT int __wrap___fstat64(int fd, long status) { return call_directly(SYS_fstat, fd, status, 0); }

EXPORT void __wrap__exit(int status) {
    if (interceptor && interceptor->active) {
        interceptor->active = 0;
        end_cell(status & 0xff, 0);
    }
    SYS(exit_group, status);
}

/* Makes the present state of this process the one to restore, if the kernel can intercept. */
static void start_intercepting(struct Interceptor *own) {
    struct sigaction action;
    stack_t stack = {own->signal_stack, 0, sizeof own->signal_stack};
    if (!snapshot) return;
    memset(&action, 0, sizeof action);
    action.sa_sigaction = intercept;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    own->active = own->is_reused = own->starts_over = 0;
    for (size_t i = 0; i < sizeof CAUGHT / sizeof *CAUGHT; i++) sigaction(CAUGHT[i], &action, NULL);
    sigaction(SIGSYS, NULL, &action);
    /* The call that returns from a signal handler must always pass. */
    if (SYS(prctl, SET_DISPATCH, (long)DISPATCH_ON, action.sa_restorer, 16L, &own->active)) {
        stop_catching();
        return;
    }
    SYS(sigaltstack, &stack, NULL);
    own->heap_end = SYS(brk, 0L);
    interceptor = own;
    copy_regions(1);
}

#else

static void start_intercepting(struct Interceptor *own) { (void)own; }

#endif
