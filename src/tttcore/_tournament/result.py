"""The result of a tournament, and how it is saved."""

import os
from collections.abc import Mapping, Sequence

import attrs

from tttcore._base import formats
from tttcore._base.files import FilePath
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._model.odds import Odds
from tttcore._tournament.report.csv_columns import write_csv
from tttcore._tournament.result_rows import Forfeit, Standing, uncompared
from tttcore.records import Record, save
from tttcore.rules import Shape

NO_OPPONENT = " has no opponent, so it gets no score"
"""Follows a player's name in a note."""


@pickled_in("tttcore")
@attrs.frozen
class Tournament:
    """The result of a tournament on boards of one `shape`.

    `results` maps (X's name, O's name) to that pair's odds, and `ranking` lists the players, best
    first. `failures` maps the name of each player that dropped out to the reason. `forfeits`
    lists the games that were lost on time or by an error.
    """

    results: Mapping[tuple[str, str], Odds]
    ranking: tuple[Standing, ...]
    failures: Mapping[str, str]
    seed: int | None
    """The seed that repeats the sampled games; None if there were none."""
    shape: Shape | None = uncompared(None)  # noqa: RUF009
    seconds: float | None = uncompared(None)
    """Each move's budget, if it was refereed with one."""
    clock: tuple[float, float] | None = uncompared(None)
    """Each side's seconds for a game, and the increment, if it had a clock."""
    time_factors: Mapping[str, float] = uncompared(FrozenMap({}))
    """By name, the share of that time which a player had, where it was set."""
    distinct_games: int | None = uncompared(None)
    """How many of the `records` differ in their players or moves."""
    records: Sequence[Record] = uncompared(())
    """Every game that counts, pair by pair. They wait on disk until they are asked for."""
    forfeits: tuple[Forfeit, ...] = uncompared(())
    output: Mapping[str, str] = uncompared(FrozenMap({}))
    """The start and the end of what each player printed, if it was refereed."""
    notes: tuple[str, ...] = uncompared(())
    """What went otherwise than asked, though the result stands."""
    is_complete: bool = uncompared(True)
    """False for the result so far, at Ctrl-C."""

    def __attrs_post_init__(self) -> None:
        for name in ("results", "failures", "output", "time_factors"):
            object.__setattr__(self, name, FrozenMap(getattr(self, name)))

    def save(self, path: FilePath) -> None:
        """Write a report (`.html`), the standings (`.csv`) or the games (`.jsonl`, `.sgf`)."""
        if formats.is_named(path, "csv"):
            notes = (note for note in self.notes if note.endswith(NO_OPPONENT))
            unscored = [note.removesuffix(NO_OPPONENT) for note in notes]
            write_csv(path, self.ranking, [*self.failures, *unscored])
        elif formats.is_named(path, "html"):
            from tttcore._tournament.report.page import write_page  # it is slow to import

            write_page(path, **attrs.asdict(self, recurse=False))
        elif formats.format_of(path, "games"):
            save(self.records, path)
        else:
            endings = f"{formats.endings('standings')}, {formats.endings('games', reading=True)}"
            raise ValueError(f"{os.fspath(path)} must end in one of {endings}")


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
        **fields_as_json(result, "seconds", "clock", "time_factors", "forfeits", "distinct_games"),
        "games": len(result.records),
        "complete": result.is_complete,
    }
