"""A selective alpha-beta search, which spends its depth on the likely moves.

Scores are the mover's. A search between `alpha` and `beta` gives the score if it lies between
them, and otherwise a bound on it. The margins and costs were tuned by self-play on 15x15.
"""

import math
from collections.abc import Iterator

from tttcore._base.limits import Limit
from tttcore._search.expert.codes import THREATS, Threat
from tttcore._search.expert.evaluation import evaluate
from tttcore._search.expert.field import ONE_WIN, SUMS_AT, WINS, Field
from tttcore._search.expert.fours import Fours
from tttcore._search.expert.ordering import PASS, MoveOrder

Node = tuple[int, int, int, int]
"""The marks and the view, as a `Field` has them; the side to move; the plies from the root."""

WIN = 1_000_000
"""A win n plies from the root scores WIN - n."""
DECIDED = WIN - 1000
"""A score past this is a forced end."""
PLY = 16
"""Depth counts parts of a ply, so that a likely move can cost less than an unlikely one."""

_DEFENCE_COST = 6  # of an answer to an open three; the block of a four is free
_PASS_COST = 38
_LOWEST_PRESSED_DEPTH = -44  # an open three is answered even past the end of the search
_LOWEST_MOVE_DEPTH = -20  # a move that would be cut to less is not tried
_ALWAYS_TRIED = 5
_RANK_CUTS = [int(7 * math.log2(1 + rank)) for rank in range(25 * 25)]
_SAFE_LEAD, _SAFE_LEAD_PER_PLY = 30, 53
_HOPELESS_LAG, _HOPELESS_LAG_PER_PLY = 150, 176

_MOST_PLIES = 100
_TABLE_ENTRIES = 100_000
_TWO_THREES, _FOUR, _FOUR_AND_MORE, _TWO_FOURS = map(int, list(Threat)[1:])  # ints are faster


class AlphaBeta:
    """One decision's tables and limit."""

    def __init__(self, field: Field, limit: Limit) -> None:
        self._field = field
        self._limit = limit
        self._fours = Fours(field, limit, Threat.FOUR_AND_MORE)
        self._order = MoveOrder(field, limit)
        self._path = self._order.path
        self._tables: list[dict[int, tuple[int, int, int, int | None]]] = [{}, {}]
        """For each side to move: from marks to a depth, the score's bounds and the best move."""

    def after(self, node: Node, index: int, depth: int, alpha: int, beta: int) -> int:
        """The score of a move, with `depth` left for what follows it."""
        marks, view, side, ply = node
        self._path[ply] = index
        marks, view = self._field.play(marks, view, side, index)
        node = marks, view, 1 - side, ply + 1
        if not (wins := view & WINS):
            return -self._score(node, depth, -beta, -alpha)
        if (block := wins - ONE_WIN) >= ONE_WIN:
            return WIN - ply - 3
        return -self.after(node, block, depth, -beta, -alpha)

    def _after_passing(self, node: Node, depth: int, alpha: int, beta: int) -> int:
        """The least that the mover can expect, since a further mark never hurts its owner."""
        marks, view, side, ply = node
        self._path[ply] = PASS
        return -self._score((marks, view, 1 - side, ply + 1), depth, -beta, -alpha)

    def _score(self, node: Node, depth: int, alpha: int, beta: int) -> int:
        """The score where neither side has a four: by threats, by a guess, or by the moves."""
        self._limit.spend()
        marks, view, side, ply = node
        field = self._field
        data = view.to_bytes(field.view_bytes, "little")
        mine, theirs = data[field.codes_of[side]], data[field.codes_of[1 - side]]
        my_threats, their_threats = mine.translate(THREATS), theirs.translate(THREATS)
        if _TWO_FOURS in my_threats:
            return WIN - ply - 3
        is_pressed = _TWO_FOURS in their_threats
        # No move stops two open threes, unless it gains time with a four.
        if _TWO_THREES in my_threats and not (
            is_pressed or _FOUR in their_threats or _FOUR_AND_MORE in their_threats
        ):
            return WIN - ply - 5

        guess = evaluate(data, SUMS_AT[side], mine, theirs)
        may_cut = not is_pressed and beta - alpha == 1 and -DECIDED < beta < DECIDED
        if guess >= beta and not is_pressed and depth <= 0:
            return guess
        if may_cut and depth > 0 and guess - _SAFE_LEAD - _SAFE_LEAD_PER_PLY * depth // PLY >= beta:
            return guess
        if _FOUR_AND_MORE in my_threats and (run := self._fours.win(marks, view, side, my_threats)):
            return WIN - ply - run[1]
        if depth <= (_LOWEST_PRESSED_DEPTH if is_pressed else 0) or ply > _MOST_PLIES:
            return guess
        if may_cut and guess + _HOPELESS_LAG + _HOPELESS_LAG_PER_PLY * depth // PLY <= alpha:
            return guess

        table, first = self._tables[side], None
        if entry := table.get(marks):
            known_depth, low, high, first = entry
            if low > DECIDED or (known_depth >= depth and low >= beta):
                return low
            if high < -DECIDED or (known_depth >= depth and high <= alpha):
                return high
        if may_cut and guess >= beta and depth >= 2 * PLY and self._path[ply - 1] != PASS:
            score = self._after_passing(node, depth - depth // 4 - _PASS_COST, alpha, beta)
            if score >= beta:
                return score if score < DECIDED else beta

        moves = self._order.moves(mine, theirs, is_pressed, side, ply, first)
        best, index = self._best_of(node, moves, my_threats, is_pressed, depth, alpha, beta)
        if best == -WIN:  # no cell makes or takes anything
            return guess
        if len(table) >= _TABLE_ENTRIES:
            table.clear()
        low, high = best if best > alpha else -WIN, best if best < beta else WIN
        table[marks] = depth, low, high, first if index is None else index
        return best

    def _best_of(
        self,
        node: Node,
        moves: Iterator[tuple[int, int]],
        threats: bytes,
        is_pressed: bool,
        depth: int,
        alpha: int,
        beta: int,
    ) -> tuple[int, int | None]:
        """The best score, and its move if that passes `alpha`."""
        best, best_index = -WIN, None
        for rank, (index, trails) in enumerate(moves):
            is_four = threats[index] >= _FOUR
            left = depth - (_DEFENCE_COST if is_pressed and not is_four else PLY)
            if not rank:
                score = self.after(node, index, left, alpha, beta)
            else:
                cut = 3 * trails // 2 if is_pressed else _RANK_CUTS[rank] + trails // 2
                # While every move so far loses, none is left out: a loss must be believable.
                if best > -DECIDED:
                    if is_pressed:
                        if cut > depth:
                            break
                        if is_four and depth <= 0:
                            continue
                    elif rank >= _ALWAYS_TRIED and left - cut < _LOWEST_MOVE_DEPTH:
                        break
                # A later move is expected to be worse, which is cheaper to confirm than to measure.
                score = self.after(node, index, left - cut, alpha, alpha + 1)
                if score > alpha and ((cut and left > 0) or score < beta):
                    score = self.after(node, index, left, alpha, beta)
            best = max(best, score)
            if score > alpha:
                alpha, best_index = score, index
                if score >= beta:
                    self._order.note_refutation(node[2], node[3], index, rank > 0 and depth >= PLY)
                    break
        return best, best_index
