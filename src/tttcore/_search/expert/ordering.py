"""Which moves to try, and in what order."""

from collections.abc import Iterator
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.expert.codes import APPEAL, APPEAL_IN_DEFENCE, IS_FOUR, IS_SOMETHING
from tttcore._search.expert.field import Field
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

PASS = -1

_FOLLOW_UP_BONUS = 12
_REPLY_BONUS = 27
_HISTORY_STEP, _MOST_HISTORY = 2, 10
MOST_BONUS = _FOLLOW_UP_BONUS + _REPLY_BONUS + _MOST_HISTORY


def appeals(mine: bytes, theirs: bytes, is_pressed: bool, bonuses: int = 0) -> bytes:
    """Each cell's appeal, from both sides' codes; 0 for a cell that is not worth trying.

    A mover who *is pressed* faces two fours, and can only make a four or block one. `bonuses` has a
    byte for each cell.
    """
    makes, takes = APPEAL_IN_DEFENCE if is_pressed else APPEAL
    matters = IS_FOUR if is_pressed else IS_SOMETHING
    # No cell's total passes 255, so one addition of integers serves every cell.
    total = _read(mine, makes) + _read(theirs, takes) + bonuses
    total &= _read(mine, matters) | _read(theirs, matters)
    return total.to_bytes(len(mine), "little")


def _read(codes: bytes, table: bytes) -> int:
    return int.from_bytes(codes.translate(table), "little")


class MoveOrder:
    """Orders moves by their appeal, with bonuses for what the search has learnt so far."""

    def __init__(self, field: Field, limit: Limit) -> None:
        self._field = field
        self._limit = limit
        self.path: dict[int, int] = {}
        """By ply, the moves that lead to the position in hand."""
        self._history = [bytearray(field.size), bytearray(field.size)]
        self._replies: list[dict[int, int]] = [{}, {}]

    def moves(
        self, mine: bytes, theirs: bytes, is_pressed: bool, side: int, ply: int, first: int | None
    ) -> Iterator[tuple[int, int]]:
        """The cells worth trying, best first, each with how far its appeal trails the best."""
        if first is not None:
            yield first, 0  # often enough to settle the position, which saves all the rest
        self._limit.spend()
        bonuses = int.from_bytes(self._history[side], "little")
        if (earlier := self.path.get(ply - 2, PASS)) != PASS:
            bonuses += _FOLLOW_UP_BONUS * self._field.in_line_with(earlier)
        appeal = bytearray(appeals(mine, theirs, is_pressed, bonuses))
        ranked = sorted(appeal.translate(None, b"\0"), reverse=True)
        top = ranked[0] if ranked else 0
        # The reply that worked before moves up, without making the others trail further.
        reply = self._replies[side].get(self.path[ply - 1])
        if reply is not None and appeal[reply]:
            ranked[ranked.index(appeal[reply])] += _REPLY_BONUS
            appeal[reply] += _REPLY_BONUS
            ranked.sort(reverse=True)
        previous = index = 0
        for value in ranked:
            index = appeal.find(value, index + 1 if value == previous else 0)
            previous = value
            if index != first:
                yield index, max(0, top - value)

    def note_refutation(self, side: int, ply: int, index: int, is_surprise: bool) -> None:
        """Remember a move that refuted the one before it."""
        self._replies[side][self.path[ply - 1]] = index
        if is_surprise and self._history[side][index] < _MOST_HISTORY:
            self._history[side][index] += _HISTORY_STEP


def by_open_lines(position: Position, rng: Random) -> list[int]:
    """Every free cell, those on the most and fullest open lines first. The seed orders equals."""
    grid, mine, theirs = position
    heat = [0] * (grid.size + 1)
    for line, cells in zip(grid.lines, grid.shape.lines, strict=True):
        if not (line & mine and line & theirs):
            weight = 4 ** (line & (mine | theirs)).bit_count()
            for cell in cells:
                heat[cell] += weight
    moves = indexes(position.free)
    rng.shuffle(moves)
    return sorted(moves, key=lambda index: -heat[index + 1])
