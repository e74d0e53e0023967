"""The tournament's page. The tables are written here; report.js lists the games."""

import html
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tttcore._base import files
from tttcore._base.files import FilePath
from tttcore._base.text import counted, percent
from tttcore._tournament.game_store import Records
from tttcore._tournament.report.spreadsheet import with_ranks
from tttcore.records._page import asset, document
from tttcore.records._page.data import game_data
from tttcore.records._record import Record

if TYPE_CHECKING:
    from tttcore._tournament.api import Standing, Tournament

_PACKAGE = "tttcore._tournament.report"
_ENDINGS = {"time": "out of time", "error": "error"}


def write_page(result: "Tournament", path: FilePath) -> None:
    # The file is in the order that the games ended, and `analyze --game` must find the same one.
    labels = result.records.labels() if isinstance(result.records, Records) else itertools.count(1)
    games = map(_game_data, result.records, labels)
    style, script = asset("report.css", _PACKAGE), asset("report.js", _PACKAGE)
    page = document("Tournament", "\n".join(_body(result)), games, style=style, script=script)
    files.write(path, (piece.encode(errors="replace") for piece in page))


def _game_data(record: Record, number: int) -> dict[str, Any]:
    data = game_data(record) | {"number": number}
    data.pop("tags", None)  # the others only serve to resume a tournament
    if opening := record.tags.get("opening"):
        data["tags"] = [("Moves given as the opening", opening)]
    return data


def _body(result: "Tournament") -> Iterator[str]:
    yield f'<h1>Tournament</h1>\n<p class="muted">{" &middot; ".join(_facts(result))}</p>'
    stopped = [] if result.is_complete else ["It was stopped early: these are the results so far."]
    for note in (*stopped, *result.notes):
        yield f'<p class="text note">{html.escape(note)}</p>'
    if result.ranking:
        yield _ranking(result)
        yield _cross_table(result)
    if result.forfeits:
        rows = (
            [
                _player(one.name),
                _cell(_ENDINGS.get(one.ending, one.ending), "words"),
                _cell(f"{one.games:,}"),
                _cell(one.reason, "reason"),
            ]
            for one in result.forfeits
        )
        yield _table("Forfeits", ["Player", "Cause", "Games", "First reason"], rows)
    if result.failures:
        absent = (
            [_cell(name, "words"), _cell(why, "reason")] for name, why in result.failures.items()
        )
        yield _table("Left out", ["Player", "Reason"], absent)
    yield asset("games.html", _PACKAGE) + asset("viewer.html")
    if result.output:
        yield "<h2>What the players printed</h2>"
    for name, text in result.output.items():
        yield (
            f'<details class="card"><summary>{html.escape(name)}</summary>'
            f'<pre class="text">{html.escape(text)}</pre></details>'
        )


def _facts(result: "Tournament") -> Iterator[str]:
    yield f"{len(result.ranking)} ranked"
    if shape := result.shape:
        yield f"{shape.width}&times;{shape.height}, {shape.k} in a row"
    if games := len(result.records):
        yield counted(games, "game")
    if result.seconds is not None:
        yield f"{result.seconds:g} s a move"
    if result.seed is not None:
        yield f"seed {html.escape(str(result.seed))}"


def _ranking(result: "Tournament") -> str:
    counts = ["Wins", "Draws", "Losses", "Forfeits"] if len(result.records) else []
    rows = (
        [_cell(rank), _player(one.name), *_estimates(one)]
        + [_cell(f"{getattr(one, count.lower()):,}") for count in counts]
        for rank, one in with_ranks(result)
    )
    legend = "A win scores 1 and a draw &frac12;. Intervals and &plusmn; are at 95%."
    if counts and any(odds.samples is None for odds in result.results.values()):
        legend += " The counts leave out the pairs that were computed exactly rather than played."
    return _table(
        "Ranking", ["#", "Player", "Elo", "Score", "Score interval", *counts], rows, legend
    )


def _estimates(standing: "Standing") -> list[str]:
    score = float(standing.score)
    low, high = standing.interval
    elo = f"{standing.elo:z.0f}"
    margin = f" <small>&plusmn;{standing.elo_margin:.0f}</small>" if standing.elo_margin else ""
    span = f"{low:.1%}&ndash;{high:.1%}" if low < high else "exact"
    bar = f'<span class="bar" style="--low:{low:.1%};--score:{score:.1%};--high:{high:.1%}"></span>'
    return [
        f"<td>{elo}{margin}</td>",
        _cell(percent(standing.score)),
        f"<td><small>{span}</small>{bar}</td>",
    ]


def _cross_table(result: "Tournament") -> str:
    names = [standing.name for standing in result.ranking]
    rows = (
        [_cell(number), _player(name), *(_meeting(result, name, other) for other in names)]
        for number, name in enumerate(names, start=1)
    )
    heads = [f'<span title="{html.escape(name)}">{at}</span>' for at, name in enumerate(names, 1)]
    legend = "The row's score against the column, with both marks. Choose one to see its games."
    return _table("Cross-table", ["#", "Player", *heads], rows, legend)


def _meeting(result: "Tournament", name: str, other: str) -> str:
    as_x, as_o = result.results.get((name, other)), result.results.get((other, name))
    scores = [as_x.x + as_x.draw / 2] if as_x else []
    scores += [as_o.o + as_o.draw / 2] if as_o else []
    if name == other or not scores:
        return '<td class="meeting muted">&middot;</td>'
    score = sum(scores) / len(scores)
    tint = f"--tint:var(--{'good' if score > 0.5 else 'x'});--strength:{abs(score - 0.5) * 0.7:.0%}"
    return f'<td class="meeting" style="{tint}">{_link(percent(score), name, other)}</td>'


def _player(name: str) -> str:
    return f'<td class="words">{_link(name, name)}</td>'


def _link(text: str, *players: str) -> str:
    """A button that lists the first player's games, against the second if there is one."""
    chosen = html.escape(json.dumps(players))
    return f'<button data-players="{chosen}"><bdi>{html.escape(text)}</bdi></button>'


def _cell(value: object, style: str = "") -> str:
    return f'<td class="{style}">{html.escape(str(value))}</td>'


def _table(title: str, heads: Sequence[str], rows: Iterable[list[str]], legend: str = "") -> str:
    words = ("Player", "Cause", "Reason", "First reason")
    head = "".join(f'<th class="{"words" * (one in words)}">{one}</th>' for one in heads)
    anchor = title.lower().replace(" ", "-")
    body = "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return (
        f'<h2>{title}</h2>\n<div class="card table"><table id="{anchor}">\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div>\n"
        f"<p><small>{legend}</small></p>"
    )
