/* A private /tmp, and no changes to files outside it. The numbers are spelled out because the headers may be older
 * than the kernel. */

enum { NEW_MOUNTS = 0x20000, NEW_USERS = 0x10000000, BIND = 1 << 12, RECURSIVE = 1 << 14, PRIVATE = 1 << 18 };

/* The scratch folder's path follows the `=`. */
static char tmpdir_variable[PATH_BYTES] = "TMPDIR=";
#define SCRATCH_PATH (tmpdir_variable + sizeof "TMPDIR")

static int write_text(const char *path, const char *text) {
    int fd = SYS(openat, AT_FDCWD, path, O_WRONLY);
    const int is_written = SYS(write, fd, text, strlen(text)) > 0;
    SYS(close, fd);
    return is_written;
}

static int map_own_id(const char *path, u64 id) {
    char line[PATH_BYTES] = "";
    return write_text(path, append(append_number(append(append_number(line, id), " "), id), " 1"));
}

/* Only root may have mounts of its own. Anyone else first becomes the owner of a user namespace. */
static int own_mounts(int *has_own_users) {
    const u64 user = SYS(geteuid, 0), group = SYS(getegid, 0);
    if (SYS(unshare, NEW_MOUNTS)) {
        if (SYS(unshare, NEW_USERS | NEW_MOUNTS)) return 0;
        *has_own_users = 1;
        if (!write_text("/proc/self/setgroups", "deny")) return 0;
        if (!map_own_id("/proc/self/uid_map", user) || !map_own_id("/proc/self/gid_map", group)) return 0;
    }
    return !SYS(mount, NULL, "/", NULL, (long)(RECURSIVE | PRIVATE), NULL);
}

/* Some systems refuse only the later steps, which cannot be undone. So a child tries them first. */
static int may_own_mounts(void) {
    int status, has_own_users;
    long pid = fork_cell();
    if (!pid) SYS(exit_group, !own_mounts(&has_own_users) || SYS(mount, "tmpfs", "/tmp", "tmpfs", 0L, NULL));
    MUST(wait4, pid, &status, 0, NULL);
    return !status;
}

/* Shows a folder of the real /tmp in the private one, for reading. */
static void show_folder(int real_tmp, const char *name) {
    enum { SET_ATTRIBUTES = 442, WITH_MOUNTS_BELOW = 0x8000 };
    const u64 read_only[4] = {1};
    char source[PATH_BYTES] = "/proc/self/fd/";
    MUST(mkdirat, AT_FDCWD, name, 0755);
    MUST(mount, append(append(append_number(source, real_tmp), "/"), name), name, NULL, (long)(BIND | RECURSIVE), NULL);
    /* A kernel that lacks this call has no Landlock either, and users are warned of that. */
    if (syscall(SET_ATTRIBUTES, AT_FDCWD, name, WITH_MOUNTS_BELOW, read_only, sizeof read_only) && errno != ENOSYS)
        must(-1, "mount_setattr");
}

/* Makes an empty folder in memory both /tmp and the current folder, where the system allows that. `places` lists
 * the folders of the real /tmp to show in it, and then the other folders for it to stand in for. */
static void isolate(const char *places) {
    int has_own_users = 0;
    if (!may_own_mounts() || !own_mounts(&has_own_users)) return;
    int real_tmp = MUST(openat, AT_FDCWD, "/tmp", O_PATH);
    MUST(mount, "tmpfs", "/tmp", "tmpfs", 0L, "size=2g,mode=755");
    MUST(chdir, "/tmp");
    for (u64 left = next_number(&places); left; left--) show_folder(real_tmp, next_bytes(&places).data);
    for (u64 left = next_number(&places); left; left--)
        MUST(mount, "/tmp", next_bytes(&places).data, NULL, (long)BIND, NULL);
    SYS(close, real_tmp);
    /* The owner of a user namespace would get past the permissions of its files. */
    const uint32_t this_process[2] = {0x20080522, 0}, no_capabilities[6] = {0};
    if (has_own_users) MUST(capset, this_process, no_capabilities);
}

/* Allows changes to files only in the current folder and in `other`, where the kernel has Landlock. */
static void confine(const char *other) {
    enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF };
    const u64 write_file = 1 << 1, remove_and_make = 0x1ff0, refer = 1 << 13, cut = 1 << 14, signals = 1 << 1;
    long version = syscall(CREATE_RULESET, NULL, 0L, 1);
    if (version < 1) return;
    u64 changes = write_file | remove_and_make | (version >= 2 ? refer : 0) | (version >= 3 ? cut : 0);
    u64 handled[3] = {changes, 0, version >= 6 ? signals : 0};
    int ruleset = must(syscall(CREATE_RULESET, handled, sizeof handled, 0), "landlock_create_ruleset");
    const char *paths[] = {".", other, "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct __attribute__((packed)) { u64 allowed; int32_t fd; } rule;
        rule.allowed = i > 1 ? write_file : changes;
        if ((rule.fd = SYS(openat, AT_FDCWD, paths[i], O_PATH)) < 0) continue;
        must(syscall(ADD_RULE, ruleset, 1, &rule, 0), "landlock_add_rule");
        SYS(close, rule.fd);
    }
    must(syscall(RESTRICT_SELF, ruleset, 0), "landlock_restrict_self");
    SYS(close, ruleset);
}

/* The C library's own always writes in /tmp, which is out of bounds where it is not private. */
EXPORT FILE *temporary_file(void) __asm__("tmpfile") __attribute__((weak));
EXPORT FILE *temporary_file64(void) __asm__("tmpfile64") __attribute__((weak));

FILE *temporary_file(void) {
    char path[PATH_BYTES] = "";
    int fd = mkstemp(append(append(path, SCRATCH_PATH), "/XXXXXX"));
    return fd < 0 || SYS(unlinkat, AT_FDCWD, path, 0) ? NULL : fdopen(fd, "w+b");
}

FILE *temporary_file64(void) { return temporary_file(); }
