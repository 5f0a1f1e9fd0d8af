/* The probes of a coverage build. Valid as C and as C++. It stands between lock.c and paths.c in one unit.
 *
 * The shared region holds SL_COUNTERS counters, then a hash set of SL_PAIRS def-use pairs. Both are
 * written as the program runs, so a crash loses nothing. All threads and processes of a test write there, and any
 * may be killed at any time, so no write to the region waits for another. */
#include <string.h>

static void sl_path_edge(unsigned long *frame, unsigned edge);
static void sl_path_node(unsigned long *frame, unsigned edge, unsigned node);

#ifdef __cplusplus
extern "C" {
#endif

extern unsigned char *__sl_shared;
/* The probed program defines this, so that one object file serves all. The last two are powers of two. */
extern const unsigned __sl_sizes[3];
#define SL_COUNTERS __sl_sizes[0]
#define SL_PAIRS __sl_sizes[1]
#define SL_PATHS __sl_sizes[2]
#define SL_SLOT(index) (((uint64_t *)__sl_shared)[index])
#define SL_OVERFLOW SL_SLOT(1)
#define SL_PAIRS_USED SL_SLOT(2)
#define SL_ADD(word) ((void)__atomic_fetch_add(&(word), 1, __ATOMIC_RELAXED))

/* A word of a hash set is written once. Returns what it held, which is 0 if this call has written it. */
static uint64_t sl_claim(uint64_t *word, uint64_t value) {
    const uint64_t held = SL_READ(*word);
    return held ? held : __sync_val_compare_and_swap(word, (uint64_t)0, value);
}

/* Slot 0 stands for none. */
static void sl_count(unsigned slot) {
    if (slot) SL_ADD(SL_SLOT(slot));
}

void __sl_count(unsigned slot) { sl_count(slot); }

/* frame[0] is the edge that control is on. */
void __sl_node(unsigned long *frame, unsigned node, unsigned next_edge) {
    unsigned edge = frame[0] < SL_COUNTERS ? frame[0] : 0;
    sl_count(edge);
    sl_count(node);
    sl_path_node(frame, edge, node);
    frame[0] = next_edge;
}

void __sl_branch(unsigned long *frame, unsigned outcome) {
    sl_count(outcome);
    sl_path_edge(frame, outcome);
}

void __sl_arm(unsigned long *frame, unsigned from_switch, unsigned arm) {
    if (frame[0] != from_switch) return;
    frame[0] = 0;
    __sl_branch(frame, arm);
}

/* state[0] has a bit for each condition that still matters, state[1] for each that was true. */
void __sl_condition(unsigned long *state, unsigned first, unsigned index, int value, unsigned long masked, int ends) {
    unsigned i;
    if (index == 0) state[0] = state[1] = 0;
    state[0] = (state[0] & ~masked) | 1UL << index;
    state[1] |= (unsigned long)value << index;
    for (i = 0; ends && i <= index; i++)
        if (state[0] >> i & 1) sl_count(first + 2 * i + !(state[1] >> i & 1));
}

void __sl_loop_enter(unsigned long *begun, unsigned slot) {
    *begun = 0;
    sl_count(slot);
}

void __sl_loop_begin(unsigned long *begun, unsigned slot) {
    if (*begun < 2) sl_count(slot + ++*begun);
}

void __sl_loop_test(unsigned long *begun, unsigned slot) {
    if (*begun) sl_count(slot + 3);
}

/* What is known of one byte of the program's memory. The value shows when unmeasured code has
 * written it since. */
struct sl_cell {
    unsigned definition;
    unsigned overwritten : 24; /* a set of earlier definitions */
    unsigned value : 8;
};

/* A variable of a call in progress. Those of one call are a list, which starts at its frame[3] and ends at 0. */
struct sl_local {
    const unsigned char *address;
    unsigned long size;
    const unsigned long *frame;
    unsigned next;
    unsigned call; /* the list's oldest entry */
};

enum { SL_PAGE = 4096, SL_PAGES = 1 << 17, SL_READY_PAGES = 64, SL_LOCALS = 1 << 20, SL_RECENT = 1024 };
enum { SL_SET_BITS = 18, SL_SETS = 1 << SL_SET_BITS, SL_SLOT_BITS = (64 - SL_SET_BITS) / 2 };

/* These are the process's own, under the lock. A fork may copy them in the middle of another thread's change, so an
 * entry is linked in only once it is whole. */
static struct __attribute__((aligned(4096))) {
    struct {
        uintptr_t number;
        struct sl_cell *cells;
    } pages[2 * SL_PAGES];
    /* Sets of definitions as a trie: a set is its parent and one more. Set 0 is empty. */
    struct {
        unsigned definition, parent, child, sibling;
    } sets[SL_SETS];
    struct sl_local locals[SL_LOCALS];
    /* By address, the entry that was last used, so that a declaration in a loop needs no search. */
    unsigned recent[SL_RECENT];
    /* Uses whose pairs are in the region already, each with the history that it met. */
    uint64_t paired[SL_RECENT];
    /* The cells of the first pages, so that a small run needs no system call. */
    struct sl_cell ready[SL_READY_PAGES][SL_PAGE];
} sl_tables;
#define sl_pages sl_tables.pages
#define sl_sets sl_tables.sets
#define sl_locals sl_tables.locals
static unsigned sl_pages_used, sl_sets_used = 1, sl_locals_used, sl_free_local;

/* The tables are large and mostly untouched. A caller that restores memory may discard these whole pages instead. */
void *__sl_sparse[2] = {&sl_tables, &sl_tables + 1};

/* The cell of a byte. Those of one page follow each other. Memory never comes from malloc, so that
 * the program's heap stays as it would be. */
static struct sl_cell *sl_cell_at(const unsigned char *byte, int create) {
    uintptr_t number = (uintptr_t)byte / SL_PAGE;
    unsigned at = (unsigned)(number * 2654435761u) % (2 * SL_PAGES);
    while (sl_pages[at].cells && sl_pages[at].number != number) at = (at + 1) % (2 * SL_PAGES);
    if (!sl_pages[at].cells) {
        void *cells = MAP_FAILED;
        if (!create) return 0;
        if (sl_pages_used < SL_READY_PAGES)
            cells = sl_tables.ready[sl_pages_used];
        else if (sl_pages_used < SL_PAGES)
            cells = mmap(0, SL_PAGE * sizeof(struct sl_cell), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (cells == MAP_FAILED) {
            SL_OVERFLOW = 1;
            return 0;
        }
        sl_pages_used++;
        sl_pages[at].number = number;
        SL_WRITE(sl_pages[at].cells, (struct sl_cell *)cells);
    }
    return sl_pages[at].cells + (uintptr_t)byte % SL_PAGE;
}

static unsigned sl_set_with(unsigned set, unsigned definition) {
    unsigned at;
    for (at = set; at; at = sl_sets[at].parent)
        if (sl_sets[at].definition == definition) return set;
    for (at = sl_sets[set].child; at; at = sl_sets[at].sibling)
        if (sl_sets[at].definition == definition) return at;
    if (sl_sets_used == SL_SETS) {
        SL_OVERFLOW = 1;
        return set;
    }
    at = sl_sets_used++;
    sl_sets[at].definition = definition;
    sl_sets[at].parent = set;
    sl_sets[at].sibling = sl_sets[set].child;
    SL_WRITE(sl_sets[set].child, at);
    return at;
}

static void sl_pair(unsigned definition, unsigned use, int overwritten) {
    uint64_t pair = (uint64_t)overwritten << 63 | (uint64_t)definition << 32 | use;
    uint64_t *pairs = &SL_SLOT(SL_COUNTERS);
    unsigned at = (definition * 2654435761u + use * 40503u + overwritten) & (SL_PAIRS - 1), left;
    for (left = SL_PAIRS; left; left--, at = (at + 1) & (SL_PAIRS - 1)) {
        uint64_t held;
        if (!SL_READ(pairs[at]) && SL_READ(SL_PAIRS_USED) >= SL_PAIRS / 4 * 3) break;
        held = sl_claim(&pairs[at], pair);
        if (!held) SL_ADD(SL_PAIRS_USED);
        if (!held || held == pair) return;
    }
    SL_OVERFLOW = 1;
}

/* Definition 0 only forgets. A new variable inherits nothing from what had its address before. */
static void sl_define(unsigned definition, const unsigned char *byte, unsigned long size, int is_new) {
    sl_count(definition);
    while (size) {
        unsigned long room = SL_PAGE - (uintptr_t)byte % SL_PAGE, count = size < room ? size : room, i;
        struct sl_cell *cell = sl_cell_at(byte, definition != 0);
        /* The bytes of a variable mostly have one history, and so get one. */
        unsigned last = 0, earlier = 0, set = 0;
        for (i = 0; cell && i < count; i++, cell++) {
            struct sl_cell changed = *cell;
            if (!is_new && (changed.definition != last || changed.overwritten != earlier)) {
                last = changed.definition, earlier = changed.overwritten;
                set = last && last != definition ? sl_set_with(earlier, last) : earlier;
            }
            changed.definition = definition, changed.overwritten = set;
            if (definition) changed.value = byte[i];
            *cell = changed;
        }
        byte += count;
        size -= count;
    }
}

static void sl_pairs(unsigned use, unsigned definition, unsigned set) {
    const uint64_t all = ((uint64_t)use << SL_SLOT_BITS | definition) << SL_SET_BITS | set;
    const int is_exact = !((use | definition) >> SL_SLOT_BITS);
    uint64_t *const paired = &sl_tables.paired[(all * 0x9e3779b97f4a7c15UL >> 40) % SL_RECENT];
    if (*paired == all && is_exact) return;
    sl_pair(definition, use, 0);
    for (; set; set = sl_sets[set].parent) sl_pair(sl_sets[set].definition, use, 1);
    if (is_exact) *paired = all;
}

/* Each run of bytes with one history, such as a field of a structure, makes its own pairs. */
static void sl_use(unsigned use, const unsigned char *byte, unsigned long size) {
    const unsigned char *end = byte + size;
    struct sl_cell *cell = sl_cell_at(byte, 0);
    while (byte < end) {
        unsigned definition = cell ? cell->definition : 0, set = cell ? cell->overwritten : 0;
        int intact = 1;
        do {
            if (definition && cell->value != *byte) intact = 0;
            byte++;
            cell = (uintptr_t)byte % SL_PAGE == 0 ? sl_cell_at(byte, 0) : cell ? cell + 1 : 0;
        } while (byte < end && (cell ? cell->definition == definition && cell->overwritten == set : !definition));
        if (definition && intact) sl_pairs(use, definition, set);
    }
}

/* 0 negative, 1 zero, 2 positive, or -1 for a NaN. Kinds: 1 signed, 2 unsigned, 3 floating, 4 char. */
static int sl_sign(const void *address, unsigned long size, int kind) {
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        float f;
        double d;
        long double ld;
    } as;
    int64_t integer;
    /* A copy of a known size needs no call. */
    if (size == 4) memcpy(&as, address, 4);
    else if (size == 8) memcpy(&as, address, 8);
    else memcpy(&as, address, size);
    if (kind == 3) {
        long double real = size == sizeof(float) ? as.f : size == sizeof(double) ? as.d : as.ld;
        return real != real ? -1 : (real > 0) + (real >= 0);
    }
    integer = size == 1 ? as.i8 : size == 2 ? as.i16 : size == 4 ? as.i32 : as.i64;
    if (kind == 2 || (kind == 4 && (char)-1 > 0)) return integer ? 2 : 1;
    return (integer > 0) + (integer >= 0);
}

/* The program may have written over the frame. */
static unsigned sl_locals_of(const unsigned long *frame) {
    return frame[3] <= sl_locals_used && sl_locals[frame[3]].frame == frame ? frame[3] : 0;
}

static void sl_keep_local(unsigned long *frame, const unsigned char *address, unsigned long size) {
    unsigned *recent = &sl_tables.recent[(uintptr_t)address / 4 % SL_RECENT], first = sl_locals_of(frame), at = *recent;
    if (!first || sl_locals[at].call != sl_locals[first].call || sl_locals[at].address != address)
        for (at = first; at && sl_locals[at].address != address;) at = sl_locals[at].next;
    if (!at) {
        if (sl_free_local) {
            at = sl_free_local;
            sl_free_local = sl_locals[at].next;
        } else if (sl_locals_used + 1 < SL_LOCALS) {
            at = ++sl_locals_used;
        } else {
            SL_OVERFLOW = 1;
            return;
        }
        sl_locals[at].address = address;
        sl_locals[at].size = 0;
        sl_locals[at].frame = frame;
        sl_locals[at].next = first;
        sl_locals[at].call = first ? sl_locals[first].call : at;
        frame[3] = at;
    }
    if (sl_locals[at].size < size) sl_locals[at].size = size;
    *recent = at;
}

void __sl_declare(unsigned long *frame, unsigned definition, const void *address, unsigned long size) {
    const int taken = sl_acquire();
    sl_define(definition, (const unsigned char *)address, size, 1);
    if (size) sl_keep_local(frame, (const unsigned char *)address, size);
    sl_release(taken);
}

/* Ends the history of a call's variables, so that a temporary at the same address inherits none. */
void __sl_leave(void *frame) {
    const int taken = sl_acquire();
    unsigned at, next;
    for (at = sl_locals_of((unsigned long *)frame); at; at = next) {
        struct sl_local *local = &sl_locals[at];
        sl_define(0, local->address, local->size, 1);
        next = local->next;
        local->frame = 0;
        local->call = 0;
        local->next = sl_free_local;
        SL_WRITE(sl_free_local, at);
    }
    sl_release(taken);
}

void __sl_touch(unsigned long *held, unsigned use, const void *address, unsigned long size, int kind) {
    int sign, taken;
    if (held) {
        held[0] = (uintptr_t)address;
        held[1] = size;
    }
    if (!use || !size) return;
    taken = sl_acquire();
    sl_use(use, (const unsigned char *)address, size);
    sl_release(taken);
    sign = kind ? sl_sign(address, size, kind) : -1;
    if (sign >= 0) sl_count(use + sign);
}

void __sl_commit(unsigned long *held, unsigned definition) {
    const int taken = sl_acquire();
    sl_define(definition, (const unsigned char *)held[0], held[1], 0);
    sl_release(taken);
}

#ifdef __cplusplus
}
#endif

static void sl_lock_was_broken(void) { SL_OVERFLOW = 1; }
