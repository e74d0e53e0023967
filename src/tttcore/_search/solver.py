"""Perfect play on any shape. A score is +n for a win n plies away, -n for a loss, 0 for a draw."""

from collections.abc import Iterator
from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.allowance import Allowance
from tttcore._search.forcing import forcing_win
from tttcore._search.open_lines import State, open_lines_of
from tttcore._search.position import Position
from tttcore._search.proof import Prover, Symmetries
from tttcore.rules._grid import Grid, indexes, transformed

_FORCING_POSITIONS = 200
_SHORT_PLIES = 6
_FIRST_TURN = 16


class Solver:
    """Answers for unfinished positions of one shape, sharing a table and a time limit."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._lines = open_lines_of(grid)
        self._allowance = Allowance(limit)
        self._prover = Prover(self._lines, self._allowance)

    def solve(self, position: Position) -> tuple[int, int]:
        """1, 0 or -1 as the mover wins, draws or loses, and the index of a move that keeps it."""
        lines, prover = self._lines, self._prover
        state = mine, theirs, free = lines.state_of(position)
        if wins := lines.wins(mine, free):
            return 1, indexes(wins)[0]
        if (move := forcing_win(lines, state, _FORCING_POSITIONS)) is not None:
            return 1, move

        options = [
            (move, lines.play(*state, move), symmetries_left)
            for move, symmetries_left in prover.candidates(*state, _symmetries(position))
        ]
        if not options:  # two threats to stop, or no line left to play for
            threats = lines.wins(theirs, free)
            return -1 if threats else 0, indexes(threats or free)[0]

        left = free.bit_count() - 1
        # Short wins first: on a large board the full search may never get round to them.
        for plies in (min(left, _SHORT_PLIES), left):
            holding = (
                move
                for move, after, symmetries_left in options
                if not prover.attack_wins(*after, (plies + 1) // 2, symmetries_left)
            )
            if (safe := next(holding, None)) is None:
                return -1, options[0][0]
            for move, after, symmetries_left in options:
                if not prover.defence_holds(*after, plies // 2, symmetries_left):
                    return 1, move
            drawing = safe
        return 0, drawing

    def proved_scores(self, position: Position) -> Iterator[tuple[int, int]]:
        """Each free index with its score. The moves take turns, so the easy ones come first."""
        state = mine, _, free = self._lines.state_of(position)
        symmetries = _symmetries(position)
        wins = self._lines.wins(mine, free)
        yield from ((move, 1) for move in indexes(wins))
        images = {
            move: {symmetry[move] for symmetry in symmetries} for move in indexes(free ^ wins)
        }
        waiting, nodes = [move for move in images if move == min(images[move])], _FIRST_TURN
        while waiting:
            for move in waiting.copy():
                symmetries_left = [symmetry for symmetry in symmetries if symmetry[move] == move]
                search = partial(self._score, self._lines.play(*state, move), symmetries_left)
                if (score := self._allowance.attempt(nodes, search)) is not None:
                    waiting.remove(move)
                    yield from ((image, score) for image in sorted(images[move]))
            nodes *= 4

    def _score(self, after: State, symmetries: Symmetries) -> int:
        """The score of the move that led to `after`."""
        left = after[2].bit_count()

        def ends_within(plies: int) -> int:
            """-1 if the other side forces a win within these further plies, 1 if the mover does."""
            if self._prover.attack_wins(*after, (plies + 1) // 2, symmetries):
                return -1
            return 0 if self._prover.defence_holds(*after, plies // 2, symmetries) else 1

        for plies in range(1, left + 1):
            # One full search shows a draw, which deepening would show only at the very end.
            if plies == min(left, _SHORT_PLIES) and not ends_within(left):
                break
            if sign := ends_within(plies):
                return sign * (plies + 1)
        return 0


def _symmetries(position: Position) -> Symmetries:
    grid, mine, theirs = position
    return [
        symmetry
        for symmetry in grid.symmetries
        if transformed(mine, symmetry) == mine and transformed(theirs, symmetry) == theirs
    ]
