"""Wins within a few moves, under freestyle, exact and renju, on a board with room to spare.

There the defender always has a move that changes nothing. So an attacking move wins only if it
would win against a pass, and only those that would are tried against every reply. Under renju, a
later move whose only use is to change a forbidden point is not tried. That matters from 7 plies on.
"""

from tttcore._base.intrinsics import nogil
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.line_weights import LineWeights
from tttcore._search.move_lists import MoveLists
from tttcore._search.pattern_state import TWO_WINS, PatternState
from tttcore._search.patterns import ONE_FOUR, TWO_FOURS
from tttcore._search.state import NO_MOVE, PASS
from tttcore._search.table import Table
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

MOST_MOVES = 5
_MOST_SLOTS = 6 << 16


class ShortWins:
    """Here `moves` counts the attacker's own remaining moves."""

    def __init__(self, position: Position, limit: Limit) -> None:
        self._position, self._budget = position, Budget(limit, cells=position.grid.size)
        self._state = PatternState(position.grid.shape)
        self._state.load(position)
        self._lines = LineWeights(self._state)
        self._lists = MoveLists(2 * MOST_MOVES + 2, self._state.size)
        self._table = Table(2, _MOST_SLOTS)
        self._refutation = NO_MOVE

    def first_moves(self, moves: int) -> list[int]:
        """All that win in so many moves, at least 2. The mover must have no win in one."""
        found = []
        for cell in indexes(self._position.moves):
            with self._budget, nogil:
                is_won = self._attack_wins(cell, moves)
            if is_won:
                found.append(cell)
        return found

    def _attack_wins(self, cell: int, moves: int) -> bool:
        self._budget.count(1)
        self._state.play(cell)
        # Only a first move can ignore the defender's four. Later the block is forced.
        is_safe = self._state.ply > 1 or self._state.winning_cell(self._state.side) == NO_MOVE
        is_won = is_safe and self._defender_loses(moves - 1)
        self._state.undo()
        return is_won

    def _defender_loses(self, moves: int) -> bool:
        """Whether the defender, who is to move and has no win in one, loses."""
        block, ply = self._state.block(), self._state.ply
        if block == TWO_WINS or moves < 2:
            return block == TWO_WINS
        if not self._reply_loses(PASS if block == NO_MOVE else block, moves):
            return False
        self._lists.counts[ply] = 0
        for place in range(self._state.open_count if block == NO_MOVE else 0):
            cell = self._state.open_cells[place]
            rank = self._state.threat_at(0, cell) + self._state.threat_at(1, cell)
            self._lists.add(ply, cell, rank + TWO_FOURS * (cell == self._refutation))
        while self._lists.counts[ply]:
            cell = self._lists.pop(ply)
            if self._state.allows(cell) and not self._reply_loses(cell, moves):
                self._refutation = cell
                return False
        return True

    def _reply_loses(self, cell: int, moves: int) -> bool:
        self._state.play(cell)
        is_lost = self._attacker_wins(moves)
        self._state.undo()
        return is_lost

    def _attacker_wins(self, moves: int) -> bool:
        """Whether the attacker, who is to move and has no win in one, wins."""
        side, ply, block = self._state.side, self._state.ply, self._state.block()
        if block != NO_MOVE:
            return block != TWO_WINS and self._attack_wins(block, moves)
        if self._state.threats(side, TWO_FOURS):
            return True
        key = self._state.key + moves
        known = self._table.get(key, self._state.check)
        if known:
            return known == 2
        if moves > 2:
            self._lines.weigh()
        self._lists.counts[ply] = 0
        for place in range(self._state.open_count):
            cell = self._state.open_cells[place]
            threat, gap = self._state.threat_at(side, cell), self._lines.cell_gaps[2 * cell + side]
            # A move must be on a line that can be filled in time, or else take away a four.
            is_of_use = gap <= moves or self._state.threat_at(1 - side, cell) >= ONE_FOUR
            if (threat >= ONE_FOUR or (moves > 2 and is_of_use)) and self._state.allows(cell):
                self._lists.add(ply, cell, threat)
        is_won = False
        while self._lists.counts[ply] and not is_won:
            is_won = self._attack_wins(self._lists.pop(ply), moves)
        self._table.put(key, self._state.check, 1 + is_won, moves)
        return is_won
