/* The runtime that is linked into every build of a subject. Its files are joined into one unit, this
 * one first, which is valid as C and as C++.
 *
 * It never allocates, so that every cell starts from the same heap. It calls the kernel by number,
 * because a subject is free to name a global of its own `read` or `kill`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define SYS(name, ...) syscall(SYS_##name, __VA_ARGS__)
#define MUST(name, ...) must(syscall(SYS_##name, __VA_ARGS__), #name)

#ifdef __cplusplus
#define EXPORT extern "C"
#else
#define EXPORT extern
#endif

typedef uint64_t u64;
struct Bytes { const char *data; u64 size; };
/* An entry of a folder, as getdents64 gives it. */
struct Entry { u64 inode, offset; unsigned short size; unsigned char type; char name[1]; };

enum { PAGE = 4096, PATH_BYTES = 4096, REPLY_FD = 3, ERROR_FD = 4, SIGNALS_FD = 5 };

static int error_fd = 2;

static long must(long result, const char *call) {
    if (result != -1) return result;
    const char *parts[] = {call, ": ", strerror(errno)};
    for (int i = 0; i < 3; i++) SYS(write, error_fd, parts[i], strlen(parts[i]));
    _exit(1);
}

/* Fixed addresses keep pointers the same from run to run. `at` is a hint, which the kernel may pass over. */
static char *map(uintptr_t at, size_t size, int flags, int fd) {
    return (char *)must((long)mmap((void *)at, size, PROT_READ | PROT_WRITE, flags, fd, 0), "mmap");
}

static void write_all(int fd, const char *data, size_t size) {
    for (size_t done = 0; done < size;) done += MUST(write, fd, data + done, size - done);
}

static void move_fd(int from, int to) {
    if (from == to) return;
    MUST(dup3, from, to, 0);
    SYS(close, from);
}

/* Adds text to a string that has room for PATH_BYTES, and cuts what does not fit. */
static char *append(char *path, const char *text) {
    size_t size = strlen(path);
    while (*text && size < PATH_BYTES - 1) path[size++] = *text++;
    path[size] = 0;
    return path;
}

static char *append_number(char *path, u64 number) {
    char digits[24] = {0}, *first = digits + sizeof digits - 1;
    do *--first = '0' + number % 10;
    while (number /= 10);
    return append(path, first);
}

/* Makes "/proc/PID/NAME". */
static char *proc_path(char *path, long pid, const char *name) {
    return append(append(append_number(strcpy(path, "/proc/"), pid), "/"), name);
}

/* Reads the start of a file as a string, which is empty if the file cannot be read. */
static char *read_text(const char *path, char *text, size_t capacity) {
    int fd = SYS(openat, AT_FDCWD, path, O_RDONLY);
    size_t size = 0;
    /* /proc gives a long list a page at a time. */
    for (long more; (more = SYS(read, fd, text + size, capacity - 1 - size)) > 0;) size += more;
    text[size] = 0;
    SYS(close, fd);
    return text;
}

/* Each step is reversible, so two inputs that differ in one word never get the same digest. */
static u64 mix(u64 digest, u64 word) {
    digest = (digest ^ word) * 0x9e3779b97f4a7c15;
    digest = (digest ^ digest >> 32) * 0xd6e8feb86659fd93;
    return digest ^ digest >> 29;
}

static u64 mix_bytes(u64 digest, const char *data, u64 size) {
    u64 word;
    for (; size >= sizeof word; data += sizeof word, size -= sizeof word) {
        __builtin_memcpy(&word, data, sizeof word);
        digest = mix(digest, word);
    }
    for (; size; size--) digest = mix(digest, (unsigned char)*data++);
    return digest;
}

/* Equals `mix_bytes` on the file's content. */
static u64 mix_file(u64 digest, int fd) {
    char part[8 << 10];
    for (long done = 0, size; (size = SYS(pread64, fd, part, sizeof part, done)) > 0; done += size)
        digest = mix_bytes(digest, part, size);
    return digest;
}

static u64 next_number(const char **cursor) {
    u64 number;
    __builtin_memcpy(&number, *cursor, sizeof number);
    *cursor += sizeof number;
    return number;
}

static int are_equal(struct Bytes a, struct Bytes b) {
    return a.size == b.size && (a.data == b.data || !memcmp(a.data, b.data, a.size));
}

/* A zero byte follows the data, so that it also serves as a C string. */
static struct Bytes next_bytes(const char **cursor) {
    struct Bytes bytes;
    bytes.size = next_number(cursor);
    bytes.data = *cursor;
    *cursor += bytes.size + 1;
    return bytes;
}
