"""Principal variation search with late move reductions, futility and null-move pruning.

Scores are the mover's. A search between `alpha` and `beta` gives the score if it lies between
them, and otherwise a bound on it. The margins and costs were tuned by self-play on 15x15.

`VcfSearch` finds a victory by continuous fours (VCF), both inside that search and at its root.
"""

import math
from collections.abc import Iterator

from tttcore._base.limits import Limit
from tttcore._search.expert.evaluation import evaluate
from tttcore._search.expert.move_order import PASS, MoveOrder
from tttcore._search.expert.patterns import THREATS, Threat
from tttcore._search.expert.position import ONE_WIN, SUMS_AT, WINS, Encoder

Node = tuple[int, int, int, int]
"""The marks, the features (see position.py), the side to move and the plies from the root."""

WIN = 1_000_000
"""A win n plies from the root scores WIN - n."""
DECIDED = WIN - 1000
"""A score past this is a forced end."""
PLY = 16
"""Depth counts parts of a ply, so that a likely move can cost less than an unlikely one."""

_DEFENCE_COST = 7  # the depth that answering an open three uses; blocking a four uses none
_NULL_MOVE_COST = 30
_LOWEST_DEFENCE_DEPTH = -56  # an open three is answered even past the end of the search
_LOWEST_MOVE_DEPTH = 2  # a move that would be reduced to less is not tried
_ALWAYS_TRIED = 6
_REDUCTIONS = [int(9 * math.log2(1 + rank)) for rank in range(25 * 25)]
_LEAD_MARGIN, _LEAD_PER_PLY = 32, 72  # for reverse futility pruning
_LAG_MARGIN, _LAG_PER_PLY = 150, 145  # for futility pruning

_MOST_PLIES = 100
_TABLE_ENTRIES = 100_000
_LONGEST_VCF = 40  # fours
_VCF_ENTRIES = 100_000
_TWO_THREES, _FOUR, _FOUR_AND_MORE, _TWO_FOURS = map(int, list(Threat)[1:])  # ints are faster


class AlphaBeta:
    """The search below the root, with its tables for one decision."""

    def __init__(self, encoder: Encoder, limit: Limit) -> None:
        self._encoder = encoder
        self._limit = limit
        self._vcf = VcfSearch(encoder, limit, Threat.FOUR_AND_MORE)
        self._order = MoveOrder(encoder, limit)
        self._path = self._order.path
        self._tables: list[dict[int, tuple[int, int, int, int | None]]] = [{}, {}]
        """A transposition table for each side: marks to depth, score bounds and best move."""

    def after(self, node: Node, index: int, depth: int, alpha: int, beta: int) -> int:
        """The score of a move, with `depth` left for what follows it."""
        marks, features, side, ply = node
        self._path[ply] = index
        marks, features = self._encoder.play(marks, features, side, index)
        node = marks, features, 1 - side, ply + 1
        if not (wins := features & WINS):
            return -self._score(node, depth, -beta, -alpha)
        if (block := wins - ONE_WIN) >= ONE_WIN:
            return WIN - ply - 3
        return -self.after(node, block, depth, -beta, -alpha)

    def _score(self, node: Node, depth: int, alpha: int, beta: int) -> int:
        """The score of a position in which neither side has a four."""
        self._limit.spend()
        marks, features, side, ply = node
        encoder = self._encoder
        data = features.to_bytes(encoder.n_bytes, "little")
        mine, theirs = data[encoder.codes_of[side]], data[encoder.codes_of[1 - side]]
        my_threats, their_threats = mine.translate(THREATS), theirs.translate(THREATS)
        if _TWO_FOURS in my_threats:
            return WIN - ply - 3
        must_defend = _TWO_FOURS in their_threats
        # No move stops two open threes, unless it gains time with a four.
        if _TWO_THREES in my_threats and not (
            must_defend or _FOUR in their_threats or _FOUR_AND_MORE in their_threats
        ):
            return WIN - ply - 5

        static = evaluate(data, SUMS_AT[side], mine, theirs)
        may_prune = not must_defend and beta - alpha == 1 and -DECIDED < beta < DECIDED
        if static >= beta and not must_defend and depth <= 0:
            return static
        if may_prune and depth > 0 and static - _LEAD_MARGIN - _LEAD_PER_PLY * depth // PLY >= beta:
            return static
        if _FOUR_AND_MORE in my_threats and (
            run := self._vcf.win(marks, features, side, my_threats)
        ):
            return WIN - ply - run[1]
        if depth <= (_LOWEST_DEFENCE_DEPTH if must_defend else 0) or ply > _MOST_PLIES:
            return static
        if may_prune and static + _LAG_MARGIN + _LAG_PER_PLY * depth // PLY <= alpha:
            return static

        table, first = self._tables[side], None
        if entry := table.get(marks):
            known_depth, low, high, first = entry
            if low > DECIDED or (known_depth >= depth and low >= beta):
                return low
            if high < -DECIDED or (known_depth >= depth and high <= alpha):
                return high
        if may_prune and static >= beta and depth >= 2 * PLY and self._path[ply - 1] != PASS:
            # The score after a pass is a lower bound, since a further mark never hurts its owner.
            self._path[ply] = PASS
            passed = marks, features, 1 - side, ply + 1
            score = -self._score(passed, depth - depth // 4 - _NULL_MOVE_COST, -beta, -alpha)
            if score >= beta:
                return score if score < DECIDED else beta

        moves = self._order.moves(mine, theirs, must_defend, side, ply, first)
        best, index = self._best_of(node, moves, my_threats, must_defend, depth, alpha, beta)
        if best == -WIN:  # no move makes or blocks a pattern
            return static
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
        must_defend: bool,
        depth: int,
        alpha: int,
        beta: int,
    ) -> tuple[int, int | None]:
        """The best score, and its move if that passes `alpha`."""
        best, best_index = -WIN, None
        for rank, (index, prior_gap) in enumerate(moves):
            is_four = threats[index] >= _FOUR
            left = depth - (_DEFENCE_COST if must_defend and not is_four else PLY)
            if not rank:
                score = self.after(node, index, left, alpha, beta)
            else:
                reduction = (
                    3 * prior_gap // 2 if must_defend else _REDUCTIONS[rank] + prior_gap // 2
                )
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
                score = self.after(node, index, left - reduction, alpha, alpha + 1)
                if score > alpha and ((reduction and left > 0) or score < beta):
                    score = self.after(node, index, left, alpha, beta)
            best = max(best, score)
            if score > alpha:
                alpha, best_index = score, index
                if score >= beta:
                    self._order.note_cutoff(node[2], node[3], index, rank > 0 and depth >= PLY)
                    break
        return best, best_index


class VcfSearch:
    """Searches for a VCF, trying only the fours that pose one of the `tried` threats."""

    def __init__(self, encoder: Encoder, limit: Limit, *tried: Threat) -> None:
        self._encoder = encoder
        self._limit = limit
        self._tried = [int(threat) for threat in tried]
        self._failed: set[int] = set()

    def win(
        self, marks: int, features: int, side: int, threats: bytes, fours: int = 0
    ) -> tuple[int, int] | None:
        """The first move of a run and its plies, or None.

        `threats` are the mover's, by cell. `fours` is how many the run has played so far.
        """
        if features & WINS:  # their block made a four, so the run goes on only if mine does too
            index = (features & WINS) - ONE_WIN
            if index >= ONE_WIN or threats[index] < Threat.FOUR:
                return None
            if threats[index] == _TWO_FOURS:
                return index, 3
            return self._after_four(marks, features, side, index, fours)
        if _TWO_FOURS in threats:
            return threats.index(_TWO_FOURS), 3
        for threat in self._tried:
            index = -1
            while (index := threats.find(threat, index + 1)) >= 0:
                if found := self._after_four(marks, features, side, index, fours):
                    return found
        return None

    def _after_four(
        self, marks: int, features: int, side: int, index: int, fours: int
    ) -> tuple[int, int] | None:
        encoder = self._encoder
        key = marks | 1 << side * encoder.size + index
        if fours == _LONGEST_VCF or key in self._failed:
            return None
        self._limit.spend()
        marks, features = encoder.play(marks, features, side, index)
        if (block := (features & WINS) - ONE_WIN) >= ONE_WIN:  # the block is forbidden
            return index, 3
        marks, features = encoder.play(marks, features, 1 - side, block)
        codes = features.to_bytes(encoder.n_bytes, "little")[encoder.codes_of[side]]
        if found := self.win(marks, features, side, codes.translate(THREATS), fours + 1):
            return index, found[1] + 2
        if len(self._failed) >= _VCF_ENTRIES:
            self._failed.clear()
        self._failed.add(key)
        return None
