"""Writes CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable

from tttcore._base import files
from tttcore._base.files import FilePath

# Where a cell could begin: some spreadsheets split at semicolons or tabs, whatever the quotes.
_FORMULA = re.compile(
    r'(?:\A|(?<=[;\t\r\n]))(?=[\s"\0-\x1f]*+[-=+@\uff0d\uff1d\uff0b\uff20])|\A(?=[\t\r\n])'
)


def text_cell(text: str) -> str:
    """Someone else's text, with an apostrophe before whatever could be run as a formula."""
    return _FORMULA.sub("'", text)


def write_rows(path: FilePath, rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    files.write(path, text.getvalue().encode(encoding, errors="replace"))
