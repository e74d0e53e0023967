/* The search below the root, step for step as in alpha_beta.py, which gives the reasons. */

static int score_of(Search *search, int side, int ply, int depth, int alpha, int beta);

static int after(Search *search, int side, int ply, int index, int depth, int alpha, int beta) {
    const Features *features = &search->position.features;
    search->path[ply] = (int16_t)index;
    play(search, side, index);
    int block = features->wins - ONE_WIN, score;
    if (!features->wins) score = -score_of(search, 1 - side, ply + 1, depth, -beta, -alpha);
    else if (block >= ONE_WIN) score = search->tables->win - ply - 3;
    else score = -after(search, 1 - side, ply + 1, block, depth, -beta, -alpha);
    take_back(search, side, index);
    return score;
}

/* The best score. `best_index` gets its move, if that passes `alpha`. */
static int best_of(Search *search, Moves *moves, int depth, int alpha, int beta, int *best_index) {
    const Tables *t = search->tables;
    int side = moves->side, ply = moves->ply, best = -t->win, gap, index;
    for (int rank = 0; (index = next_move(search, moves, &gap)) != NO_MOVE; rank++) {
        bool is_four = threat_at(search, side, index) >= FOUR;
        int left = depth - (moves->must_defend && !is_four ? t->defence_cost : t->ply), score;
        if (!rank) {
            score = after(search, side, ply, index, left, alpha, beta);
        } else {
            int reduction = moves->must_defend ? 3 * gap / 2 : t->reductions[rank] + gap / 2;
            if (best > -t->decided) {
                if (moves->must_defend) {
                    if (reduction > depth) break;
                    if (is_four && depth <= 0) continue;
                } else if (rank >= t->always_tried && left - reduction < t->lowest_move_depth) {
                    break;
                }
            }
            score = after(search, side, ply, index, left - reduction, alpha, alpha + 1);
            if (score > alpha && ((reduction && left > 0) || score < beta)) {
                score = after(search, side, ply, index, left, alpha, beta);
            }
        }
        if (score > best) best = score;
        if (score > alpha) {
            alpha = score;
            *best_index = index;
            if (score >= beta) {
                note_cutoff(search, side, ply, index, rank > 0 && depth >= t->ply);
                break;
            }
        }
    }
    return best;
}

static int score_of(Search *search, int side, int ply, int depth, int alpha, int beta) {
    const Tables *t = search->tables;
    const Features *features = &search->position.features;
    const int16_t *mine = features->threats[side], *theirs = features->threats[1 - side];
    spend(&search->meter, 1);

    if (mine[TWO_FOURS]) return t->win - ply - 3;
    bool must_defend = theirs[TWO_FOURS];
    if (mine[TWO_THREES] && !(must_defend || theirs[FOUR] || theirs[FOUR_AND_MORE])) {
        return t->win - ply - 5;
    }

    int value = evaluate(search, side);
    bool may_prune = !must_defend && beta - alpha == 1 && -t->decided < beta && beta < t->decided;
    if (value >= beta && !must_defend && depth <= 0) return value;
    if (may_prune && depth > 0 && value - t->lead_margin - t->lead_per_ply * depth / t->ply >= beta) {
        return value;
    }
    if (mine[FOUR_AND_MORE]) {
        Run run = vcf_win(search, side, FOUR_AND_MORE, t->longest_run);
        if (run.plies) return t->win - ply - run.plies;
    }
    if (depth <= (must_defend ? t->lowest_defence_depth : 0) || ply > t->most_plies) return value;
    if (may_prune && value + t->lag_margin + t->lag_per_ply * depth / t->ply <= alpha) return value;

    Table *table = &search->transpositions[side];
    Entry known = *find(table, features->hash);
    if (known.key) {
        if (known.low > t->decided || (known.depth >= depth && known.low >= beta)) return known.low;
        if (known.high < -t->decided || (known.depth >= depth && known.high <= alpha)) return known.high;
    }
    if (may_prune && value >= beta && depth >= 2 * t->ply && search->path[ply - 1] != PASS) {
        search->path[ply] = PASS;
        int left = depth - depth / 4 - t->null_move_cost;
        int score = -score_of(search, 1 - side, ply + 1, left, -beta, -alpha);
        if (score >= beta) return score < t->decided ? score : beta;
    }

    Moves moves = {.side = side, .ply = ply, .must_defend = must_defend, .count = -1};
    moves.first = known.key ? known.move : NO_MOVE;
    moves.keys = search->move_keys[ply];
    int index = moves.first, best = best_of(search, &moves, depth, alpha, beta, &index);
    if (best == -t->win) return value;

    Entry *entry = add(table, features->hash);
    entry->depth = (int16_t)depth;
    entry->low = best > alpha ? best : -t->win;
    entry->high = best < beta ? best : t->win;
    entry->move = (int16_t)index;
    return best;
}
