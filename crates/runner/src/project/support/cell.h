/* The file that suitelab, the keeper and every process of a test share. project/cell_file.rs holds the other end. */
#include <stdint.h>

enum { NAME_BYTES = 4000, REGION_START = 4096, REACHED = 1, WANTED = 2, OPEN_FILES = 16 };
/* Which cases a program of Unity or cmocka runs. */
enum { ALL_CASES, NO_CASE, NAMED_CASE };

struct Cell {
    /* `steps` are those of the root while it has one thread. */
    uint64_t mutant, steps, step_limit, over_steps, region_bytes;
    /* The mutants of the site at which the test waits to be split. */
    uint64_t first, count;
    /* With NAMED_CASE, `namesakes` is how many cases of that name come before the chosen one. */
    uint64_t choice, namesakes;
    uint64_t other_steps;
    /* The process that the keeper waits for, and the copy that was last split from it. */
    int64_t root, copy;
    char name[NAME_BYTES];
};
