/* The points that renju forbids to X: `Referee.foul` in rules/_renju.py, which defines the terms.
 *
 * A row is a mask of the 11 cells along one direction, with X's new stone in the middle. */

enum { MIDDLE = REACH + 1, ROW = 2 * MIDDLE + 1 };
typedef enum { QUIET, FIVE, FOUL } Result;

static inline int distance_of(int place) {
    if (place >= NEAR) return place == NEAR ? -MIDDLE : MIDDLE;
    return place - REACH + (place >= REACH);
}

/* A side's mark as its neighbour at `place` sees it. */
static inline uint32_t seen_from(int place, int side) {
    return (uint32_t)(side + 1) << 2 * (place ^ (place < NEAR ? NEAR - 1 : 1));
}

/* Add a mark to its neighbours' windows, or take it out again. */
static inline void toggle_in_windows(Search *search, int side, int index) {
    uint32_t(*windows)[DIRECTIONS] = search->position.windows;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int16_t *cells = search->neighbours[index][direction];
        for (int place = 0; place < NEAR; place++) {
            windows[cells[place]][direction] ^= seen_from(place, side);
        }
        for (int place = NEAR; place < search->tables->places; place++) {
            windows[cells[place]][direction] ^= seen_from(place, side);
        }
    }
}

/* The row of the cells that a window shows with this content. */
static inline int row_of(uint32_t window, int content) {
    int row = 0;
    for (int place = 0; place < PLACES; place++) {
        row |= ((int)(window >> 2 * place & 3) == content) << (MIDDLE + distance_of(place));
    }
    return row;
}

/* The cells where one more stone gives exactly five through the middle. There are at most two. */
static inline int fives_of(int stones, int free) {
    int fives = 0;
    for (int start = 1; start <= MIDDLE; start++) {
        /* 31 is a mask of five cells, and 65 one of the cell past each of their ends. */
        int gap = 31 << start & ~stones, ends = 65 << (start - 1);
        if (!(gap & (gap - 1)) && !(stones & ends)) fives |= gap & free;
    }
    return fives;
}

static inline bool is_straight(int fives) { return fives & fives >> 5; }

static Result result_for_x(Search *search, int index);

/* Whether X's stone on `index` makes a three in this direction. It must be in the windows. */
static bool is_three(Search *search, int index, int direction) {
    uint32_t window = search->position.windows[index][direction];
    int stones = row_of(window, search->tables->x_side + 1) | 1 << MIDDLE, free = row_of(window, 0);
    for (int place = 0; place < NEAR; place++) {
        int next = free & 1 << (MIDDLE + distance_of(place));
        if (next && is_straight(fives_of(stones | next, free ^ next)) &&
            result_for_x(search, search->neighbours[index][direction][place]) == QUIET) {
            return true;
        }
    }
    return false;
}

/* What a stone of X's on this free cell would make. It reads only the windows. */
static Result result_for_x(Search *search, int index) {
    const Tables *tables = search->tables;
    int side = tables->x_side, fours = 0, count = 0, may_be_threes[DIRECTIONS];
    bool is_overline = false;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        uint32_t window = search->position.windows[index][direction];
        int pattern = tables->patterns[window][side];
        if (pattern == tables->win_pattern) return FIVE;
        if (pattern > tables->win_pattern) {
            is_overline = true;
        } else if (pattern >= tables->four_pattern) {
            int fives = fives_of(row_of(window, side + 1) | 1 << MIDDLE, row_of(window, 0));
            fours += fives & (fives - 1) && !is_straight(fives) ? 2 : 1;
        } else if (pattern >= tables->open_three_pattern) {
            may_be_threes[count++] = direction;
        }
    }
    if (is_overline || fours > 1) return FOUL;
    if (count < 2) return QUIET;
    int threes = 0;
    toggle_in_windows(search, side, index);
    while (count--) threes += is_three(search, index, may_be_threes[count]);
    toggle_in_windows(search, side, index);
    return threes > 1 ? FOUL : QUIET;
}

/* X's codes must be as the patterns give them. */
static inline bool is_forbidden(Search *search, int index) {
    const Tables *tables = search->tables;
    int code = search->position.features.codes[index][tables->x_side];
    return tables->may_be_forbidden[code] && result_for_x(search, index) == FOUL;
}
