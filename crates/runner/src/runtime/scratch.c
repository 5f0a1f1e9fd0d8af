/* The scratch folder, which is a cell's temporary folder and the server's current one. It holds the test's files and
 * nothing else. The cell's working folder is WORK inside it; server.rs has the same name. */

static const char WORK[] = "suitelab-run";
static const struct timespec EPOCH[2] = {{0, 0}, {0, 0}};

/* One of a test's files. Folders come first, and their names end in `/`. */
struct File { struct Bytes name, content; u64 mode; };

/* What a cell has left in its working folder, and written elsewhere in the scratch folder. Each digest is a sum over
 * the files, so that their order does not count. Both are 0 if the cell has changed nothing. */
struct Written { u64 work, temporary; };

/* How to sum up what a cell has left. */
struct Census {
    /* The digests of the paths whose content does not count. */
    struct Bytes unsteady;
    /* If set, it is told of each entry. */
    void (*note)(u64 path, u64 digest, const char *name);
    /* If set, it gets each entry while that still exists, with the digests of its folder's path, of its own path and
     * of itself. It counts its bytes in `sent`. */
    void (*send)(int folder, const char *name, const struct stat *status, const u64 digests[3], u64 *sent);
    u64 sent;
};

static struct File next_file(const char **cursor, const char *all) {
    struct File file;
    file.name = next_bytes(cursor);
    file.mode = next_number(cursor);
    file.content.data = all + next_number(cursor);
    file.content.size = next_number(cursor);
    return file;
}

static u64 mix_name(u64 digest, const char *name, size_t size) { return mix(mix_bytes(digest, name, size), size); }

/* `path` is the digest of the entry's path. */
static u64 digest_entry(int folder, const char *name, const struct stat *status, u64 path) {
    u64 digest = mix(path, S_ISDIR(status->st_mode) ? S_IFDIR : status->st_mode);
    if (S_ISLNK(status->st_mode)) {
        char target[PATH_BYTES];
        return mix_bytes(digest, target, MUST(readlinkat, folder, name, target, sizeof target));
    }
    if (!S_ISREG(status->st_mode)) return digest;
    if (!(status->st_mode & S_IRUSR)) SYS(fchmodat, folder, name, 0600);
    int fd = MUST(openat, folder, name, O_RDONLY);
    digest = mix_file(mix(digest, status->st_size), fd);
    SYS(close, fd);
    return digest;
}

/* What `digest_entry` sums to in a working folder that has just been laid out. */
static u64 digest_layout(const char *files) {
    u64 sum = 0;
    for (u64 left = next_number(&files); left; left--) {
        const struct File file = next_file(&files, batch->contents);
        if (strncmp(file.name.data, WORK, sizeof WORK - 1) || file.name.data[sizeof WORK - 1] != '/') continue;
        u64 path = 0;
        for (const char *step = file.name.data; *step; step += *step == '/') {
            const size_t size = strcspn(step, "/");
            path = mix_name(path, step, size);
            step += size;
        }
        const u64 head = mix(path, S_ISDIR(file.mode) ? S_IFDIR : file.mode);
        sum += mix_bytes(S_ISREG(file.mode) ? mix(head, file.content.size) : head, file.content.data, file.content.size);
    }
    return sum;
}

static int has_number(struct Bytes list, u64 number) {
    for (const char *cursor = list.data; cursor != list.data + list.size;)
        if (next_number(&cursor) == number) return 1;
    return 0;
}

/* Where the removal stands. Below DEPTHS, a path's digest has only the last name of its folders. */
enum { DEPTHS = 256 };
struct Descent { long depth; int is_in_work; dev_t device; u64 paths[DEPTHS]; struct Written written; struct Census census; };

static u64 *path_of(struct Descent *descent) {
    return &descent->paths[descent->depth < DEPTHS ? descent->depth : DEPTHS - 1];
}

/* Removes entries until it meets a folder that is not empty, and enters that. Returns -1 if there is none. */
static int remove_entries(int folder, struct Descent *descent) {
    u64 entries[128];
    for (long size; (size = MUST(getdents64, folder, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            struct Entry *entry = (struct Entry *)((char *)entries + at);
            const char *name = entry->name;
            struct stat status;
            at += entry->size;
            if (!strcmp(name, ".") || !strcmp(name, "..")) continue;
            MUST(newfstatat, folder, name, &status, AT_SYMLINK_NOFOLLOW);
            const int is_folder = S_ISDIR(status.st_mode);
            /* One of the user's own folders, which `isolate` has mounted here. */
            if (is_folder && status.st_dev != descent->device) continue;
            if (!descent->depth) descent->is_in_work = !strcmp(name, WORK);
            const u64 path = mix_name(*path_of(descent), name, strlen(name));
            const u64 digest = has_number(descent->census.unsteady, path) ? path : digest_entry(folder, name, &status, path);
            const u64 digests[] = {*path_of(descent), path, digest};
            if (descent->census.send) descent->census.send(folder, name, &status, digests, &descent->census.sent);
            if (SYS(unlinkat, folder, name, is_folder ? AT_REMOVEDIR : 0) == 0) {
                if (descent->census.note) descent->census.note(path, digest, name);
                if (descent->is_in_work) descent->written.work += digest;
                else if (status.st_mtime) descent->written.temporary += digest;
                continue;
            }
            if (errno != ENOTEMPTY && errno != EEXIST) must(-1, "unlinkat");
            SYS(fchmodat, folder, name, 0700);
            descent->depth++;
            *path_of(descent) = path;
            return MUST(openat, folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        }
    }
    return -1;
}

/* It keeps one folder open, because a runaway nests them deeper than the limit on open files. */
static struct Written empty_scratch(const struct Census *census) {
    struct Descent descent = {0};
    if (census) descent.census = *census;
    struct stat status;
    SYS(fchmodat, AT_FDCWD, "/proc/self/cwd", 0755);
    int folder = MUST(openat, AT_FDCWD, ".", O_RDONLY | O_DIRECTORY);
    MUST(newfstatat, folder, "", &status, AT_EMPTY_PATH);
    descent.device = status.st_dev;
    while (descent.depth >= 0) {
        int next = remove_entries(folder, &descent);
        if (next < 0 && descent.depth--) next = MUST(openat, folder, "..", O_RDONLY | O_DIRECTORY);
        SYS(close, folder);
        folder = next;
    }
    return descent.written;
}

/* Everything gets the time stamp 0, so that any later change shows in a stat. */
static void lay_out_files(const char *files) {
    empty_scratch(NULL);
    const char *cursor = files;
    for (u64 left = next_number(&cursor); left; left--) {
        const struct File file = next_file(&cursor, batch->contents);
        if (S_ISDIR(file.mode)) {
            SYS(mkdirat, AT_FDCWD, file.name.data, file.mode & 0777);
            continue;
        }
        if (S_ISLNK(file.mode)) {
            char target[PATH_BYTES] = "";
            MUST(symlinkat, memcpy(target, file.content.data, file.content.size), AT_FDCWD, file.name.data);
            continue;
        }
        int fd = MUST(openat, AT_FDCWD, file.name.data, O_WRONLY | O_CREAT | O_TRUNC, file.mode & 0777);
        write_all(fd, file.content.data, file.content.size);
        SYS(close, fd);
    }
    for (u64 left = next_number(&files); left; left--)
        MUST(utimensat, AT_FDCWD, next_file(&files, batch->contents).name.data, EPOCH, AT_SYMLINK_NOFOLLOW);
}

/* A write through `mmap` to a file in memory shows only as an access. */
static int is_unchanged_by_access(const struct File *file) {
    int fd = MUST(openat, AT_FDCWD, file->name.data, O_RDONLY);
    const int is_same = mix_file(0, fd) == mix_bytes(0, file->content.data, file->content.size);
    if (is_same) MUST(utimensat, fd, NULL, EPOCH, 0);
    SYS(close, fd);
    return is_same;
}

static int files_are_intact(const char *files) {
    for (u64 left = next_number(&files); left; left--) {
        const struct File file = next_file(&files, batch->contents);
        struct stat status;
        if (SYS(newfstatat, AT_FDCWD, file.name.data, &status, AT_SYMLINK_NOFOLLOW)) return 0;
        if (status.st_mtime || (status.st_mode & (S_IFMT | 0777)) != file.mode) return 0;
        if (S_ISREG(file.mode) && status.st_atime && !is_unchanged_by_access(&file)) return 0;
    }
    return 1;
}
