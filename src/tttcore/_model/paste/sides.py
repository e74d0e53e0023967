"""Marks that do not say which side is X: numbered stones, and under gravity R and Y or 1 and 2.

In `stones`, there is a symbol for each cell, and "" for an empty one.
"""

import re

from tttcore._base.errors import InvalidBoardError
from tttcore._model.cells import masks
from tttcore._model.paste.sheet import BLACK, WHITE, Sheet
from tttcore.rules import Mark, Shape
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import grid_of

Marks = list[Mark | None]
_COLOURS = str.maketrans("RrYy", 2 * BLACK + 2 * WHITE)
_MOST_STATES = 50_000


def by_order_of_play(stones: list[str]) -> Marks | None:
    """The marks, if the stones are numbered from 1 and not all show their own cell's number."""
    numbers = {stone: str(cell) for cell, stone in enumerate(stones, start=1) if stone}
    count = len(stones) - stones.count("")
    if set(numbers) != set(map(str, range(1, count + 1))) or [*numbers] == [*numbers.values()]:
        return None
    return [(Mark.X if int(stone) % 2 else Mark.O) if stone else None for stone in stones]


def take_colours(sheet: Sheet) -> None:
    """Turn R and Y into circles, so that no later step takes a row of them for a word."""
    for number, line in enumerate(sheet.lines):
        if re.fullmatch("[RrYy]+", re.sub("[^A-Za-z]", "", line)):
            sheet.lines[number], sheet.has_colours = line.translate(_COLOURS), True


def by_who_began(stones: list[str], sheet: Sheet, shape: Shape) -> Marks | None:
    """The marks, if the stones are R and Y or 1 and 2. X is the only side that can have begun."""
    sides, names = ((BLACK, WHITE), "R or Y") if sheet.has_colours else (("1", "2"), "1 or 2")
    used = set(stones) - {"", "0"}
    if not used or not used <= set(sides):
        if sheet.has_colours:
            raise InvalidBoardError("beside R and Y, write only . for empty")
        return None
    most, fewest = sorted(sides, key=stones.count, reverse=True)
    readings = [
        [{x: Mark.X, o: Mark.O}.get(stone) for stone in stones]
        for x, o in ((most, fewest), (fewest, most))
    ]
    possible = [marks for marks in readings if _can_arise(marks, shape)]
    if len(possible) > 1:
        raise InvalidBoardError(
            f"either {names} could have begun: write X for the side that did, and O for the other"
        )
    if possible:
        return possible[0]
    referee_of(grid_of(shape)).judge(*masks(readings[0]))  # it may know a more exact reason
    raise InvalidBoardError(f"unreachable position: the sides cannot alternate from {names}")


def _can_arise(marks: Marks, shape: Shape) -> bool:
    """Whether the sides can drop these marks in turn. If that is too hard to tell, they may."""
    try:
        referee_of(grid_of(shape)).judge(*masks(marks))
    except InvalidBoardError:
        return False
    columns = [[*filter(None, marks[n :: shape.width])][::-1] for n in range(shape.width)]
    goal, waiting = tuple(map(len, columns)), [(0,) * shape.width]
    seen = set(waiting)
    while waiting and len(seen) < _MOST_STATES:
        if (heights := waiting.pop()) == goal:
            return True
        mover = Mark.O if sum(heights) % 2 else Mark.X
        for n, height in enumerate(heights):
            after = (*heights[:n], height + 1, *heights[n + 1 :])
            if columns[n][height : height + 1] == [mover] and after not in seen:
                seen.add(after)
                waiting.append(after)
    return bool(waiting)
