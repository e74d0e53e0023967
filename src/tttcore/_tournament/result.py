"""What a tournament comes to."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import attrs

from tttcore._base import formats
from tttcore._base.files import FilePath
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._model.odds import Odds
from tttcore.rules import Shape

if TYPE_CHECKING:
    from tttcore.records import Record


def _detail(default: object, *, repr: bool = False) -> Any:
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
    interval: tuple[float, float] = _detail((0.0, 1.0))
    elo: float = _detail(0.0, repr=True)
    elo_margin: float = _detail(0.0, repr=True)
    wins: int = _detail(0)
    draws: int = _detail(0)
    losses: int = _detail(0)
    forfeits: int = _detail(0)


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


@pickled_in("tttcore")
@attrs.frozen
class Tournament:
    """The `results` by (X's name, O's name), and `failures`: why each absentee dropped out."""

    results: Mapping[tuple[str, str], Odds]
    ranking: tuple[Standing, ...]
    failures: Mapping[str, str]
    seed: int | None
    """The seed that repeats the sampled games; None if there were none."""
    shape: Shape | None = _detail(None)  # noqa: RUF009
    seconds: float | None = _detail(None)
    """Each move's budget, if it was refereed."""
    records: "Sequence[Record]" = _detail(())  # noqa: RUF009
    """Every game that counts, pair by pair. They wait on disk until they are asked for."""
    forfeits: tuple[Forfeit, ...] = _detail(())
    output: Mapping[str, str] = _detail(FrozenMap({}))
    """The start and the end of what each player printed, if it was refereed."""
    notes: tuple[str, ...] = _detail(())
    """What went otherwise than asked, though the result stands."""
    is_complete: bool = _detail(True)
    """False for the result so far, at Ctrl-C."""

    def __attrs_post_init__(self) -> None:
        for name in ("results", "failures", "output"):
            object.__setattr__(self, name, FrozenMap(getattr(self, name)))

    def save(self, path: FilePath) -> None:
        """Write a report (`.html`), the standings (`.csv`) or the games (`.jsonl`, `.sgf`)."""
        if found := formats.format_of(path, "standings"):
            from tttcore._tournament import report

            (report.write_csv if found.name == "csv" else report.write_page)(self, path)
        elif formats.format_of(path, "games"):
            from tttcore import records

            records.save(self.records, path)
        else:
            endings = f"{formats.endings('standings')}, {formats.endings('games', reading=True)}"
            raise ValueError(f"{os.fspath(path)} must end in one of {endings}")


for _class in (Standing, Forfeit):
    as_json.register(_class, lambda one: fields_as_json(one, *attrs.fields_dict(type(one))))


@as_json.register
def _as_json(result: Tournament) -> dict[str, object]:
    return {
        "shape": result.shape and str(result.shape),
        "seed": result.seed,
        "results": [
            {"x": x, "o": o, "odds": as_json(odds)} for (x, o), odds in result.results.items()
        ],
        "ranking": as_json(result.ranking),
        "failures": [{"name": name, "reason": why} for name, why in result.failures.items()],
        **fields_as_json(result, "seconds", "forfeits"),
        "games": len(result.records),
        "complete": result.is_complete,
    }
