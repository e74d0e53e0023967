"""Perfect play on any shape, from three searches that take turns. See docs/internals/solver.md."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.pattern_state import PatternState
from tttcore._search.solver.blocking import potential
from tttcore._search.solver.draw_proof import DrawProofSearch
from tttcore._search.solver.open_lines import State, open_lines_of
from tttcore._search.solver.threat_space import ThreatSearch, Win
from tttcore._search.solver.win_length import WinLengthSearch
from tttcore._search.threats import Fours
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position, Symmetries, fixing

_ENTRY_OVERHEAD_BYTES = 250
_FIRST_TURN = 200  # nodes
_EVEN_POTENTIAL = 3.5
"""At about this potential, a win and a draw are equally likely to be proved."""


class Solver:
    """Solves unfinished positions of one shape, sharing tables and a limit between them."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._lines = lines = open_lines_of(grid)
        entry_bytes = _ENTRY_OVERHEAD_BYTES + 3 * len(lines.cells_of) // 8
        self.budget = Budget(limit, entry_bytes)
        self._threats = ThreatSearch(lines, self.budget)
        self._draw_proof = DrawProofSearch(lines, self.budget, self._threats)
        self._win_length = WinLengthSearch(lines, self.budget)
        self._fours: Fours | None = None
        self._fours_budget = Budget(Limit())  # its nodes are too quick to count with the others

    def solve(self, position: Position) -> tuple[int, int]:
        """The sign, and the index of a move that keeps it."""
        return self._solve(position, self._lines.state_of(position))

    def proved_plies(self, position: Position) -> Iterator[tuple[int, int]]:
        """Each free index with its signed plies. They take turns, so easy ones come first."""
        mine, _, free = self._lines.state_of(position)
        symmetries = position.symmetries
        wins = self._lines.wins(mine, free)
        yield from ((move, 1) for move in indexes(wins))

        def plies_of(move: int) -> int:
            return self._plies(position.play(move), fixing(symmetries, move))

        rest = indexes(free ^ wins)
        yield from self.budget.solve_in_turns(rest, plies_of, _FIRST_TURN, symmetries)

    def _solve(self, position: Position, state: State) -> tuple[int, int]:
        attempt, threats, draw_proof = self.budget.attempt, self._threats, self._draw_proof
        mine, theirs, free = state
        if wins := self._lines.wins(mine, free):
            return 1, indexes(wins)[0]
        my_share, their_share = self._threat_share(mine), self._threat_share(theirs)
        may_win, nodes = True, _FIRST_TURN
        while True:
            if may_win:
                if win := attempt(nodes * my_share, partial(_deepen, threats.attack, state)):
                    return 1, win.move
                if run := self._any_run(position, 8 * nodes * my_share):
                    return 1, run[0]
                if proof := attempt(nodes * (1 - my_share), partial(draw_proof.attack, state)):
                    if proof.zone is None:
                        return 1, proof.move
                    may_win = False
            hold = partial(draw_proof.defend, state)
            if not may_win and (proof := attempt(nodes * (1 - their_share), hold)):
                return -1 if proof.zone is None else 0, proof.move
            if loss := attempt(nodes * their_share / 2, partial(_deepen, threats.defend, state)):
                return -1, loss.move
            nodes += nodes // 2

    def _any_run(self, position: Position, nodes: float) -> tuple[int, int] | None:
        """A run of any fours. The threat search follows only those that build on each other."""
        self._fours = self._fours or Fours(PatternState(position.grid.shape), self._fours_budget)
        return self._fours_budget.attempt(nodes, partial(self._fours.find, position))

    def _threat_share(self, attack: int) -> float:
        """The share of a turn for the threat-space search. The draw proof gets the rest."""
        odds = (potential(self._lines, attack) / _EVEN_POTENTIAL) ** 6
        return min(odds / (1 + odds), 0.98)

    def _plies(self, position: Position, symmetries: Symmetries) -> int:
        """The signed plies of the move that led to `position`."""
        after = theirs, mine, _ = self._lines.state_of(position)
        self.budget.spend()
        is_blocked = potential(self._lines, theirs) < 1 / 2 and potential(self._lines, mine) < 1
        if is_blocked or not (their_sign := self._solve(position, after)[0]):
            return 0
        if their_sign > 0:
            wins = partial(self._win_length.attack_wins, *after)
            return -2 * next(moves for moves in itertools.count(1) if wins(moves, symmetries))
        holds = partial(self._win_length.defence_holds, *after)
        return 1 + 2 * next(moves for moves in itertools.count(1) if not holds(moves, symmetries))


def _deepen(search: Callable[[State, float], Win | None], state: State) -> Win | None:
    """Iterative deepening by effort, so that short and forcing wins are found first."""
    return next(filter(None, (search(state, 4.0**power) for power in range(32))), None)
