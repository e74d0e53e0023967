"""The rules: the two sides, the board's size, its winning lines, and how a game ends.

X moves first and the sides alternate. The first to hold `k` or more cells in a row, column or
diagonal wins at once. A full board without such a line is a draw. That is the default `Rule`.
"""

from tttcore._base.builds import prefer_compiled
from tttcore.rules._marks import Mark, Outcome
from tttcore.rules._rule import Rule
from tttcore.rules._shape import Shape

__all__ = ["Mark", "Outcome", "Rule", "Shape"]

prefer_compiled(__name__, __path__)
