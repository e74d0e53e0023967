"""Can the attacker force a win within so many moves? A depth-first proof over open lines.

docs/architecture.md says why each shortcut is sound.
"""

import functools
import math
from collections.abc import Iterator
from itertools import combinations

from tttcore._search.allowance import Allowance
from tttcore._search.open_lines import OpenLines
from tttcore.rules._grid import indexes

TABLE_BYTES = 256 * 2**20
_ENTRY_OVERHEAD_BYTES = 250

Symmetries = list[tuple[int, ...]]
"""The rotations and reflections that leave a position as it is."""


class Prover:
    """One search's table and limit. `moves` counts the attacker's own remaining moves."""

    def __init__(self, lines: OpenLines, allowance: Allowance) -> None:
        self._lines = lines
        self._allowance = allowance
        self._table: dict[tuple[int, int, int, int], bool] = {}
        entry_bytes = _ENTRY_OVERHEAD_BYTES + 3 * len(lines.cells_of) // 8
        self._capacity = TABLE_BYTES // entry_bytes
        self._indexes = functools.lru_cache(maxsize=4096)(indexes)
        self._marks_by_band = list(zip(lines.bands, reversed(range(lines.k)), strict=True))

    def attack_wins(
        self, attack: int, defence: int, free: int, moves: int, symmetries: Symmetries
    ) -> bool:
        """Whether the attacker, who is to move, can force a win."""
        lines = self._lines
        attack &= lines.needing_at_most[moves]
        if not attack:
            return False
        if attack & lines.needing_at_most[1]:
            return True
        defence &= lines.needing_at_most[moves - 1]
        key = attack, defence, free, moves
        if key in self._table:
            return self._table[key]
        self._allowance.spend()

        wins = False
        if not self._can_be_blocked(attack, free):
            for move, symmetries_left in self.candidates(attack, defence, free, symmetries):
                after = lines.play(attack, defence, free, move)
                if not self.defence_holds(*after, moves - 1, symmetries_left):
                    wins = True
                    break
        if len(self._table) >= self._capacity:
            self._table.clear()
        self._table[key] = wins
        return wins

    def defence_holds(
        self, defence: int, attack: int, free: int, moves: int, symmetries: Symmetries
    ) -> bool:
        """Whether the defender, who is to move, can stop the attacker."""
        lines = self._lines
        attack &= lines.needing_at_most[moves]
        if defence & lines.needing_at_most[1] or self._potential(attack) < 1 << lines.k:
            return True
        self._allowance.spend()
        for move, symmetries_left in self.candidates(defence, attack, free, symmetries):
            if not self.attack_wins(
                *lines.play(defence, attack, free, move), moves, symmetries_left
            ):
                return True
        return False

    def candidates(
        self, mine: int, theirs: int, free: int, symmetries: Symmetries
    ) -> Iterator[tuple[int, Symmetries]]:
        """The moves worth trying, likeliest first, each with the symmetries that it keeps."""
        lines = self._lines
        if threats := lines.wins(theirs, free):
            if threats.bit_count() == 1:  # against two, no move helps
                yield threats.bit_length() - 1, []
            return
        tried: list[int] = []
        mirrored: set[int] = set()
        for move in self._by_urgency(mine, theirs, free):
            through = (mine | theirs) & lines.through[move]
            dominated = any(through & better == through for better in tried)
            if not dominated and move not in mirrored:
                yield move, [symmetry for symmetry in symmetries if symmetry[move] == move]
            tried.append(through)
            mirrored.update(symmetry[move] for symmetry in symmetries)

    def _by_urgency(self, mine: int, theirs: int, free: int) -> list[int]:
        """The free cells on open lines, those on the most and fullest lines first."""
        # The weights were tuned on the benchmark's shapes; they affect only the speed.
        weighted = [
            (side & band, weight * 3**marks)
            for side, weight in ((mine, 3), (theirs, 2))
            for band, marks in self._marks_by_band
            if side & band
        ]
        ranked = []
        for move in self._indexes(free):
            through, urgency = self._lines.through[move], 0
            for lines, weight in weighted:
                urgency += (lines & through).bit_count() * weight
            if urgency:
                ranked.append((-urgency, move))
        return [move for _, move in sorted(ranked)]

    def _potential(self, lines: int) -> int:
        """The Erdős-Selfridge potential: each line counts 1, doubled for every mark in it."""
        total = 0
        for band, marks in self._marks_by_band:
            total += (lines & band).bit_count() << marks
        return total

    def _can_be_blocked(self, attack: int, free: int) -> bool:
        """Whether the defender, moving second, has a simple plan that stops every line."""
        lines = self._lines
        if self._potential(attack) < 1 << lines.k - 1:
            return True
        # Pair up cells so that every line holds a pair, neediest line first.
        while attack:
            if attack & lines.needing_at_most[1]:
                return False
            neediest = lines.cells_of[(attack & -attack).bit_length() - 1]
            best = -math.inf
            for a, b in combinations(self._indexes(neediest & free), 2):
                on_a, on_b = attack & lines.through[a], attack & lines.through[b]
                gain = 2 * (on_a & on_b).bit_count() - (on_a ^ on_b).bit_count()
                if gain > best:
                    best, pair, touched, halved = gain, 1 << a | 1 << b, on_a | on_b, on_a ^ on_b
            # A line with only half of the pair has one cell fewer to offer.
            attack = attack ^ touched | halved >> lines.band
            free ^= pair
        return True
