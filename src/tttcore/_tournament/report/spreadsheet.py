"""The standings as CSV."""

import csv
import io
import re
from typing import TYPE_CHECKING

from tttcore._base import files
from tttcore._base.files import FilePath

if TYPE_CHECKING:
    from tttcore._tournament.api import Standing, Tournament

_COUNTS = ("wins", "draws", "losses", "forfeits")
_HEADER = ("rank", "name", "score", "score_low", "score_high", "elo", "elo_margin", *_COUNTS)
# Where a cell could begin: some spreadsheets split at semicolons or tabs, whatever the quotes.
_FORMULA = re.compile(
    r'(?:\A|(?<=[;\t\r\n]))(?=[\s"\0-\x1f]*+[-=+@\uff0d\uff1d\uff0b\uff20])|\A(?=[\t\r\n])'
)


def write_csv(result: "Tournament", path: FilePath) -> None:
    text = io.StringIO()
    rows = [_row(*ranked) for ranked in with_ranks(result)]
    # A student who was left out must not be missing from the marks.
    rows += [["", _FORMULA.sub("'", name), *[""] * len(_HEADER[2:])] for name in result.failures]
    csv.writer(text).writerows([_HEADER, *rows])
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    files.write(path, text.getvalue().encode(encoding, errors="replace"))


def with_ranks(result: "Tournament") -> list[tuple[int, "Standing"]]:
    """Each standing and its place, which equal scores share."""
    scores = [standing.score for standing in result.ranking]
    return [(scores.index(standing.score) + 1, standing) for standing in result.ranking]


def _row(rank: int, standing: "Standing") -> list[object]:
    scores = (float(standing.score), *standing.interval)
    return [
        rank,
        _FORMULA.sub("'", standing.name),
        *(f"{score:.4f}" for score in scores),
        *(f"{elo:z.1f}" for elo in (standing.elo, standing.elo_margin)),
        *(getattr(standing, count) for count in _COUNTS),
    ]
