/* The keeper starts a project's commands where they see a copy of the project in its place.
 *
 *   keeper enter COPY PLACE FOLDER COMMAND...     becomes the command
 *   keeper keep COPY PLACE TMP SHOWN...           runs tests on order; project/keeper.rs holds the other end
 *
 * With an empty PLACE nothing is mounted. It follows the fork server's base.c, limits.c, processes.c and isolation.c. */
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <time.h>

enum { START, SPLIT, RESUME, STOP };
enum { EXITED, SIGNALED, TIMED_OUT, OVER_FORKS, WAITING, LOST };
enum { TICK_MILLIS = 20, FILE_BYTES = 1 << 30 };

/* After START come so many `bytes`: the folder, the arguments and the environment. */
struct Order { u64 kind, millis, memory_bytes, moved, leaves_processes, bytes; };
/* `waiting` is the process that waits to be split, or 0. */
struct Reply { u64 ending, code, millis, waiting; };

static volatile struct Cell *cell;
static int signals_fd, output_fd, has_own_network;
/* The test's first process, while it lives. */
static long trunk;

static void bind_folder(int from, const char *to) {
    char source[PATH_BYTES] = "/proc/self/fd/";
    MUST(mount, append_number(source, from), to, NULL, (long)(BIND | RECURSIVE), NULL);
    SYS(close, from);
}

static int open_folder(const char *path) { return MUST(openat, AT_FDCWD, path, O_PATH); }

static void need_own_mounts(void) {
    int has_own_users;
    if (!own_mounts(&has_own_users)) must(-1, "unshare");
}

/* Tests that run side by side may all listen on one port. */
static void own_network(void) {
    enum { NEW_IPC = 0x8000000, NEW_NETWORK = 0x40000000 };
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    if (SYS(unshare, NEW_IPC | NEW_NETWORK)) return;
    has_own_network = 1;
    const int fd = socket(AF_INET, SOCK_DGRAM, 0);
    ioctl(fd, SIOCSIFFLAGS, &loopback);
    SYS(close, fd);
}

static void furnish(const char *copy, const char *place, const char *tmp, char **shown) {
    need_own_mounts();
    own_network();
    const int own_copy = open_folder(copy), real_tmp = open_folder("/tmp");
    const char *others[] = {"/var/tmp", "/dev/shm"};
    bind_folder(open_folder(tmp), "/tmp");
    MUST(chdir, "/tmp");
    for (; *shown; shown++) show_folder(real_tmp, *shown);
    SYS(close, real_tmp);
    for (int i = 0; i < 2; i++)
        if (strncmp(place, others[i], strlen(others[i]))) SYS(mount, "/tmp", others[i], NULL, (long)BIND, NULL);
    bind_folder(own_copy, place);
}

/* Whether a test has left a closed connection, which keeps its port, or an object of System V. */
static int has_traces(void) {
    const char *lists[] = {"/proc/sysvipc/shm", "/proc/sysvipc/sem", "/proc/sysvipc/msg"};
    char text[1024];
    if (!has_own_network) return 0;
    for (int i = 0; i < 3; i++) {
        const char *end_of_head = strchr(read_text(lists[i], text, sizeof text), '\n');
        if (end_of_head && end_of_head[1]) return 1;
    }
    const char *closed = strstr(read_text("/proc/self/net/sockstat", text, sizeof text), " tw ");
    return closed && closed[4] != '0';
}

static int trunk_is_alone(void) { return count_descendants() == 1 && !has_traces(); }

static void end_all(void) {
    /* No group has the keeper's id, as it is a member of its parent's. */
    end_descendants(trunk ? trunk : SYS(getpid, 0));
    trunk = 0;
    if (has_traces()) own_network();
}

static void read_all(void *data, u64 size) {
    struct pollfd events[] = {{0, POLLIN}, {signals_fd, POLLIN}};
    struct signalfd_siginfo signal;
    for (long done = 0, part; done < size;) {
        poll(events, 2, -1);
        if (events[1].revents && read(signals_fd, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD) break;
        if (!events[0].revents) continue;
        if ((part = read(0, (char *)data + done, size - done)) <= 0) break;
        if ((done += part) == size) return;
    }
    end_all();
    _exit(0);
}

static char **next_list(const char **cursor) {
    const u64 count = next_number(cursor);
    char **list = calloc(count + 1, sizeof *list);
    for (u64 at = 0; at < count; at++) list[at] = (char *)next_bytes(cursor).data;
    return list;
}

/* Whoever started suitelab may have left some open, too. */
static void close_others(void) {
    enum { CLOSE_RANGE = 436 };
    if (syscall(CLOSE_RANGE, 3, ~0u, 0))
        for (int fd = 3; fd < 1024; fd++) close(fd);
}

static void become_test(const struct Order *order, const char *cursor) {
    const char *folder = next_bytes(&cursor).data;
    char **arguments = next_list(&cursor);
    sigset_t none;
    environ = next_list(&cursor);
    cell->root = SYS(getpid, 0);
    setpgid(0, 0);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < 32; number++) signal(number, SIG_DFL);
    move_fd(MUST(openat, AT_FDCWD, "/dev/null", O_RDONLY), 0);
    dup2(output_fd, 1), dup2(output_fd, 2);
    close_others();
    if (!order->moved) personality(ADDR_NO_RANDOMIZE);
    set_limit(RLIMIT_CORE, 0), set_limit(RLIMIT_FSIZE, FILE_BYTES), set_limit(RLIMIT_DATA, order->memory_bytes);
    if (chdir(folder)) dprintf(2, "cannot enter %s: %s\n", folder, strerror(errno)), _exit(127);
    /* A program that suitelab has just copied can be open for a moment in a child that suitelab is starting. */
    for (int tries = 0; execvp(*arguments, arguments), errno == ETXTBSY && tries < 5000; tries++) usleep(1000);
    dprintf(2, "cannot run %s: %s\n", *arguments, strerror(errno));
    _exit(127);
}

static u64 now_millis(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* How long a process has waited for a processor, which says how busy the machine is and nothing about the test. */
static u64 queued_millis(long pid) {
    char path[PATH_BYTES], text[128];
    const char *second = strchr(read_text(proc_path(path, pid, "schedstat"), text, sizeof text), ' ');
    return second ? strtoull(second, 0, 10) / 1000000 : 0;
}

/* Waits until a process ends, passes a limit, or waits to be split. */
static struct Reply follow(long pid, const struct Order *order) {
    struct pollfd events[] = {{0, 0}, {signals_fd, POLLIN}};
    struct Reply reply = {0};
    const u64 start = now_millis();
    for (u64 looked = start;;) {
        struct signalfd_siginfo signal = {.ssi_signo = SIGCHLD};
        int status;
        /* Orphans come to the keeper, and would count as processes until it has waited for them. */
        for (long ended; (ended = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
            if (ended != pid) continue;
            if (!WIFSTOPPED(status)) {
                reply.ending = WIFEXITED(status) ? EXITED : SIGNALED;
                reply.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
                return reply;
            }
            if (pid != trunk || !cell->count) continue;
            if (trunk_is_alone()) return reply.ending = WAITING, reply;
            kill(trunk, SIGCONT);
        }
        poll(events, 2, TICK_MILLIS);
        if (events[1].revents) read(signals_fd, &signal, sizeof signal);
        if (events[0].revents || signal.ssi_signo != SIGCHLD) end_all(), _exit(0);
        if (now_millis() - looked >= TICK_MILLIS) {
            const u64 passed = (looked = now_millis()) - start, queued = queued_millis(pid);
            reply.millis = passed > queued ? passed - queued : 0;
            if (count_descendants() > MOST_PROCESSES) return reply.ending = OVER_FORKS, reply;
        }
        if (reply.millis > order->millis) return reply.ending = TIMED_OUT, reply;
    }
}

static struct Reply follow_trunk(const struct Order *order) {
    const struct Reply reply = follow(trunk, order);
    const int is_clean = reply.ending <= SIGNALED && order->leaves_processes;
    if (reply.ending != WAITING && !is_clean) end_all();
    return reply;
}

/* A copy that leaves processes or traces, or that a limit stops, takes the trunk with it when they are ended. */
static struct Reply follow_copy(const struct Order *order) {
    struct Reply reply = {LOST};
    int status;
    cell->copy = 0;
    kill(trunk, SIGCONT);
    if (waitpid(trunk, &status, WUNTRACED) == trunk && WIFSTOPPED(status) && cell->copy > 0)
        reply = follow(cell->copy, order);
    if (reply.ending > SIGNALED || !trunk_is_alone()) end_all();
    return reply;
}

static struct Reply obey(const struct Order *order) {
    struct Reply reply = {LOST};
    if (order->kind == START) {
        char *words = malloc(order->bytes);
        read_all(words, order->bytes);
        if (!(trunk = fork_cell())) become_test(order, words);
        free(words);
    }
    if (order->kind == RESUME) kill(trunk, SIGCONT);
    if (order->kind == STOP) end_all();
    else reply = order->kind == SPLIT ? follow_copy(order) : follow_trunk(order);
    reply.waiting = trunk;
    return reply;
}

static void keep(const char *copy, const char *place, const char *tmp, char **shown) {
    sigset_t awaited;
    if (*place) furnish(copy, place, tmp, shown);
    MUST(chdir, *place ? place : copy);
    confine(*place ? "/tmp" : tmp);
    MUST(prctl, PR_SET_CHILD_SUBREAPER, 1L);
    const int cell_fd = MUST(openat, AT_FDCWD, ".suitelab/cell", O_RDWR);
    cell = (struct Cell *)map(0, sizeof *cell, MAP_SHARED, cell_fd);
    close(cell_fd);
    output_fd = MUST(openat, AT_FDCWD, ".suitelab/output", O_WRONLY | O_APPEND);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD), sigaddset(&awaited, SIGTERM), sigaddset(&awaited, SIGHUP);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    signals_fd = must(signalfd(-1, &awaited, 0), "signalfd");
    for (struct Reply reply = {LOST};;) {
        struct Order order;
        write_all(1, (const char *)&reply, sizeof reply);
        read_all(&order, sizeof order);
        reply = obey(&order);
    }
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    if (!strcmp(argv[1], "keep")) {
        MUST(prctl, PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
        keep(argv[2], argv[3], argv[4], argv + 5);
    }
    if (*argv[3]) need_own_mounts(), bind_folder(open_folder(argv[2]), argv[3]);
    must(chdir(argv[4]), argv[4]);
    setenv("PWD", argv[4], 1);
    must(execvp(argv[5], argv + 5), argv[5]);
}
