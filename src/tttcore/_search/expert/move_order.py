"""Which moves the expert tries, and in what order."""

from tttcore._base.intrinsics import as_bytes, bit, bit_count
from tttcore._base.memory import Memory
from tttcore._search.expert.evaluation import Evaluation
from tttcore._search.move_lists import MoveLists
from tttcore._search.pattern_state import PatternState
from tttcore._search.patterns import NAMES
from tttcore._search.state import MOST_PLIES, PASS
from tttcore.rules._lanes import DIRECTIONS

_FOLLOW_UP_BONUS = 12
_COUNTERMOVE_BONUS = 27
_HISTORY_STEP, _MOST_HISTORY = 2, 10

_EVEN_PRIOR = 1000  # it keeps the priors of candidates above 0
# By code, whether a cell is worth a move. The second half is for a mover who must defend, and so
# can only make a four or block one.
_MATTERS = bytes([bool(name) for name in NAMES] + ["F" in name for name in NAMES])


class MoveOrder:
    """Ranks moves by their *priors*, with the follow-up, history and countermove heuristics."""

    def __init__(self, state: PatternState) -> None:
        self._state, self._memory = state, Memory()
        self.evaluation = Evaluation(state)
        self.lists = MoveLists(MOST_PLIES, state.size)
        self.best_priors = self._memory.ints(MOST_PLIES)
        """By ply, the highest prior in its list."""
        self._matters = as_bytes(_MATTERS)
        self._bonuses = self._memory.bytes(state.size)
        self._history = self._memory.bytes(2 * state.size)
        self._countermoves = self._memory.shorts(2 * (state.size + 1))
        """The reply that last refuted each move. Cells are stored plus 1, so that 0 is none."""

    def prior(self, cell: int, must_defend: bool) -> int:
        """The network's prior plus `_EVEN_PRIOR`, or 0 if the move makes and stops nothing."""
        codes, half = self._state.codes, 256 * must_defend
        if not self._matters[half + codes[2 * cell]] | self._matters[half + codes[2 * cell + 1]]:
            return 0
        return max(1, _EVEN_PRIOR + self.evaluation.prior(cell))

    def list_moves(self, tried: int, must_defend: bool) -> None:
        """Fill this ply's list, but for the move that was `tried` already."""
        ply, side, size = self._state.ply, self._state.side, self._state.size
        for cell in range(size):
            self._bonuses[cell] = self._history[side * size + cell]
        if ply >= 2 and self._state.moves[ply - 2] != PASS:
            self._follow_up(self._state.moves[ply - 2])
        countermove = self._countermoves[self._last_move_at()] - 1
        self.lists.counts[ply] = best = 0
        self.evaluation.prepare_priors()
        for cell in range(size):
            rank = self.prior(cell, must_defend)
            if rank:
                rank += self._bonuses[cell]
                best = max(best, rank)
                # The countermove moves up, without widening the other moves' gaps to the best.
                if cell != tried:
                    self.lists.add(ply, cell, rank + _COUNTERMOVE_BONUS * (cell == countermove))
        self.best_priors[ply] = best

    def note_cutoff(self, cell: int, is_late: bool) -> None:
        """Record a move that caused a beta cutoff."""
        self._countermoves[self._last_move_at()] = cell + 1
        at = self._state.side * self._state.size + cell
        if is_late and self._history[at] < _MOST_HISTORY:
            self._history[at] += _HISTORY_STEP

    def _last_move_at(self) -> int:
        return 2 * (self._state.moves[self._state.ply - 1] + 1) + self._state.side

    def _follow_up(self, cell: int) -> None:
        """Favour the cells that share a line with the mover's last move."""
        k = self._state.k
        for direction in range(DIRECTIONS):
            at = DIRECTIONS * cell + direction
            inside, place = self._state.inside[self._state.lane_of[at]], self._state.place_of[at]
            if bit_count(inside) >= k:
                for distance in range(1 - k, k):
                    if inside >> place - k + 1 & bit(distance + k - 1):
                        other = cell + distance * self._state.steps[direction]
                        self._bonuses[other] += _FOLLOW_UP_BONUS
