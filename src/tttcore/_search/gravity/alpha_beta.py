"""A depth-limited alpha-beta search under gravity, which judges a position by its threats."""

from tttcore._base.limits import Limit
from tttcore._search.gravity.bitboard import Bitboard, State
from tttcore._search.solver.budget import Budget
from tttcore.rules._grid import Grid

WIN = 10**9
"""A forced win scores this, plus the cells left free, so that a sooner one scores more."""

_ENTRY_OVERHEAD_BYTES = 150
_THREAT = 12
_THREAT_ON_OWN_ROW = 24  # in addition


class AlphaBeta:
    """Scores states for the mover. A mark counts 1 for each line through its cell."""

    def __init__(self, grid: Grid, board: Bitboard, limit: Limit) -> None:
        self._board = board
        self._budget = Budget(limit, _ENTRY_OVERHEAD_BYTES + grid.size // 2)
        self._best_moves: dict[int, int] = self._budget.new_table()
        self._cells_by_weight: dict[int, int] = {}
        for move, lines in zip(board.move_at, grid.lines_through, strict=True):
            self._cells_by_weight[len(lines)] = self._cells_by_weight.get(len(lines), 0) | move
        # Once the other columns are full, the players take the rows of the last one in turn.
        height = grid.shape.height
        x_rows = sum(board.bottom << row for row in range((grid.size - height) % 2, height, 2))
        self._own_rows = x_rows, board.cells ^ x_rows

    def score(self, state: State, depth: int, alpha: int, beta: int) -> int:
        """The score for a mover who cannot win at once, or a bound outside `alpha` to `beta`."""
        self._budget.spend()
        board = self._board
        mine, taken, their_threats = state
        free = board.size - taken.bit_count()
        moves = board.safe_moves(taken, their_threats)
        if not moves:
            return -WIN - free if free else 0
        if moves & moves - 1:  # a forced move uses up no depth
            if depth == 0:
                return self._evaluate(state)
            depth -= 1
        key = mine + taken
        children = board.children(mine, taken, moves)
        if earlier_best := self._best_moves.get(key):
            children.sort(key=lambda child: child[0] != earlier_best)
        best = -2 * WIN
        for move, child in children:
            if (score := -self.score(child, depth, -beta, -max(alpha, best))) > best:
                best = score
                self._best_moves[key] = move
                if best >= beta:
                    break
        return best

    def _evaluate(self, state: State) -> int:
        mine, taken, their_threats = state
        turn = taken.bit_count() % 2
        my_share = self._worth(mine, self._board.threats(mine, taken), self._own_rows[turn])
        return my_share - self._worth(mine ^ taken, their_threats, self._own_rows[1 - turn])

    def _worth(self, marks: int, threats: int, own_rows: int) -> int:
        worth = _THREAT * threats.bit_count()
        worth += _THREAT_ON_OWN_ROW * (threats & own_rows).bit_count()
        for weight, cells in self._cells_by_weight.items():
            worth += weight * (marks & cells).bit_count()
        return worth
