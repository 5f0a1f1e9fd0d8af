/* A cell's stdin, stdout and stderr. All are files in memory.
 *
 * System calls would be most of a small cell's cost. So a cell that runs in place starts with emulated
 * streams, which the files know nothing of until `settle_streams` brings them up to date. */

enum { FILE_BYTES = 256 << 20, HELD_BYTES = 1 << 20, SHOWN_ERROR_BYTES = 8 << 10 };

/* A file that a cell reads without the kernel. */
struct Input { struct Bytes content; u64 position; struct stat status; };

struct Output { u64 size; struct stat status; char held[HELD_BYTES]; };

/* The server shares it with its child, so the output outlives any crash. */
struct Streams {
    int are_emulated;
    struct Input input;
    /* Of stdout and stderr. */
    struct Output outputs[2];
};

static void rewind_streams(void) {
    for (int fd = 1; fd <= 2 && !batch->streams->are_emulated; fd++) {
        if (MUST(lseek, fd, 0L, SEEK_END)) {
            MUST(ftruncate, fd, 0L);
            MUST(lseek, fd, 0L, SEEK_SET);
        }
    }
    batch->streams->input.position = batch->streams->outputs[0].size = batch->streams->outputs[1].size = 0;
    batch->streams->are_emulated = 1;
}

static void open_streams(const struct Test *test) {
    int fd = MUST(memfd_create, "stdin", MFD_ALLOW_SEALING);
    write_all(fd, test->input.data, test->input.size);
    MUST(fcntl, fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
    move_fd(fd, 0);
    rewind_streams();
    batch->streams->input.content = test->input;
    MUST(newfstatat, 0, "", &batch->streams->input.status, AT_EMPTY_PATH);
    for (fd = 1; fd <= 2; fd++) MUST(newfstatat, fd, "", &batch->streams->outputs[fd - 1].status, AT_EMPTY_PATH);
}

static void settle_streams(struct Streams *own) {
    if (!own->are_emulated) return;
    own->are_emulated = 0;
    MUST(lseek, 0, (long)own->input.position, SEEK_SET);
    for (int fd = 1; fd <= 2; fd++) write_all(fd, own->outputs[fd - 1].held, own->outputs[fd - 1].size);
}

/* How much the cell has written to stdout (1) or stderr (2). */
static u64 stream_size(int fd) {
    return batch->streams->are_emulated ? batch->streams->outputs[fd - 1].size : MUST(lseek, fd, 0L, SEEK_END);
}

/* A part of a stream, of at most HELD_BYTES. */
static const char *stream_at(int fd, u64 offset, size_t size) {
    char *const held = batch->streams->outputs[fd - 1].held;
    if (batch->streams->are_emulated) return held + offset;
    MUST(pread64, fd, held, size, (long)offset);
    return held;
}

static size_t part_size(u64 left) { return left < HELD_BYTES ? left : HELD_BYTES; }

static int output_equals(struct Bytes expected) {
    for (u64 done = 0, size; (size = part_size(expected.size - done)); done += size)
        if (memcmp(stream_at(1, done, size), expected.data + done, size)) return 0;
    return 1;
}

/* It is 0 for an empty stream. */
static u64 digest_stream(int fd, u64 bytes) {
    u64 digest = bytes;
    for (u64 done = 0, size; (size = part_size(bytes - done)); done += size)
        digest = mix_bytes(digest, stream_at(fd, done, size), size);
    return digest;
}

/* Adds a stream's last bytes to the reply. */
static void reply_with_stream(int fd, u64 bytes) {
    const u64 end = bytes ? stream_size(fd) : 0;
    for (u64 at = end - bytes, size; (size = part_size(end - at)); at += size) add_reply(stream_at(fd, at, size), size);
}
