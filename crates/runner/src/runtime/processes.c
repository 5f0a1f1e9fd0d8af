/* The processes that a cell starts: counting them, and ending them with the cell.
 *
 * RLIMIT_NPROC counts all of a user's processes and does not bind root. A seccomp filter could hold each fork until it
 * is counted, but a signal would then make the fork fail. So the living processes are counted from time to time. */

enum { MOST_PROCESSES = 1000, SET_CHILD_TID = 0x1000000, CLEAR_CHILD_TID = 0x200000 };

static int *own_tid;

/* As the C library's fork, it updates the thread's record of its own id. Processors differ in which
 * of the last two arguments is that address. */
static long fork_cell(void) {
    if (!own_tid) SYS(prctl, PR_GET_TID_ADDRESS, &own_tid);
    long flags = SIGCHLD | (own_tid ? SET_CHILD_TID | CLEAR_CHILD_TID : 0);
    return MUST(clone, flags, NULL, NULL, own_tid, own_tid);
}

/* Counts this process's descendants, up to one over the limit. It is 0 where the kernel does not list children. */
static u64 count_descendants(void) {
    int found[MOST_PROCESSES + 2] = {(int)SYS(getpid, 0)};
    u64 count = 0, entries[512];
    for (u64 next = 0; next <= count && count <= MOST_PROCESSES; next++) {
        char path[PATH_BYTES], text[10 * MOST_PROCESSES];
        const int threads = SYS(openat, AT_FDCWD, proc_path(path, found[next], "task"), O_RDONLY | O_DIRECTORY);
        for (long size; (size = SYS(getdents64, threads, entries, sizeof entries)) > 0;) {
            for (long at = 0; at < size;) {
                const struct Entry *thread = (struct Entry *)((char *)entries + at);
                at += thread->size;
                if (*thread->name == '.') continue;
                append(append(proc_path(path, found[next], "task/"), thread->name), "/children");
                char *rest = read_text(path, text, sizeof text);
                for (u64 child; count <= MOST_PROCESSES && (child = strtoull(rest, &rest, 10));) found[++count] = child;
            }
        }
        SYS(close, threads);
    }
    return count;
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
