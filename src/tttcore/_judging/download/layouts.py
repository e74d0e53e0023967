"""Deciding the layout of a whole download, and with it which student each entry belongs to."""

import contextlib
import errno
import os
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from tttcore._base import formats
from tttcore._base.archives import ARCHIVE_ENDINGS, Member, contents
from tttcore._judging.download.work import (
    RUNNER,
    is_clutter,
    is_named,
    listed,
    original_name,
    own_files,
)

_CODE_ENDINGS = ".py", ".ipynb", *ARCHIVE_ENDINGS
_MOST_BYTES_READ = 2**22  # of a feedback page or a receipt


class Item(NamedTuple):
    """An entry of the class's folder. The `parts` of its `members` begin with its `name`."""

    name: str
    shown: str
    is_folder: bool
    members: list[Member]

    def inside(self) -> list[Member]:
        return [one._replace(parts=one.parts[1:]) for one in self.members if one.parts[1:]]

    def has_code(self) -> bool:
        return any(one.parts[-1].lower().endswith(_CODE_ENDINGS) for one in own_files(self.members))


class Layout(NamedTuple):
    """A way of naming entries.

    The `pattern` gives a student's `name`. It may also give their `id`, whether the work is `late`,
    the `time` of the attempt or the number of the `upload`, and the file's `own` name.
    """

    title: str
    pattern: str
    takes_files: bool = True
    takes_folders: bool = False

    def read(self, item: Item) -> dict[str, str] | None:
        is_taken = self.takes_folders if item.is_folder else self.takes_files
        is_metadata = item.name.startswith("._")  # macOS adds one of these for each file
        found = re.fullmatch(self.pattern, item.name, re.DOTALL)
        return found.groupdict("") if found and is_taken and not is_metadata else None


_UPLOAD = r"(?:(?P<upload>[0-9]+)_|(?=(?:text|link)\.html\Z))(?P<own>.+)"
_BLACKBOARD = Layout(
    "Blackboard download",
    r"(?P<name>.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?P<own>.+)|\.txt)",
)
_CANVAS = Layout(
    "Canvas download", rf"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)_{_UPLOAD}"
)
# Canvas comes last, because the names of the others can look like its own.
_SITE_LAYOUTS = (
    Layout(
        "Moodle download",
        r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+_?(?P<own>.*)",
        takes_folders=True,
    ),
    _BLACKBOARD,
    Layout(
        "Brightspace download",
        r"(?P<id>[0-9]+)-[0-9]+ - (?P<name>.+?) - (?P<time>[^-]*[0-9]{4}.*?)(?: - (?P<own>.+))?",
        takes_folders=True,
    ),
    Layout("Canvas quiz download", rf"(?P<name>.+?)(?P<id>[0-9]+)_question_[0-9]+_{_UPLOAD}"),
    Layout(
        "Anonymous Canvas download",
        rf"(?P<late>LATE_)?anon_(?P<id>(?P<name>[0-9A-Za-z]+))_{_UPLOAD}",
    ),
    _CANVAS,
)
_FOLDERS = Layout("A folder for each student", "(?P<name>.+)", False, takes_folders=True)
_FILES = Layout(
    "A file for each student", f"(?P<name>.+?)(?i:{'|'.join(map(re.escape, _CODE_ENDINGS))})"
)


class Student(NamedTuple):
    """`members` has the last attempt, under the names that the student gave the files."""

    name: str
    id: str | None
    is_late: bool | None
    shown: str
    members: list[Member]


_Claims = list[tuple[Item, dict[str, str]]]


class Sorter:
    """Sorts the `members` of a download into `students` and what is `passed_over`.

    `names` are those that a student's file to mark may have. If no layout fits, or two do, it
    raises an `OSError` that says what was seen.
    """

    def __init__(self, members: list[Member], shown: str, names: Sequence[str]) -> None:
        self._shown, self._names = shown, names
        self.passed_over: list[str] = []
        items = self._without_clutter(members)
        while around := self._folder_around(items):
            self._pass_over([one for one in items if one is not around], "it is beside the class")
            items = self._without_clutter(around.inside())
        self.layout = self._site_layout_of(items) or self._plain_layout_of(items)
        self.students = self._students_in(items)

    def _pass_over(self, items: list[Item], why: str) -> None:
        self.passed_over += [f"{one.shown}: {why}" for one in items]

    def _refuse(self, why: str) -> NoReturn:
        raise OSError(errno.EINVAL, why, self._shown)

    def _without_clutter(self, members: list[Member]) -> list[Item]:
        kept = []
        for item in _items(members):
            if why := self._why_no_student(item):
                self._pass_over([item], why)
            else:
                kept.append(item)
        return kept

    def _why_no_student(self, item: Item) -> str | None:
        if item.members[0].kind == "link" and not item.is_folder:
            return "it is a link"
        if _is_named_by_a_site(item):
            return None
        if is_clutter(item.name):
            return "it is hidden, or was made by a program"
        is_environment = any(one.parts[1:] == ("pyvenv.cfg",) for one in item.members)
        if is_environment and not own_files(item.members):
            return "it is a virtual environment"
        if not item.is_folder and self._is_course_file(item.name):
            return "its name does not say whose it is"
        if item.is_folder and (own := own_files(item.members)) and all(map(_is_feedback, own)):
            return "it holds only feedback pages"
        return None

    def _is_course_file(self, name: str) -> bool:
        return any(is_named(name, one) for one in (*self._names, RUNNER))

    def _folder_around(self, items: list[Item]) -> Item | None:
        """The folder around the whole class, if the students are not among `items` themselves."""
        folders = [one for one in items if one.is_folder]
        with_code = [one for one in items if one.has_code()] or folders
        if (
            any(map(_is_named_by_a_site, items))
            or len(with_code) != 1
            or not with_code[0].is_folder
        ):
            return None
        folder, inside = with_code[0], self._entries_of(with_code[0])
        is_alone, is_project = len(folders) == 1, self._is_a_project(folder)
        is_class = self._holds_a_class(folder)
        if any(map(_is_named_by_a_site, inside)) or (is_class and is_alone and not is_project):
            return folder
        if is_project and not (is_class and is_alone):
            return None
        if is_class or is_alone or len(inside) > 1:
            self._refuse(
                f"{folder.name}, with {listed(one.name for one in _items(folder.inside()))}, could "
                "be the whole class or one student. If it is the class, give that folder itself; "
                "if not, name the student's file as a PLAYER"
            )
        return None

    def _entries_of(self, folder: Item) -> list[Item]:
        return [one for one in _items(own_files(folder.inside())) if not self._why_no_student(one)]

    def _is_a_project(self, folder: Item) -> bool:
        """Whether a file to mark is directly in it, and in no two folders within it."""
        paths = [one.parts for one in own_files(folder.inside())]
        places = {
            parts[:-1][:1] for parts in paths for name in self._names if is_named(parts[-1], name)
        }
        return () in places and len(places) <= 2

    def _holds_a_class(self, folder: Item) -> bool:
        """Whether it, or a folder that it wraps, has a site's entries or several with code."""
        work = [folder]
        while len(work) == 1:
            inside = self._entries_of(work[0])
            if any(map(_is_named_by_a_site, inside)):
                return True
            work = list(filter(Item.has_code, inside))
        return bool(work)

    def _site_layout_of(self, items: list[Item]) -> Layout | None:
        """The layout of the course site that named the entries, if any did."""
        if not (named := list(filter(_is_named_by_a_site, items))):
            return None
        fitting = next((one for one in _SITE_LAYOUTS if all(map(one.read, named))), None)
        if fitting is None:
            seen = {next(one for one in _SITE_LAYOUTS if one.read(item)): [item] for item in named}
            self._refuse_mixture(seen)
        others = [one for one in items if one.has_code() and not fitting.read(one)]
        if len(others) >= len(named):
            self._refuse_mixture({fitting: named, _plain_layout(others[0]): others})
        # hw_1_1001_ann.py and hw_1_1002_bob.py look like two files of a student called hw.
        claims = [claim for one in named if one.has_code() and (claim := fitting.read(one))]
        is_one = fitting is _CANVAS and len(claims) > len({one["id"] for one in claims}) == 1
        if is_one and not any(self._is_course_file(one["own"]) for one in claims):
            self._refuse_mixture({fitting: named, _FILES: named})
        return fitting

    def _plain_layout_of(self, items: list[Item]) -> Layout:
        seen = defaultdict[Layout, list[Item]](list)
        for item in filter(Item.has_code, items):
            seen[_plain_layout(item)].append(item)
        if len(seen) > 1:
            self._refuse_mixture(seen)
        if not (seen or any(one.is_folder for one in items)):
            only = listed(one.name for one in items) or listed(self.passed_over)
            self._refuse("it holds no submission" + (f", only {only}" if only else ""))
        return next(iter(seen), _FOLDERS)

    def _refuse_mixture(self, seen: dict[Layout, list[Item]]) -> NoReturn:
        kinds = (f"{one.title} ({listed(item.name for item in seen[one])})" for one in seen)
        self._refuse(
            f"more than one layout fits: {'; '.join(kinds)}. "
            "Move out what is no student's work, or give each student a folder"
        )

    def _students_in(self, items: list[Item]) -> list[Student]:
        claims = defaultdict[tuple[str, str], _Claims](list)
        for item in items:
            if claim := self.layout.read(item):
                claims[claim["name"], claim.get("id", "")].append((item, claim))
            else:
                self._pass_over([item], "it belongs to no student")
        students = [self._student(*key, self._last_attempt(own)) for key, own in claims.items()]
        if self.layout is not _BLACKBOARD:
            return students
        # The assignment's title comes before the user name, and both may hold underscores.
        # Only a receipt tells where one ends, so the rest of the name is a label and no id.
        start = os.path.commonprefix([one.name for one in students]).rfind("_") + 1  # noqa: RUF071
        users = zip(students, map(_user_in_receipt, students), strict=True)
        return [one._replace(name=user or one.name[start:], id=user) for one, user in users]

    def _last_attempt(self, claims: _Claims) -> _Claims:
        """The entries with the latest time. Canvas has none, but numbers each upload of a file."""
        times = {claim.get("time", "") for _, claim in claims}
        last_time = max(times, key=self._parsed_time) if len(times) > 1 else times.pop()
        last_uploads = defaultdict[str, int](int)
        for _, claim in claims:
            name = _own_name(claim).lower()
            last_uploads[name] = max(last_uploads[name], int(claim.get("upload") or 0))
        kept = []
        for item, claim in claims:
            is_last_upload = int(claim.get("upload") or 0) == last_uploads[_own_name(claim).lower()]
            if is_last_upload and claim.get("time", "") == last_time:
                kept.append((item, claim))
            else:
                self._pass_over([item], "a later attempt counts")
        return kept

    def _parsed_time(self, text: str) -> time.struct_time:
        padded = re.sub(r"\b(?=[0-9]{3}\s[AP]M)", "0", text)  # or 114 PM would be read as 11:04
        for form in "%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p":
            with contextlib.suppress(ValueError):
                return time.strptime(padded, form)
        why = f"the time {text!r} cannot be read; keep only each student's last attempt"
        raise OSError(errno.EINVAL, why, self._shown)

    def _student(self, name: str, id_: str, claims: _Claims) -> Student:
        members = list[Member]()
        for item, claim in claims:
            own = (_own_name(claim) or item.name).lstrip(".") or "file"
            members += item.inside() if item.is_folder else [item.members[0]._replace(parts=(own,))]
        is_late = any(claim["late"] for _, claim in claims) if "late" in claims[0][1] else None
        shown = ", ".join(item.shown for item, _ in claims)
        return Student(name, id_ or None, is_late, shown, members)


def _items(members: list[Member]) -> list[Item]:
    """The entries at the top. A zip may hold two files of one name, and each is an entry."""
    found, folders = list[Item](), dict[str, Item]()
    for member in members:
        name = member.parts[0]
        shown = member.shown.removesuffix("".join(f"/{part}" for part in member.parts[1:]))
        if len(member.parts) == 1 and member.kind != "folder":
            found.append(Item(name, shown, False, [member]))
        else:
            folders.setdefault(name, Item(name, shown, True, [])).members.append(member)
    return sorted([*found, *folders.values()], key=lambda one: one.name)


def _is_named_by_a_site(item: Item) -> bool:
    return any(one.read(item) for one in _SITE_LAYOUTS)


def _text_of(member: Member, ending: str) -> bytes:
    """The contents of a small file with this ending, and nothing for any other."""
    if member.parts[-1].endswith(ending) and member.size < _MOST_BYTES_READ:
        with contextlib.suppress(OSError):
            return contents(member)
    return b""


def _is_feedback(member: Member) -> bool:
    [page] = formats.formats_for("feedback")
    return bool(re.match(page.signature, _text_of(member, ".html").lstrip(), re.DOTALL))


def _user_in_receipt(student: Student) -> str | None:
    """Blackboard's receipt has no name of its own, and begins `Name: Ann Lee (alee)`."""
    for member in student.members:
        if member.parts[0].startswith(f"{student.name}_attempt_"):
            found = re.match(r".*\((.+)\)", _text_of(member, ".txt").decode(errors="replace"))
            if found and student.name.endswith(f"_{found[1]}"):
                return found[1]
    return None


def _plain_layout(item: Item) -> Layout:
    return _FOLDERS if item.is_folder else _FILES


def _own_name(claim: dict[str, str]) -> str:
    return original_name(claim.get("own", ""))
