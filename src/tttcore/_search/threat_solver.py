"""The solver for exact and renju, which can prove wins by threats on a large board too."""

from collections.abc import Callable
from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.general_solver import FIRST_TURN, GeneralSolver
from tttcore._search.pattern_state import PatternState
from tttcore._search.threats import Threats
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position


class ThreatSolver(GeneralSolver):
    """Lets the general search take turns with a search for either side's win by threats."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        super().__init__(grid, limit)
        self._threats = Threats(PatternState(grid.shape), self.budget)
        self._unrefuted: dict[Position, list[int]] = {}
        """By position, the moves that are not yet known to lose, the best last."""

    def solve(self, position: Position) -> tuple[int, int]:
        # A node of the general search looks at the whole board, so on 15x15 it gets 1/200 of them.
        searches: list[tuple[Callable[[], tuple[int, int] | None], float]] = [
            (partial(super().solve, position), 1 / max(1, position.grid.size / 16) ** 2),
            (partial(self._win, position), 1),
            (partial(self._loss, position), 0.5),
        ]
        nodes = FIRST_TURN
        while True:
            for search, share in searches:
                if found := self.budget.attempt(nodes * share, search):
                    return found
            nodes *= 2

    def _win(self, position: Position) -> tuple[int, int] | None:
        move = self._threats.find(position)
        return None if move is None else (1, move)

    def _loss(self, position: Position) -> tuple[int, int] | None:
        moves = self.best_first(position)
        left = self._unrefuted.setdefault(position, moves[::-1])
        while left:
            if position.result_of(left[-1]) or not self._win(position.play(left[-1])):
                return None
            left.pop()
        return -1, moves[0]
