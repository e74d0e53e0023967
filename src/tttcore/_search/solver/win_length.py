"""A depth-limited search for a forced win, which finds a win's exact length.

docs/internals/solver.md says why each shortcut is sound.
"""

from collections.abc import Iterator

from tttcore._search.budget import Budget
from tttcore._search.solver.blocking import Pairing, potential
from tttcore._search.solver.move_order import MoveOrder
from tttcore._search.solver.open_lines import OpenLines
from tttcore.rules._position import Symmetries, fixing


class WinLengthSearch:
    """A depth-first search. `moves` counts the attacker's own remaining moves."""

    def __init__(self, lines: OpenLines, budget: Budget) -> None:
        self._lines = lines
        self._spend = budget.spend
        self._pairing = Pairing(lines, budget)
        self._ordered = MoveOrder(lines, budget).ranked
        self._table: dict[tuple[int, int, int, int], bool] = budget.new_dict()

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
        self._spend()

        wins = False
        if potential(lines, attack) >= 1 / 2 and self._pairing.cells(attack, free, 0) is None:
            for move, symmetries_left in self._candidates(attack, defence, free, symmetries):
                after = lines.play(attack, defence, free, move)
                if not self.defence_holds(*after, moves - 1, symmetries_left):
                    wins = True
                    break
        self._table[key] = wins
        return wins

    def defence_holds(
        self, defence: int, attack: int, free: int, moves: int, symmetries: Symmetries
    ) -> bool:
        """Whether the defender, who is to move, can stop the attacker."""
        lines = self._lines
        attack &= lines.needing_at_most[moves]
        if defence & lines.needing_at_most[1] or potential(lines, attack) < 1:
            return True
        self._spend()
        for move, symmetries_left in self._candidates(defence, attack, free, symmetries):
            if not self.attack_wins(
                *lines.play(defence, attack, free, move), moves, symmetries_left
            ):
                return True
        return False

    def _candidates(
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
        for move in self._ordered((mine, theirs, free), free):
            self._spend()
            through = (mine | theirs) & lines.through[move]
            dominated = any(through & better == through for better in tried)
            if not dominated and move not in mirrored:
                yield move, fixing(symmetries, move)
            tried.append(through)
            mirrored.update(symmetry[move] for symmetry in symmetries)
