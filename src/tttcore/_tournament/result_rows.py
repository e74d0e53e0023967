"""The rows of a tournament's tables: a player's standing, and its forfeits."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import attrs

from tttcore._base.pickling import pickled_in


def uncompared(default: object, *, repr: bool = False) -> Any:
    """A field that is not compared: it follows from those that are, or varies from run to run."""
    return attrs.field(default=default, eq=False, repr=repr, kw_only=True)


@pickled_in("tttcore")
@attrs.frozen
class Standing:
    """How the player called `name` did in a tournament.

    `score` is its mean against the others, with 1 for a win and 1/2 for a draw. `interval` is the
    score's 95% confidence interval, and `margin` is the largest 95% margin of error for that many
    games. `elo` is its rating, where the average player has 0, with a 95% `elo_margin`. `wins`,
    `draws` and `losses` count its games against others, and the losses include its `forfeits`.
    """

    name: str
    score: Fraction
    margin: float
    interval: tuple[float, float] = uncompared((0.0, 1.0))
    elo: float = uncompared(0.0, repr=True)
    elo_margin: float = uncompared(0.0, repr=True)
    wins: int = uncompared(0)
    draws: int = uncompared(0)
    losses: int = uncompared(0)
    forfeits: int = uncompared(0)


@pickled_in("tttcore")
@attrs.frozen
class Forfeit:
    """The number of `games` that the player called `name` forfeited in the same way.

    `ending` is "time" or "error", and `reason` says what went wrong in the first such game.
    """

    name: str
    ending: str
    games: int
    reason: str


def with_ranks(ranking: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing after its place, which equal scores share."""
    scores = [standing.score for standing in ranking]
    return [(scores.index(standing.score) + 1, standing) for standing in ranking]
