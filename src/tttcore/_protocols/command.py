"""The command that runs an engine: its words, a name for it, and why it may not start."""

import errno
import itertools
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from tttcore._base.errors import BadPlayerError, brief

_LAUNCHER = re.compile(
    r"(python|pypy|node|deno|bun|java|ruby|perl|php|lua|julia|dotnet|mono|wine|(ba|da|z)?sh"
    r"|env|nice|uv|go|run)[0-9.]*(exe)?"
)


def words_of(command: str, protocol: str) -> tuple[str, ...]:
    """Split at spaces, with a shell's quotes and `~`."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BadPlayerError(f"the command {brief(command)} is unreadable: {error}") from None
    if not words or not words[0] or "\0" in command:
        raise BadPlayerError(f"{protocol}: needs a command after it, as in {protocol}:./engine")
    return tuple(map(os.path.expanduser, words))


def name_in(words: Sequence[str]) -> str:
    """`rapfi` for `./pbrain-rapfi`, and `bot` for `python3 -u bot.py`."""
    files = [Path(word.lower()) for word in words if not re.match(r"-|\w+=", word)]
    scripts = [file for file in files if not _LAUNCHER.fullmatch(file.name)] or files[:1]
    stem = scripts[0].stem.removeprefix("pbrain-") if scripts else ""
    name = re.sub(r"[^\w-]+", "-", stem).strip("-_")
    return "" if name == "human" else name


def why_not_started(words: Sequence[str], folder: str, error: OSError) -> str:
    """The system's reason, which often misleads, and the likely remedy."""
    reason = f"{error.filename!r}: {error.strerror}" if error.filename else str(error)
    remedy = _remedy(words, folder, error.errno)
    return f"{reason}; {remedy}" if remedy else reason


def _remedy(words: Sequence[str], folder: str, code: int | None) -> str:
    def is_file(path: str) -> bool:
        return os.path.isfile(Path(folder, path))  # noqa: PTH113 - a Path raises if it is too long

    program = words[0]
    if not is_file(program):
        if re.match(r"\w+=", program):
            return "no shell runs it, so put env before a variable"
        paths = itertools.accumulate(words, "{} {}".format)
        return next((f"put quotes around {path!r}" for path in paths if is_file(path)), "")
    if "/" not in program:
        return f"for the file in this folder, write ./{program}"
    return {
        errno.EACCES: "make it executable, or put its interpreter before it",
        errno.ENOEXEC: "it needs a #! line, or a build for this system",
        errno.ENOENT: "the file exists, so check its #! line, which must not end in CRLF",
    }.get(code or 0, "")
