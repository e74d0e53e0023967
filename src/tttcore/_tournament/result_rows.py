"""The rows of a tournament's tables: a player's standing, and its forfeits."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import attrs

from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in


def uncompared(default: object, *, repr: bool = False) -> Any:
    """A field that is not compared: it follows from those that are, or varies from run to run."""
    return attrs.field(default=default, eq=False, repr=repr, kw_only=True)


@pickled_in("tttcore")
@attrs.frozen
class Standing:
    """A strategy's mean `score` against the others (win 1, draw 1/2), and its 95% `margin`.

    `margin` is the widest that so many games can give. `interval` is the 95% interval of the
    score that the games did give. `elo` has a mean of 0 over the field, and a 95% `elo_margin`.
    `wins`, `draws` and `losses` count the games played against others; `forfeits` are among the
    losses.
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
    """The player `name` lost so many `games` by one `ending`, "time" or "error".

    `reason` is that of the first of them.
    """

    name: str
    ending: str
    games: int
    reason: str


for _class in (Standing, Forfeit):
    as_json.register(_class, lambda one: fields_as_json(one, *attrs.fields_dict(type(one))))


def with_ranks(ranking: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing after its place, which equal scores share."""
    scores = [standing.score for standing in ranking]
    return [(scores.index(standing.score) + 1, standing) for standing in ranking]
