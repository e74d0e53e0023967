"""The moves that a depth-first search has yet to try, at each ply."""

from tttcore._base.memory import Memory
from tttcore._search.state import NO_MOVE

_CELL_BITS = 10
_CELLS = 1 << _CELL_BITS


class MoveLists:
    """Gives each ply's moves back by rank, the highest first, and then the lowest cell first.

    It does not sort them, because most searches stop after a move or two.
    """

    def __init__(self, plies: int, most_moves: int) -> None:
        self._memory, self._most_moves = Memory(), most_moves
        self._keys = self._memory.ints(plies * most_moves)
        self.counts = self._memory.ints(plies)
        """By ply, how many moves are left. Set it to 0 to start a new list."""
        self.rank = 0
        """That of the move which `pop` last returned."""

    def add(self, ply: int, cell: int, rank: int) -> None:
        """The rank must be within a million of 0."""
        self._keys[ply * self._most_moves + self.counts[ply]] = rank * _CELLS + _CELLS - 1 - cell
        self.counts[ply] += 1

    def pop(self, ply: int) -> int:
        """The best cell that is left, or NO_MOVE."""
        keys, first = self._keys, ply * self._most_moves
        if not self.counts[ply]:
            return NO_MOVE
        self.counts[ply] -= 1
        last = first + self.counts[ply]
        best = keys[last]
        for at in range(first, last):
            best = max(best, keys[at])
        while keys[first] != best:
            first += 1
        keys[first] = keys[last]
        self.rank = best >> _CELL_BITS
        return _CELLS - 1 - (best & _CELLS - 1)
