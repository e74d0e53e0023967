/* Victory by continuous fours, as in alpha_beta.py's VcfSearch. 0 plies means no run. */

typedef struct {
    int move, plies;
} Run;

static Run vcf_win(Search *search, int side, int weakest, int left);

static Run after_four(Search *search, int side, int index, int weakest, int left) {
    const Features *features = &search->position.features;
    uint64_t key = features->hash ^ hash_of(side, index);
    if (!left || find(&search->failed_runs, key)->key) return (Run){0, 0};
    spend(&search->meter, 1);
    play(search, side, index);
    int block = features->wins - ONE_WIN;
    if (block >= ONE_WIN) { /* the block is forbidden */
        take_back(search, side, index);
        return (Run){index, 3};
    }
    play(search, 1 - side, block);
    Run rest = vcf_win(search, side, weakest, left - 1);
    take_back(search, 1 - side, block);
    take_back(search, side, index);
    if (rest.plies) return (Run){index, rest.plies + 2};
    add(&search->failed_runs, key);
    return rest;
}

/* It tries the fours from the strongest threat down to the `weakest`. */
static Run vcf_win(Search *search, int side, int weakest, int left) {
    const Features *features = &search->position.features;
    if (features->wins) { /* their block made a four, so the run goes on only if mine does too */
        int index = features->wins - ONE_WIN;
        if (index >= ONE_WIN || threat_at(search, side, index) < FOUR) return (Run){0, 0};
        if (threat_at(search, side, index) == TWO_FOURS) return (Run){index, 3};
        return after_four(search, side, index, weakest, left);
    }
    for (int threat = TWO_FOURS; threat >= weakest; threat--) {
        for (int index = 0, count = features->threats[side][threat]; count; index++) {
            if (threat_at(search, side, index) != threat) continue;
            if (threat == TWO_FOURS) return (Run){index, 3};
            Run run = after_four(search, side, index, weakest, left);
            if (run.plies) return run;
            count--;
        }
    }
    return (Run){0, 0};
}
