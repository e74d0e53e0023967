"""How much each cell matters: the weighted count of the open lines through it.

A *heat map* packs one 16-bit count per cell into an integer, so that a line's weight is added to
all of its cells at once.
"""

import functools
import struct

from tttcore._search.open_lines import OpenLines, open_lines_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position


def line_weight(needs: int, k: int) -> int:
    """Grows fourfold with each of a line's last marks. No cell's total can pass 16 bits."""
    return int(4 ** max(0, min(k, 5) - needs)) + max(0, k - max(needs, 5))


class Heat:
    """Makes and reads the heat maps of one shape."""

    def __init__(self, lines: OpenLines) -> None:
        grid = lines.grid
        spread = [sum(1 << 16 * index for index in indexes(line)) for line in grid.lines]
        self._of_bit = [
            cells * line_weight(needs, lines.k)
            for needs in range(1, lines.k + 1)
            for cells in spread
        ]
        self._layout = struct.Struct(f"<{grid.size}H")

    def of(self, lines: int) -> int:
        """The heat map of these open lines."""
        heat, of_bit = 0, self._of_bit
        while lines:
            bit = lines.bit_length() - 1
            heat += of_bit[bit]
            lines ^= 1 << bit
        return heat

    def updated(self, heat: int, before: int, after: int) -> int:
        """The heat map of the lines `after`, given that of the lines `before`."""
        return heat + self.of(after & ~before) - self.of(before & ~after)

    def by_index(self, heat: int) -> tuple[int, ...]:
        return self._layout.unpack(heat.to_bytes(self._layout.size, "little"))


heat_of = functools.lru_cache(maxsize=4)(Heat)


def cell_weights(position: Position) -> tuple[int, ...]:
    """Both sides' heat together, by index."""
    lines = open_lines_of(position.grid)
    heat = heat_of(lines)
    mine, theirs, _ = lines.state_of(position)
    return heat.by_index(heat.of(mine) + heat.of(theirs))
