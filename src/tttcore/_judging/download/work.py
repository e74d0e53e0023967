"""One student's work: copying it to a folder, and choosing the file to mark."""

import errno
import io
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePosixPath

from tttcore._base import files
from tttcore._base.archives import ARCHIVE_ENDINGS, Member, contents, in_archive
from tttcore._players.adapter import Adapter

RUNNER = "runner.py"
"""CS50's window for the game, which every student has and nobody wrote."""
_MOST_MEBIBYTES, _MOST_FILES, _DEEPEST = 100, 2000, 100
_CLUTTER = {"__macosx", "__pycache__", "site-packages", "venv", "thumbs.db", "desktop.ini"}
_IN_ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "pyvenv.cfg", "scripts", "share"}
# What Canvas or a browser adds to the name of a file that it has seen before.
_COPY_SUFFIX = re.compile(
    r"(?:-[0-9a-f-]{36}|-[0-9]+| ?\([0-9]+\)){1,4}(?=(?:\.tar)?\.\w+\Z)|(?<=\.tar)-[0-9]+(?=\.gz\Z)"
)
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\\\0-\x1f]')


def original_name(name: str) -> str:
    """`tictactoe.py` for `tictactoe-1.py` or `tictactoe (2).py`."""
    return _COPY_SUFFIX.sub("", name)


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The first of `name`, `name (2)`, `name (3)` and so on that is not taken."""
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(itertools.filterfalse(is_taken, itertools.chain([name], numbered)))


def is_named(name: str, wanted: str | None) -> bool:
    return (wanted or "").lower() in (name.lower(), original_name(name).lower())


def names_to_mark(adapter: Adapter) -> list[str]:
    """The names that the file to mark may have, best first."""
    return [*filter(None, [adapter.file_name]), *(["main.py"] if adapter.name == "kaggle" else [])]


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def own_files(members: Sequence[Member]) -> list[Member]:
    """The files, without hidden ones, virtual environments, and links, which could lead out."""
    environments = {one.parts[:-1] for one in members if one.parts[-1] == "pyvenv.cfg"}

    def is_own(parts: tuple[str, ...]) -> bool:
        return not any(
            is_clutter(part) or (part.lower() in _IN_ENVIRONMENT and parts[:depth] in environments)
            for depth, part in enumerate(parts)
        )

    return [one for one in members if one.kind == "file" and is_own(one.parts)]


class NoWorkError(Exception):
    """There is no one file to mark. The message says why and, after a semicolon, what to do."""


class Work:
    """A student's files, copied to `folder`. Their archives are opened, but none inside those."""

    def __init__(self, members: Sequence[Member], folder: Path) -> None:
        self._folder = folder
        self._copies: dict[Member, Path] = {}
        self._faults: dict[Member, str] = {}
        self._bytes_left = _MOST_MEBIBYTES * 2**20
        self._has_archive = False
        found = list[Member]()
        for member in own_files(members):
            is_archive = member.parts[-1].lower().endswith(ARCHIVE_ENDINGS)
            found += self._opened(member) if is_archive else [member]
        # Code goes first, so that a video cannot use up the student's room.
        for member in sorted(found, key=lambda one: _suffix(one) != ".py"):
            try:
                self._copies[member] = self._copy(member)
            except OSError as error:
                self._faults[member] = files.reason(error)

    @classmethod
    def of_archive(cls, path: str, folder: Path) -> "Work":
        file = Path(path)
        return cls(
            [Member((file.name.lstrip("."),), path, "file", file.stat().st_size, file.read_bytes)],
            folder,
        )

    def left_out(self) -> list[str]:
        """The files that could not be copied, in a line for each cause."""
        by_cause = defaultdict[str, list[str]](list)
        for member, cause in self._faults.items():
            by_cause[cause].append(member.shown)
        return [f"{listed(paths)}: {cause}" for cause, paths in by_cause.items()]

    def file_to_mark(self, names: Sequence[str]) -> tuple[Path, str]:
        """Returns the file's copy and its path in the download, or raises `NoWorkError`."""
        found = self._candidates(names)
        for member in found:
            if member in self._faults:
                raise NoWorkError(f"{member.shown}: {self._faults[member]}")
        # A second copy of a file is no second candidate.
        if len({self._copies[one].read_bytes() for one in found}) == 1:
            return self._copies[found[0]], found[0].shown
        wanted = names[0] if names else "one Python file"
        if found:
            remedy = f"remove all but one of {listed(one.shown for one in found)}, and run again"
            raise NoWorkError(f"{len(found)} files could be the submission; {remedy}")
        if any(_suffix(one) == ".ipynb" for one in self._copies):
            raise NoWorkError(f"only a notebook was handed in; save its code as {wanted}")
        others = f", only {listed(one.parts[-1] for one in self._copies)}" if self._copies else ""
        raise NoWorkError(f"no Python file was handed in{others}; hand in {wanted}")

    def _candidates(self, names: Sequence[str]) -> list[Member]:
        """The files that could be the one to mark, even if they could not be read."""
        members = [*self._copies, *self._faults]
        python = [one for one in members if _suffix(one) == ".py"]
        mains = [one for one in python if one.parts[-1] == "main.py"]
        if self._has_archive and mains and "main.py" in names:  # Kaggle runs the topmost
            top = min(len(one.parts) for one in mains)
            return [one for one in mains if len(one.parts) == top]
        for name in names:
            if named := [one for one in python if is_named(one.parts[-1], name)]:
                return named
        notebooks = [f"{PurePosixPath(name).stem}.ipynb" for name in names]
        if any(is_named(one.parts[-1], name) for one in members for name in notebooks):
            return []  # any Python file beside it is only a helper
        unopened = [one for one in self._faults if one.shown.lower().endswith(ARCHIVE_ENDINGS)]
        return unopened + [one for one in python if not is_named(one.parts[-1], RUNNER)]

    def _opened(self, archive: Member) -> list[Member]:
        try:
            inside = in_archive(io.BytesIO(self._read(archive)), archive.shown)
        except OSError as error:
            self._faults[archive] = files.reason(error)
            return []
        self._has_archive = True
        return [one._replace(parts=archive.parts + one.parts) for one in own_files(inside)]

    def _read(self, member: Member) -> bytes:
        if member.size > self._bytes_left or len(self._copies) >= _MOST_FILES:
            limits = f"{_MOST_MEBIBYTES} MiB and {_MOST_FILES:,} files"
            raise OSError(errno.EFBIG, f"a submission may hold at most {limits}")
        return contents(member)

    def _copy(self, member: Member) -> Path:
        if len(member.parts) > _DEEPEST:
            raise OSError(errno.ENAMETOOLONG, "its path is too long")
        data = self._read(member)
        parts = [_NOT_ON_WINDOWS.sub("_", part) for part in member.parts]
        # A file whose place is taken gets a folder of its own.
        spare = (self._folder / f".{number}" for number in itertools.count(2))
        places = (base.joinpath(*parts) for base in itertools.chain([self._folder], spare))
        copy = next(place for place in places if not os.path.lexists(place))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
        self._bytes_left -= len(data)
        return copy


def listed(names: Iterable[str]) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    return ", ".join(every[:3]) + (f" and {len(every) - 3:,} more" if len(every) > 3 else "")


def _suffix(member: Member) -> str:
    return PurePosixPath(member.parts[-1]).suffix.lower()
