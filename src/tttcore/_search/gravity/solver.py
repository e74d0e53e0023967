"""Perfect play under gravity, by null-window searches that share a table of bounds.

Signs and scores are as in `solvers.Solver`. The table holds *values*, which do not depend on
where a search began: a win is worth the number of cells that are free just before the winning
move, a loss minus that, and a draw 0.
"""

from collections.abc import Iterator
from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.gravity.bitboard import Bitboard, State
from tttcore._search.solver.budget import Budget
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position

_ENTRY_OVERHEAD_BYTES = 200
_FIRST_TURN = 200  # nodes


class GravitySolver:
    """The `solvers.Solver` for gravity."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._board = Bitboard(grid)
        self._budget = Budget(limit, _ENTRY_OVERHEAD_BYTES + grid.size // 4)
        self._bounds: dict[int, tuple[int, int]] = self._budget.new_table()

    def solve(self, position: Position) -> tuple[int, int]:
        board = self._board
        mine, taken, their_threats = board.state_of(position)
        if wins := board.winning_moves(mine, taken):
            return 1, board.index_of[wins & -wins]
        safe = board.safe_moves(taken, their_threats)
        children = board.children(mine, taken, safe)
        for sign in (1, 0):
            for move, child in children:
                if not self._reaches(child, 1 - sign):
                    return sign, board.index_of[move]
        legal = board.legal_moves(taken)
        move, _ = board.children(mine, taken, safe or legal & their_threats or legal)[0]
        return -1, board.index_of[move]

    def attempt(self, position: Position, nodes: float) -> tuple[int, int] | None:
        return self._budget.attempt(nodes, partial(self.solve, position))

    def defence(self, position: Position) -> int | None:
        """If some move is known to lose, a move that the attempts so far have not refuted."""
        board = self._board
        mine, taken, their_threats = board.state_of(position)
        children = board.children(mine, taken, board.safe_moves(taken, their_threats))
        unrefuted = [
            move
            for move, (theirs, after, _) in children
            if self._bounds.get(theirs + after, (0, 0))[0] <= 0
        ]
        if 0 < len(unrefuted) < board.legal_moves(taken).bit_count():
            return board.index_of[unrefuted[0]]
        return None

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
        free = self._board.size - taken.bit_count()
        # A short win or loss is cheap to prove, so the lengths are tried from the shortest.
        for plies in range(3, free + 2):
            value = free + 2 - plies
            if plies % 2 and not self._reaches(after, 1 - value):
                return plies
            if not plies % 2 and self._reaches(after, value):
                return -plies
        return 0

    def _reaches(self, state: State, target: int) -> bool:
        """Whether the value is at least `target` for the mover, who cannot win at once."""
        self._budget.spend()
        board = self._board
        mine, taken, their_threats = state
        free = board.size - taken.bit_count()
        moves = board.safe_moves(taken, their_threats)
        if not moves:
            return min(1 - free, 0) >= target
        key = mine + taken  # unique, since a column's marks cannot carry past its spare bit
        low, high = self._bounds.get(key) or (min(3 - free, 0), max(free - 2, 0))
        if not low < target <= high:
            return low >= target
        for _, child in board.children(mine, taken, moves):
            if not self._reaches(child, 1 - target):
                self._bounds[key] = target, high
                return True
        self._bounds[key] = low, target - 1
        return False
