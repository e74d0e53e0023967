"""Finding each student's file in a class's download.

`layouts` gives each entry to a student, and `work` copies a student's files and chooses the one
to mark.
"""

import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tttcore._base.archives import members_of
from tttcore._base.text import counted
from tttcore._judging.download.layouts import Sorter, Student
from tttcore._judging.download.work import NoWorkError, Work, free_name, names_to_mark
from tttcore._players.adapter import Adapter


class Submission(NamedTuple):
    """What the student called `name` handed in, copied to `folder`.

    `file` is the copy of the file to mark, and `source` its path in the download. If there is no
    such file, `problem` says why. `id` and `is_late` are None if the layout does not tell.
    """

    name: str
    id: str | None
    is_late: bool | None
    source: str
    folder: Path
    file: Path | None
    problem: str


class Download(NamedTuple):
    """The `submissions` by name, and a line for each entry that was `passed_over`, with why."""

    submissions: list[Submission]
    summary: str
    passed_over: list[str]


def read_download(path: Path, shown: str, adapter: Adapter, scratch: Path) -> Download:
    """Read a folder or a zip, whose path the user typed as `shown`. It writes only in `scratch`."""
    names, found = names_to_mark(adapter), list[Submission]()
    with members_of(path, shown) as members:
        sorter = Sorter(members, shown, names)
        passed_over = list(sorter.passed_over)
        for place, (name, student) in enumerate(_by_name(sorter.students).items()):
            work = Work(student.members, folder := scratch / str(place))
            passed_over += work.left_out()
            file, source, problem = None, student.shown, ""
            try:
                file, source = work.file_to_mark(names)
            except NoWorkError as error:
                problem = str(error)
            found.append(
                Submission(name, student.id, student.is_late, source, folder, file, problem)
            )
    return Download(found, f"{sorter.layout.title}, {counted(len(found), 'student')}", passed_over)


def _by_name(students: list[Student]) -> dict[str, Student]:
    """The students in order, under distinct names. Namesakes get their ids, or else a number."""
    students = [one._replace(name=unicodedata.normalize("NFC", one.name)) for one in students]
    counts, named = Counter(one.name for one in students), dict[str, Student]()
    for one in sorted(students, key=lambda one: (one.name.casefold(), one.name, one.id or "")):
        name = f"{one.name} {one.id}" if one.id and counts[one.name] > 1 else one.name
        named[free_name(name, named.__contains__)] = one
    return named
