/* Sending the files that a cell has left, for a person to look at. batch.rs reads them. */

/* A runaway can leave gigabytes. Contents stop before names do, so that no file seems to be missing. */
enum { SENT_BYTES = 72 << 20, SENT_BYTES_FOR_NAMES = 8 << 20 };

static void send_entry(int folder, const char *name, const struct stat *status, const u64 digests[3], u64 *sent) {
    char part[8 << 10] = "";
    const u64 room = *sent < SENT_BYTES - SENT_BYTES_FOR_NAMES ? SENT_BYTES - SENT_BYTES_FOR_NAMES - *sent : 0;
    const u64 size = S_ISDIR(status->st_mode) ? 0 : status->st_size, shown = size < room ? size : room;
    const u64 head[] = {1, digests[0], digests[1], digests[2], status->st_mode, (u64)status->st_mtime, size,
                        strlen(name), shown};
    if (*sent > SENT_BYTES) return;
    *sent += sizeof head + strlen(name) + shown;
    add_reply(head, sizeof head);
    add_reply(name, strlen(name));
    const int fd = S_ISREG(status->st_mode) ? SYS(openat, folder, name, O_RDONLY) : -1;
    /* A link's target stands for its content. */
    if (S_ISLNK(status->st_mode)) SYS(readlinkat, folder, name, part, sizeof part);
    for (u64 done = 0, bytes; (bytes = shown - done < sizeof part ? shown - done : sizeof part); done += bytes) {
        SYS(pread64, fd, part, bytes, (long)done);
        add_reply(part, bytes);
    }
    SYS(close, fd);
}

static void end_entries(void) {
    const u64 no_more = 0;
    add_reply(&no_more, sizeof no_more);
}
