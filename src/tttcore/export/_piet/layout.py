"""Stack commands as a grid of colours.

The picture is one clockwise ring with the blocks inside it. A block leaves to the right with the
number of the next one on the stack. The ring carries it down, along the bottom and up the left
side, past one *station* for each block. A station counts the number down, and turns in at zero.

    S > > > > > > > > > > v      the first block
                          v
    T > > > > > > > > v   v      T: a station
    ^   v < < < < < < <   v      a long block folds
    ^   > > > > > > > > > v
    ^                     v
    ^ < < < < < < < < < < <

The track is white, which is crossed without running anything and turns clockwise at a wall.
Everything else is black wall.
"""

import math
from collections.abc import Iterable, Sequence

from tttcore.export._piet.language import Code, code, size

Point = tuple[int, int]

WHITE, BLACK = 0xFFFFFF, 0x000000
_COLOURS = (
    (0xFFC0C0, 0xFF0000, 0xC00000),
    (0xFFFFC0, 0xFFFF00, 0xC0C000),
    (0xC0FFC0, 0x00FF00, 0x00C000),
    (0xC0FFFF, 0x00FFFF, 0x00C0C0),
    (0xC0C0FF, 0x0000FF, 0x0000C0),
    (0xFFC0FF, 0xFF00FF, 0xC000C0),
)
# A command's place here is 3 * (steps in hue) + (steps in darkness).
_COMMANDS = (
    *("", "push", "pop"),
    *("add", "subtract", "multiply"),
    *("divide", "mod", "not"),
    *("greater", "pointer", "switch"),
    *("duplicate", "roll", "in number"),
    *("in char", "out number", "out char"),
)

_STATION = code(1, "subtract", "duplicate", "not", "pointer")
_LEAVE_STATION = code("pop")
# Walls only turn the track clockwise, so the left end of a fold turns by command.
_TURN_LEFT_TWICE = code(3, "duplicate", "pointer", "duplicate", "pointer", "pop")
_STATION_HEIGHT = 7
_LEFT_MARGIN = 9  # the ring, a wall, the turn, and a white codel after it
_RIGHT_MARGIN = 3  # the turn, a wall, and the ring


def lay_out(blocks: Sequence[Code]) -> list[list[int]]:
    """The rows of the smallest picture of these blocks that is no more than 3:2."""
    blocks = [blocks[0], *(_LEAVE_STATION + block for block in blocks[1:])]

    def height_at(width: int) -> int:
        first, *others = (_fold(block, width) for block in blocks)
        return 2 * len(first) + 1 + _STATION_HEIGHT + sum(map(_height, others))

    sizes = ((width, height_at(width)) for width in range(40, 300, 2))
    width, height = min(
        ((width, height) for width, height in sizes if max(width / height, height / width) <= 1.5),
        key=math.prod,
    )
    canvas = _Canvas(width, height)
    first, *others = (_fold(block, width) for block in blocks)

    canvas.block(0, first)
    canvas.paint((), [(0, 0)])  # a program must start on a colour
    top = 2 * len(first) + 1  # the halt reaches one row above its station
    canvas.ring(top)
    canvas.halt(top)
    top += _STATION_HEIGHT
    for rows in others:
        canvas.block(top, rows)
        canvas.station(top)
        top += _height(rows)
    return canvas.rows


def _fold(block: Code, width: int) -> list[Code]:
    """The block cut into rows: an odd number, so that the last one runs to the right."""
    room = width - _LEFT_MARGIN - _RIGHT_MARGIN - 1  # the last command needs a codel to end on
    rows: list[Code] = []
    start = used = 0
    for end, instruction in enumerate(block):
        if used + instruction.size > room:
            rows.append(block[start:end])
            start, used = end, 0
        used += instruction.size
    rows.append(block[start:])
    return rows if len(rows) % 2 else [*rows, ()]


def _height(rows: Sequence[Code]) -> int:
    return max(2 * len(rows), _STATION_HEIGHT)


class _Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [[BLACK] * width for _ in range(height)]

    def ring(self, top_station: int) -> None:
        self._track((self.width - 1, y) for y in range(self.height))
        self._track((x, self.height - 1) for x in range(self.width))
        self._track((0, y) for y in range(top_station, self.height))

    def station(self, y: int) -> None:
        self.paint(_STATION, [(0, y + up) for up in range(size(_STATION), -1, -1)])

    def halt(self, y: int) -> None:
        """A bar entered at its middle. Its exits are all at its ends, where there are walls."""
        self.station(y)
        self._track([(1, y)])
        for row in self.rows[y - 1 : y + 2]:
            row[2] = _COLOURS[0][1]

    def block(self, top: int, rows: Sequence[Code]) -> None:
        turn = self.width - _RIGHT_MARGIN
        columns = range(_LEFT_MARGIN, turn)
        self._track((x, top) for x in (0, 1))
        for number, row in enumerate(rows):
            y = top + 2 * number
            self._track((x, y) for x in range(2, turn + 1))
            self.paint(row, [(x, y) for x in (reversed(columns) if number % 2 else columns)])
            if number % 2:
                self._track([(turn, y - 1)])
            elif number:
                corner = [(x, y - 2) for x in range(7, 1, -1)] + [(2, y - 1), (2, y), (3, y)]
                self.paint(_TURN_LEFT_TWICE, corner)
        self._track([(turn + 1, top + 2 * len(rows) - 2)])

    def paint(self, instructions: Code, path: Sequence[Point]) -> None:
        """Colour the start of `path` so that walking along it runs the instructions."""
        hue, darkness = path[0][1] // 2 % 6, 1  # any colour can start; this one varies by row
        colours = []
        for command, codels in instructions:
            colours += [_COLOURS[hue][darkness]] * codels
            hue_steps, darkness_steps = divmod(_COMMANDS.index(command), 3)
            hue, darkness = (hue + hue_steps) % 6, (darkness + darkness_steps) % 3
        colours.append(_COLOURS[hue][darkness])
        for (x, y), colour in zip(path[: len(colours)], colours, strict=True):
            self.rows[y][x] = colour

    def _track(self, points: Iterable[Point]) -> None:
        for x, y in points:
            self.rows[y][x] = WHITE
