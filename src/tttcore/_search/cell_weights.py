"""How much each cell matters: the weighted count of the open lines through it.

A *weight map* packs one 16-bit count per cell into an integer, so that a line's weight is added
to all of its cells at once.
"""

import functools
import struct

from tttcore._search.open_lines import OpenLines, open_lines_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position


def line_weight(needs: int, k: int) -> int:
    """A line's weight, which grows fourfold with its last marks. A cell's total fits 16 bits."""
    return int(4 ** max(0, min(k, 5) - needs)) + max(0, k - max(needs, 5))


class WeightMaps:
    """Makes and reads the weight maps of one shape."""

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
        """The weight map of these open lines."""
        weights, of_bit = 0, self._of_bit
        while lines:
            bit = lines.bit_length() - 1
            weights += of_bit[bit]
            lines ^= 1 << bit
        return weights

    def updated(self, weights: int, before: int, after: int) -> int:
        """The weight map of the lines `after`, given that of the lines `before`."""
        return weights + self.of(after & ~before) - self.of(before & ~after)

    def by_index(self, weights: int) -> tuple[int, ...]:
        return self._layout.unpack(weights.to_bytes(self._layout.size, "little"))


weight_maps_of = functools.lru_cache(maxsize=4)(WeightMaps)


def lines_that_count(grid: Grid) -> OpenLines:
    """The open lines of a shape, without any that its rule would not count."""
    if grid.is_freestyle:
        return open_lines_of(grid)
    from tttcore._search.exact_lines import exact_lines_of  # not needed at start-up

    return exact_lines_of(grid)


def cell_weights(position: Position, *, both_sides: bool = True) -> tuple[int, ...]:
    """Each cell's weight for both sides together, or for the mover alone, by index."""
    lines = lines_that_count(position.grid)
    maps = weight_maps_of(lines)
    mine, theirs, _ = lines.state_of(position)
    return maps.by_index(maps.of(mine) + (maps.of(theirs) if both_sides else 0))
