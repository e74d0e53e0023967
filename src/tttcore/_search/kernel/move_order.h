/* Which moves to try, and in what order: move_order.py. */

enum { INDEX_BITS = 10, LAST_INDEX = (1 << INDEX_BITS) - 1 };

typedef struct {
    int side, ply, first;
    bool must_defend, is_first_given;
    int count, top; /* the count is -1 until the moves are listed */
    int32_t *keys;  /* a prior, and below it a number that is higher for a lower index */
} Moves;

static void list_moves(Search *search, Moves *moves) {
    const Tables *tables = search->tables;
    const Features *features = &search->position.features;
    const uint8_t(*priors)[256] = tables->priors[moves->must_defend];
    const uint8_t *matters = tables->matters[moves->must_defend];
    spend(&search->meter, 1);

    uint8_t bonuses[MOST_CELLS];
    memcpy(bonuses, search->history[moves->side], (size_t)search->size);
    int earlier = moves->ply < 2 ? PASS : search->path[moves->ply - 2];
    for (int direction = 0; direction < DIRECTIONS && earlier != PASS; direction++) {
        const int16_t *cells = search->neighbours[earlier][direction];
        int found[NEAR], count = 0;
        for (int place = REACH + 1 - tables->k; place < REACH + tables->k - 1; place++) {
            if (cells[place] != OFF_BOARD) found[count++] = cells[place];
        }
        bool has_room_for_a_line = count + 1 >= tables->k;
        while (has_room_for_a_line && count) bonuses[found[--count]] += (uint8_t)tables->follow_up_bonus;
    }

    int countermove = search->countermoves[moves->side][search->path[moves->ply - 1] + 1] - 1;
    int side = moves->side, size = search->size, count = 0, top = 0;
    for (int index = 0; index < size; index++) {
        int mine = features->codes[index][side], theirs = features->codes[index][1 - side];
        if (!(matters[mine] | matters[theirs])) continue;
        int prior = priors[0][mine] + priors[1][theirs] + bonuses[index];
        if (prior > top) top = prior;
        /* The countermove moves up, without widening the other moves' gaps to the best. */
        if (prior && index == countermove) prior += tables->countermove_bonus;
        if (!prior || index == moves->first) continue;
        moves->keys[count++] = prior << INDEX_BITS | (LAST_INDEX - index);
    }
    moves->count = count;
    moves->top = top;
}

/* The next move, or NO_MOVE. `gap` gets how far its prior trails the best. */
static int next_move(Search *search, Moves *moves, int *gap) {
    *gap = 0;
    if (moves->first != NO_MOVE && !moves->is_first_given) {
        moves->is_first_given = true;
        return moves->first;
    }
    if (moves->count < 0) list_moves(search, moves);
    if (!moves->count) return NO_MOVE;
    int32_t key = 0, *place = moves->keys;
    for (int n = 0; n < moves->count; n++) key = moves->keys[n] > key ? moves->keys[n] : key;
    while (*place != key) place++;
    *place = moves->keys[--moves->count];
    *gap = above_zero(moves->top - (key >> INDEX_BITS));
    return LAST_INDEX - (key & LAST_INDEX);
}

/* A countermove is stored as its index plus 1, under the previous move's index plus 1. */
static void note_cutoff(Search *search, int side, int ply, int index, bool is_late) {
    search->countermoves[side][search->path[ply - 1] + 1] = (int16_t)(index + 1);
    if (is_late && search->history[side][index] < search->tables->most_history) {
        search->history[side][index] += (uint8_t)search->tables->history_step;
    }
}
