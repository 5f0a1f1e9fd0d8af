/* The processes that a cell starts: counting them, and ending them with the cell.
 *
 * RLIMIT_NPROC counts all of a user's processes and does not bind root. So a seccomp filter makes each
 * fork wait for the server's consent. The numbers are spelled out because the headers may be old. */

/* The kernel ignores CLONE_DETACHED, so it can mark the server's own forks. */
enum { SERVERS_FORK = 0x400000, NEW_THREAD = 0x10000, SET_CHILD_TID = 0x1000000, CLEAR_CHILD_TID = 0x200000 };

static int forks_fd = -1;
static int *own_tid;

static void watch_forks(void) {
    MUST(prctl, PR_SET_CHILD_SUBREAPER, 1L);
#if defined __x86_64__ || defined __aarch64__
    enum { LOAD = 0x20, IF_EQUAL = 0x15, IF_ANY_BIT = 0x45, RETURN = 0x06, CLONE3 = 435, SET_FILTER = 1 };
    /* The last flag came with Linux 5.7, which can also let a waiting call go on. */
    enum { KEEP_SPECULATION = 1 << 2, NEW_LISTENER = 1 << 3, TSYNC_ESRCH = 1 << 4 };
    const uint32_t allow = 0x7fff0000, ask = 0x7fc00000, unknown = 0x50000 | ENOSYS;
    const struct { uint16_t code; uint8_t skip_if_true, skip_if_false; uint32_t value; } rules[] = {
        {LOAD, 0, 0, 0},
        /* A filter cannot read the flags of clone3. The C library then falls back on clone. */
        {IF_EQUAL, 0, 1, CLONE3},
        {RETURN, 0, 0, unknown},
#ifdef SYS_fork
        {IF_EQUAL, 4, 0, SYS_fork},
        {IF_EQUAL, 3, 0, SYS_vfork},
#endif
        {IF_EQUAL, 0, 3, SYS_clone},
        {LOAD, 0, 0, 16},
        {IF_ANY_BIT, 1, 0, SERVERS_FORK | NEW_THREAD},
        {RETURN, 0, 0, ask},
        {RETURN, 0, 0, allow},
    };
    const struct { unsigned short length; const void *rules; } filter = {sizeof rules / sizeof *rules, rules};
    long listener = SYS(seccomp, SET_FILTER, KEEP_SPECULATION | NEW_LISTENER | TSYNC_ESRCH, &filter);
    if (listener >= 0) move_fd(listener, forks_fd = FORKS_FD);
#endif
}

/* As the C library's fork, it updates the thread's record of its own id. Processors differ in which
 * of the last two arguments is that address. */
static long fork_cell(void) {
    if (!own_tid) SYS(prctl, PR_GET_TID_ADDRESS, &own_tid);
    long flags = SIGCHLD | SERVERS_FORK | (own_tid ? SET_CHILD_TID | CLEAR_CHILD_TID : 0);
    return MUST(clone, flags, NULL, NULL, own_tid, own_tid);
}

/* Lets one waiting fork go on. Returns 0 if its process has stopped waiting. */
static int allow_fork(void) {
    const unsigned long receive = 0xc0502100, send = 0xc0182101;
    u64 request[10] = {0};
    if (SYS(ioctl, forks_fd, receive, request)) return 0;
    struct { u64 id, result; uint32_t error, go_on; } answer = {request[0], 0, 0, 1};
    return !SYS(ioctl, forks_fd, send, &answer);
}

static void kill_children(void) {
    const u64 self = SYS(getpid, 0);
    u64 entries[512];
    int folder = MUST(openat, AT_FDCWD, "/proc", O_RDONLY | O_DIRECTORY);
    for (long size; (size = MUST(getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            struct Entry *entry = (struct Entry *)((char *)entries + at);
            char text[1024];
            long pid = strtoull(entry->name, 0, 10);
            const char *fields = pid > 0 ? read_stat(pid, text, sizeof text) : NULL;
            if (fields && stat_field(fields, 4) == self) SYS(kill, pid, SIGKILL);
            at += entry->size;
        }
    }
    SYS(close, folder);
}

/* Ends all that a cell has left. A process outside the cell's group becomes the server's child when its parent dies. */
static void end_descendants(long cell) {
    SYS(kill, -cell, SIGKILL);
    for (long ended; (ended = SYS(wait4, -1, NULL, WNOHANG | __WALL, NULL)) != -1;) {
        if (ended) continue;
        kill_children();
        SYS(wait4, -1, NULL, __WALL, NULL);
    }
}
