"""Finding each student's file in a class's download: a folder or a zip, in one of three layouts."""

import contextlib
import errno
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tttcore._base import files

_CLASS_LIMITS, _STUDENT_LIMITS = (500, 20_000), (50, 2000)  # of a zip: MiB when unpacked, and files
_PASSED_OVER = {"__macosx", "__pycache__", "site-packages", "venv", "thumbs.db", "desktop.ini"}
_CODE = ".py", ".ipynb", ".zip"
# Canvas and Moodle put the student's name and number before the file's own name.
_PREFIXED = re.compile(
    r"(?P<name>.+?)(?:_LATE|_late)?_(?P<number>[0-9]+)_"
    r"(?:[0-9]+_|assignsubmission_[a-z]+_?|(?=(?:text|link)\.html))(?P<own>.*)"
)
# What Canvas or a browser adds to the name of a file that it has seen before.
_COPY_SUFFIX = re.compile(r"(?:-[0-9]+|-[0-9a-f-]{36}| ?\([0-9]+\))+(?=\.\w+\Z)")


class Submission(NamedTuple):
    """What the student called `name` handed in, copied to `folder`.

    `file` is the copy of the file to mark, and `source` its path in the download. If there is no
    such file, `problem` says why.
    """

    name: str
    source: str
    folder: Path
    file: Path | None
    problem: str = ""


def submissions(
    download: Path, shown: str, file_name: str | None, scratch: Path, warn: Callable[[str], None]
) -> list[Submission]:
    """Each student's submission, sorted by name. It writes only in the folder `scratch`.

    `shown` is the path of the `download` as the user gave it. `warn` is told of any file that
    belongs to no student.
    """
    if not download.is_dir():
        _unzip(download, download := scratch / "class", shown, *_CLASS_LIMITS)
    entries = _listed(download)
    if len(entries) == 1 and _holds_a_class(entries[0], file_name):
        shown, entries = f"{shown}/{entries[0].name}", _listed(entries[0])
    has_plain_files_only = not any(one.is_dir() or _PREFIXED.match(one.name) for one in entries)
    students = defaultdict[tuple[str, str], list[Path]](list)
    for entry in entries:
        if found := _PREFIXED.fullmatch(entry.name):
            name, number = found["name"], found["number"]
        elif entry.is_dir() or has_plain_files_only or entry.suffix.lower() in _CODE:
            name, number = entry.name if entry.is_dir() else entry.stem, ""
        else:
            warn(f"{shown}/{entry.name} belongs to no student, and was passed over")
            continue
        students[unicodedata.normalize("NFC", name), number].append(entry)
    if not students:
        raise OSError(errno.ENOENT, "it holds no submission", shown)
    namesakes = Counter(name for name, _ in students)
    return [
        _submission(
            f"{name} {number}".strip() if namesakes[name] > 1 else name,
            {entry: f"{shown}/{entry.name}" for entry in students[name, number]},
            file_name,
            scratch / str(place),
        )
        for place, (name, number) in enumerate(sorted(students, key=lambda one: one[0].casefold()))
    ]


def _holds_a_class(folder: Path, file_name: str | None) -> bool:
    """Whether this is a folder around the whole class, and not that of the only student."""
    if not folder.is_dir() or _PREFIXED.match(folder.name):
        return False
    return not any(_is_named(one, file_name) for one in _listed(folder))


def _submission(
    name: str, entries: dict[Path, str], file_name: str | None, folder: Path
) -> Submission:
    """`entries` has the student's files and folders in the download, each with its path to show."""
    copies, problems = dict[Path, str](), list[str]()
    for entry, shown in entries.items():
        prefixed = _PREFIXED.fullmatch(entry.name)
        own = _COPY_SUFFIX.sub("", prefixed["own"]) if prefixed else entry.name
        own = "" if entry.is_dir() else own.lstrip(".") or entry.name
        copy = folder / entry.name / own if own and (folder / own).exists() else folder / own
        copies |= _copy(entry, copy, shown, problems, opens_zips=True)

    python = [one for one in copies if one.suffix.lower() == ".py"]
    notebooks = [one.with_suffix(".py") for one in copies if one.suffix.lower() == ".ipynb"]
    found = [one for one in python if _is_named(one, file_name)]
    if not any(_is_named(one, file_name) for one in notebooks):  # or runner.py would be marked
        found = found or python
    if len({one.read_bytes() for one in found}) == 1:  # a second copy is no second candidate
        return Submission(name, copies[found[0]], folder, found[0])
    wanted = file_name or "one Python file"
    if found:
        listed = ", ".join(copies[one] for one in found[:5])
        problem = f"{len(found)} files could be the submission ({listed}); hand in only {wanted}"
    elif notebooks:
        problem = f"only a notebook was handed in; save its code as {wanted}"
    else:
        others = f" beside {next(iter(copies)).name}" if copies else ""
        problem = problems[0] if problems else f"no Python file was found{others}; hand in {wanted}"
    return Submission(name, ", ".join(entries.values()), folder, None, problem)


def _copy(
    entry: Path, copy: Path, shown: str, problems: list[str], *, opens_zips: bool
) -> Iterator[tuple[Path, str]]:
    """Copy a file, folder or zip. Yields each file's copy and its path to show."""
    try:
        if opens_zips and entry.suffix.lower() == ".zip" and entry.is_file():
            unpacked = copy.with_name(f".{copy.name}")
            _unzip(entry, unpacked, shown, *_STUDENT_LIMITS)
            yield from _copy(unpacked, copy, shown, problems, opens_zips=False)
        elif entry.is_dir():
            for one in _listed(entry):
                inner = one, copy / one.name, f"{shown}/{one.name}"
                yield from _copy(*inner, problems, opens_zips=opens_zips)
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            yield shutil.copyfile(entry, copy), shown
    except OSError as error:
        problems.append(f"{shown}: {files.reason(error)}")


def _is_named(file: Path, file_name: str | None) -> bool:
    return _COPY_SUFFIX.sub("", file.name).lower() == (file_name or "").lower()


def _is_passed_over(name: str) -> bool:
    return name.startswith(".") or name.lower() in _PASSED_OVER


def _listed(folder: Path) -> list[Path]:
    """Its entries, without hidden ones, virtual environments and links, which could lead out."""
    return [
        one
        for one in sorted(folder.iterdir())
        if not (_is_passed_over(one.name) or one.is_symlink() or (one / "pyvenv.cfg").exists())
    ]


def _unzip(path: Path, folder: Path, shown: str, most_mebibytes: int, most_files: int) -> None:
    """Unpack all but what is passed over. Any fault of the archive is an `OSError`."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with files.open_to_read(path) as file, zipfile.ZipFile(file) as archive:
            members = list({one.filename: one for one in map(_tidied, archive.filelist)}.values())
            size = sum(one.file_size for one in members)
            if len(members) > most_files or size > most_mebibytes * 2**20:
                limits = f"{most_mebibytes} MiB and {most_files:,} files"
                raise OSError(errno.EFBIG, f"such a zip may hold at most {limits}", shown)
            archive.extractall(folder, members)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise OSError(errno.EINVAL, f"it cannot be opened as a zip ({error})", shown) from None


def _tidied(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """The member with a portable name. One that is passed over becomes the folder around it."""
    name = member.filename
    # macOS writes UTF-8 without the flag that says so.
    if not member.flag_bits & 0x800:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = name.replace("\\", "/").removeprefix("./").split("/")
    for depth, part in enumerate(parts):
        if _is_passed_over(part):
            return zipfile.ZipInfo("/".join(parts[:depth]) + "/")
    member.filename = "/".join(parts)
    return member
