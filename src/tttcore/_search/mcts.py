"""Monte Carlo tree search, for any rule, with any source of priors and values.

A simulation walks down by the PUCT rule to a leaf, and backs up that leaf's value. Values run from
-1 to 1, for the side to move. A result that is certain is backed up as a proof.
"""

from contextlib import suppress
from random import Random
from typing import Any

from tttcore._base.errors import SearchLimitError
from tttcore._base.intrinsics import as_floats, compiled, nogil, sqrt
from tttcore._base.limits import Limit
from tttcore._base.memory import Memory
from tttcore._search import Opinion
from tttcore._search.budget import TABLE_BYTES, Budget
from tttcore._search.playout import Playouts
from tttcore._search.state import NO_MOVE, State

_EXPLORATION = 1.5
_NODE_BYTES = 29
UNPROVED, LOST, DRAWN, WON = range(4)


class TreeSearch:
    """A tree whose root is the unfinished position in `state`, with room for `simulations`.

    As it is, it treats all moves alike and values a leaf by a random game. For other priors and
    values, override `evaluate`; or call `next_leaf` and `expand` in turn.
    """

    def __init__(self, state: State, rng: Random, limit: Limit, simulations: int | None) -> None:
        self.state, self.budget = state, Budget(limit)
        self.playouts = Playouts(state, self.budget, rng)
        most = TABLE_BYTES // _NODE_BYTES // (1 if compiled else 8)  # uncompiled, few are needed
        self._simulations = simulations or most
        self._room = min(most, (self._simulations + 2) * (state.open_count + 1))
        # A node is a place in these arrays. Node 0 is the root, and siblings are neighbours.
        self._memory = Memory()
        self._cells, self._priors = self._memory.shorts(self._room), self._memory.floats(self._room)
        self._visits, self._totals = self._memory.ints(self._room), self._memory.floats(self._room)
        self._first_child = self._memory.ints(self._room)
        self._children = self._memory.shorts(self._room)
        self._proofs = self._memory.bytes(self._room)
        self._node_count = 1
        self._path = self._memory.ints(state.size + 1)
        """By ply, the nodes from the root to the present one."""

    def run(self, moves: list[int]) -> None:
        """Search until the simulations, the limit or the memory run out, or the root is proved."""
        self.start(moves)
        with suppress(SearchLimitError), self.budget, nogil:
            for _ in range(self._simulations):
                if self.is_finished():
                    break
                self.playouts.count_game()
                if self.descend():
                    self.back_up(self.evaluate())

    def start(self, moves: list[int]) -> None:
        """Give the root these children, and prove those that lose to the reply."""
        for cell in moves:
            self.add_child(cell, 1 / sqrt(self.state.open_count))
        for child in range(1, self._node_count if self.state.line_result > 0 else 0):
            self.state.play(self._cells[child])
            if not self._proofs[child] and self._can_win():
                self._proofs[child] = WON
            self.state.undo()
        self.back_up(0)

    def evaluate(self) -> float:
        """The value of the leaf that `descend` reached. It may add children, or `prove` it."""
        if self._visits[self._path[self.state.ply]]:  # most leaves are never visited again
            self._add_all_children()
        elif self.state.line_result > 0 and self._can_win():
            return self.prove(WON)
        return self.playouts.play(self.state.line_result < 0)

    def next_leaf(self) -> bool:
        """Play down to the next position that needs a value, unless the search is over."""
        while self._visits[0] <= self._simulations and not self.is_finished():
            if self.descend():
                return True
        return False

    def expand(self, weights: Any, value: float) -> None:
        """Give the leaf its value, and priors from the bytes of doubles, by cell or by column."""
        priors, count, first, total = as_floats(weights), len(weights) // 8, self._node_count, 0.0
        for place in range(self.state.open_count):
            cell = self.state.open_cells[place]
            if self.state.allows(cell):
                self.add_child(cell, priors[cell % count] + 1e-300)  # if all are 0, they are equal
                total += self._priors[self._node_count - 1]
        for child in range(first, self._node_count):
            self._priors[child] /= total
        self.back_up(value)

    def is_finished(self) -> bool:
        return self._proofs[0] != UNPROVED or self._node_count + self.state.open_count > self._room

    def descend(self) -> bool:
        """Play down to a leaf, and say whether it needs a value. If not, back it up at once."""
        node = 0
        while self._children[node] and not self._proofs[node]:
            node = self._select(node)
            self.state.play(self._cells[node])
            self._path[self.state.ply] = node
        if not (self._proofs[node] or self.state.has_move()):
            self._proofs[node] = DRAWN
        if self._proofs[node]:
            self.back_up(0)
        return not self._proofs[node]

    def add_child(self, cell: int, prior: float) -> None:
        """Add a legal move to the leaf."""
        parent, child = self._path[self.state.ply], self._node_count
        if not self._children[parent]:
            self._first_child[parent] = child
        self._children[parent] += 1
        self._node_count += 1
        # A little noise lets the seed choose among equal moves.
        self._priors[child] = prior * (1 + 1e-9 * self.playouts.below(1000))
        self._cells[child] = cell
        result = self.state.result_of(cell)
        self._proofs[child] = DRAWN - result if result else UNPROVED  # it is the other side's

    def prove(self, proof: int) -> float:
        """Mark the leaf as LOST, DRAWN or WON, and return its value."""
        self._proofs[self._path[self.state.ply]] = proof
        return proof - DRAWN

    def back_up(self, value: float) -> None:
        """Add the leaf's value to each node above it, and take back the moves that led there."""
        may_be_proved = True
        while True:
            node = self._path[self.state.ply]
            if may_be_proved and self._children[node] and not self._proofs[node]:
                self._proofs[node] = self._proof_from_children(node)
            may_be_proved = self._proofs[node] != UNPROVED
            value = self._proofs[node] - DRAWN if may_be_proved else value
            self._visits[node] += 1
            self._totals[node] += value
            if not self.state.ply:
                return
            self.state.undo()
            value = -value

    def opinion(self) -> Opinion:
        """The best move of the root. Its value is -1 or 1 only if that is proved."""
        best = self._best_child(0)
        is_known = self._visits[best] or self._proofs[best]
        # The best of many moves is lucky, so its few games are mixed with a draw for each move.
        value = -self._value_of(best, self._children[0])
        return Opinion(self._cells[best], value if is_known else None)

    def is_decided(self) -> bool:
        """Whether the root is proved won or lost."""
        return self._proofs[0] in (LOST, WON)

    def value(self) -> float:
        """The mean of the root's values, or its proved result."""
        return self._value_of(0, 0)

    def visits(self) -> dict[int, int]:
        return {self._cells[one]: self._visits[one] for one in range(1, 1 + self._children[0])}

    def line(self) -> list[int]:
        """The best move of the root, the best reply to that, and so on."""
        node, line = 0, []
        while self._children[node] and (not node or self._visits[node] > 1 or self._proofs[node]):
            node = self._best_child(node)
            line.append(self._cells[node])
        return line

    def _best_child(self, node: int) -> int:
        first = best = self._first_child[node]
        for child in range(first, first + self._children[node]):
            if self._preference(child) > self._preference(best):
                best = child
        return best

    def _preference(self, child: int) -> tuple[int, int, float, float]:
        """Of moves that lose, the one that took the most visits to refute is preferred."""
        result = DRAWN - self._proofs[child] if self._proofs[child] else 0
        return result, self._visits[child], -self._value_of(child, 1), self._priors[child]

    def _value_of(self, node: int, doubt: int) -> float:
        """`doubt` is a number of further visits that count as draws."""
        if self._proofs[node]:
            return self._proofs[node] - DRAWN
        return self._totals[node] / (self._visits[node] + doubt)

    def _select(self, node: int) -> int:
        exploration, untried = _EXPLORATION * sqrt(self._visits[node]), self._value_of(node, 0)
        first, chosen, best = self._first_child[node], NO_MOVE, -2.0
        for child in range(first, first + self._children[node]):
            if self._proofs[child] != WON:
                value = -self._value_of(child, 0) if self._visits[child] else untried
                value += exploration * self._priors[child] / (1 + self._visits[child])
                if value > best:
                    chosen, best = child, value
        return chosen

    def _proof_from_children(self, node: int) -> int:
        """A node is proved if one move wins, or if every move's result is proved."""
        first, worst, is_known = self._first_child[node], WON, True
        for child in range(first, first + self._children[node]):
            if self._proofs[child] == LOST:
                return WON
            is_known = is_known and self._proofs[child] != UNPROVED
            worst = min(worst, self._proofs[child])
        return 2 * DRAWN - worst if is_known else UNPROVED  # that result, for the other side

    def _add_all_children(self) -> None:
        # These priors add up to more than 1, since one random game says little about a move.
        prior = 1 / sqrt(self.state.open_count)
        for place in range(self.state.open_count):
            if self.state.allows(self.state.open_cells[place]):
                self.add_child(self.state.open_cells[place], prior)

    def _can_win(self) -> bool:
        for place in range(self.state.open_count):
            cell = self.state.open_cells[place]
            if self.state.result_of(cell) > 0 and self.state.allows(cell):
                return True
        return False
