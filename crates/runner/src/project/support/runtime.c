/* The runtime of a project's programs. It is one shared library, so that all programs and libraries of a test count
 * in one place. It finds that place by the path CELL_PATH, because a test may clear its environment. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

unsigned char *__sl_shared;
unsigned __sl_mutant;
struct Cell *__sl_cell;

extern char single_threaded __asm__("__libc_single_threaded") __attribute__((weak));

extern int register_at_fork(void (*)(void), void (*)(void), void (*)(void), void *) __asm__("__register_atfork");

static int is_root;

static void leave_root(void) { is_root = 0; }

__attribute__((constructor(101))) static void attach(void) {
    static const char complaint[] = "suitelab: this program cannot reach " CELL_PATH "\n";
    const int saved = errno, fd = syscall(SYS_openat, AT_FDCWD, CELL_PATH, O_RDWR);
    struct Cell head;
    void *cell = MAP_FAILED;
    if (syscall(SYS_pread64, fd, &head, sizeof head, 0L) == sizeof head)
        cell = mmap(0, REGION_START + head.region_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (cell == MAP_FAILED) {
        syscall(SYS_write, 2, complaint, sizeof complaint - 1);
        syscall(SYS_exit_group, 125);
    }
    syscall(SYS_close, fd);
    __sl_cell = cell;
    __sl_shared = (unsigned char *)cell + REGION_START;
    __sl_mutant = head.mutant;
    is_root = head.root == syscall(SYS_getpid);
    register_at_fork(0, 0, leave_root, 0);
    errno = saved;
}

void __sl_step(void) {
    struct Cell *const cell = __sl_cell;
    /* An atomic addition costs several plain ones. */
    if (is_root && &single_threaded && single_threaded) cell->steps++;
    else __atomic_add_fetch(&cell->other_steps, 1, __ATOMIC_RELAXED);
    if (cell->steps + cell->other_steps <= cell->step_limit) return;
    cell->over_steps = 1;
    if (cell->root > 0) syscall(SYS_kill, cell->root, SIGKILL);
    syscall(SYS_exit_group, 0);
}

/* A copy of a process has neither its other threads nor its alarm. */
static int can_be_copied(long self) {
    struct itimerval alarm;
    if (self != __sl_cell->root || !&single_threaded || !single_threaded) return 0;
    return !syscall(SYS_getitimer, ITIMER_REAL, &alarm) && !alarm.it_value.tv_sec && !alarm.it_value.tv_usec;
}

/* What a copy shares with the original of a file that is open for reading. */
struct Position { long offset, flags; };

static void note_positions(struct Position *positions) {
    int fd;
    for (fd = 0; fd < OPEN_FILES; fd++) {
        positions[fd].flags = syscall(SYS_fcntl, fd, F_GETFL);
        const int is_read = positions[fd].flags >= 0 && (positions[fd].flags & O_ACCMODE) == O_RDONLY;
        positions[fd].offset = is_read ? syscall(SYS_lseek, fd, 0L, SEEK_CUR) : -1;
    }
}

/* No copy is made of an original that holds a lock. */
static void rewind_files(const struct Position *positions) {
    enum { SET_LOCK_OF_OPEN_FILE = 37 };
    const struct flock none = {.l_type = F_UNLCK};
    int fd;
    for (fd = 0; fd < OPEN_FILES; fd++) {
        if (positions[fd].offset < 0) continue;
        syscall(SYS_lseek, fd, positions[fd].offset, SEEK_SET);
        syscall(SYS_fcntl, fd, F_SETFL, positions[fd].flags);
        syscall(SYS_fcntl, fd, SET_LOCK_OF_OPEN_FILE, &none);
        syscall(SYS_flock, fd, LOCK_UN);
    }
}

/* Stops, and each time that the keeper wakes it with a mutant, leaves a copy to go on as that mutant.
 * The copy keeps the C library's record of the thread's id, by which it knows the locks that it holds. */
static void split(long self, unsigned first, unsigned count) {
    enum { SAME_PARENT = 0x8000 };
    volatile struct Cell *const cell = __sl_cell;
    struct Position positions[OPEN_FILES];
    int has_copied;
    cell->first = first, cell->count = count;
    for (has_copied = 0;; has_copied = 1) {
        syscall(SYS_kill, self, SIGSTOP);
        if (has_copied) rewind_files(positions);
        if (!cell->mutant) break;
        if (!has_copied) note_positions(positions);
        const long copy = syscall(SYS_clone, SAME_PARENT | SIGCHLD, 0L, 0L, 0L, 0L);
        if (!copy) {
            __sl_mutant = cell->mutant;
            cell->root = syscall(SYS_getpid);
            syscall(SYS_setpgid, 0, 0);
            return;
        }
        cell->copy = copy;
    }
    cell->root = self, cell->count = 0;
}

/* The original has come to a site for the first time. Until here, each of the site's mutants does the same. */
void __sl_reach(unsigned first, unsigned count) {
    const int saved = errno;
    int is_wanted = 0;
    unsigned at;
    for (at = first; at < first + count; at++) {
        is_wanted |= __sl_shared[at] == WANTED;
        __sl_shared[at] = REACHED;
    }
    if (is_wanted && can_be_copied(syscall(SYS_getpid))) split(syscall(SYS_getpid), first, count);
    errno = saved;
}
