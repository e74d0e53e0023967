"""Wins by threats, under freestyle, exact and renju.

In a run of fours, or *VCF*, every reply is forced. So a win by one is a proof, even under a rule
where an extra mark can hurt its owner.
"""

from tttcore._base.intrinsics import nogil
from tttcore._search.budget import Budget
from tttcore._search.pattern_state import TWO_WINS, PatternState
from tttcore._search.patterns import ONE_FOUR, TWO_FOURS
from tttcore._search.state import NO_MOVE
from tttcore._search.table import Table
from tttcore.rules._lanes import O
from tttcore.rules._position import Position

MOST_FOURS = 40
_MOST_SLOTS = 6 << 16


class Fours:
    """Searches `state` for a VCF, with only the fours whose threat is at least the `weakest`."""

    def __init__(self, state: PatternState, budget: Budget, weakest: int = ONE_FOUR) -> None:
        self.state, self._budget, self._weakest = state, budget, weakest
        self._failed = Table(1, _MOST_SLOTS)
        self.move = NO_MOVE
        """The first move of the run that was last found."""

    def find(self, position: Position) -> tuple[int, int] | None:
        """The first move of a VCF and its plies, or None. A win in one counts too."""
        self.state.load(position)
        if (win := self.state.winning_cell(self.state.side)) != NO_MOVE:
            return win, 1
        with self._budget, nogil:
            plies = self.plies(MOST_FOURS)
        return (self.move, plies) if plies else None

    def plies(self, fours: int) -> int:
        """The length of a VCF of at most so many fours for a mover with no win in one, or 0."""
        side, block = self.state.side, self.state.block()
        if block != NO_MOVE:  # the run goes on only if the block of their four is a four too
            is_four = block != TWO_WINS and self.state.threat_at(side, block) >= ONE_FOUR
            return self._after(block, fours) if is_four else 0
        for threat in range(TWO_FOURS, self._weakest - 1, -1):
            cell = -1
            for _ in range(self.state.threats(side, threat)):
                cell += 1
                while self.state.threat_at(side, cell) != threat:
                    cell += 1
                plies = self._after(cell, fours)
                if plies:
                    return plies
        return 0

    def _after(self, cell: int, fours: int) -> int:
        """The length of a VCF that starts with the four on this cell, or 0."""
        plies = 3
        # On a crowded board X may be left with only forbidden points, which is a draw.
        is_crowded = 2 * self.state.free < self.state.size
        may_draw = self.state.has_fouls and self.state.side == O and is_crowded
        if self.state.threat_at(self.state.side, cell) != TWO_FOURS or may_draw:
            key = self.state.key_after(cell)
            if not fours or self._failed.get(key, 0):
                return 0
            self._budget.count(1)
            self.state.play(cell)
            if self.state.block() != TWO_WINS:
                self.state.play(self.state.block())
                rest = self.plies(fours - 1)
                plies = rest + 2 if rest else 0
                self.state.undo()
            elif may_draw and not self.state.has_move():
                plies = 0
            self.state.undo()
            if not plies:
                self._failed.put(key, 0, 1, 0)
                return 0
        self.move = cell
        return plies
