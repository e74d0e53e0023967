"""The rules that a game can be played under."""

import enum

from tttcore._base.json_form import as_json
from tttcore._base.pickling import pickled_in


@pickled_in("tttcore")
class Rule(enum.Enum):
    """Which moves are legal, and what ends the game. It is part of a `Shape`."""

    # Each value names the module of its referee, such as `_misere.py`.
    FREESTYLE = "freestyle"
    """k or more in a row wins. This is tic-tac-toe, and the default."""
    EXACT = "exact"
    """Exactly k in a row wins. A longer row is nothing, and play goes on."""
    MISERE = "misere"
    """Whoever makes k or more in a row loses."""
    GRAVITY = "gravity"
    """A mark falls to the lowest free cell of its column, as in Connect Four."""
    RENJU = "renju"
    """k is 5. X needs exactly five, and may not make six, two fours or two threes."""

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"Rule.{self.name}"


as_json.register(Rule, str)
