/* Playing and taking back a move, and the score of a position: position.py and evaluation.py. */

/* A mark's part of the hash, by SplitMix64. It is even, and the hash starts odd. */
static inline uint64_t hash_of(int side, int index) {
    uint64_t bits = (uint64_t)(2 * index + side + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (bits ^ bits >> 31) << 1;
}

static inline void set_code(Search *search, int side, int index, uint8_t after) {
    const Tables *tables = search->tables;
    Features *features = &search->position.features;
    uint8_t before = features->codes[index][side];
    if (before == after) return;
    features->codes[index][side] = after;
    features->threats[side][tables->threats[before]]--;
    features->threats[side][tables->threats[after]]++;
    for (int waits = 0; waits < 2; waits++) {
        features->worth[side][waits] += tables->worth[waits][after] - tables->worth[waits][before];
    }
}

/* Update the features when a side's pattern on a cell changes in one direction. */
static inline void change(Search *search, int side, int index, int old, int new) {
    const Tables *tables = search->tables;
    Features *features = &search->position.features;
    features->patterns[side][old]--;
    features->patterns[side][new]++;
    if (new == tables->win_pattern) features->wins += ONE_WIN + index;
    if (old == tables->win_pattern) features->wins -= ONE_WIN + index;
    int gain = tables->pattern_codes[new] - tables->pattern_codes[old];
    set_code(search, side, index, (uint8_t)(features->codes[index][side] + gain));
}

/* Only the board's own cells are copied. */
static inline void copy_features(const Search *search, Features *to, const Features *from) {
    memcpy(to, from, offsetof(Features, codes) + 2 * (size_t)search->size);
}

/* Show a new mark to its neighbour at `place`. */
static inline void show(Search *search, int side, int index, int direction, int place) {
    int cell = search->neighbours[index][direction][place];
    uint32_t *window = &search->position.windows[cell][direction];
    const uint8_t *old = search->tables->patterns[*window];
    const uint8_t *new = search->tables->patterns[*window ^= seen_from(place, side)];
    if (search->position.is_taken[cell]) return;
    if (old[0] != new[0]) change(search, 0, cell, old[0], new[0]);
    if (old[1] != new[1]) change(search, 1, cell, old[1], new[1]);
}

static void add_mark(Search *search, int side, int index) {
    Position *position = &search->position;
    const int places = search->tables->places;
    position->is_taken[index] = true;
    position->features.hash ^= hash_of(side, index);
    prefetch(&search->transpositions[1 - side], position->features.hash);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const uint8_t *own = search->tables->patterns[position->windows[index][direction]];
        change(search, 0, index, own[0], 0);
        change(search, 1, index, own[1], 0);
        /* A loop of a fixed length is unrolled. */
        for (int place = 0; place < NEAR; place++) show(search, side, index, direction, place);
        for (int place = NEAR; place < places; place++) show(search, side, index, direction, place);
    }
}

/* Under renju, clear X's code on forbidden points. Where two threes are legal, one is false, so
 * count one. */
static void correct_x_codes(Search *search) {
    const Tables *tables = search->tables;
    Features *features = &search->position.features;
    const int16_t *threats = features->threats[tables->x_side];
    int left = threats[TWO_THREES] + threats[FOUR_AND_MORE] + threats[TWO_FOURS];
    for (int index = 0; left; index++) {
        int threat = tables->threats[features->codes[index][tables->x_side]];
        if (threat == NO_THREAT || threat == FOUR) continue;
        left--;
        bool is_foul = is_forbidden(search, index);
        if (!is_foul && threat != TWO_THREES) continue;
        if (!features->has_allowed_codes) {
            copy_features(search, &search->unchecked[search->position.played], features);
        }
        features->has_allowed_codes = true;
        uint8_t one_three = tables->pattern_codes[tables->open_three_pattern];
        set_code(search, tables->x_side, index, is_foul ? 0 : one_three);
    }
}

/* Under renju a forbidden move is a pass, and a four that X may not block counts as two. */
static void play(Search *search, int side, int index) {
    Features *features = &search->position.features;
    int x_side = search->tables->x_side, played = search->position.played++;
    copy_features(search, &search->earlier[played], features);
    if (x_side == NO_SIDE) {
        add_mark(search, side, index);
        return;
    }
    if (features->has_allowed_codes) copy_features(search, features, &search->unchecked[played]);
    if (side != x_side || !is_forbidden(search, index)) add_mark(search, side, index);
    int block = features->wins - ONE_WIN;
    if (side != x_side && block >= 0 && block < ONE_WIN && is_forbidden(search, block)) {
        features->wins += ONE_WIN;
    }
    correct_x_codes(search);
}

static void take_back(Search *search, int side, int index) {
    Position *position = &search->position;
    copy_features(search, &position->features, &search->earlier[--position->played]);
    if (position->is_taken[index]) toggle_in_windows(search, side, index);
    position->is_taken[index] = false;
}

/* `marks` has 0 for a free cell, and otherwise 1 more than the side. */
static void set_up(Search *search, const uint8_t *marks) {
    static const int steps[DIRECTIONS][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    const Tables *tables = search->tables;
    Position *position = &search->position;
    for (int index = 0; index < search->size; index++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            uint32_t *window = &position->windows[index][direction];
            for (int place = 0; place < tables->places; place++) {
                int distance = distance_of(place);
                int row = index / tables->width + distance * steps[direction][0];
                int column = index % tables->width + distance * steps[direction][1];
                bool is_on = row >= 0 && row < tables->height && column >= 0 && column < tables->width;
                search->neighbours[index][direction][place] =
                    (int16_t)(is_on ? row * tables->width + column : OFF_BOARD);
                *window |= is_on ? 0 : 3u << 2 * place;
            }
            for (int side = 0; side < 2; side++) {
                change(search, side, index, 0, tables->patterns[*window][side]);
            }
        }
    }
    /* Patterns are counted from the empty board, so that the same weights suit every size. */
    memset(position->features.patterns, 0, sizeof position->features.patterns);
    position->is_taken[OFF_BOARD] = true;
    position->features.hash = 1;
    for (int index = 0; index < search->size; index++) {
        if (marks[index]) add_mark(search, marks[index] - 1, index);
    }
    if (tables->x_side != NO_SIDE) correct_x_codes(search);
    search->root = *position;
}

static inline int above_zero(int value) { return value > 0 ? value : 0; }

static inline int evaluate(const Search *search, int side) {
    const Features *features = &search->position.features;
    const int16_t(*weights)[SUMS][PATTERNS] = search->tables->weights;
    int32_t sums[SUMS];
    for (int n = 0; n < SUMS; n++) {
        int32_t sum = search->tables->starts[n];
        for (int pattern = 0; pattern < PATTERNS; pattern++) {
            sum += weights[0][n][pattern] * features->patterns[side][pattern];
            sum += weights[1][n][pattern] * features->patterns[1 - side][pattern];
        }
        sums[n] = sum;
    }
    int eighths = sums[0] + above_zero(sums[1]) - above_zero(sums[2]) + above_zero(sums[3]) -
                  above_zero(sums[4]);
    int points = (eighths - (eighths < 0 ? 7 : 0)) / 8; /* rounded down, as in Python */
    return points + features->worth[side][0] - features->worth[1 - side][1];
}

static inline int threat_at(const Search *search, int side, int index) {
    return search->tables->threats[search->position.features.codes[index][side]];
}
