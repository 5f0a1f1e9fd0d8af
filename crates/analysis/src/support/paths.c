/* Follows each call's acyclic path. Valid as C and as C++.
 *
 * frame[1] is the node that the path has reached, or 0 once a longjmp has taken control off the graph.
 * frame[2] is the sum of its increments. A finished path goes into a hash set of SL_PATHS entries, each a
 * function and one more than the path's number, which follows the def-use pairs in the shared region. */
#define SL_PATH_OVERFLOW SL_SLOT(3)
#define SL_PATHS_USED SL_SLOT(4)

/* What an edge, or the arrival at a node, does to the path. The probed program defines both tables. */
struct sl_move { unsigned long function, from, to, ends, starts, increment, start; };
extern const struct sl_move sl_moves[] __asm__("__sl_moves");
extern const unsigned sl_move_of[] __asm__("__sl_move_of");

/* An entry's number is claimed first. Any path with that number may then claim its function, so a writer that is
 * killed between the two holds up no other, and no path gets two entries. */
static void sl_path_end(unsigned function, uint64_t number) {
    uint64_t *paths = &SL_SLOT(SL_COUNTERS + SL_PAIRS);
    unsigned at = (unsigned)((number + function * 40503UL) * 0x9e3779b97f4a7c15UL >> 40) & (SL_PATHS - 1), left;
    for (left = SL_PATHS; left; left--, at = (at + 1) & (SL_PATHS - 1)) {
        uint64_t *entry = paths + 2 * at, held;
        if (!SL_READ(entry[1]) && SL_READ(SL_PATHS_USED) >= SL_PATHS / 4 * 3) break;
        held = sl_claim(&entry[1], number + 1);
        if (!held) SL_ADD(SL_PATHS_USED);
        if (held && held != number + 1) continue;
        held = sl_claim(&entry[0], function);
        if (!held || held == function) return;
    }
    SL_PATH_OVERFLOW = 1;
}

static void sl_path_start(unsigned long *frame, const struct sl_move *move) {
    frame[1] = move->to;
    frame[2] = move->start;
}

static void sl_path_edge(unsigned long *frame, unsigned edge) {
    const struct sl_move *move = sl_moves + sl_move_of[edge];
    if (!move->function) return;
    frame[2] += move->increment;
    if (move->ends && frame[1] == move->from) sl_path_end(move->function, frame[2]);
    frame[1] = frame[1] == move->from ? move->to : 0;
    if (move->starts) sl_path_start(frame, move);
}

static void sl_path_node(unsigned long *frame, unsigned edge, unsigned node) {
    const struct sl_move *move = sl_moves + sl_move_of[node];
    if (sl_moves[sl_move_of[edge]].to == node) sl_path_edge(frame, edge);
    if (move->starts) sl_path_start(frame, move);
    if (frame[1] != node)
        frame[1] = 0;
    else if (move->ends)
        sl_path_end(move->function, frame[2]);
}
