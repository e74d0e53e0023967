"""Wins by threats, under freestyle, exact and renju.

In a run of fours, or *VCF*, every reply is forced. So a win by one is a proof, even under a rule
where an extra mark can hurt its owner. `Threats` adds threes, against which every reply is tried.
"""

from tttcore._base.intrinsics import as_bytes, bit_length, nogil
from tttcore._search.budget import Budget
from tttcore._search.expert.move_order import MoveOrder
from tttcore._search.pattern_state import TWO_WINS, PatternState
from tttcore._search.patterns import NAMES, ONE_FOUR, TWO_FOURS
from tttcore._search.state import NO_MOVE, PASS
from tttcore._search.table import Table
from tttcore.rules._lanes import O
from tttcore.rules._position import Position

MOST_FOURS = 40
_MOST_SLOTS = 6 << 16
_DEEPEST_ATTACK = 80  # plies; the lists of moves have room for `state.MOST_PLIES`
_MOST_EFFORT = 100
_KEEP = 1 << 20  # a win counts as this much work, so that the table evicts it last
_MOVE_COST, _RANK_COST, _THREAT_BONUS = 2, 2, 60
_WON, _DATA_BITS = 1024, 11  # an entry is the effort that failed, or `_WON` plus the winning move
_THREATENING = bytes(bool(name.strip("w")) for name in NAMES)  # by code: a three or a four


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


class Threats:
    """Searches for a *VCT*: a win in which every move makes a four, or threatens a VCF.

    The defender tries every legal move, so that a win is a proof under each of the three rules.
    The attacker has some *effort* to spend, and a less likely move costs more of it.
    """

    def __init__(self, state: PatternState, budget: Budget) -> None:
        self.state, self._budget = state, budget
        self._fours, self._order = Fours(state, budget), MoveOrder(state)
        self._table = Table(_DATA_BITS, _MOST_SLOTS * 4)
        self._threatening = as_bytes(_THREATENING)
        self.move = NO_MOVE
        """The first move of the win that was last found."""

    def find(self, position: Position) -> int | None:
        """The first move of a VCT, or None. A win in one counts too."""
        if run := self._fours.find(position):
            return run[0]
        self._order.evaluation.load()
        with self._budget, nogil:
            for effort in range(1, _MOST_EFFORT):
                is_won = self._attack(effort)
                if is_won:
                    break
        return self.move if is_won else None

    def _attack(self, effort: int) -> bool:
        """Whether the mover, who has no win in one, is found to win."""
        self._budget.count(1)
        if self._fours.plies(MOST_FOURS):
            self.move = self._fours.move
            return True
        key, check = self.state.key, self.state.check
        ply, block = self.state.ply, self.state.block()
        known = self._table.get(key, check)
        if known >= _WON:
            self.move = known - _WON
            return True
        if effort <= known or block == TWO_WINS or ply >= _DEEPEST_ATTACK:
            return False
        self._list_attacks(block)
        tried = 0
        while self._order.lists.counts[ply]:
            cell = self._order.lists.pop(ply)
            left = effort - (0 if block != NO_MOVE else _MOVE_COST + _RANK_COST * bit_length(tried))
            if left <= 0 and tried:  # the first threat is always tried
                break
            self.state.play(cell)
            threat = self._threat()
            is_won = threat != NO_MOVE and self._defend(threat, left)
            self.state.undo()
            if is_won:
                self._table.put(key, check, _WON + cell, _KEEP)
                self.move = cell
                return True
            tried += threat != NO_MOVE
        self._table.put(key, check, effort, effort)
        return False

    def _list_attacks(self, block: int) -> None:
        """List the forced block, or else the moves that make a three or a four."""
        ply, side = self.state.ply, self.state.side
        must_defend = self.state.threats(1 - side, TWO_FOURS) > 0
        self._order.lists.counts[ply] = 0
        self._order.evaluation.prepare_priors()
        for cell in range(self.state.size):
            is_wanted = self._threatening[self.state.codes[2 * cell + side]] != 0
            if cell == block or (block == NO_MOVE and is_wanted):
                prior = self._order.prior(cell, must_defend)
                if (prior or cell == block) and self.state.allows(cell):
                    self._order.lists.add(ply, cell, prior)

    def _threat(self) -> int:
        """What the side that waits would play if the mover passed, or NO_MOVE if it has no VCF."""
        if self.state.block() != NO_MOVE:
            return self.state.size  # no cell, since the reply to a four is forced
        self.state.play(PASS)
        move = self._fours.move if self._fours.plies(MOST_FOURS) else NO_MOVE
        self.state.undo()
        return move

    def _defend(self, threat: int, effort: int) -> bool:
        """Whether every legal move of the mover's is found to lose. It must have one."""
        ply, block = self.state.ply, self.state.block()
        if block == TWO_WINS:
            return self.state.has_move()
        self._order.lists.counts[ply] = 0
        if block != NO_MOVE:
            self._order.lists.add(ply, block, 0)
        else:
            self._order.evaluation.prepare_priors()
            for place in range(self.state.open_count):
                cell = self.state.open_cells[place]
                rank = self._order.prior(cell, True) + self._order.prior(cell, False)
                self._order.lists.add(ply, cell, rank + _THREAT_BONUS * (cell == threat))
        has_move = False
        while self._order.lists.counts[ply]:
            cell = self._order.lists.pop(ply)
            if self.state.allows(cell):
                has_move = True
                self.state.play(cell)
                is_won = self._attack(effort)
                self.state.undo()
                if not is_won:
                    return False
        return has_move
