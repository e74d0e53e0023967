"""The solver for exact and renju, which can prove wins by threats on a large board too."""

from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.general_solver import FIRST_TURN, GeneralSolver
from tttcore._search.pattern_state import PatternState
from tttcore._search.threats import Fours
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position


class ThreatSolver(GeneralSolver):
    """Lets the general search take turns with a search for either side's run of fours."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        super().__init__(grid, limit)
        self._fours = Fours(PatternState(grid.shape), self.budget)
        self._unrefuted: dict[Position, list[int]] = {}
        """By position, the moves that are not yet known to lose, the best last."""

    def solve(self, position: Position) -> tuple[int, int]:
        searches = partial(super().solve, position), partial(self._solve_by_threats, position)
        nodes = FIRST_TURN
        while True:
            for search in searches:
                if found := self.budget.attempt(nodes, search):
                    return found
            nodes *= 2

    def _solve_by_threats(self, position: Position) -> tuple[int, int] | None:
        if run := self._fours.find(position):
            return 1, run[0]
        moves = self.best_first(position)
        left = self._unrefuted.setdefault(position, moves[::-1])
        while left:
            if not self._fours.find(position.play(left[-1])):
                return None
            left.pop()
        return -1, moves[0]
