"""Chooses the expert's move: a win or a block, else the solver's, else by iterative deepening."""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search import Opinion
from tttcore._search.endings import completing_cells
from tttcore._search.expert import native
from tttcore._search.expert.alpha_beta import DECIDED, PLY, WIN, AlphaBeta, Node, VcfSearch
from tttcore._search.expert.evaluation import value_of
from tttcore._search.expert.move_order import by_open_lines, priors_of
from tttcore._search.expert.patterns import THREATS, Threat
from tttcore._search.expert.position import encoder_of, renju_encoder_of
from tttcore._search.solvers import solver_for
from tttcore.rules import Mark, Rule
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_PATTERN_RULES = Rule.FREESTYLE, Rule.EXACT, Rule.RENJU
MOST_SOLVER_CELLS = 36
"""On a board of at most so many cells, the solver is tried first."""
_SOLVER_SHARE = 0.6
_SEARCH_SHARE = 0.96  # of what is left: freeing the tables takes time too
_ROOT_MOVES = 24
"""How many root moves are searched. As each is seen to lose, the next takes its place."""
_ROOT_REDUCTION = 4
_MOST_PLIES = 40
_VCF_SHARE = 0.25
_VCF_NODES = 20_000


def best_move(position: Position, rng: Random, limit: Limit) -> int:
    """The index to play. Unlike `opinion`, it spends nothing on a forced move."""
    if position.grid.shape.rule in _PATTERN_RULES:
        mark = position.mark
        for index in _last_cells(position, mark) or _last_cells(position, mark.opponent):
            if position.moves >> index & 1:
                return index
        if (first := _first_move(position)) is not None:
            return first
    return opinion(position, rng, limit).index


def opinion(position: Position, rng: Random, limit: Limit, avoid: int = 0) -> Opinion:
    """The best move and the value of an unfinished position. Reaching `limit` is no error.

    `avoid` is a mask of moves that the search by patterns skips. One may still be returned, such
    as a forced move or the solver's, so check the result.
    """
    rule = position.grid.shape.rule
    if rule in _PATTERN_RULES:
        return _by_patterns(position, rng, limit, avoid)
    if rule is Rule.GRAVITY:
        from tttcore._search.gravity import player

        return player.opinion(position, rng, limit)
    from tttcore._search import uct

    return _solved(position, [], limit) or uct.opinion(position, rng, limit)


def ranked_moves(position: Position, rng: Random, limit: Limit) -> list[int]:
    """Every legal index of an unfinished position, the most promising first."""
    moves = by_open_lines(position, rng)
    is_forced = any(_last_cells(position, mark) for mark in Mark)
    if position.grid.shape.rule in _PATTERN_RULES and position.theirs and not is_forced:
        search = IterativeDeepening(position, moves)
        with limit:
            search.run(limit)
        first = [search.best, *search.moves]
    else:
        first = [opinion(position, rng, limit).index]
        if position.grid.shape.rule is Rule.MISERE:
            moves.reverse()  # the emptiest lines are the safest
        moves.sort(key=position.result_of, reverse=True)
    legal = position.moves  # listed once, since that is slow under renju
    return [index for index in dict.fromkeys(first + moves) if legal >> index & 1]


def _by_patterns(position: Position, rng: Random, limit: Limit, avoid: int = 0) -> Opinion:
    grid, mine, theirs = position
    if wins := _last_cells(position, position.mark):
        return Opinion(wins[0], 1.0)
    threats = _last_cells(position, position.mark.opponent)
    blocks = [index for index in threats if position.moves >> index & 1]
    if len(threats) > 1 or (threats and not blocks):
        return Opinion((blocks or by_open_lines(position, rng))[0], -1.0)
    if (first := _first_move(position)) is not None:
        return Opinion(first, -_by_patterns(position.play(first), rng, limit).value)
    moves = blocks or by_open_lines(position, rng)
    moves = [index for index in moves if not avoid >> index & 1] or moves
    if all(line & mine and line & theirs for line in grid.lines):
        return Opinion(moves[0], 0.0)
    if grid.size <= MOST_SOLVER_CELLS and (solved := _solved(position, moves, limit)):
        return solved
    return _searched(position, moves, limit)


def _first_move(position: Position) -> int | None:
    """The centre of a large empty board, where the search cannot see as far as the edges."""
    grid, mine, theirs = position
    width, height = grid.shape.width, grid.shape.height
    is_opening = grid.size > MOST_SOLVER_CELLS and not mine | theirs
    return height // 2 * width + width // 2 if is_opening else None


def _last_cells(position: Position, mark: Mark) -> list[int]:
    """The indexes of the free cells on which `mark` would complete a line."""
    grid, mine, theirs = position
    own, other = (mine, theirs) if mark is position.mark else (theirs, mine)
    return indexes(completing_cells(referee_of(grid), own, other, mark))


def _searched(
    position: Position, moves: list[int], limit: Limit, most_nodes: float = math.inf
) -> Opinion:
    search = IterativeDeepening(position, moves)
    with limit.part(_SEARCH_SHARE, most_nodes) as part:
        search.run(part)
    # Apart from a VCF, a forced end assumes that an extra mark never hurts its owner.
    if search.is_vcf or (search.is_decided and position.grid.is_freestyle):
        return Opinion(search.best, math.copysign(1, search.score))
    return Opinion(search.best, value_of(search.score))


def _solved(position: Position, moves: list[int], limit: Limit) -> Opinion | None:
    """Perfect play, if the solver finds it in its share of the limit.

    If the position is not won, the pattern search chooses among `moves`, if any are given.
    """
    answer = None
    with limit.part(_SOLVER_SHARE) as part:
        part.spend(0)
        solver = solver_for(position.grid, part)
        outcome, index = solver.solve(position)
        answer = Opinion(index, float(outcome))
        if outcome < 1 and len(moves) > 1:
            # The solver rates all draws alike, so a short search picks one that is hard to answer.
            index = _searched(position, moves, part, len(moves) ** 2).index
            if outcome < 0 or solver.solve(position.play(index))[0] == 0:
                answer = Opinion(index, float(outcome))
    return answer


class IterativeDeepening:
    """Chooses among `moves`. The mover must have no win in one, and no move may allow one.

    `best` and `score` hold the answer so far, whenever the search is stopped. `moves` holds those
    not seen to lose, the best first.
    """

    def __init__(self, position: Position, moves: list[int]) -> None:
        self._position = position
        self.moves = moves.copy()
        self.best = moves[0]
        self.score = 0
        self.is_vcf = False
        """Whether `best` begins a victory by continuous fours, in which every reply is forced."""

    @property
    def is_decided(self) -> bool:
        return abs(self.score) > DECIDED

    def run(self, limit: Limit) -> None:
        grid, mine, theirs = position = self._position
        limit.spend(0)
        x_side = 0 if position.mark is Mark.X else 1
        is_renju = grid.shape.rule is Rule.RENJU
        encoder = renju_encoder_of(grid, x_side) if is_renju else encoder_of(grid.shape)
        marks = mine | theirs << grid.size
        features = encoder.features_of(marks, limit)
        codes = features.to_bytes(encoder.n_bytes, "little")
        my_codes, their_codes = (codes[cells] for cells in encoder.codes_of)
        must_defend = Threat.TWO_FOURS in their_codes.translate(THREATS)
        priors = priors_of(my_codes, their_codes, must_defend)
        self.moves.sort(key=lambda index: -priors[index])
        if must_defend:
            self.moves = [index for index in self.moves if priors[index]] or self.moves
        self.best = self.moves[0]

        is_native = native.covers(grid)
        with limit.part(_VCF_SHARE, _VCF_NODES) as part:
            if is_native:
                run = native.NativeSearch(position, part).run_of_fours()
            else:
                vcf = VcfSearch(encoder, part, Threat.FOUR_AND_MORE, Threat.FOUR)
                run = vcf.win(marks, features, 0, my_codes.translate(THREATS))
            if run:
                self.best, self.score, self.is_vcf = run[0], WIN - run[1], True
                return

        search = native.NativeSearch(position, limit) if is_native else AlphaBeta(encoder, limit)
        for plies in range(min(_MOST_PLIES, position.free.bit_count())):
            self._search_root(search, (marks, features, 0, 0), plies * PLY, must_defend)
            if self.is_decided or (len(self.moves) == 1 and plies >= 3):
                return

    def _search_root(
        self, search: AlphaBeta | native.NativeSearch, root: Node, depth: int, must_defend: bool
    ) -> None:
        """One iteration: a better move goes to the front, and one that loses is dropped."""
        moves, alpha, rank = self.moves, -WIN, 0
        slowest_loss = -WIN, self.best
        while rank < min(len(moves), _ROOT_MOVES) and alpha < DECIDED:
            index, score = moves[rank], WIN
            if rank:
                reduction = 0 if must_defend else int(_ROOT_REDUCTION * math.log2(1 + rank))
                score = search.after(root, index, depth - reduction, alpha, alpha + 1)
            if score > alpha:
                score = search.after(root, index, depth, alpha, WIN)
            if score < -DECIDED:
                del moves[rank]
                slowest_loss = max(slowest_loss, (score, index), key=lambda loss: loss[0])
                self.score, self.best = (self.score, moves[0]) if moves else slowest_loss
                continue
            if score > alpha:
                moves.insert(0, moves.pop(rank))
                self.score, self.best, alpha = score, index, score
            rank += 1
