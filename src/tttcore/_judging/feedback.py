"""A folder with a private page for each student: the files' names, and writing them."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from tttcore._judging.download.work import free_name
from tttcore._judging.gradebook import Gradebook, write_page

_MOST_NAME_BYTES = 100
_FORBIDDEN = '<>:"/\\|?*'
_WINDOWS_DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.I)


def page_names(students: Iterable[str]) -> dict[str, str]:
    """Returns a file name for each student. They are valid and distinct on every system."""
    names, taken = {}, set()
    for student in students:
        free = free_name(_safe_stem(student), lambda name: folded(name) in taken)
        taken.add(folded(free))
        names[student] = f"{free}.html"
    return names


def folded(name: str) -> str:
    """Returns one spelling for all the names that Windows or macOS would take for the same file."""
    return unicodedata.normalize("NFD", name).upper().casefold()


def _safe_stem(student: str) -> str:
    text = "".join(one if one.isprintable() and one not in _FORBIDDEN else "_" for one in student)
    text = text.encode()[:_MOST_NAME_BYTES].decode(errors="ignore").strip(". ")
    return f"_{text}" if not text or _WINDOWS_DEVICE.match(text) else text


def save_feedback(book: Gradebook, folder: Path) -> None:
    """Write a page into `folder` for each row that was marked. The caller checks the paths."""
    names = page_names(row.name for row in book.rows)
    for row in book.rows:
        if row.points is not None:
            write_page(folder / names[row.name], book, only=row)
