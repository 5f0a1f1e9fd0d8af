/* Watching the original's system calls, to learn how much memory it needs, which files it reads, and what the
 * engine has refused it. The watcher stands between the server and the cell, and uses ptrace. */

/* The log is a series of strings, each a kind and maybe a path. watch.rs reads it. */
enum { READ = 'R', MISSING = 'M', REFUSED_CHANGE = 'C', REFUSED_MEMORY = 'A', OUT_OF_SPACE = 'S', UNWATCHED = 'U' };
enum { LOG_BYTES = 1 << 20, LOG_BYTES_FOR_REFUSALS = 64 << 10 };

struct Watch { u64 peak_bytes, log_size; char log[LOG_BYTES]; };

/* A system call as PTRACE_GET_SYSCALL_INFO gives it. At its exit, `number` is the result. */
struct Call { uint8_t stage, padding[3]; uint32_t processor; u64 pointers[2], number, arguments[7]; };

/* Which arguments of a call are a path, the folder that it starts from, and the flags of `open`. A call without such
 * flags changes the file, or only LOOKS at it. */
enum { NONE = -1, LOOKS = -2, FACCESSAT2 = 439, FCHMODAT2 = 452 };
static const struct { long number; int folder, path, flags; } PATHS[] = {
#ifdef SYS_open
    {SYS_open, NONE, 0, 1}, {SYS_creat, NONE, 0, NONE}, {SYS_mkdir, NONE, 0, NONE}, {SYS_rmdir, NONE, 0, NONE},
    {SYS_unlink, NONE, 0, NONE}, {SYS_mknod, NONE, 0, NONE}, {SYS_symlink, NONE, 1, NONE},
    {SYS_rename, NONE, 0, NONE}, {SYS_rename, NONE, 1, NONE}, {SYS_link, NONE, 0, NONE}, {SYS_link, NONE, 1, NONE},
    {SYS_chmod, NONE, 0, NONE}, {SYS_chown, NONE, 0, NONE}, {SYS_access, NONE, 0, LOOKS}, {SYS_stat, NONE, 0, LOOKS},
    {SYS_lstat, NONE, 0, LOOKS}, {SYS_readlink, NONE, 0, LOOKS},
#endif
#ifdef SYS_renameat
    {SYS_renameat, 0, 1, NONE}, {SYS_renameat, 2, 3, NONE},
#endif
    {SYS_openat, 0, 1, 2}, {SYS_mkdirat, 0, 1, NONE}, {SYS_unlinkat, 0, 1, NONE}, {SYS_mknodat, 0, 1, NONE},
    {SYS_symlinkat, 1, 2, NONE}, {SYS_truncate, NONE, 0, NONE}, {SYS_renameat2, 0, 1, NONE},
    {SYS_renameat2, 2, 3, NONE}, {SYS_linkat, 0, 1, NONE}, {SYS_linkat, 2, 3, NONE},
    {SYS_fchmodat, 0, 1, NONE}, {FCHMODAT2, 0, 1, NONE}, {SYS_fchownat, 0, 1, NONE}, {SYS_utimensat, 0, 1, NONE},
    {SYS_faccessat, 0, 1, LOOKS}, {FACCESSAT2, 0, 1, LOOKS}, {SYS_newfstatat, 0, 1, LOOKS}, {SYS_statx, 0, 1, LOOKS},
    {SYS_readlinkat, 0, 1, LOOKS}, {SYS_chdir, NONE, 0, LOOKS}, {SYS_execve, NONE, 0, LOOKS},
};

static void log_event(char kind, const char *path) {
    const u64 size = strlen(path) + 2, room = kind == READ || kind == MISSING ? LOG_BYTES_FOR_REFUSALS : 0;
    char *const end = batch->watch->log + batch->watch->log_size;
    for (const char *event = batch->watch->log; event < end; event += strlen(event) + 1)
        if (*event == kind && !strcmp(event + 1, path)) return;
    if (batch->watch->log_size + size + room > LOG_BYTES) return;
    *end = kind;
    strcpy(end + 1, path);
    batch->watch->log_size += size;
}

/* Without a watcher, the log lists what the cell has left: "PATH CONTENT name", with two digests. */
static void log_file_left(u64 path, u64 digest, const char *name) {
    char line[PATH_BYTES] = "";
    const u64 size = strlen(append(append(append_number(append(append_number(line, path), " "), digest), " "), name)) + 1;
    if (batch->watch->log_size + size > LOG_BYTES) return;
    memcpy(batch->watch->log + batch->watch->log_size, line, size);
    batch->watch->log_size += size;
}

/* The absolute path that a thread means. It is empty where a call is about an open file. */
static char *read_path(long thread, int folder, u64 address, char *path) {
    char link[PATH_BYTES], name[PATH_BYTES] = "";
    int memory = SYS(openat, AT_FDCWD, proc_path(link, thread, "mem"), O_RDONLY);
    SYS(pread64, memory, name, sizeof name - 1, address);
    SYS(close, memory);
    if (*name == '/' || !*name) return strcpy(path, name);
    if (folder == AT_FDCWD) proc_path(link, thread, "cwd");
    else append_number(proc_path(link, thread, "fd/"), folder);
    long size = SYS(readlinkat, AT_FDCWD, link, path, PATH_BYTES - 1L);
    path[size < 0 ? 0 : size] = 0;
    return append(append(path, "/"), name);
}

/* What follows `folder/` in a path, or null. */
static const char *below(const char *folder, const char *path) {
    const size_t size = strlen(folder);
    return strncmp(path, folder, size) || path[size] != '/' ? NULL : path + size + 1;
}

/* A path in the working folder is logged from there. */
static void inspect_path(char *path, int is_change, long result) {
    const char *in_scratch = below(SCRATCH_PATH, path), *in_work = in_scratch ? below(WORK, in_scratch) : NULL;
    /* These two are the cell's own, whatever the real ones hold. */
    if (!strcmp(path, SCRATCH_PATH) || (in_scratch && !strcmp(in_scratch, WORK))) return;
    const int is_refused = result == -EACCES || result == -EROFS || result == -EXDEV;
    /* The files that a cell itself has locked are not the engine's doing. */
    if (is_change && is_refused && !(in_scratch && result == -EACCES)) log_event(REFUSED_CHANGE, path);
    if (!is_change && result >= 0 && !in_work) log_event(READ, path);
    if (result != -ENOENT) return;
    /* A change needs only the folder. */
    if (is_change) *strrchr(path, '/') = 0;
    if (SYS(faccessat, AT_FDCWD, path, F_OK)) log_event(MISSING, in_work && in_work[-1] ? in_work : path);
}

/* The watcher has no limit. So if it gets the memory, the limit was the cause. A program may also set its own. */
static void inspect_allocation(long thread, u64 size, long protection, long flags, const struct Test *test) {
    u64 limits[2];
    if (SYS(prlimit64, thread, RLIMIT_AS, NULL, limits)) return;
    if (limits[0] != batch->server_bytes + test->memory_limit) return;
    void *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | (flags & MAP_NORESERVE), -1, 0);
    if (memory == MAP_FAILED) return;
    SYS(munmap, memory, size);
    log_event(REFUSED_MEMORY, "");
}

/* A system call that has begun. Its paths are read at once, since it may change the folder or the whole program. */
struct Begun { long thread; struct Call call; char paths[2][PATH_BYTES]; };

static void begin_call(struct Begun *begun, const struct Call *call) {
    const u64 *arguments = call->arguments;
    begun->call = *call;
    for (size_t i = 0, found = 0; i < sizeof PATHS / sizeof *PATHS; i++) {
        if ((u64)PATHS[i].number != call->number) continue;
        const int folder = PATHS[i].folder == NONE ? AT_FDCWD : (int)arguments[PATHS[i].folder];
        read_path(begun->thread, folder, arguments[PATHS[i].path], begun->paths[found++]);
    }
}

static void inspect_call(struct Begun *begun, long result, const struct Test *test) {
    const struct Call *call = &begun->call;
    const u64 *arguments = call->arguments;
    const long thread = begun->thread;
    struct statfs space;
    if (result == -ENOMEM && call->number == SYS_mmap)
        inspect_allocation(thread, arguments[1], arguments[2], arguments[3], test);
    if (result == -ENOMEM && call->number == SYS_mremap) inspect_allocation(thread, arguments[2], PROT_WRITE, 0, test);
    if (result == -EFBIG || (result == -ENOSPC && !SYS(statfs, ".", &space) && !space.f_bavail))
        log_event(OUT_OF_SPACE, "");
    for (size_t i = 0, found = 0; i < sizeof PATHS / sizeof *PATHS; i++) {
        if ((u64)PATHS[i].number != call->number) continue;
        const int flags = PATHS[i].flags;
        const int is_change = flags < 0 ? flags == NONE : !!(arguments[flags] & (O_ACCMODE | O_CREAT | O_TRUNC));
        char *path = begun->paths[found++];
        if (*path) inspect_path(path, is_change, result);
    }
}

static void note_peak(long thread) {
    const u64 mapped = status_bytes(thread, "VmPeak:"), resident = status_bytes(thread, "VmHWM:");
    if (mapped > batch->server_bytes + batch->watch->peak_bytes)
        batch->watch->peak_bytes = mapped - batch->server_bytes;
    if (resident > batch->watch->peak_bytes) batch->watch->peak_bytes = resident;
}

/* Returns in a new process, which this one follows to its end. */
static void watch_cell(const struct Test *test) {
    enum { TRACE_ME = 0, TO_NEXT_CALL = 24, SET_OPTIONS = 0x4200, GET_CALL = 0x420e, ENTRY = 1, EXIT = 2 };
    /* Marks the stops at calls; follows forks, threads, `exec` and exits; ends all with the watcher. */
    enum { OPTIONS = 0x10005f, AT_CALL = SIGTRAP | 0x80, EXITING = 6, THREADS = 512 };
    const long cell = fork_cell();
    if (!cell) {
        if (SYS(ptrace, (long)TRACE_ME, 0L, 0L, 0L)) log_event(UNWATCHED, "");
        else SYS(kill, SYS(getpid, 0), SIGSTOP);
        return;
    }
    struct Begun *begun = (struct Begun *)map(0, THREADS * sizeof *begun, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    for (int status, is_first = 1;; is_first = 0) {
        const long thread = MUST(wait4, -1, &status, __WALL, NULL);
        if (!WIFSTOPPED(status)) {
            if (thread == cell) SYS(exit_group, 0);
            continue;
        }
        if (is_first) SYS(ptrace, (long)SET_OPTIONS, thread, 0L, (long)OPTIONS);
        const long signal = WSTOPSIG(status), event = status >> 16;
        struct Call call = {0};
        if (event == EXITING) note_peak(thread);
        if (signal == AT_CALL && SYS(ptrace, (long)GET_CALL, thread, sizeof call, &call) < 0) log_event(UNWATCHED, "");
        for (int i = 0; call.stage && i < THREADS; i++) {
            if (begun[i].thread != (call.stage == ENTRY ? 0 : thread)) continue;
            if (call.stage == EXIT) inspect_call(&begun[i], (long)call.number, test);
            begun[i].thread = call.stage == ENTRY && call.number != SYS_exit && call.number != SYS_exit_group ? thread : 0;
            if (begun[i].thread) begin_call(&begun[i], &call);
            break;
        }
        /* Each new thread starts with a SIGSTOP that is meant for the watcher. */
        SYS(ptrace, (long)TO_NEXT_CALL, thread, 0L, signal == AT_CALL || event || signal == SIGSTOP ? 0 : signal);
    }
}
