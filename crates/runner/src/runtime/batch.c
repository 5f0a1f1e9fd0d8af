/* The batch that the server reads, and the reply that it writes. server.rs holds the other end of both formats. */

enum { REPLY_BYTES = 1 << 20 };

/* The server's mappings lie beyond the reach of any `int` index into the subject's memory. A stray access
 * then crashes, as it does in a plain build. */
static const uintptr_t IN_PLACE_AT = 0x300000000000 & UINTPTR_MAX;
/* They are close together, because a fork copies the tables that lead to each. */
#define HEAD_AT (IN_PLACE_AT + (256 << 10))
#define REPLY_AT (IN_PLACE_AT + (512 << 10))
#define SNAPSHOT_AT (IN_PLACE_AT + (2 << 20))
#define SHARED_AT (IN_PLACE_AT + (8 << 20))
#define BATCH_AT (IN_PLACE_AT + (512 << 20))

/* These are no variables of the runtime. A cell that reads beside an array must find the same in every batch, and no
 * pointer that leads it to the server's records. */
struct Batch {
    u64 full, whole, in_place, moved, sanitized, lets_sanitizer_report, watched, isolated, may_determine;
    u64 shared_bytes, cells;
    /* The contents of all the batch's files, each once. All before it is the head that the engine sends. */
    const char *contents;
    /* Counting from what the server has mapped gives a cell the same room in every build and every batch. */
    u64 server_bytes, server_data_bytes;
    /* The server shares these with its child; the reply only if that runs cells in place. */
    struct Reply *reply;
    struct Streams *streams;
    struct Watch *watch;
};
static uintptr_t batch_page;
#define batch ((struct Batch *)(batch_page * PAGE))
enum { HEAD_BYTES = offsetof(struct Batch, contents) };

/* Cells are numbered through the whole batch. A test has those from `first_cell` up to `end_cell`. */
struct Test {
    u64 step_limit, output_limit, millis_limit, fork_limit, memory_limit, first_cell, end_cell;
    struct Bytes expected, arguments, input, folder, files, unsteady_files;
    const char *selectors, *next;
};

struct Reply { size_t size; char data[REPLY_BYTES]; };

/* Moves on to the test that has this cell. */
static void seek_test(struct Test *test, u64 cell) {
    while (test->end_cell <= cell) {
        const char **cursor = &test->next;
        test->step_limit = next_number(cursor);
        test->output_limit = next_number(cursor);
        test->millis_limit = next_number(cursor);
        test->fork_limit = next_number(cursor);
        test->memory_limit = next_number(cursor);
        test->expected = next_bytes(cursor);
        test->arguments = next_bytes(cursor);
        test->input = next_bytes(cursor);
        test->folder = next_bytes(cursor);
        /* No list means the previous test's. */
        const struct Bytes files = next_bytes(cursor);
        if (files.size) test->files = files;
        test->unsteady_files = next_bytes(cursor);
        test->first_cell = test->end_cell;
        test->end_cell += next_number(cursor);
        test->selectors = *cursor;
        *cursor += (test->end_cell - test->first_cell) * sizeof(u64);
    }
}

static void flush_reply(void) {
    write_all(REPLY_FD, batch->reply->data, batch->reply->size);
    batch->reply->size = 0;
}

static void add_reply(const void *data, size_t size) {
    if (batch->reply->size + size > REPLY_BYTES) flush_reply();
    if (size > REPLY_BYTES) {
        write_all(REPLY_FD, (const char *)data, size);
    } else {
        memcpy(batch->reply->data + batch->reply->size, data, size);
        batch->reply->size += size;
    }
}
