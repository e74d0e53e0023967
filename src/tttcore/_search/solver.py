"""Perfect play on any shape, from three searches that take turns. See docs/internals/solver.md.

A *sign* is 1, 0 or -1 as the mover wins, draws or loses. A *score* is +n for a win n plies away,
-n for a loss, and 0 for a draw.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from tttcore._base.limits import Limit
from tttcore._search.allowance import Allowance
from tttcore._search.blocking import potential
from tttcore._search.forcing import forcing_win
from tttcore._search.holding import HoldingSearch
from tttcore._search.open_lines import State, open_lines_of
from tttcore._search.proof import Prover
from tttcore._search.threats import ThreatSearch, Win
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position, Symmetries, fixing

_ENTRY_OVERHEAD_BYTES = 250
_RUN_POSITIONS = 5000
_FIRST_TURN = 200  # nodes
_EVEN_POTENTIAL = 3.5
"""With lines worth about this much, a win and a draw are equally likely to be proved."""


class Solver:
    """Solves unfinished positions of one shape, sharing tables and a limit between them."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._lines = lines = open_lines_of(grid)
        entry_bytes = _ENTRY_OVERHEAD_BYTES + 3 * len(lines.cells_of) // 8
        self._allowance = Allowance(limit, entry_bytes)
        self._threats = ThreatSearch(lines, self._allowance)
        self._holding = HoldingSearch(lines, self._allowance, self._threats)

    def solve(self, position: Position) -> tuple[int, int]:
        """The sign, and the index of a move that keeps it."""
        return self._solve(self._lines.state_of(position))

    def attempt(self, position: Position, nodes: float) -> tuple[int, int] | None:
        """As `solve`, or None if that takes more than `nodes`. A later attempt builds on it."""
        return self._allowance.attempt(nodes, partial(self.solve, position))

    def defence(self, position: Position) -> int | None:
        """If the mover is under threat, a move that the attempts so far have not refuted."""
        return self._threats.defences.get(self._lines.state_of(position))

    def proved_scores(self, position: Position) -> Iterator[tuple[int, int]]:
        """Each free index with its score. The moves take turns, so the easy ones come first."""
        state = mine, _, free = self._lines.state_of(position)
        symmetries = position.symmetries
        wins = self._lines.wins(mine, free)
        yield from ((move, 1) for move in indexes(wins))
        images = {
            move: sorted({move, *(symmetry[move] for symmetry in symmetries)})
            for move in indexes(free ^ wins)
        }
        waiting, nodes = [move for move in images if move == images[move][0]], _FIRST_TURN
        while waiting:
            for move in waiting.copy():
                after = self._lines.play(*state, move)
                search = partial(self._score, after, fixing(symmetries, move))
                if (score := self._allowance.attempt(nodes, search)) is not None:
                    waiting.remove(move)
                    yield from ((image, score) for image in images[move])
            nodes *= 4

    def _solve(self, state: State) -> tuple[int, int]:
        attempt, threats, holding = self._allowance.attempt, self._threats, self._holding
        mine, theirs, free = state
        if wins := self._lines.wins(mine, free):
            return 1, indexes(wins)[0]
        # The threat search's own runs of fours are chains. This one also joins unrelated fours.
        fours = partial(forcing_win, self._lines, state, _RUN_POSITIONS, self._allowance.spend)
        my_promise, their_promise = self._promise(mine), self._promise(theirs)
        may_win, nodes = True, _FIRST_TURN
        while True:
            if may_win:
                if win := attempt(nodes * my_promise, partial(_deepen, threats.attack, state)):
                    return 1, win.move
                if (move := attempt(nodes * my_promise / 4, fours)) is not None:
                    return 1, move
                if verdict := attempt(nodes * (1 - my_promise), partial(holding.attack, state)):
                    if verdict.zone is None:
                        return 1, verdict.move
                    may_win = False
            hold = partial(holding.defend, state)
            if not may_win and (verdict := attempt(nodes * (1 - their_promise), hold)):
                return -1 if verdict.zone is None else 0, verdict.move
            if loss := attempt(nodes * their_promise / 2, partial(_deepen, threats.defend, state)):
                return -1, loss.move
            nodes += nodes // 2

    def _promise(self, attack: int) -> float:
        """The share of a turn to spend on proving that these lines win, and not that they fail."""
        odds = (potential(self._lines, attack) / _EVEN_POTENTIAL) ** 6
        return min(odds / (1 + odds), 0.98)

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self._lines, self._allowance)

    def _score(self, after: State, symmetries: Symmetries) -> int:
        """The score of the move that led to `after`."""
        theirs, mine, _ = after
        self._allowance.spend()
        is_blocked = potential(self._lines, theirs) < 1 / 2 and potential(self._lines, mine) < 1
        if is_blocked or not (their_sign := self._solve(after)[0]):
            return 0
        if their_sign > 0:
            wins = partial(self._prover.attack_wins, *after)
            return -2 * next(moves for moves in itertools.count(1) if wins(moves, symmetries))
        holds = partial(self._prover.defence_holds, *after)
        return 1 + 2 * next(moves for moves in itertools.count(1) if not holds(moves, symmetries))


def _deepen(search: Callable[[State, float], Win | None], state: State) -> Win | None:
    """Search with ever more effort, so that short and forcing wins are found first."""
    return next(filter(None, (search(state, 4.0**power) for power in range(32))), None)
