"""Perfect play under any rule, by alpha-beta with a null window.

It assumes only that a game ends with a line or with no move, and that marks stay where they are.
A position's *value* is 0 for a draw. For a win it is the number of cells that are free before the
last move, so that a sooner win is worth more, and for a loss it is minus that.
"""

import itertools
from collections.abc import Iterator
from functools import partial

from tttcore._base.intrinsics import bit, nogil
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.line_weights import NEVER, LineWeights
from tttcore._search.move_lists import MoveLists
from tttcore._search.state import NO_MOVE, State
from tttcore._search.table import Table
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position

FIRST_TURN = 50  # nodes
# An entry of the table has a move that reaches the lower bound, that bound, and the upper one.
_FIELD_BITS, _VALUE_BIAS = 11, 1000
_MOST_SLOTS = 6 << 20  # 96 MB


class GeneralSolver:
    """A `solvers.Solver` that is right under every rule."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self.budget, self._state = Budget(limit, cells=grid.size), State(grid.shape)
        self._lines, self._lists = LineWeights(self._state), MoveLists(grid.size + 1, grid.size)
        self._table = Table(3 * _FIELD_BITS, _MOST_SLOTS)
        self._nodes = 0
        self._is_image = self._state.memory.bytes(grid.size)
        """By cell, whether a move there at the root mirrors one on an earlier cell."""

    def solve(self, position: Position) -> tuple[int, int]:
        free, plies, defence = position.free.bit_count(), 1, self.best_first(position)[0]
        # The defence is a move that survived the last, shorter search.
        while True:  # short wins and losses come first: on a large board only they can be proved
            win = max(free + 1 - plies, 1)
            if (move := self.reaching(position, 1 - win)) is None:
                return -1, defence
            if (winning := self.reaching(position, win)) is not None:
                return 1, winning
            if win == 1:
                return 0, move
            plies, defence = plies + (1 if plies < 6 else plies), move

    def proved_plies(self, position: Position) -> Iterator[tuple[int, int]]:
        results = {move: position.result_of(move) for move in self.best_first(position)}
        return itertools.chain(
            [(move, result) for move, result in results.items() if result],
            self.budget.solve_in_turns(
                [move for move, result in results.items() if not result],
                partial(self._plies, position),
                FIRST_TURN,
                position.symmetries,
            ),
        )

    def best_first(self, position: Position) -> list[int]:
        """The legal moves, in the order that the search would try them."""
        self._state.load(position)
        self._lines.weigh()
        moves, legal = range(self._state.size), position.moves
        return [move for _, move in sorted([(-self._rank(m), m) for m in moves if legal >> m & 1])]

    def reaching(self, position: Position, target: int) -> int | None:
        """A move whose value is at least `target`, or None. The mover must have a move."""
        self._state.load(position)
        images = position.symmetries
        for cell in range(self._state.size):
            self._is_image[cell] = bool(images) and min([one[cell] for one in images]) < cell
        with self.budget, nogil:
            move = self._reaching(target)
        return None if move == NO_MOVE else move

    def _plies(self, position: Position, move: int) -> int:
        """The signed plies of a move that makes no line."""
        after = position.play(move)
        if not after.moves or not (their_sign := self.solve(after)[0]):
            return 0
        plies, free = 1, after.free.bit_count()
        if their_sign > 0:
            while self.reaching(after, free + 1 - plies) is None:
                plies += 1
        else:
            while self.reaching(after, plies - free) is not None:
                plies += 1
        return -their_sign * (1 + plies)

    def _reaching(self, target: int) -> int:
        key, check, field = self._state.key, self._state.check, bit(_FIELD_BITS) - 1
        best, least, most = 0, -self._state.free - 1, self._state.free
        entry = self._table.get(key, check)
        if entry:
            best = entry & field
            least = (entry >> _FIELD_BITS & field) - _VALUE_BIAS
            most = (entry >> 2 * _FIELD_BITS) - _VALUE_BIAS
        if target <= least or target > most:
            return best if target <= least else NO_MOVE
        self.budget.count(1)
        self._nodes += 1
        nodes_before, ply, found = self._nodes, self._state.ply, self._examine(target)
        while found == NO_MOVE and self._lists.counts[ply]:
            cell = self._lists.pop(ply)
            self._state.play(cell)
            if self._reaching(1 - target) == NO_MOVE:
                found = cell
            self._state.undo()
        if found == NO_MOVE:
            most = target - 1
        else:
            best, least = found, target
        entry = (most + _VALUE_BIAS << _FIELD_BITS) + least + _VALUE_BIAS
        self._table.put(key, check, entry << _FIELD_BITS | best, self._nodes - nodes_before)
        return found

    def _examine(self, target: int) -> int:
        """A move that reaches `target` with no search. Or else it lists the moves to search."""
        side, ply, free = self._state.side, self._state.ply, self._state.free
        self._lists.counts[ply] = 0
        self._lines.weigh()
        # The question is whether a side wins within `plies`. That takes a line, made by one side.
        plies = free + 1 - (target if target > 0 else 1 - target)
        is_my_line = (target > 0) == (self._state.line_result > 0)
        marks = (plies + 1) // 2 if is_my_line else plies // 2
        gap = self._lines.gaps[side if is_my_line else 1 - side]
        needs_every_move = is_my_line and target > 0 and gap == marks
        # No other move can keep a side from completing its line.
        must_block = target > 1 - free and self._lines.gaps[1 - side] == 1
        block = self._state.winning_cell(1 - side) if must_block else NO_MOVE
        has_move, is_misere = False, self._state.line_result < 0 and not self._state.is_refereed
        for place in range(self._state.open_count):
            cell = self._state.open_cells[place]
            if not self._state.allows(cell):
                continue
            at = 2 * cell + side
            has_move, my_gap = True, self._lines.cell_gaps[at]
            result = self._state.result_of(cell) if my_gap == 1 else 0
            if result > 0 or (target <= -free if result else target <= 0 and gap > marks):
                return cell
            is_of_use = gap <= marks and not result and block in (NO_MOVE, cell)
            if is_of_use and is_misere and my_gap == NEVER == self._lines.cell_gaps[at ^ 1]:
                # A mark can only hurt me: it fills my line or spoils theirs. This does neither.
                self._lists.counts[ply] = 0
                self._lists.add(ply, cell, 0)
                break
            is_of_use = is_of_use and not (needs_every_move and my_gap > marks)
            if is_of_use and (ply or not self._is_image[cell]):
                self._lists.add(ply, cell, self._rank(cell))
        # With no move it is a draw. Then 0 stands in for a move, and is never played.
        return 0 if target <= 0 and not has_move else NO_MOVE

    def _rank(self, cell: int) -> int:
        """Cells on many full lines come first, or last if a line loses."""
        side, weights = self._state.side, self._lines.weights
        mine, theirs = weights[2 * cell + side], weights[2 * cell + 1 - side]
        return self._state.line_result * (3 * mine + 2 * theirs)
