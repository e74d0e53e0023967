"""Which moves to try, and in what order."""

from collections.abc import Iterator
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.expert.patterns import IS_FOUR, IS_SOMETHING, PRIOR, PRIOR_IN_DEFENCE
from tttcore._search.expert.position import Encoder
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

PASS = -1

_FOLLOW_UP_BONUS = 12
_COUNTERMOVE_BONUS = 27
_HISTORY_STEP, _MOST_HISTORY = 2, 10


def priors_of(mine: bytes, theirs: bytes, must_defend: bool, bonuses: int = 0) -> bytes:
    """Each cell's prior, from both sides' codes; 0 for a cell that is not worth trying.

    A mover who `must_defend` faces an open three or another cell that makes two fours, and can
    only make a four or block one. `bonuses` has a byte for each cell.
    """
    makes, takes = PRIOR_IN_DEFENCE if must_defend else PRIOR
    matters = IS_FOUR if must_defend else IS_SOMETHING
    # No cell's total passes 255, so one addition of integers serves every cell.
    total = _read(mine, makes) + _read(theirs, takes) + bonuses
    total &= _read(mine, matters) | _read(theirs, matters)
    return total.to_bytes(len(mine), "little")


def _read(codes: bytes, table: bytes) -> int:
    return int.from_bytes(codes.translate(table), "little")


class MoveOrder:
    """Orders moves by their priors, with the countermove and history heuristics."""

    def __init__(self, encoder: Encoder, limit: Limit) -> None:
        self._encoder = encoder
        self._limit = limit
        self.path: dict[int, int] = {}
        """By ply, the moves that lead to the current position."""
        self._history = [bytearray(encoder.size), bytearray(encoder.size)]
        self._countermoves: list[dict[int, int]] = [{}, {}]

    def moves(
        self, mine: bytes, theirs: bytes, must_defend: bool, side: int, ply: int, first: int | None
    ) -> Iterator[tuple[int, int]]:
        """The cells worth trying, best first, each with how far its prior trails the best."""
        if first is not None:
            yield first, 0  # this often causes a cutoff, so that the rest need no sorting
        self._limit.spend()
        bonuses = int.from_bytes(self._history[side], "little")
        if (earlier := self.path.get(ply - 2, PASS)) != PASS:
            bonuses += _FOLLOW_UP_BONUS * self._encoder.in_line_with(earlier)
        priors = bytearray(priors_of(mine, theirs, must_defend, bonuses))
        ranked = sorted(priors.translate(None, b"\0"), reverse=True)
        top = ranked[0] if ranked else 0
        # The countermove moves up, without widening the other moves' gaps to the best.
        counter = self._countermoves[side].get(self.path[ply - 1])
        if counter is not None and priors[counter]:
            ranked[ranked.index(priors[counter])] += _COUNTERMOVE_BONUS
            priors[counter] += _COUNTERMOVE_BONUS
            ranked.sort(reverse=True)
        previous = index = 0
        for value in ranked:
            index = priors.find(value, index + 1 if value == previous else 0)
            previous = value
            if index != first:
                yield index, max(0, top - value)

    def note_cutoff(self, side: int, ply: int, index: int, is_late: bool) -> None:
        """Record a move that caused a beta cutoff, as a countermove and in the history."""
        self._countermoves[side][self.path[ply - 1]] = index
        if is_late and self._history[side][index] < _MOST_HISTORY:
            self._history[side][index] += _HISTORY_STEP


def by_open_lines(position: Position, rng: Random) -> list[int]:
    """The legal moves, those on the most and fullest open lines first. The seed orders equals."""
    grid, mine, theirs = position
    weights = [0] * (grid.size + 1)
    for line, cells in zip(grid.lines, grid.shape.lines, strict=True):
        if not (line & mine and line & theirs):
            weight = 4 ** (line & (mine | theirs)).bit_count()
            for cell in cells:
                weights[cell] += weight
    moves = indexes(position.moves)
    rng.shuffle(moves)
    return sorted(moves, key=lambda index: -weights[index + 1])
