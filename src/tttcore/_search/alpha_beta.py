"""Alpha-beta with iterative deepening, for any rule and any evaluation.

At a given depth its value is exactly that of negamax. A value is the mover's.
"""

from collections.abc import Callable
from random import Random

from tttcore._base.intrinsics import bit, gil, nogil
from tttcore._base.limits import Limit
from tttcore._base.memory import Memory
from tttcore._search.budget import Budget
from tttcore._search.line_weights import LineWeights
from tttcore._search.move_lists import MoveLists
from tttcore._search.state import NO_MOVE, state_of
from tttcore._search.table import Table
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

WIN = 1e300
"""An evaluation must stay below this. A win is worth this many times the cells that were free."""
_UNBOUNDED = 1e308
_MOST_HISTORY = 500_000
_MOST_VALUES = 1 << 21
# An entry of the table has these fields, from its lowest bit. The last is a place in `_values`.
_IS_LOW, _IS_HIGH, _MOVE, _DEPTH, _VALUE, _DATA_BITS = 0, 1, 2, 12, 22, 43


class AlphaBeta:
    """One choice among `moves`, or all the legal ones. Set `value_after`, or override `evaluate`.

    `move`, `value` and `depth` hold the answer of the deepest search that has finished.
    """

    value_after: Callable[[list[int]], float]

    def __init__(
        self, position: Position, rng: Random, limit: Limit, moves: list[int] | None = None
    ) -> None:
        self.state = state_of(position)
        self.budget = Budget(limit, cells=position.grid.size)
        size, self.lines = self.state.size, LineWeights(self.state)
        self._lists, self._memory = MoveLists(size + 1, size), Memory()
        self._table = Table(_DATA_BITS, 3 * _MOST_VALUES)
        self._values = self._memory.floats(_MOST_VALUES)
        self._value_count = 0
        self._history = self._memory.ints(2 * size)
        """By `2 * cell + side`, a move's rank. It starts with the weight of the cell's lines."""
        weights, moves = self.lines.by_cell(1, 1), moves or indexes(position.moves)
        for at in range(2 * size):
            self._history[at] = self.state.line_result * weights[at // 2]
        ranks = [(-self._history[2 * cell], rng.random(), cell) for cell in moves]
        self._root_moves = [cell for _, _, cell in sorted(ranks)]
        self.move, self.value, self.depth = self._root_moves[0], 0.0, 0

    def evaluate(self) -> float:
        """The value of the unfinished position in `state`."""
        with gil:
            return self.value_after(self.state.line())

    def line(self) -> list[int]:
        """The best move, and the best replies as far as the table has them."""
        cell = self.move
        while cell != NO_MOVE and not self.state.result_of(cell):
            self.state.play(cell)
            entry = self._table.get(self.state.key, self.state.check)
            cell = (entry & bit(_DEPTH) - 1) >> _MOVE if entry else NO_MOVE
        line = self.state.line() + [cell] * (cell != NO_MOVE)
        while self.state.ply:
            self.state.undo()
        return line[: self.depth]

    def deepen(self) -> None:
        """Search one ply deeper. After an error, such as the limit's, drop the search."""
        best = -_UNBOUNDED
        for place, cell in enumerate(self._root_moves.copy()):
            value = self._try_move(cell, best)
            if value > best:
                best = value
                self._root_moves.insert(0, self._root_moves.pop(place))
        self.move, self.value, self.depth = self._root_moves[0], best, self.depth + 1

    def is_finished(self) -> bool:
        """Whether a deeper search could not change the value."""
        return abs(self.value) >= WIN or self.depth >= self.state.free

    def _try_move(self, cell: int, alpha: float) -> float:
        with self.budget, nogil:
            value = self.after(cell, self.depth, alpha, _UNBOUNDED)
        return value  # noqa: RET504 - a value cannot be returned without the GIL

    def after(self, cell: int, depth: int, alpha: float, beta: float) -> float:
        """The value of a legal move, with `depth` plies left after it."""
        result = self.state.result_of(cell)
        if result:
            return result * WIN * self.state.free
        self.state.play(cell)
        value = -self.search(depth, -beta, -alpha) if self.state.has_move() else 0.0
        self.state.undo()
        return value

    def search(self, depth: int, alpha: float, beta: float) -> float:
        """The value if it lies between `alpha` and `beta`, and otherwise a bound on it."""
        self.budget.count(1)
        if not depth:
            return self.evaluate()
        entry, first = self._table.get(self.state.key, self.state.check), NO_MOVE
        if entry:
            known, first = self._values[entry >> _VALUE], (entry & bit(_DEPTH) - 1) >> _MOVE
            is_low, is_high = entry & bit(_IS_LOW) != 0, entry & bit(_IS_HIGH) != 0
            is_enough = (is_low and (is_high or known >= beta)) or (is_high and known <= alpha)
            if is_enough and (entry & bit(_VALUE) - 1) >> _DEPTH >= depth:
                return known
        ply, side = self.state.ply, self.state.side
        self._lists.counts[ply] = 0
        for place in range(self.state.open_count):
            cell = self.state.open_cells[place]
            rank = _MOST_HISTORY + 1 if cell == first else self._history[2 * cell + side]
            if self.state.allows(cell):
                self._lists.add(ply, cell, rank)
        best = -_UNBOUNDED
        while best < beta and self._lists.counts[ply]:
            cell = self._lists.pop(ply)
            value = self.after(cell, depth - 1, max(alpha, best), beta)
            if value > best:
                best, first = value, cell
        if best >= beta:
            at = 2 * first + side
            self._history[at] = min(self._history[at] + depth * depth, _MOST_HISTORY)
        if self._value_count < _MOST_VALUES:
            self._values[self._value_count] = best
            entry = bit(_VALUE) * self._value_count + bit(_DEPTH) * depth + bit(_MOVE) * first
            entry += (bit(_IS_LOW) if best > alpha else 0) + (bit(_IS_HIGH) if best < beta else 0)
            self._table.put(self.state.key, self.state.check, entry, 0)
            self._value_count += 1
        return best
