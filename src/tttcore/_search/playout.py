"""Games of random moves."""

from random import Random

from tttcore._base.intrinsics import nogil
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.state import NO_MOVE, State, state_of
from tttcore.rules._position import Position

_CELLS_PER_NODE = 16  # a game counts as one more node for this many free cells
# Knuth's linear congruential generator, whose high bits are good enough for this.
_MULTIPLIER, _INCREMENT, _ALL_BITS = 6364136223846793005, 1442695040888963407, 2**64 - 1


class Playouts:
    """Plays on from `state`, which it leaves as it was. `rng` gives it a seed."""

    def __init__(self, state: State, budget: Budget, rng: Random) -> None:
        self._state, self._budget = state, budget
        self._seed = int(rng.random() * 2**53)
        self.results = [0, 0, 0]
        """How many of the games that `tally` played were lost, drawn and won."""

    def below(self, count: int) -> int:
        """A random number from 0 to `count - 1`."""
        self._seed = self._seed * _MULTIPLIER + _INCREMENT & _ALL_BITS
        return (self._seed >> 32) * count >> 32

    def count_game(self) -> None:
        self._budget.count(1 + self._state.free // _CELLS_PER_NODE)

    def tally(self, games: int) -> None:
        """The first game is played whatever the budget."""
        self.results[1 + self.play(False)] += 1
        with self._budget, nogil:
            for _ in range(1, games):
                self.count_game()
                self.results[1 + self.play(False)] += 1

    def play(self, avoids_losing: bool) -> int:
        """1 if the mover wins a game of random legal moves, -1 if it loses, and 0 for a draw.

        `avoids_losing` is for rules where a line loses. A side then makes one only if it must.
        """
        start, mover, result = self._state.ply, self._state.side, 0
        while True:
            cell = self._draw(avoids_losing)
            if cell == NO_MOVE:
                result = -1 if avoids_losing and self._state.has_move() else 0
                break
            result = 0 if avoids_losing else self._state.result_of(cell)
            if result:
                break
            self._state.play(cell)
        result = result if self._state.side == mover else -result
        while self._state.ply > start:
            self._state.undo()
        return result

    def _draw(self, avoids_losing: bool) -> int:
        """Any of the moves that can be played, each with the same chance, or else NO_MOVE."""
        cells, count = self._state.open_cells, self._state.open_count
        for _ in range(count):
            cell = cells[self.below(count)]
            if self._can_play(cell, avoids_losing):
                return cell
        chosen, seen = NO_MOVE, 0  # so few are left that they must be sought
        for place in range(count):
            if self._can_play(cells[place], avoids_losing):
                seen += 1
                chosen = chosen if self.below(seen) else cells[place]
        return chosen

    def _can_play(self, cell: int, avoids_losing: bool) -> bool:
        return self._state.allows(cell) and not (avoids_losing and self._state.result_of(cell))


def play_out(position: Position, games: int, rng: Random, limit: Limit) -> tuple[int, int, int]:
    """How many games the mover won, lost and drew: `games`, or fewer if time runs out."""
    playouts = Playouts(state_of(position), Budget(limit), rng)
    with limit:
        playouts.tally(games)
    lost, drawn, won = playouts.results
    return won, lost, drawn
