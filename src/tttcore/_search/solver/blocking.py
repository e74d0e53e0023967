"""Proofs without search that the defender can block every line: by potential, or by pairing."""

import functools
from itertools import combinations

from tttcore._search.budget import Budget
from tttcore._search.solver.open_lines import OpenLines
from tttcore.rules._grid import indexes

_SPARE_STEPS = 15


def potential(lines: OpenLines, attack: int) -> float:
    """The Erdős-Selfridge potential: a line that needs n marks weighs 2⁻ⁿ. The float is exact.

    The defender can block every line if it is below 1, or below ½ with the attacker to move.
    """
    total = 0
    for band in lines.bands:
        total = 2 * total + (attack & band).bit_count()
    return total / (1 << lines.k)


class Pairing:
    """Looks for disjoint pairs of cells such that every line holds a pair."""

    def __init__(self, lines: OpenLines, budget: Budget) -> None:
        self._lines = lines
        self._spend = budget.spend
        self._steps_left = 0

    def cells(self, attack: int, free: int, backtracks: int) -> int | None:
        """The paired cells, or None if it finds no pairing.

        It pairs the fullest line first, and tries the second-best pair up to `backtracks` times.
        """
        if attack & self._lines.needing_at_most[1]:
            return None
        steps = self._steps_left = free.bit_count() + _SPARE_STEPS
        paired = self._extend(attack, free, backtracks)
        self._spend((steps - self._steps_left) // 2)
        return paired

    def _extend(self, attack: int, free: int, backtracks: int) -> int | None:
        if not attack:
            return 0
        if not self._steps_left:
            return None
        self._steps_left -= 1
        if not self._steps_left % 64:
            self._spend(0)  # a long pairing on a large board must notice the time too
        lines = self._lines
        through = lines.through
        no_spare, one_spare = lines.needing_at_most[2], lines.needing_at_most[3]
        fullest = lines.cells_of[(attack & -attack).bit_length() - 1]
        options = []
        for a, b, pair in _pairs(fullest & free):
            on_a, on_b = attack & through[a], attack & through[b]
            # A line with only half of the pair has one cell fewer to offer.
            halved = on_a ^ on_b
            if not halved & no_spare:
                harm = halved.bit_count() + (halved & one_spare).bit_count()
                options.append((harm - 3 * (on_a & on_b).bit_count(), pair, on_a | on_b, halved))
        options.sort()
        for _, pair, touched, halved in options[:2]:
            rest = self._extend(attack ^ touched | halved >> lines.band, free ^ pair, backtracks)
            if rest is not None:
                return rest | pair
            if not (halved and backtracks):
                break
            backtracks -= 1
        return None


@functools.lru_cache(maxsize=2048)
def _pairs(cells: int) -> list[tuple[int, int, int]]:
    return [(a, b, 1 << a | 1 << b) for a, b in combinations(indexes(cells), 2)]
