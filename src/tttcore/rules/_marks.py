"""The two sides, and the three ways a game can end."""

import enum

from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json
from tttcore._base.pickling import pickled_in


@pickled_in("tttcore")
class Mark(enum.Enum):
    """A side: `X`, which moves first, or `O`."""

    X = "X"
    O = "O"  # noqa: E741

    @property
    def opponent(self) -> "Mark":
        """The other side."""
        return Mark.O if self is Mark.X else Mark.X

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Mark.{self.name}"


@pickled_in("tttcore")
class Outcome(enum.Enum):
    """How a game ends: `X_WINS`, `O_WINS` or `DRAW`."""

    X_WINS = "X wins"
    O_WINS = "O wins"
    DRAW = "draw"

    @property
    def winner(self) -> Mark | None:
        """The side that won, or None for a draw."""
        if self is Outcome.DRAW:
            return None
        return Mark.X if self is Outcome.X_WINS else Mark.O

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"Outcome.{self.name}"


def win_for(mark: Mark) -> Outcome:
    return Outcome.X_WINS if mark is Mark.X else Outcome.O_WINS


def points(outcome: Outcome, mark: Mark) -> int:
    """1 if `mark` wins, -1 if it loses, and 0 for a draw."""
    return 0 if outcome is Outcome.DRAW else 1 if outcome.winner is mark else -1


def check_mark(mark: object) -> None:
    check_type(mark, Mark, "Mark.X or Mark.O")


as_json.register(Mark, str)
as_json.register(Outcome, lambda outcome: outcome.name.lower())
