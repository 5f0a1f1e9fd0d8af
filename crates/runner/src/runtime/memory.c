/* Putting the subject's memory back after a cell that has run in place.
 *
 * A cell writes to few pages, and mostly to those that the last one wrote to. So the pages that have long been left
 * alone are write-protected, and only the others are compared with the snapshot. */

enum { MAX_REGIONS = 128, MAX_RESTORED_BYTES = 4 << 20, MAX_MAPPINGS = 16, SHALLOW_STACK_BYTES = 64 << 10 };
/* Protecting a page and opening it again costs about as much as this many comparisons. */
enum { CELLS_BETWEEN_SWEEPS = 64, FIRST_SWEEP = 8 };
/* A page is CHANGED if some cell has changed it since the last sweep. */
enum { UNCHANGED, CHANGED, PROTECTED };

struct Range { char *start; size_t size; };
/* A writable one has pages in the snapshot, from `first_page` on. */
struct Region { char *start; size_t size, first_page; int protection; };
struct OpenPage { char *live; size_t number; };

struct Memory {
    /* All that the subject can read. */
    struct Region regions[MAX_REGIONS];
    size_t region_count, page_count;
    char *snapshot;
    unsigned char pages[MAX_RESTORED_BYTES / PAGE];
    /* Those that are not PROTECTED. */
    struct OpenPage open[MAX_RESTORED_BYTES / PAGE];
    size_t open_count;
    /* The stack's shallow part is a region. The rest is discarded if a cell has touched it. */
    struct Range deep_stack;
    int deep_stack_is_protected;
    /* The heap as the snapshot has it, and where the cell has moved its end. */
    char *heap_start, *heap_end, *moved_end;
    /* The memory that the cell has mapped. */
    struct Range mappings[MAX_MAPPINGS];
    size_t mapping_count;
    /* The code with which the kernel tells the time without a system call. */
    struct Range clock;
    u64 cells, next_sweep;
};

/* The start and the end of the coverage probes' tables, which are zero before a cell. */
EXPORT char *__sl_sparse[2] __attribute__((weak));

/* Unlike the C library's, it leaves `errno` alone, which is the cell's. An error is a negative result. */
static long call_kernel(long number, const long arguments[6]) {
    register long fourth __asm__("r10") = arguments[3], fifth __asm__("r8") = arguments[4];
    register long sixth __asm__("r9") = arguments[5];
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
}

static long on_range(long call, const char *start, size_t size, long how) {
    const long arguments[6] = {(long)start, (long)size, how};
    return call_kernel(call, arguments);
}

/* How many of the bytes from `start` on lie at or after an address. */
static size_t rest_of(const char *start, size_t size, const void *address) {
    const uintptr_t offset = (uintptr_t)address - (uintptr_t)start;
    return offset < size ? size - offset : 0;
}

/* Returns whether there is room for it. */
static int add_region(struct Memory *memory, char *start, char *end, int protection) {
    const struct Region region = {start, (size_t)(end - start), memory->page_count, protection};
    if (memory->region_count == MAX_REGIONS) return 0;
    memory->regions[memory->region_count++] = region;
    if (protection & PROT_WRITE) memory->page_count += region.size / PAGE;
    return memory->page_count <= sizeof memory->pages;
}

/* Notes the subject's memory. Returns whether restoring it is cheaper than forking. */
static int find_regions(struct Memory *memory, char *stack, size_t stack_bytes) {
    char text[16 << 10];
    const size_t size = strlen(read_text("/proc/self/maps", text, sizeof text));
    if (!size || size == sizeof text - 1) return 0;
    for (char *line = text, *next; (next = strchr(line, '\n')); line = next + 1) {
        *next = 0;
        char *start = (char *)strtoull(line, &line, 16), *end = (char *)strtoull(line + 1, &line, 16);
        const int protection = PROT_READ | (line[2] == 'w' ? PROT_WRITE : 0) | (line[3] == 'x' ? PROT_EXEC : 0);
        const struct Range whole = {start, (size_t)(end - start)};
        if (strstr(line, "[vdso]")) memory->clock = whole;
        if (strstr(line, "[heap]")) memory->heap_start = start;
        if (line[1] != 'r' || strstr(line, "[stack]") || strstr(line, "[v") || start == stack) continue;
        if ((uintptr_t)start >= IN_PLACE_AT && (uintptr_t)start <= BATCH_AT) continue;
        if (__sl_sparse && start <= __sl_sparse[0] && __sl_sparse[1] <= end) {
            if (!add_region(memory, start, __sl_sparse[0], protection)) return 0;
            start = __sl_sparse[1];
        }
        if (!add_region(memory, start, end, protection)) return 0;
    }
    memory->deep_stack.start = stack;
    memory->deep_stack.size = stack_bytes - SHALLOW_STACK_BYTES;
    return add_region(memory, stack + memory->deep_stack.size, stack + stack_bytes, PROT_READ | PROT_WRITE);
}

static size_t pages_of(const struct Region *region) {
    return region->protection & PROT_WRITE ? region->size / PAGE : 0;
}

static void note_open(struct Memory *memory, const struct Region *region, size_t page) {
    const struct OpenPage open = {region->start + page * PAGE, region->first_page + page};
    if (memory->pages[open.number] != PROTECTED) memory->open[memory->open_count++] = open;
}

/* Makes the present state the one to restore. It writes only the pages that differ, since the first write to a page
 * after a fork is a fault. */
static void take_snapshot(struct Memory *memory) {
    memory->open_count = 0;
    for (const struct Region *region = memory->regions; region < memory->regions + memory->region_count; region++) {
        for (size_t i = 0; i < pages_of(region); i++) {
            char *live = region->start + i * PAGE, *saved = memory->snapshot + (region->first_page + i) * PAGE;
            if (memcmp(live, saved, PAGE)) memcpy(saved, live, PAGE);
            memory->pages[region->first_page + i] = UNCHANGED;
            note_open(memory, region, i);
        }
    }
    memory->heap_end = memory->moved_end = (char *)SYS(brk, 0L);
    if (!memory->heap_start) memory->heap_start = memory->heap_end;
    memory->next_sweep = FIRST_SWEEP;
}

/* Gives each run of pages in one state another. */
static void change_pages(struct Memory *memory, int from, int to) {
    memory->open_count = 0;
    for (const struct Region *region = memory->regions; region < memory->regions + memory->region_count; region++) {
        unsigned char *const pages = memory->pages + region->first_page;
        for (size_t end = 0, start; (start = end) < pages_of(region); end++) {
            while (end < pages_of(region) && pages[end] == from) pages[end++] = to;
            if (end == start || (from != PROTECTED && to != PROTECTED)) continue;
            const int protection = to == PROTECTED ? region->protection & ~PROT_WRITE : region->protection;
            MUST(mprotect, region->start + start * PAGE, (end - start) * PAGE, (long)protection);
        }
        for (size_t i = 0; i < pages_of(region); i++) note_open(memory, region, i);
    }
}

static void protect_deep_stack(struct Memory *memory, int is_protected) {
    if (memory->deep_stack_is_protected == is_protected) return;
    const int protection = is_protected ? PROT_READ : PROT_READ | PROT_WRITE;
    if (!on_range(SYS_mprotect, memory->deep_stack.start, memory->deep_stack.size, protection))
        memory->deep_stack_is_protected = is_protected;
}

/* The kernel would refuse to write to a protected page for the cell. */
static void open_all_pages(struct Memory *memory) {
    change_pages(memory, PROTECTED, UNCHANGED);
    protect_deep_stack(memory, 0);
}

/* Lets the cell write to an address. Returns whether it was this file that kept it from doing so. */
static int open_page(struct Memory *memory, const char *address) {
    if (memory->deep_stack_is_protected && rest_of(memory->deep_stack.start, memory->deep_stack.size, address)) {
        protect_deep_stack(memory, 0);
        return !memory->deep_stack_is_protected;
    }
    for (const struct Region *region = memory->regions; region < memory->regions + memory->region_count; region++) {
        if (!pages_of(region) || !rest_of(region->start, region->size, address)) continue;
        const size_t page = (address - region->start) / PAGE;
        if (memory->pages[region->first_page + page] != PROTECTED) return 0;
        memory->pages[region->first_page + page] = CHANGED;
        note_open(memory, region, page);
        return !on_range(SYS_mprotect, region->start + page * PAGE, PAGE, region->protection);
    }
    return 0;
}

/* So many bytes from an address on are known to allow the cell this access. */
static size_t accessible_bytes(const struct Memory *memory, const char *address, int access) {
    if (address >= memory->heap_start && (address < memory->heap_end || address < memory->moved_end))
        return rest_of(memory->heap_start, memory->moved_end - memory->heap_start, address);
    size_t bytes = rest_of(memory->deep_stack.start, memory->deep_stack.size + SHALLOW_STACK_BYTES, address);
    for (size_t i = 0; !bytes && i < memory->mapping_count; i++)
        bytes = rest_of(memory->mappings[i].start, memory->mappings[i].size, address);
    for (size_t i = 0; !bytes && i < memory->region_count; i++)
        if (memory->regions[i].protection & access)
            bytes = rest_of(memory->regions[i].start, memory->regions[i].size, address);
    return bytes;
}

static void restore_memory(struct Memory *memory) {
    for (; memory->mapping_count; memory->mapping_count--) {
        const struct Range *last = &memory->mappings[memory->mapping_count - 1];
        on_range(SYS_munmap, last->start, last->size, 0);
    }
    if (memory->moved_end != memory->heap_end) on_range(SYS_brk, memory->moved_end = memory->heap_end, 0, 0);
    for (const struct OpenPage *page = memory->open; page < memory->open + memory->open_count; page++) {
        const char *const saved = memory->snapshot + page->number * PAGE;
        if (!memcmp(page->live, saved, PAGE)) continue;
        memcpy(page->live, saved, PAGE);
        memory->pages[page->number] = CHANGED;
    }
    if (__sl_sparse) MUST(madvise, __sl_sparse[0], __sl_sparse[1] - __sl_sparse[0], MADV_DONTNEED);
    if (!memory->deep_stack_is_protected)
        on_range(SYS_madvise, memory->deep_stack.start, memory->deep_stack.size, MADV_DONTNEED);
    if (++memory->cells < memory->next_sweep) return;
    memory->next_sweep += CELLS_BETWEEN_SWEEPS;
    change_pages(memory, UNCHANGED, PROTECTED);
    change_pages(memory, CHANGED, UNCHANGED);
    protect_deep_stack(memory, 1);
}
