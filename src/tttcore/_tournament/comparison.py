"""The result of comparing two players."""

from collections.abc import Sequence

import attrs

from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._tournament.pentanomial import Decision
from tttcore._tournament.result_rows import uncompared
from tttcore.records import Record


@pickled_in("tttcore")
@attrs.frozen
class Comparison:
    """How the player called `new` did against the one called `old`.

    `elo` is new minus old, within ±1200, and `interval` is its 95% interval. `pairs` counts the
    pairs of games in which new scored 0, 1/2, 1, 3/2 and 2. `decision` is "stronger",
    "not-stronger", or None if the games did not tell.

    A result that was computed has no pairs, and both ends of its interval are `elo`.
    """

    new: str
    old: str
    elo: float
    interval: tuple[float, float]
    pairs: tuple[int, ...]
    decision: Decision
    llr: float | None = uncompared(None)
    """The log-likelihood ratio of the sequential test, which stops at ±2.94; None without one."""
    seed: int | None = uncompared(None)
    """The seed that repeats the games; None if the result was computed."""
    records: Sequence[Record] = uncompared(())
    """The games that count, pair by pair, with new as X first."""
    notes: tuple[str, ...] = uncompared(())
    """Warnings, such as that games were forfeited or only repeated."""


@as_json.register
def _as_json(result: Comparison) -> dict[str, object]:
    names = "new", "old", "elo", "interval", "pairs", "decision", "llr", "seed", "notes"
    return {**fields_as_json(result, *names), "games": len(result.records)}
