"""The order in which a full search tries its moves. It affects only the speed."""

from tttcore._search.budget import Budget
from tttcore._search.solver.open_lines import OpenLines, State
from tttcore.rules._grid import indexes

# For lines that need 1, 2, 3 and 4 marks. The defender's fours count for little, since each hands
# the attacker a mark.
_ATTACK_WEIGHTS = 6, 4.4, 2, 1.3
_DEFENCE_WEIGHTS = 2, 1, 2.2, 0.5
_DECAY = 1.6
"""What each further mark that a line needs divides its weight by."""


class MoveOrder:
    """Weighs a cell by the open lines through it, and caches the weight of each set of lines."""

    def __init__(self, lines: OpenLines, budget: Budget) -> None:
        self._lines = lines
        self._spend = budget.spend
        self._of_attack: dict[int, float] = budget.new_dict()
        self._of_defence: dict[int, float] = budget.new_dict()

    def ranked(self, state: State, moves: int) -> list[int]:
        """The `moves` that lie on an open line, heaviest first. `state` is the attacker's."""
        attack, defence, _ = state
        through, of_attack, of_defence = self._lines.through, self._of_attack, self._of_defence
        self._spend(moves.bit_count() // 8)
        weight = {}
        for move in indexes(moves):
            own, other = attack & through[move], defence & through[move]
            if own or other:
                try:
                    weight[move] = of_attack[own] + of_defence[other]
                except KeyError:
                    of_attack[own] = self._weight(own, _ATTACK_WEIGHTS)
                    of_defence[other] = self._weight(other, _DEFENCE_WEIGHTS)
                    weight[move] = of_attack[own] + of_defence[other]
        return sorted(weight, key=weight.__getitem__, reverse=True)

    def _weight(self, lines: int, weights: tuple[float, ...]) -> float:
        total, weight = 0.0, 0.0
        for number, band in enumerate(self._lines.bands):
            weight = weights[number] if number < len(weights) else weight / _DECAY
            total += weight * (lines & band).bit_count()
        return total
