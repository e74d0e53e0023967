"""A selective alpha-beta search. Scores are the mover's, and a forced block costs no depth."""

import math
from collections.abc import Iterator

from tttcore._base.limits import Limit
from tttcore._search.expert.codes import THREATS, Threat
from tttcore._search.expert.evaluation import evaluate
from tttcore._search.expert.field import ONE_WIN, SUMS_AT, WINS, Field
from tttcore._search.expert.fours import Fours
from tttcore._search.expert.ordering import appeals, by_appeal

WIN = 1_000_000
"""A win n plies from the root scores WIN - n."""
DECIDED = WIN - 1000
"""A score past this is a forced end."""
PLY = 16
"""Depth is counted in parts of a ply, so that a likely move can cost less than an unlikely one."""

LATENESS = [int(4 * math.log2(1 + rank)) for rank in range(25 * 25)]

_MOST_PLIES = 100
_TABLE_ENTRIES = 100_000
_TWO_THREES, _FOUR, _FOUR_AND_MORE, _TWO_FOURS = map(int, list(Threat)[1:])  # ints are faster


class AlphaBeta:
    """One decision's tables and limit."""

    def __init__(self, field: Field, limit: Limit) -> None:
        self._field = field
        self._limit = limit
        self._fours = Fours(field, limit, Threat.FOUR_AND_MORE)
        self._tables: list[dict[int, tuple[int, int, int, int | None]]] = [{}, {}]
        """For each side to move: from marks to a depth, the score's bounds and the best move."""

    def score_of_move(
        self,
        marks: int,
        view: int,
        side: int,
        index: int,
        depth: int,
        alpha: int,
        beta: int,
        ply: int,
    ) -> int:
        """The move's score, if that is between `alpha` and `beta`; otherwise a bound on it."""
        marks, view = self._field.play(marks, view, side, index)
        if not (wins := view & WINS):
            return -self._score(marks, view, 1 - side, depth, -beta, -alpha, ply + 1)
        if (block := wins - ONE_WIN) >= ONE_WIN:
            return WIN - ply - 3
        return -self.score_of_move(marks, view, 1 - side, block, depth, -beta, -alpha, ply + 1)

    def _score(
        self, marks: int, view: int, side: int, depth: int, alpha: int, beta: int, ply: int
    ) -> int:
        """The score of a position in which neither side has a four."""
        self._limit.spend()
        field = self._field
        codes = view.to_bytes(field.view_bytes, "little")
        mine, theirs = codes[field.codes_of[side]], codes[field.codes_of[1 - side]]
        my_threats, their_threats = mine.translate(THREATS), theirs.translate(THREATS)
        if _TWO_FOURS in my_threats:
            return WIN - ply - 3
        is_pressed = _TWO_FOURS in their_threats
        if _TWO_THREES in my_threats and not (
            is_pressed or _FOUR in their_threats or _FOUR_AND_MORE in their_threats
        ):
            return WIN - ply - 5

        guess = evaluate(codes, SUMS_AT[side], mine, theirs)
        may_cut = not is_pressed and beta - alpha == 1 and -DECIDED < beta < DECIDED
        if guess >= beta and not is_pressed and depth <= 0:
            return guess
        if may_cut and guess - 60 - 60 * depth // PLY >= beta:
            return guess
        if _FOUR_AND_MORE in my_threats and (run := self._fours.win(marks, view, side, my_threats)):
            return WIN - ply - run[1]
        if depth <= (-32 if is_pressed else 0) or ply > _MOST_PLIES:
            return guess
        if may_cut and guess + 200 + 150 * depth // PLY <= alpha:
            return guess

        table, first = self._tables[side], None
        if entry := table.get(marks):
            known_depth, low, high, first = entry
            if low > DECIDED or (known_depth >= depth and low >= beta):
                return low
            if high < -DECIDED or (known_depth >= depth and high <= alpha):
                return high

        best, floor = -WIN, alpha
        for rank, (index, trails) in enumerate(self._moves(mine, theirs, is_pressed, first)):
            is_four = my_threats[index] >= _FOUR
            left, cut = depth - (6 if is_pressed and not is_four else PLY), 0
            if rank and not is_pressed:
                cut = (6 * LATENESS[rank] + trails) // 4
                if best > -DECIDED and rank >= 3 and left - cut < -12:
                    break
            elif is_pressed and is_four and depth <= 0 and best > -DECIDED:
                continue
            score = WIN
            if rank:
                score = self.score_of_move(
                    marks, view, side, index, left - cut, floor, floor + 1, ply
                )
            if score > floor and (not rank or (cut and left > 0) or score < beta):
                score = self.score_of_move(marks, view, side, index, left, floor, beta, ply)
            if score > best:
                best = score
                if score > floor:
                    floor, first = score, index
                    if score >= beta:
                        break
        if best == -WIN:
            return guess
        if best < -DECIDED and not is_pressed:
            best = max(
                best, -self._score(marks, view, 1 - side, depth - PLY, -beta, -alpha, ply + 1)
            )
        if len(table) >= _TABLE_ENTRIES:
            table.clear()
        table[marks] = depth, best if best > alpha else -WIN, best if best < beta else WIN, first
        return best

    def _moves(
        self, mine: bytes, theirs: bytes, is_pressed: bool, first: int | None
    ) -> Iterator[tuple[int, int]]:
        if first is not None:
            yield first, 0
        self._limit.spend()
        yield from by_appeal(appeals(mine, theirs, is_pressed), first)
