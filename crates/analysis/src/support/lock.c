/* The lock of the tables that each process has for itself. Valid as C and as C++. It comes first in the unit.
 *
 * It calls the kernel by number, because a subject is free to have a `nanosleep` of its own. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SL_READ(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define SL_WRITE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)

/* Before glibc 2.32 there is none, and every process takes the lock. */
extern char sl_single_threaded __asm__("__libc_single_threaded") __attribute__((weak));

/* A thread is known by the address of its errno. */
struct sl_lock {
    int *holder;
    unsigned long turns;
};

enum { SL_WIPE_ON_FORK = 18, SL_NAP_NANOS = 100000, SL_MOST_NAPS = 20000 };

static struct sl_lock *sl_the_lock, sl_spare_lock;
/* Notes that a thread has gone on out of turn, so that the tables may be wrong. */
static void sl_lock_was_broken(void);

/* The kernel zeroes its page in a forked child, where the thread that held it does not exist. */
static struct sl_lock *sl_make_lock(void) {
    void *page = mmap(0, sizeof(struct sl_lock), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) page = &sl_spare_lock;
    else syscall(SYS_madvise, page, sizeof(struct sl_lock), (long)SL_WIPE_ON_FORK);
    (void)__sync_val_compare_and_swap(&sl_the_lock, (struct sl_lock *)0, (struct sl_lock *)page);
    return SL_READ(sl_the_lock);
}

/* A signal handler may keep the holder from ever coming back. The lock is taken from one that has stood still for
 * seconds, because a probe must not make the program hang. */
static int sl_lock_among_threads(void) {
    const struct timespec nap = {0, SL_NAP_NANOS};
    int *self = &errno, *holder, programs_errno = *self;
    struct sl_lock *lock = SL_READ(sl_the_lock);
    unsigned long turns = 0, naps = 0;
    if (!lock) lock = sl_make_lock();
    while ((holder = __sync_val_compare_and_swap(&lock->holder, (int *)0, self)) && holder != self) {
        const unsigned long now = SL_READ(lock->turns);
        naps = now == turns ? naps + 1 : 0;
        turns = now;
        if (naps > SL_MOST_NAPS && __sync_bool_compare_and_swap(&lock->turns, now, now + 1)) {
            SL_WRITE(lock->holder, self);
            sl_lock_was_broken();
            break;
        }
        syscall(SYS_nanosleep, &nap, 0L);
    }
    SL_WRITE(lock->turns, SL_READ(lock->turns) + 1);
    *self = programs_errno;
    return holder != self;
}

/* Returns whether this call took the lock. A signal handler that interrupts the holder goes on without. */
static int sl_acquire(void) { return &sl_single_threaded && sl_single_threaded ? 0 : sl_lock_among_threads(); }

static void sl_release(int taken) {
    if (taken && SL_READ(sl_the_lock->holder) == &errno) SL_WRITE(sl_the_lock->holder, (int *)0);
}
