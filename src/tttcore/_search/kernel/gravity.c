/* The search of gravity/null_window.py, step for step, for four in a row on up to 64 bits.
   That file gives the reasons. Only the table differs, in what it forgets once it is full. */

#include "meter.h"
#ifdef __linux__
#include <sys/mman.h>
#endif

typedef uint64_t Mask;

enum { MOST_COLUMNS = 25, BITS = 64, DEAD_BITS = 48, FEATURES = 12 };
enum { MIRROR_PLIES = 14, TABLE_MIN_FREE = 7, HISTORY_LIMIT = 256, HISTORY_RATE = 32, NO_BOUND = 99 };
enum { FIRST_SLOTS = 6 << 8, BUCKET = 4, PAGE = 4096 };

/* `null_window.py` packs these, in this order. */
typedef struct {
    Mask bottom, cells, own_rows[2], lines_along_own_rows[2];
    Mask columns[MOST_COLUMNS], lines_through[BITS];
    int32_t width, height, steps[3], weights[2][FEATURES], most_slots;
} Tables;

typedef struct {
    Mask mine, taken, their_threats, my_lines, my_pairs, their_lines, their_pairs;
    int free;
} Node;

typedef struct {
    Mask marks, dead;
} Key;

typedef struct {
    Node node; /* after any forced moves */
    Mask moves, made; /* `made` has the threats of the side that moved, before any forced moves */
    Key key;
    int sign, low, high, cell, rank;
} Child;

/* `rest` has the key's dead marks, and below them 6 bits for each bound and 4 for the work. */
typedef struct {
    Mask marks, rest;
} Entry;

typedef struct {
    Tables t;
    Meter meter;
    void *memory;
    Entry *entries;
    uint64_t slots, used, expanded;
    bool is_full;
    int history[2][BITS];
    Child children[BITS][MOST_COLUMNS]; /* by free cells; a thread's stack may be small */
} Search;

/* Compilers know this idiom, and use one instruction where the target has it. */
static inline int count(Mask bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* The board, as in bitboard.py. */

static inline Mask threats(const Tables *t, Mask marks, Mask taken) {
    Mask found = marks << 1 & marks << 2 & marks << 3;
    for (int direction = 0; direction < 3; direction++) {
        int step = t->steps[direction];
        Mask behind = marks << step & marks << 2 * step, ahead = marks >> step & marks >> 2 * step;
        found |= behind & (marks << 3 * step | marks >> step);
        found |= ahead & (marks >> 3 * step | marks << step);
    }
    return found & t->cells & ~taken;
}

static inline Mask safe_moves(const Tables *t, const Node *node) {
    Mask moves = (node->taken + t->bottom) & t->cells, blocks = moves & node->their_threats;
    if (blocks) moves = blocks & (blocks - 1) ? 0 : blocks;
    return moves & ~(node->their_threats >> 1);
}

static inline Mask line_starts(Mask cells, int step) {
    cells &= cells >> step;
    return cells & cells >> 2 * step;
}

static inline Mask on_lines(Mask one, Mask other, int step) {
    Mask found = line_starts(one, step) | line_starts(other, step);
    found |= found << step;
    return found | found << 2 * step;
}

static Mask mirrored(const Tables *t, Mask bits) {
    int stride = t->height + 1;
    Mask image = 0, column = ((Mask)1 << stride) - 1;
    for (int n = 0; n < t->width; n++, bits >>= stride) image = image << stride | (bits & column);
    return image;
}

/* The table. Until it is full it forgets nothing, as a Python dict does. */

static inline Key key_of(const Tables *t, const Node *node) {
    Mask mine = node->mine, taken = node->taken;
    bool is_early = t->width * t->height - node->free <= MIRROR_PLIES;
    if (is_early && mirrored(t, mine + taken) < mine + taken) {
        mine = mirrored(t, mine);
        taken = mirrored(t, taken);
    }
    Mask not_mine = t->cells & ~mine, not_theirs = not_mine ^ taken;
    Mask live = ~(Mask)0 << DEAD_BITS | on_lines(not_mine, not_theirs, 1);
    for (int direction = 0; direction < 3; direction++) {
        live |= on_lines(not_mine, not_theirs, t->steps[direction]);
    }
    return (Key){(mine & live) + taken + t->bottom, taken & ~live};
}

static inline uint64_t first_slot(const Search *search, Key key) {
    uint64_t hash = (key.marks + key.dead * 0xBF58476D1CE4E5B9u) * 0x9E3779B97F4A7C15u;
    return ((hash >> 32) * search->slots >> 32) / BUCKET * BUCKET;
}

static inline bool has_key(const Entry *entry, Key key) {
    return entry->marks == key.marks && entry->rest >> 16 == key.dead;
}

/* The key's entry, or the one to give it: a free one, or in a full table the cheapest to redo. */
static inline Entry *entry_for(const Search *search, Key key) {
    uint64_t slot = first_slot(search, key);
    Entry *cheapest = &search->entries[slot];
    for (int probes = 0; !search->is_full || probes < BUCKET; probes++) {
        Entry *entry = &search->entries[slot];
        if (!entry->marks || has_key(entry, key)) return entry;
        if ((entry->rest & 15) < (cheapest->rest & 15)) cheapest = entry;
        if (++slot == search->slots) slot = 0;
    }
    return cheapest;
}

/* Move the entries to a table of this many slots. Returns false if there is no memory for it. */
static bool resize(Search *search, uint64_t slots) {
    char *memory = calloc((size_t)slots * sizeof(Entry) + PAGE, 1);
    if (!memory) return false;
    void *old_memory = search->memory;
    const Entry *old = search->entries;
    uint64_t old_slots = search->slots;
    search->memory = memory;
    search->entries = (Entry *)(memory + PAGE - (uintptr_t)memory % PAGE);
    search->slots = slots;
#ifdef MADV_HUGEPAGE /* look-ups are scattered, so with small pages most would miss the TLB */
    madvise(search->entries, (size_t)slots * sizeof(Entry), MADV_HUGEPAGE);
#endif
    for (uint64_t n = 0; n < old_slots; n++) {
        if (old[n].marks) *entry_for(search, (Key){old[n].marks, old[n].rest >> 16}) = old[n];
    }
    free(old_memory);
    return true;
}

static void store(Search *search, Key key, int low, int high, uint64_t expanded) {
    Mask work = 0;
    while (expanded >>= 2) work += work < 15;
    Entry *entry = entry_for(search, key);
    search->used += !entry->marks;
    *entry = (Entry){key.marks, key.dead << 16 | (Mask)((low + 32) << 10 | (high + 32) << 4) | work};
    if (!search->is_full && 2 * search->used > search->slots) {
        bool is_largest = search->slots >= (uint64_t)search->t.most_slots;
        search->is_full = is_largest || !resize(search, 4 * search->slots);
    }
}

static inline void look_up(const Search *search, Child *child) {
    if (child->node.free < TABLE_MIN_FREE) return;
    const Entry *entry = entry_for(search, child->key);
    if (!has_key(entry, child->key)) return;
    child->low = (int)(entry->rest >> 10 & 63) - 32;
    child->high = (int)(entry->rest >> 4 & 63) - 32;
}

/* The search. */

static inline Node play(const Tables *t, const Node *node, Mask move, int cell) {
    Mask lines = t->lines_through[cell], taken = node->taken | move;
    return (Node){
        .mine = node->mine ^ node->taken,
        .taken = taken,
        .their_threats = threats(t, node->mine | move, taken),
        .my_lines = node->their_lines,
        .my_pairs = node->their_pairs,
        .their_lines = node->my_lines | lines,
        .their_pairs = node->my_pairs | (node->my_lines & lines),
        .free = node->free - 1,
    };
}

static inline int follow_up_bound(const Tables *t, const Node *node) {
    Mask taken = node->taken, lines = 0;
    Mask theirs = (node->mine ^ taken) | (t->own_rows[1] & ~taken & ~(taken + t->bottom));
    Mask mine = t->cells & ~theirs;
    if (line_starts(mine, 1)) return NO_BOUND;
    for (int direction = 0; direction < 3; direction++) {
        int step = t->steps[direction];
        Mask starts = line_starts(theirs, step), stops = starts | t->bottom << t->height;
        if (line_starts(mine, step) & (stops ^ (stops - t->bottom))) return NO_BOUND;
        lines |= starts;
    }
    return lines ? -1 : 0;
}

/* The child's own target, for its parent's. */
static inline int target_of(const Child *child, int target) {
    return child->sign > 0 ? target : 1 - target;
}

static inline bool is_settled(const Child *child, int target) {
    target = target_of(child, target);
    return child->low >= target || child->high < target;
}

static inline int settled_bound(const Child *child, int target) {
    return child->sign * (child->low >= target_of(child, target) ? child->low : child->high);
}

static inline void settle(const Tables *t, Child *child, int target) {
    Node *node = &child->node;
    Mask moves;
    while ((moves = safe_moves(t, node)) != 0 && !(moves & (moves - 1))) {
        *node = play(t, node, moves, count(moves - 1));
        child->sign = -child->sign;
    }
    child->moves = moves;
    child->low = moves ? 1 - node->free / 2 : -(node->free / 2);
    child->high = moves ? (node->free - 1) / 2 : child->low;
    if (node->free % 2 == 0 && target_of(child, target) >= 0 && !is_settled(child, target)) {
        int bound = follow_up_bound(t, node);
        if (bound < target_of(child, target)) child->high = bound;
        if (child->low > child->high) child->low = child->high;
    }
}

static inline int rank_of(const Tables *t, const Node *node, int cell, Mask made) {
    int side = node->free % 2;
    Mask move = (Mask)1 << cell;
    Mask own_rows = t->own_rows[side], playable = ((node->taken | move) + t->bottom) & t->cells;
    Mask useful = made & ~(node->their_threats << 1), top = t->bottom << t->height;
    Mask stops = node->their_threats | top, lines = t->lines_through[cell];
    Mask mine = lines & node->my_lines & ~node->their_lines, open_to_them = ~node->my_lines;
    const int32_t *weight = t->weights[side];
    int rank = weight[0] * count(mine & ~node->my_pairs) +
               weight[1] * count(mine & t->lines_along_own_rows[side]) +
               weight[2] * count(lines & open_to_them & node->their_lines) +
               weight[3] * count(lines & open_to_them & node->their_pairs) +
               weight[4] * count(t->lines_through[cell + 1] & ~lines & open_to_them & node->their_pairs) +
               weight[5] * ((move << 1 & top) != 0);
    if (!useful) return rank;
    return rank + weight[6] * count(useful & own_rows) + weight[7] * count(useful & ~own_rows) +
           weight[8] * ((useful & playable) != 0) + weight[9] * count(useful & playable << 1) +
           weight[10] * ((useful & own_rows & (stops ^ (stops - t->bottom))) != 0) +
           weight[11] * ((useful & useful >> 1) != 0);
}

static int expand(Search *search, const Child *parent, int target);

static inline int bound_of(Search *search, Child *child, int target) {
    look_up(search, child);
    if (is_settled(child, target)) return settled_bound(child, target);
    return child->sign * expand(search, child, target_of(child, target));
}

static int expand(Search *search, const Child *parent, int target) {
    const Tables *t = &search->t;
    const Node *node = &parent->node;
    spend(&search->meter, count(parent->moves));
    uint64_t expanded_before = search->expanded++;
    int *history = search->history[node->free % 2], best = -NO_BOUND, waiting = 0;
    Child *children = search->children[node->free], *order[MOST_COLUMNS];
    for (int column = 0; column < t->width; column++) {
        Mask move = parent->moves & t->columns[column];
        if (!move) continue;
        Child *child = &children[waiting];
        child->cell = count(move - 1);
        child->node = play(t, node, move, child->cell);
        child->sign = -1;
        child->made = child->node.their_threats;
        settle(t, child, target);
        if (is_settled(child, target)) {
            int bound = settled_bound(child, target);
            if (bound >= target) return bound;
            if (bound > best) best = bound;
        } else {
            waiting++;
        }
    }
    /* The moves are ranked while their entries are on the way from memory. */
    for (int n = 0; n < waiting; n++) {
        if (children[n].node.free < TABLE_MIN_FREE) continue;
        children[n].key = key_of(t, &children[n].node);
        PREFETCH(&search->entries[first_slot(search, children[n].key)]);
    }
    for (int n = 0; n < waiting; n++) {
        Child *child = &children[n];
        child->rank = rank_of(t, node, child->cell, child->made) + history[child->cell];
        int place = n;
        for (; place && order[place - 1]->rank < child->rank; place--) order[place] = order[place - 1];
        order[place] = child;
    }
    for (int n = 0; n < waiting && best < target; n++) {
        look_up(search, order[n]);
        int bound = settled_bound(order[n], target);
        if (is_settled(order[n], target) && bound >= target) best = bound;
    }
    for (int n = 0; n < waiting && best < target; n++) {
        int bound = bound_of(search, order[n], target);
        if (bound > best) best = bound;
        if (best < target) continue;
        history[order[n]->cell] += n * (HISTORY_LIMIT - history[order[n]->cell]) / HISTORY_RATE;
        for (int earlier = 0; earlier < n; earlier++) {
            int *failed = &history[order[earlier]->cell];
            *failed -= (HISTORY_LIMIT + *failed) / HISTORY_RATE;
        }
    }
    if (node->free < TABLE_MIN_FREE) return best;
    int low = best >= target ? best : parent->low, high = best >= target ? parent->high : best;
    store(search, parent->key, low, high, search->expanded - expanded_before);
    return best;
}

static int root_bound(Search *search, Mask mine, Mask taken, int target) {
    const Tables *t = &search->t;
    Child root = {.node = {.mine = mine, .taken = taken}, .sign = 1};
    Node *node = &root.node;
    node->their_threats = threats(t, mine ^ taken, taken);
    node->free = t->width * t->height - count(taken);
    for (int cell = 0; cell < BITS; cell++) {
        Mask my_lines = mine >> cell & 1 ? t->lines_through[cell] : 0;
        Mask their_lines = (mine ^ taken) >> cell & 1 ? t->lines_through[cell] : 0;
        node->my_pairs |= node->my_lines & my_lines;
        node->my_lines |= my_lines;
        node->their_pairs |= node->their_lines & their_lines;
        node->their_lines |= their_lines;
    }
    settle(t, &root, target);
    if (is_settled(&root, target)) return settled_bound(&root, target);
    root.key = key_of(t, node);
    return bound_of(search, &root, target);
}

/* The entry points, which module.c lists. */

static void free_search(Search *search) {
    free(search->memory);
    free(search);
}

static void destroy(PyObject *capsule) { free_search(PyCapsule_GetPointer(capsule, "gravity")); }

PyObject *new_gravity_search(PyObject *Py_UNUSED(module), PyObject *tables) {
    if (PyBytes_Size(tables) != sizeof(Tables)) {
        return PyErr_Format(PyExc_ValueError, "the kernel was built for other tables: reinstall");
    }
    Search *search = calloc(1, sizeof(Search));
    if (!search || !resize(search, FIRST_SLOTS)) {
        free(search);
        return PyErr_NoMemory();
    }
    memcpy(&search->t, PyBytes_AsString(tables), sizeof(Tables));
    PyObject *capsule = PyCapsule_New(search, "gravity", destroy);
    if (!capsule) free_search(search);
    return capsule;
}

PyObject *gravity_bound(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *spend;
    unsigned long long mine, taken;
    int target;
    if (!PyArg_ParseTuple(arguments, "OOKKi", &capsule, &spend, &mine, &taken, &target)) return NULL;
    Search *volatile search = PyCapsule_GetPointer(capsule, "gravity");
    if (!search) return NULL;
    search->meter.spend = spend;
    if (!report(&search->meter)) return NULL;
    if (setjmp(search->meter.stop)) return NULL;
    int bound = root_bound(search, mine, taken, target);
    return Py_BuildValue("iL", bound, finish(&search->meter));
}
