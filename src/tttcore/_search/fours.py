"""Wins by a run of fours (VCF) under exactly k and renju, where an extra mark can hurt its owner.

Every reply in such a run is forced, so the proof needs no assumption about extra marks.
"""

from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.endings import ending_cells, gaps_by_size
from tttcore._search.plain import ENTRY_BYTES, FIRST_TURN, GeneralSolver
from tttcore._search.solver.budget import Budget
from tttcore.rules import Rule
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position


def winning_run(position: Position, limit: Limit) -> list[int] | None:
    """The indexes of a win by fours, the mover's and the replies in turn, or None if there is none.

    The last one makes the line. The game must not be over. Raises `SearchLimitError` at `limit`.
    """
    return _RunSearch(Budget(limit, ENTRY_BYTES)).run(position)


class _RunSearch:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._failed: dict[tuple[int, int], None] = budget.new_table()

    def run(self, position: Position) -> list[int] | None:
        grid, mine, theirs = position
        if (mine, theirs) in self._failed:
            return None
        self._budget.spend()
        gaps = gaps_by_size(grid, mine, theirs)
        if wins := ending_cells(grid, mine, position.mark, gaps[1]):
            return indexes(wins)[:1]
        moves = gaps[2] and gaps[2] & position.moves
        if moves and (threats := _threats(position)):
            # Their four comes first, so the run goes on only if the block is a four too.
            moves &= threats if threats.bit_count() == 1 else 0
        blocked = []
        for move in indexes(moves):
            self._budget.spend()
            after = position.play(move)
            fives = _threats(after)
            if not fives or not (replies := after.moves):  # a side with no move has drawn
                continue
            reply = indexes(fives & replies or replies)[0]
            if left := fives & ~(1 << reply):  # there were two, or the block is forbidden
                return [move, reply, indexes(left)[0]]
            blocked.append((move, reply))
        for move, reply in blocked:
            if rest := self.run(position.play(move).play(reply)):
                return [move, reply, *rest]
        self._failed[mine, theirs] = None
        return None


class FoursSolver(GeneralSolver):
    """The plain search, taking turns with a search for either side's run of fours."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        super().__init__(grid, limit)
        self._runs = _RunSearch(self._budget)
        self._refuted: dict[tuple[int, int], int] = self._budget.new_table()
        """By position, the mask of the moves after which the opponent wins by fours."""

    def solve(self, position: Position) -> tuple[int, int]:
        searches = partial(super().solve, position), partial(self._solve_by_fours, position)
        nodes = FIRST_TURN
        while True:
            for search in searches:
                if found := self._budget.attempt(nodes, search):
                    return found
            nodes *= 2

    def defence(self, position: Position) -> int | None:
        refuted = self._refuted.get(position[1:])
        return next(iter(self._defences(position, refuted)), None) if refuted else None

    def _solve_by_fours(self, position: Position) -> tuple[int, int] | None:
        if run := self._runs.run(position):
            return 1, run[0]
        refuted = self._refuted.get(position[1:], 0)
        for move in self._defences(position, refuted):
            after = position.play(move)
            if not after.moves or not self._runs.run(after):
                return None
            self._refuted[position[1:]] = refuted = refuted | 1 << move
        return -1, self._defences(position, 0)[0]

    def _defences(self, position: Position, refuted: int) -> list[int]:
        return self._by_promise(position, position.moves & ~refuted)

    def _narrowed(self, position: Position, moves: int, their_gaps: int, target: int) -> int:
        """A four must be blocked, since no other move can keep its owner from completing it."""
        if target <= 1 - position.free.bit_count():  # even a loss in two plies is enough
            return moves
        threats = ending_cells(self._grid, position.theirs, position.mark.opponent, their_gaps)
        return moves & threats if threats else moves


def general_solver_for(grid: Grid, limit: Limit) -> GeneralSolver:
    """The plain search, with runs of fours under the rules where they hold."""
    has_runs = grid.shape.rule in (Rule.EXACT, Rule.RENJU)
    return (FoursSolver if has_runs else GeneralSolver)(grid, limit)


def _threats(position: Position) -> int:
    """The cells with which the side that is not to move would win."""
    grid, mine, theirs = position
    return ending_cells(grid, theirs, position.mark.opponent, gaps_by_size(grid, theirs, mine)[1])
