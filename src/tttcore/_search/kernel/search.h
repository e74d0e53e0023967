/* What the parts of the kernel share: the tables from Python, a position, and one search. */

enum { MOST_CELLS = 25 * 25, MOST_PATH = 1024, DIRECTIONS = 4, SUMS = 5 };
enum { MOST_PLIES = 128 };     /* the deepest ply that can list moves */
enum { PATTERNS = 16 };        /* room for them all, in whole vectors */
enum { OFF_BOARD = MOST_CELLS }; /* one more cell, which is always taken */
/* A cell's window has the REACH cells on each side of it, so k is at most 5. Two more places, for
 * the next cell on each side, are used only where an overline does not win. */
enum { REACH = 4, NEAR = 2 * REACH, PLACES = NEAR + 2 };
enum { ONE_WIN = 1 << 10, PASS = -1, NO_MOVE = -1, NO_SIDE = -1 };
enum { NO_THREAT, TWO_THREES, FOUR, FOUR_AND_MORE, TWO_FOURS, THREATS };

/* Every number that defines the search. `native.py` packs them, in this order. */
typedef struct {
    int32_t width, height, k, places;
    int32_t x_side; /* X's side under renju, and otherwise NO_SIDE */
    int32_t win, decided, ply, defence_cost, null_move_cost, lowest_defence_depth;
    int32_t lowest_move_depth, always_tried, lead_margin, lead_per_ply, lag_margin, lag_per_ply;
    int32_t most_plies, table_entries, longest_run, vcf_capacity;
    int32_t follow_up_bonus, countermove_bonus, history_step, most_history;
    int32_t open_three_pattern, four_pattern, win_pattern, reductions[MOST_CELLS], starts[SUMS];
    int16_t weights[2][SUMS][PATTERNS]; /* for the mover, and for the side that waits */
    uint8_t pattern_codes[PATTERNS], threats[256], may_be_forbidden[256], worth[2][256];
    uint8_t priors[2][2][256], matters[2][256]; /* by whether the mover must defend */
    uint8_t patterns[1 << 2 * PLACES][2];       /* by a cell's window, for each side */
} Tables;

/* What the search reads from a position. Taking back a move restores it by copying. */
typedef struct {
    uint64_t hash;
    int32_t wins;        /* the sum of ONE_WIN + index, over the cells that complete a line */
    int32_t worth[2][2]; /* of a side's crossing patterns, if it is to move and if it waits */
    int16_t patterns[2][PATTERNS], threats[2][THREATS]; /* how many each side has of each */
    bool has_allowed_codes; /* whether X's codes differ from what its patterns give */
    uint8_t codes[MOST_CELLS][2];
} Features;

typedef struct {
    /* Two bits for each of the nearest cells in a direction: free, side 0, side 1 or the edge. */
    uint32_t windows[OFF_BOARD + 1][DIRECTIONS];
    bool is_taken[OFF_BOARD + 1];
    Features features;
    int played; /* the moves since the root */
} Position;

typedef struct {
    uint64_t key;
    int32_t low, high;
    int16_t depth, move;
} Entry;

/* A hash table that is emptied when it is full, as the dicts and sets of the Python search are. */
typedef struct {
    Entry *entries;
    int32_t count, capacity, mask;
} Table;

typedef struct {
    const Tables *tables;
    int size;
    int16_t neighbours[MOST_CELLS][DIRECTIONS][PLACES];
    Position root, position;
    /* These three are here, and not in local variables, because a thread's stack may be small. */
    Features earlier[MOST_CELLS + MOST_PLIES];   /* by the moves played, passes included */
    Features unchecked[MOST_CELLS + MOST_PLIES]; /* the same, before `correct_x_codes` */
    int32_t move_keys[MOST_PLIES][MOST_CELLS];
    Table transpositions[2], failed_runs;
    int16_t path[MOST_PATH], countermoves[2][MOST_CELLS + 1];
    uint8_t history[2][MOST_CELLS];
    Meter meter;
} Search;

static inline int32_t slot_of(const Table *table, uint64_t key) {
    return (int32_t)(key >> 40) & table->mask;
}

static inline void prefetch(const Table *table, uint64_t key) {
    PREFETCH(&table->entries[slot_of(table, key)]);
}

static void clear(Table *table) {
    if (table->count) memset(table->entries, 0, sizeof(Entry) * ((size_t)table->mask + 1));
    table->count = 0;
}

/* The entry with this key, or else the empty one that it would take. No key is 0. */
static inline Entry *find(const Table *table, uint64_t key) {
    int32_t slot = slot_of(table, key);
    while (table->entries[slot].key && table->entries[slot].key != key) {
        slot = (slot + 1) & table->mask;
    }
    return &table->entries[slot];
}

static Entry *add(Table *table, uint64_t key) {
    if (table->count >= table->capacity) clear(table);
    Entry *entry = find(table, key);
    table->count += !entry->key;
    entry->key = key;
    return entry;
}
