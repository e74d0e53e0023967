"""Perfect play for four in a row under gravity, from the opening book or by search.

Signs and signed plies are as in `solvers.Solver`, and values are as in `null_window`.
"""

from collections.abc import Iterator

from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.gravity import book
from tttcore._search.gravity.null_window import NullWindowSearch, bitboard_of
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position

_FIRST_TURN = 1000  # nodes

Masks = tuple[int, int]
"""The mover's marks, and every taken cell."""


class GravitySolver:
    """The `solvers.Solver` for gravity."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._board = bitboard_of(grid)
        self.budget = Budget(limit)
        self._search = NullWindowSearch(self._board, self.budget)

    def solve(self, position: Position, *, is_exact: bool = False) -> tuple[int, int]:
        """With `is_exact`, the move is the soonest win, else a draw, else the slowest loss."""
        board = self._board
        mine, taken = board.masks_of(position)
        legal, their_threats = board.legal_moves(taken), board.threats(mine ^ taken, taken)
        if wins := legal & board.threats(mine, taken):
            return 1, board.index_of[wins & -wins]
        safe = board.safe_moves(taken, their_threats)
        known = book.value_of(board, mine, taken)
        # If the book has the children too, the exact value costs nothing.
        if is_exact or (known is not None and taken.bit_count() < book.MOST_MOVES):
            targets = [self._value((mine, taken))]
        else:
            targets = [target for target in (1, 0) if known is None or target <= known]
        for target in targets:
            for move in self._best_first(mine, taken, safe):
                if -self._bound((mine ^ taken, taken | move), 1 - target) >= target:
                    return (target > 0) - (target < 0), board.index_of[move]
        move = self._best_first(mine, taken, safe or legal & their_threats or legal)[0]
        return -1, board.index_of[move]

    def _best_first(self, mine: int, taken: int, moves: int) -> list[int]:
        """Those with the most threats after them come first, and then those nearest the centre."""
        threats = self._board.threats
        return sorted(
            filter(None, (moves & column for column in self._board.columns)),
            key=lambda move: -threats(mine | move, taken | move).bit_count(),
        )

    def proved_plies(self, position: Position) -> Iterator[tuple[int, int]]:
        board = self._board
        mine, taken = board.masks_of(position)
        wins = board.legal_moves(taken) & board.threats(mine, taken)
        yield from ((board.index_of[move], 1) for move in self._best_first(mine, taken, wins))
        rest = self._best_first(mine, taken, board.legal_moves(taken) ^ wins)
        after = {board.index_of[move]: (mine ^ taken, taken | move) for move in rest}
        yield from self.budget.solve_in_turns(after, lambda i: self._plies(after[i]), _FIRST_TURN)

    def _plies(self, after: Masks) -> int:
        """The signed plies of the move that led to `after`."""
        theirs, taken = after
        if self._board.legal_moves(taken) & self._board.threats(theirs, taken):
            return -2
        value, free = self._value(after), self._board.size - taken.bit_count()
        if value > 0:  # the opponent wins, with `value - 1` of its marks left over
            return -2 * ((free + 1) // 2 - value + 1)
        return 2 * (free // 2 + value + 1) + 1 if value else 0

    def _value(self, masks: Masks) -> int:
        """Narrow the bounds outward from a draw. Each bound is the next target, as in MTD(f)."""
        low, high, bound = -self._board.size, self._board.size, 0
        while low < high:
            target = max(bound, low + 1)
            bound = self._bound(masks, target)
            low, high = (bound, high) if bound >= target else (low, bound)
        return low

    def _bound(self, masks: Masks, target: int) -> int:
        mine, taken = masks
        known = book.value_of(self._board, mine, taken)
        return self._search.bound(mine, taken, target) if known is None else known
