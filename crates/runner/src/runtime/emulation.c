/* The system calls that a cell can make and still leave the process as it has found it.
 *
 * Those of ordinary reading and writing get the kernel's answer without the kernel. A buffer that may be a stray
 * pointer is left to the kernel, which refuses it without a crash. */

/* The cell's first files get the numbers that the server's own had, which are thus known to be free. */
enum { FIRST_FD = REPLY_FD, OPEN_FILES = SIGNALS_FD - REPLY_FD + 1, LARGE_HEAP = 32 << 20 };
/* No call has this result. */
enum { DECLINED = -4096 };

struct OpenFile { int is_open, flags; const char *path; struct Input input; };

struct Emulation {
    struct Memory memory;
    struct Streams *streams;
    const struct Test *test;
    const char *contents;
    /* The test's files that the cell has open for reading, or had last under each number. */
    struct OpenFile files[OPEN_FILES];
    /* What `Progress` will say of the cell. */
    int is_simple, is_determined;
};

static struct Input *input_of(struct Emulation *own, int fd) {
    if (fd == 0) return own->streams->are_emulated ? &own->streams->input : NULL;
    const unsigned slot = fd - FIRST_FD;
    return slot < OPEN_FILES && own->files[slot].is_open ? &own->files[slot].input : NULL;
}

static struct Output *output_of(struct Emulation *own, int fd) {
    return (fd == 1 || fd == 2) && own->streams->are_emulated ? &own->streams->outputs[fd - 1] : NULL;
}

static int is_text(const struct Emulation *own, const char *text) {
    for (size_t left = accessible_bytes(&own->memory, text, PROT_READ); left; left--)
        if (!*text++) return 1;
    return 0;
}

/* Makes `file` the test's file at a path from the cell's folder, if there is one that the cell may read. */
static int find_file(const struct Emulation *own, struct OpenFile *file, const char *path) {
    const struct Bytes folder = own->test->folder;
    const char *cursor = own->test->files.data;
    if (file->path && !strcmp(file->path, path)) return 1;
    for (u64 left = next_number(&cursor); left; left--) {
        const struct File listed = next_file(&cursor, own->contents);
        if (strncmp(listed.name.data, folder.data, folder.size)) continue;
        if (strcmp(listed.name.data + folder.size, path)) continue;
        const long status[6] = {AT_FDCWD, (long)path, (long)&file->input.status};
        const int is_readable = S_ISREG(listed.mode) && listed.mode & S_IRUSR && !call_kernel(SYS_newfstatat, status);
        file->path = is_readable ? listed.name.data + folder.size : NULL;
        file->input.content = listed.content;
        return is_readable;
    }
    return 0;
}

static long emulate_open(struct Emulation *own, const char *path, int flags) {
    struct OpenFile *file = own->files;
    while (file < own->files + OPEN_FILES && file->is_open) file++;
    if (file == own->files + OPEN_FILES || flags & ~(O_CLOEXEC | O_NOCTTY) || !is_text(own, path)) return DECLINED;
    if (find_file(own, file, strncmp(path, "./", 2) ? path : path + 2)) {
        file->is_open = 1, file->flags = flags, file->input.position = 0;
        return FIRST_FD + (file - own->files);
    }
    struct stat status;
    const long look[6] = {AT_FDCWD, (long)path, (long)&status};
    if (call_kernel(SYS_newfstatat, look) != -ENOENT) return DECLINED;
    /* The engine must learn which files the original misses. Outside the cell's folder, one may appear at any time. */
    own->is_simple = 0;
    if (*path == '/' || strstr(path, "..")) own->is_determined = 0;
    return -ENOENT;
}

static long emulate_status(struct Emulation *own, int fd, char *status) {
    const struct Input *input = input_of(own, fd);
    const struct Output *output = output_of(own, fd);
    if (!input && (!output || output->size)) return DECLINED;
    if (accessible_bytes(&own->memory, status, PROT_WRITE) < sizeof(struct stat)) return DECLINED;
    memcpy(status, input ? &input->status : &output->status, sizeof(struct stat));
    return 0;
}

static long emulate(struct Emulation *own, long number, const long *arguments) {
    const int fd = arguments[0];
    char *const data = (char *)arguments[1];
    size_t size = arguments[2];
    struct Input *const input = input_of(own, fd);
    struct Output *const output = output_of(own, fd);
    switch (number) {
    case SYS_read:
        if (!input || size > accessible_bytes(&own->memory, data, PROT_WRITE)) return DECLINED;
        if (input->position >= input->content.size) return 0;
        if (size > input->content.size - input->position) size = input->content.size - input->position;
        memcpy(data, input->content.data + input->position, size);
        input->position += size;
        return size;
    case SYS_write:
        if (!output || size > HELD_BYTES - output->size) return DECLINED;
        if (size > accessible_bytes(&own->memory, data, PROT_READ)) return DECLINED;
        memcpy(output->held + output->size, data, size);
        output->size += size;
        return size;
    case SYS_lseek: {
        if (!input || (unsigned)size > SEEK_END) return DECLINED;
        const u64 origins[] = {0, input->position, input->content.size};
        const u64 target = origins[(unsigned)size] + arguments[1];
        if (target > FILE_BYTES) return DECLINED;
        return input->position = target;
    }
    case SYS_fstat: return emulate_status(own, fd, data);
    case SYS_newfstatat:
        if ((int)arguments[3] != AT_EMPTY_PATH || !is_text(own, data) || *data) return DECLINED;
        return emulate_status(own, fd, (char *)arguments[2]);
    case SYS_openat: return fd == AT_FDCWD ? emulate_open(own, data, arguments[2]) : DECLINED;
    case SYS_close:
        if (!input || fd == 0) return DECLINED;
        return own->files[fd - FIRST_FD].is_open = 0;
    case SYS_ioctl: {
        const unsigned terminal_query = 0x5401;
        return (input || (unsigned)fd <= 2) && (unsigned)arguments[1] == terminal_query ? -ENOTTY : DECLINED;
    }
    default: return DECLINED;
    }
}

static long move_heap_end(struct Emulation *own, const long *arguments) {
    struct Memory *const memory = &own->memory;
    /* Pages that are given back return without their protection. */
    if (arguments[0] && (char *)arguments[0] < memory->heap_end) open_all_pages(memory);
    if (arguments[0] - (long)memory->heap_end > LARGE_HEAP) own->is_simple = 0;
    return (long)(memory->moved_end = (char *)call_kernel(SYS_brk, arguments));
}

static long map_memory(struct Emulation *own, const long *arguments) {
    struct Memory *const memory = &own->memory;
    if (arguments[0] || arguments[2] != (PROT_READ | PROT_WRITE) || memory->mapping_count == MAX_MAPPINGS ||
        arguments[3] != (MAP_PRIVATE | MAP_ANONYMOUS))
        return DECLINED;
    const struct Range mapping = {(char *)call_kernel(SYS_mmap, arguments), (size_t)arguments[1]};
    if ((long)mapping.start >= 0) memory->mappings[memory->mapping_count++] = mapping;
    own->is_simple = 0;
    return (long)mapping.start;
}

static long unmap_memory(struct Memory *memory, const long *arguments) {
    for (struct Range *mapping = memory->mappings; mapping < memory->mappings + memory->mapping_count; mapping++) {
        if (mapping->start != (char *)arguments[0] || mapping->size != (size_t)arguments[1]) continue;
        *mapping = memory->mappings[--memory->mapping_count];
        return call_kernel(SYS_munmap, arguments);
    }
    return DECLINED;
}

/* Has the kernel carry out a call whose effect can be undone. */
static long pass_on(struct Emulation *own, long number, const long *arguments) {
    const unsigned fd = arguments[0], futex_wake_private = 129;
    switch (number) {
    case SYS_brk: return move_heap_end(own, arguments);
    case SYS_mmap: return map_memory(own, arguments);
    case SYS_munmap: return unmap_memory(&own->memory, arguments);
    case SYS_futex:
        if ((unsigned)arguments[1] != futex_wake_private) return DECLINED;
        break;
    case SYS_rt_sigprocmask:
        if ((int)arguments[0] != SIG_UNBLOCK || arguments[2]) return DECLINED;
        break;
    case SYS_getrandom: open_all_pages(&own->memory); /* Falls through. */
    case SYS_getpid: case SYS_gettid: own->is_determined = 0; break;
    case SYS_fstat: case SYS_newfstatat: own->is_determined = 0; /* Falls through. */
    case SYS_read: case SYS_readv: open_all_pages(&own->memory); /* Falls through. */
    case SYS_write: case SYS_writev: case SYS_lseek:
        if (fd > 2 || (number == SYS_lseek && fd == 1)) return DECLINED;
        settle_streams(own->streams);
        break;
    default: return DECLINED;
    }
    return call_kernel(number, arguments);
}

/* The result of a call, unless it would leave a trace. */
static long answer(struct Emulation *own, long number, const long *arguments) {
    const long result = emulate(own, number, arguments);
    return result == DECLINED ? pass_on(own, number, arguments) : result;
}

/* Lets the kernel know of all that it has been spared. */
static void end_emulation(struct Emulation *own) {
    settle_streams(own->streams);
    for (int slot = OPEN_FILES; slot--;) {
        const struct OpenFile *file = &own->files[slot];
        if (!file->is_open) continue;
        const int fd = MUST(openat, AT_FDCWD, file->path, file->flags);
        MUST(lseek, fd, (long)file->input.position, SEEK_SET);
        if (fd == FIRST_FD + slot) continue;
        MUST(dup3, fd, FIRST_FD + slot, file->flags & O_CLOEXEC);
        SYS(close, fd);
    }
}
