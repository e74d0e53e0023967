"""The result of a tournament, and its CSV and page. report.html lays out the page."""

import functools
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import attrs

from tttcore._base import files, formats
from tttcore._base.files import FilePath, text_cell, write_rows
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, fields_as_json, json_keys
from tttcore._base.numbers import score
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board
from tttcore._model.odds import Odds
from tttcore._tournament.ratings import Results
from tttcore.records import Record, save
from tttcore.records._page import game_data, rule_text, template
from tttcore.rules import Shape

_COUNTS = ("wins", "draws", "losses", "forfeits")
_HEADER = ("rank", "name", "score", "score_low", "score_high", "elo", "elo_margin", *_COUNTS)


@json_keys("name", "score", "margin", "interval", "elo", "elo_margin", *_COUNTS)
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
    interval: tuple[float, float] = attrs.field(default=(0.0, 1.0), kw_only=True, repr=False)
    elo: float = attrs.field(default=0.0, kw_only=True)
    elo_margin: float = attrs.field(default=0.0, kw_only=True)
    wins: int = attrs.field(default=0, kw_only=True, repr=False)
    draws: int = attrs.field(default=0, kw_only=True, repr=False)
    losses: int = attrs.field(default=0, kw_only=True, repr=False)
    forfeits: int = attrs.field(default=0, kw_only=True, repr=False)


@json_keys("name", "ending", "games", "reason", "board")
@pickled_in("tttcore")
@attrs.frozen
class Forfeit:
    """The number of `games` that the player called `name` forfeited through one cause.

    `ending` is "time" or "error", and `reason` says what went wrong in the first such game, which
    had reached `board`. That is None in a result that was stored without it.
    """

    name: str
    ending: str
    games: int
    reason: str
    board: Board | None = attrs.field(default=None, kw_only=True)


def with_ranks(ranking: Sequence[Standing]) -> list[tuple[int, Standing]]:
    """Each standing after its place, which equal scores share."""
    scores = [standing.score for standing in ranking]
    return [(scores.index(standing.score) + 1, standing) for standing in ranking]


@pickled_in("tttcore", state=("_unscored",))
@attrs.frozen
class Tournament:
    """The result of a tournament on boards of one `shape`.

    `results` maps (X's name, O's name) to that pair's odds, and `ranking` lists the players, best
    first. `failures` maps the name of each player that dropped out to the reason. `forfeits`
    lists the games that were lost to others on time or by an error. `==` leaves out `notes`.
    """

    results: Mapping[tuple[str, str], Odds]
    ranking: tuple[Standing, ...]
    failures: Mapping[str, str]
    seed: int | None
    """The seed that repeats the sampled games; None if there were none."""
    shape: Shape | None = attrs.field(default=None, kw_only=True, repr=False)
    seconds: float | None = attrs.field(default=None, kw_only=True, repr=False)
    """Each move's budget, if it was refereed with one."""
    clock: tuple[float, float] | None = attrs.field(default=None, kw_only=True, repr=False)
    """Each side's seconds for a game, and the increment, if it had a clock."""
    time_factors: Mapping[str, float] = attrs.field(default=FrozenMap({}), kw_only=True, repr=False)
    """By name, the share of that time which a player had, where it was set."""
    distinct_games: int | None = attrs.field(default=None, kw_only=True, repr=False)
    """How many of the `records` differ in their players or moves."""
    records: Sequence[Record] = attrs.field(default=(), kw_only=True, repr=False, hash=False)
    """Every game that counts, pair by pair. They wait on disk until they are asked for."""
    forfeits: tuple[Forfeit, ...] = attrs.field(default=(), kw_only=True, repr=False)
    output: Mapping[str, str] = attrs.field(default=FrozenMap({}), kw_only=True, repr=False)
    """The start and the end of what each player printed, if it was refereed."""
    notes: tuple[str, ...] = attrs.field(default=(), kw_only=True, repr=False, eq=False)
    """What went otherwise than asked, though the result stands."""
    is_complete: bool = attrs.field(default=True, kw_only=True, repr=False)
    """False for the result so far, at Ctrl-C."""
    _unscored: tuple[str, ...] | None = attrs.field(default=None, init=False, eq=False, repr=False)
    """The players of whom a note says that they had no opponent. Old pickles have only the note."""

    def __attrs_post_init__(self) -> None:
        for name in ("results", "failures", "output", "time_factors"):
            object.__setattr__(self, name, FrozenMap(getattr(self, name)))

    def save(self, path: FilePath) -> None:
        """Write a report (`.html`), the standings (`.csv`) or the games (`.jsonl`, `.sgf`)."""
        if formats.format_of(path, "standings"):
            formats.check_replaceable(path, "standings")
        if formats.is_named(path, "csv"):
            if (unscored := self._unscored) is None:
                unscored = tuple(one.split()[0] for one in self.notes if " has no opponent" in one)
            _write_csv(path, self.ranking, [*self.failures, *unscored])
        elif formats.is_named(path, "html"):
            _write_page(path, self)
        elif formats.format_of(path, "games"):
            if not self.records:  # saving them would only empty the file
                raise ValueError("there are no games to save: ask the tournament for some `games`")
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


def _write_csv(path: FilePath, ranking: Sequence[Standing], left_out: Iterable[str]) -> None:
    rows = [_row(*ranked) for ranked in with_ranks(ranking)]
    # A student who was left out must not be missing from the marks.
    rows += [["", text_cell(name), *[""] * len(_HEADER[2:])] for name in left_out]
    write_rows(path, [_HEADER, *rows])


def _row(rank: int, standing: Standing) -> list[object]:
    scores = (float(standing.score), *standing.interval)
    return [
        rank,
        text_cell(standing.name),
        *(f"{score:.4f}" for score in scores),
        *(f"{elo:z.1f}" for elo in (standing.elo, standing.elo_margin)),
        *(getattr(standing, count) for count in _COUNTS),
    ]


def _write_page(path: FilePath, result: Tournament) -> None:
    records = result.records
    # A saved file is in the order that the games ended, and `analyze --game` must find the same.
    labels = records.store.labels() if hasattr(records, "store") else itertools.count(1)
    page = template("tttcore._tournament", "report.html").generate(
        attrs.asdict(result, recurse=False),
        rule=result.shape and rule_text(result.shape),
        ranked=with_ranks(result.ranking),
        names=[standing.name for standing in result.ranking],
        score_against=functools.partial(_score_against, result.results),
        has_exact_pairs=any(odds.samples is None for odds in result.results.values()),
        game_count=len(records),
        games=(game_data(one) | {"number": n} for one, n in zip(records, labels, strict=False)),
    )
    files.write(path, (piece.encode(errors="replace") for piece in page))


def _score_against(results: Results, name: str, other: str) -> Fraction | None:
    """The player's mean score with both marks, or None if the two did not meet."""
    as_x, as_o = results.get((name, other)), results.get((other, name))
    scores = [score(as_x.x, as_x.draw)] if as_x else []
    scores += [score(as_o.o, as_o.draw)] if as_o else []
    return sum(scores, Fraction()) / len(scores) if scores and name != other else None
