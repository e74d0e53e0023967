"""Perfect play under gravity, from the opening book or by searches that share a table of bounds.

Signs and scores are as in `solvers.Solver`, and values are as in `null_window`.
"""

from collections.abc import Iterator
from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.gravity import book
from tttcore._search.gravity.bitboard import State, bitboard_of
from tttcore._search.gravity.null_window import search_for
from tttcore._search.solver.budget import Budget
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position

_ENTRY_OVERHEAD_BYTES = 300
_FIRST_TURN = 1000  # nodes


class GravitySolver:
    """The `solvers.Solver` for gravity."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._board = bitboard_of(grid)
        self._budget = Budget(limit, _ENTRY_OVERHEAD_BYTES + grid.size // 4)
        self._search = search_for(self._board, self._budget)

    def solve(self, position: Position) -> tuple[int, int]:
        return self._solve(position, is_exact=False)

    def best_move(self, position: Position) -> int:
        """The soonest win, else a draw, else the slowest loss."""
        return self._solve(position, is_exact=True)[1]

    def _solve(self, position: Position, *, is_exact: bool) -> tuple[int, int]:
        board = self._board
        mine, taken, their_threats = board.state_of(position)
        if wins := board.winning_moves(mine, taken):
            return 1, board.index_of[wins & -wins]
        safe, legal = board.safe_moves(taken, their_threats), board.legal_moves(taken)
        children = board.children(mine, taken, safe)
        known = book.value_of(board, mine, taken)
        # If the book has the children too, the exact value costs nothing.
        if is_exact or (known is not None and taken.bit_count() < book.MOST_MOVES):
            targets = [self._value((mine, taken, their_threats))]
        else:
            targets = [target for target in (1, 0) if known is None or target <= known]
        for target in targets:
            for move, child in children:
                if -self._bound(child, 1 - target) >= target:
                    return (target > 0) - (target < 0), board.index_of[move]
        move, _ = board.children(mine, taken, safe or legal & their_threats or legal)[0]
        return -1, board.index_of[move]

    def attempt(self, position: Position, nodes: float) -> tuple[int, int] | None:
        return self._budget.attempt(nodes, partial(self.solve, position))

    def proved_scores(self, position: Position) -> Iterator[tuple[int, int]]:
        board = self._board
        mine, taken, _ = board.state_of(position)
        wins = board.winning_moves(mine, taken)
        yield from ((board.index_of[move], 1) for move, _ in board.children(mine, taken, wins))
        rest = board.children(mine, taken, board.legal_moves(taken) ^ wins)
        after = {board.index_of[move]: child for move, child in rest}
        yield from self._budget.score_in_turns(after, lambda i: self._score(after[i]), _FIRST_TURN)

    def _score(self, after: State) -> int:
        """The score of the move that led to `after`."""
        theirs, taken, _ = after
        if self._board.winning_moves(theirs, taken):
            return -2
        value, free = self._value(after), self._board.size - taken.bit_count()
        if value > 0:  # the opponent wins, with `value - 1` of its marks left over
            return -2 * ((free + 1) // 2 - value + 1)
        return 2 * (free // 2 + value + 1) + 1 if value else 0

    def _value(self, state: State) -> int:
        """Narrow the bounds outward from a draw. Each bound is the next target, as in MTD(f)."""
        low, high, bound = -self._board.size, self._board.size, 0
        while low < high:
            target = max(bound, low + 1)
            bound = self._bound(state, target)
            low, high = (bound, high) if bound >= target else (low, bound)
        return low

    def _bound(self, state: State, target: int) -> int:
        mine, taken, _ = state
        known = book.value_of(self._board, mine, taken)
        return self._search.bound(mine, taken, target) if known is None else known
