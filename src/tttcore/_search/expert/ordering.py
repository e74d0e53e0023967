"""Which moves to try, and in what order."""

from collections.abc import Iterator
from random import Random

from tttcore._search.expert.codes import APPEAL, APPEAL_IN_DEFENCE, IS_FOUR
from tttcore._search.position import Position
from tttcore.rules._grid import indexes


def appeals(mine: bytes, theirs: bytes, is_pressed: bool) -> bytes:
    """Each cell's appeal, from both sides' codes; 0 for a cell that is not worth trying.

    A mover who *is pressed* faces two fours, and can only make a four or block one.
    """
    makes, takes = APPEAL_IN_DEFENCE if is_pressed else APPEAL
    # No two bytes add up past 255, so one addition serves every cell.
    total = int.from_bytes(mine.translate(makes)) + int.from_bytes(theirs.translate(takes))
    if is_pressed:
        total &= int.from_bytes(mine.translate(IS_FOUR)) | int.from_bytes(theirs.translate(IS_FOUR))
    return total.to_bytes(len(mine))


def by_appeal(appeal: bytes, first: int | None) -> Iterator[tuple[int, int]]:
    """The cells worth trying after `first`, best first, each with how far it trails the best."""
    ranked = sorted(appeal.translate(None, b"\0"), reverse=True)
    previous = index = 0
    for value in ranked:
        index = appeal.find(value, index + 1 if value == previous else 0)
        previous = value
        if index != first:
            yield index, ranked[0] - value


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
