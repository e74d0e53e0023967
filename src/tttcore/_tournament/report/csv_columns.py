"""The standings as CSV. A new column goes in `_HEADER` and `_row`."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from tttcore._base import files
from tttcore._base.files import FilePath
from tttcore._tournament.result_rows import Standing, with_ranks

_COUNTS = ("wins", "draws", "losses", "forfeits")
_HEADER = ("rank", "name", "score", "score_low", "score_high", "elo", "elo_margin", *_COUNTS)
# Where a cell could begin: some spreadsheets split at semicolons or tabs, whatever the quotes.
_FORMULA = re.compile(
    r'(?:\A|(?<=[;\t\r\n]))(?=[\s"\0-\x1f]*+[-=+@\uff0d\uff1d\uff0b\uff20])|\A(?=[\t\r\n])'
)


def write_csv(path: FilePath, ranking: Sequence[Standing], left_out: Iterable[str]) -> None:
    text = io.StringIO()
    rows = [_row(*ranked) for ranked in with_ranks(ranking)]
    # A student who was left out must not be missing from the marks.
    rows += [["", _FORMULA.sub("'", name), *[""] * len(_HEADER[2:])] for name in left_out]
    csv.writer(text).writerows([_HEADER, *rows])
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    files.write(path, text.getvalue().encode(encoding, errors="replace"))


def _row(rank: int, standing: Standing) -> list[object]:
    scores = (float(standing.score), *standing.interval)
    return [
        rank,
        _FORMULA.sub("'", standing.name),
        *(f"{score:.4f}" for score in scores),
        *(f"{elo:z.1f}" for elo in (standing.elo, standing.elo_margin)),
        *(getattr(standing, count) for count in _COUNTS),
    ]
