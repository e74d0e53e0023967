"""Principal variation search with late move reductions, futility and null-move pruning.

Points are the mover's. A search between `alpha` and `beta` gives the points if they lie between
those, and otherwise a bound on them. The margins and costs were tuned by self-play on 15x15.
"""

import math

from tttcore._base.intrinsics import as_bytes, bit, nogil
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.expert.move_order import MoveOrder
from tttcore._search.pattern_state import TWO_WINS, PatternState
from tttcore._search.patterns import FOUR_AND_MORE, ONE_FOUR, TWO_FOURS, TWO_THREES
from tttcore._search.state import NO_MOVE, PASS
from tttcore._search.table import Table
from tttcore._search.threats import MOST_FOURS, Fours
from tttcore.rules._position import Position

WIN = 1_000_000
"""A win n plies from the root is worth WIN - n points."""
DECIDED = WIN - 1000
"""Points past this mean a forced end."""
PLY = 16
"""Depth counts parts of a ply, so that a likely move can cost less than an unlikely one."""

_MOST_PLIES = 100
# Futility pruning stops where the mover leads beta, or lags alpha, by this much. More prunes less.
_LEAD_MARGIN, _LEAD_PER_PLY = 32, 72
_LAG_MARGIN, _LAG_PER_PLY = 150, 145
_NULL_MOVE_COST = 30
_DEFENCE_COST = 7  # the depth that answering an open three uses; blocking a four uses none
_LOWEST_DEFENCE_DEPTH = -56  # an open three is answered even past the end of the search
_LOWEST_MOVE_DEPTH = 2  # a move that would be reduced to less is not tried
_ALWAYS_TRIED = 6
_REDUCTIONS = bytes(int(9 * math.log2(1 + rank)) for rank in range(25 * 25))

# An entry of the table has these fields, from its lowest bit. Each counts from its least value.
_IS_LOW, _IS_HIGH, _MOVE, _DEPTH, _POINTS, _DATA_BITS = 0, 1, 2, 12, 23, 44
_MOST_SLOTS = 6 << 18


class Search:
    """The search below the root, with its tables for one decision. After an error, drop it."""

    def __init__(self, position: Position, limit: Limit) -> None:
        self._state = PatternState(position.grid.shape)
        self._budget = Budget(limit, cells=self._state.size if self._state.k > 5 else 0)
        self._state.load(position)
        self._order = MoveOrder(self._state)
        self._order.evaluation.load()
        self._fours = Fours(self._state, self._budget, FOUR_AND_MORE)
        self._table = Table(_DATA_BITS, _MOST_SLOTS)
        self._reductions = as_bytes(_REDUCTIONS)
        self.must_defend = self._must_defend()
        """Whether the mover at the root faces an open three, or another way to make two fours."""

    def priors(self) -> list[int]:
        self._order.evaluation.prepare_priors()
        return [self._order.prior(cell, self.must_defend) for cell in range(self._state.size)]

    def try_move(self, cell: int, depth: int, alpha: int, beta: int) -> int:
        """The points of a move at the root, with `depth` left for what follows it."""
        with self._budget, nogil:
            points = self._after(cell, depth, alpha, beta)
        return points  # noqa: RET504 - a value cannot be returned without the GIL

    def _after(self, cell: int, depth: int, alpha: int, beta: int) -> int:
        self._table.will_need(self._state.key_after(cell), 0)
        self._state.play(cell)
        block = self._state.block()
        if block == NO_MOVE:
            points = -self._points(depth, -beta, -alpha)
        elif block == TWO_WINS:
            points = WIN - self._state.ply - 2
        else:
            points = -self._after(block, depth, -beta, -alpha)
        self._state.undo()
        return points

    def _must_defend(self) -> bool:
        return self._state.threats(1 - self._state.side, TWO_FOURS) > 0

    def _points(self, depth: int, alpha: int, beta: int) -> int:
        """The points of a position in which neither side has a four."""
        self._budget.count(1)
        side, ply, must_defend = self._state.side, self._state.ply, self._must_defend()
        if self._state.threats(side, TWO_FOURS):
            return WIN - ply - 3
        # No move stops two open threes, unless it gains time with a four.
        if self._state.threats(side, TWO_THREES) and not (
            must_defend
            or self._state.threats(1 - side, ONE_FOUR)
            or self._state.threats(1 - side, FOUR_AND_MORE)
        ):
            return WIN - ply - 5

        entry = self._table.get(self._state.key, 0) if depth > 0 or must_defend else 0
        first = _field(entry, _MOVE, _DEPTH) + NO_MOVE
        if entry:
            known = _field(entry, _POINTS, _DATA_BITS) - WIN
            is_deep = _field(entry, _DEPTH, _POINTS) + _LOWEST_DEFENCE_DEPTH >= depth
            if entry & bit(_IS_LOW) and (known > DECIDED or (is_deep and known >= beta)):
                return known
            if entry & bit(_IS_HIGH) and (known < -DECIDED or (is_deep and known <= alpha)):
                return known

        static = 0 if must_defend else self._order.evaluation.points()  # a defence seldom needs it
        may_prune = not must_defend and beta - alpha == 1 and -DECIDED < beta < DECIDED
        if static >= beta and not must_defend and depth <= 0:
            return static
        if may_prune and depth > 0 and static - _LEAD_MARGIN - _LEAD_PER_PLY * depth // PLY >= beta:
            return static
        if self._state.threats(side, FOUR_AND_MORE):
            plies = self._fours.plies(MOST_FOURS)
            if plies:
                return WIN - ply - plies
        if depth <= (_LOWEST_DEFENCE_DEPTH if must_defend else 0) or ply > _MOST_PLIES:
            return self._order.evaluation.points() if must_defend else static
        if may_prune and static + _LAG_MARGIN + _LAG_PER_PLY * depth // PLY <= alpha:
            return static
        if may_prune and static >= beta and depth >= 2 * PLY and self._state.moves[ply - 1] != PASS:
            # The points after a pass are a lower bound, since a further mark never hurts its owner.
            self._state.play(PASS)
            points = -self._points(depth - depth // 4 - _NULL_MOVE_COST, -beta, -alpha)
            self._state.undo()
            if points >= beta:
                return points if points < DECIDED else beta

        best = self._best_of(first, must_defend, depth, alpha, beta)
        # With no result, no move makes or blocks a pattern.
        return self._order.evaluation.points() if best == -WIN else best

    def _best_of(self, first: int, must_defend: bool, depth: int, alpha: int, beta: int) -> int:
        """Search the moves, beginning with `first` if there is one, and store the result."""
        ply, best, best_cell, floor = self._state.ply, -WIN, first, alpha
        for rank in range(self._state.size):
            cell, gap = first, 0
            if rank or first == NO_MOVE:
                # The first move often causes a cutoff, so the rest are listed only when needed.
                if rank == (first != NO_MOVE):
                    self._budget.count(1)
                    self._order.list_moves(first, must_defend)
                cell = self._order.lists.pop(ply)
                if cell == NO_MOVE:
                    break
                gap = max(0, self._order.best_priors[ply] - self._order.lists.rank)
            is_four = self._state.threat_at(self._state.side, cell) >= ONE_FOUR
            left = depth - (_DEFENCE_COST if must_defend and not is_four else PLY)
            if not rank:
                points = self._after(cell, left, floor, beta)
            else:
                reduction = 3 * gap // 2 if must_defend else self._reductions[rank] + gap // 2
                # While every move so far loses, none is pruned, or a false loss could result.
                if best > -DECIDED:
                    if must_defend:
                        if reduction > depth:
                            break
                        if is_four and depth <= 0:
                            continue
                    elif rank >= _ALWAYS_TRIED and left - reduction < _LOWEST_MOVE_DEPTH:
                        break
                # Try a null window at reduced depth first, and search again if it fails high.
                points = self._after(cell, left - reduction, floor, floor + 1)
                if points > floor and ((reduction and left > 0) or points < beta):
                    points = self._after(cell, left, floor, beta)
            best = max(best, points)
            if points > floor:
                floor, best_cell = points, cell
                if points >= beta:
                    self._order.note_cutoff(cell, rank > 0 and depth >= PLY)
                    break
        if best > -WIN:
            entry = bit(_IS_LOW) * (best > alpha) + bit(_IS_HIGH) * (best < beta)
            entry += bit(_MOVE) * (best_cell - NO_MOVE) + bit(_POINTS) * (best + WIN)
            entry += bit(_DEPTH) * (depth - _LOWEST_DEFENCE_DEPTH)
            self._table.put(self._state.key, 0, entry, bit(min(max(depth, 0) // 8, 30)))
        return best


def _field(entry: int, start: int, end: int) -> int:
    return (entry & bit(end) - 1) >> start
