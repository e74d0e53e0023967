"""Games as one HTML file that needs no network. The tournament's page is built on this too."""

import html
import itertools
import json
from collections.abc import Iterable, Iterator
from importlib import resources
from typing import Any

from tttcore._analysis.postmortem import Postmortem
from tttcore._base.errors import check_type
from tttcore.records._errors import RecordError
from tttcore.records._page.data import game_data
from tttcore.records._record import Record


def replay(
    records: Iterable[Record], postmortems: Iterable[Postmortem | None] | None
) -> Iterator[str]:
    """The replay page, in pieces."""
    games = map(game_data, records) if postmortems is None else _reviewed(records, postmortems)
    body = f"<h1>Replay</h1>\n{asset('viewer.html')}"
    return document("Replay", body, games, style="", script=asset("replay.js"))


def document(
    title: str, body: str, games: Iterable[dict[str, Any]], *, style: str, script: str
) -> Iterator[str]:
    """A page whose `body` holds viewer.html, and whose `script` can use `games` and `viewer`."""
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{html.escape(title)}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>\n{asset('page.css')}{style}</style>\n</head>\n<body>\n<main>\n{body}</main>\n"
        '<script type="application/json" id="games">['
    )
    for index, game in enumerate(games):
        # Without a "<", no name or comment can end the element.
        text = json.dumps(game, separators=(",", ":")).replace("<", "\\u003c")
        yield f"{',' if index else ''}\n{text}"
    yield (
        f"]</script>\n<script>\n{asset('board.js')}\n{asset('viewer.js')}\n{script}</script>\n"
        "</body>\n</html>\n"
    )


def asset(name: str, package: str = __name__) -> str:
    return resources.files(package).joinpath(name).read_text("utf-8")


def _reviewed(
    records: Iterable[Record], postmortems: Iterable[Postmortem | None]
) -> Iterator[dict[str, Any]]:
    missing: Any = object()
    given = [postmortems] if isinstance(postmortems, Postmortem) else postmortems
    pairs = itertools.zip_longest(records, given, fillvalue=missing)
    for number, (record, review) in enumerate(pairs, start=1):
        if record is missing or review is missing:
            raise RecordError("postmortems must have one entry for each game, or None in its place")
        if review is not None:
            check_type(review, Postmortem, "a Postmortem, such as postmortem(record.game)")
            if review.game != record.game:
                raise RecordError(f"postmortem {number} is not of game {number}")
        yield game_data(record, review)
