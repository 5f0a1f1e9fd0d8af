/* What a cell may use. */

/* Reads /proc/PID/stat and returns it from its last `)`, which ends the process's name. Null if it is gone. */
static const char *read_stat(long pid, char *text, size_t capacity) {
    char path[PATH_BYTES];
    return strrchr(read_text(proc_path(path, pid, "stat"), text, capacity), ')');
}

/* Field `number` of /proc/PID/stat as proc(5) counts them; `fields` starts at the end of the second. */
static u64 stat_field(const char *fields, int number) {
    for (int field = 2; field < number; field++) fields = strchr(fields, ' ') + 1;
    return strtoull(fields, 0, 10);
}

static void set_limit(int resource, u64 value) {
    u64 limits[2];
    MUST(prlimit64, 0, resource, NULL, limits);
    limits[0] = limits[1] = value < limits[1] ? value : limits[1];
    MUST(prlimit64, 0, resource, limits, NULL);
}

/* The bytes that a line of /proc/PID/status gives, such as "VmPeak:". */
static u64 status_bytes(long pid, const char *line) {
    char path[PATH_BYTES], text[4096];
    const char *found = strstr(read_text(proc_path(path, pid, "status"), text, sizeof text), line);
    return found ? strtoull(found + strlen(line), 0, 10) << 10 : 0;
}
