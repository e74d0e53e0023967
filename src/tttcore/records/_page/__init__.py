"""Games as one HTML file that needs no network. The tournament's page is built on this too."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from tttcore._analysis.postmortem import Postmortem
from tttcore._base.errors import RecordError, check_type
from tttcore.records._page.data import game_data
from tttcore.records._page.templates import template
from tttcore.records._record import Record


def replay(
    records: Iterable[Record], postmortems: Iterable[Postmortem | None] | None
) -> Iterator[str]:
    """The replay page, in pieces."""
    games = map(game_data, records) if postmortems is None else _reviewed(records, postmortems)
    return template(__name__, "replay.html").generate(games=games)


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
