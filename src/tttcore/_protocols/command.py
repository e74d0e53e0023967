"""The command that runs an engine: its words, a name for it, and why it may not start."""

import errno
import itertools
import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from tttcore._base.descriptions import quoted
from tttcore._base.errors import BadPlayerError, brief

_LAUNCHER = re.compile(
    r"(pythonw?|py|pypy|cmd|powershell|pwsh|node|deno|bun|java|ruby|perl|php|lua|julia|dotnet|mono|wine|(ba|da|z)?sh"
    r"|env|nice|uv|go|run)[0-9.]*(\.?exe)?"
)


def words_of(command: str, protocol: str) -> tuple[str, ...]:
    """Split at spaces, with a shell's quotes and `~`. On Windows a backslash escapes nothing."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise BadPlayerError(f"the command {brief(command)} is unreadable: {error}") from None
    if not words or not words[0] or "\0" in command:
        raise BadPlayerError(f"{protocol}: needs a command after it, as in {protocol}:./engine")
    return tuple(map(os.path.expanduser, words))


def name_in(words: Sequence[str]) -> str:
    """`rapfi` for `./pbrain-rapfi`, and `bot` for `python3 -u bot.py`."""
    files = [Path(word.lower()) for word in words if not re.match(r"-|/\w$|\w+=", word)]
    scripts = [file for file in files if not _LAUNCHER.fullmatch(file.name)] or files[:1]
    stem = scripts[0].stem.removeprefix("pbrain-") if scripts else ""
    name = re.sub(r"[^\w-]+", "-", stem).strip("-_")
    return "" if name == "human" else name


def why_not_started(words: Sequence[str], folder: str, error: OSError) -> str:
    """The system's reason, which often misleads, and the likely remedy."""
    reason = f"{quoted(error.filename or words[0])}: {error.strerror or error}"
    remedy = _remedy(words, folder, error.errno)
    return f"{reason}; {remedy}" if remedy else reason


def _remedy(words: Sequence[str], folder: str, code: int | None) -> str:
    def is_file(path: str) -> bool:
        return os.path.isfile(Path(folder, path))  # noqa: PTH113 - a Path raises if it is too long

    program, is_windows = words[0], sys.platform == "win32"
    if not is_file(program):
        if re.match(r"\w+=", program):
            setting = "set the variable first" if is_windows else "put env before a variable"
            return f"no shell runs it, so {setting}"
        paths = itertools.accumulate(words, "{} {}".format)
        return next((f"put quotes around {quoted(path)}" for path in paths if is_file(path)), "")
    if is_windows and not program.lower().endswith(".exe"):
        return "Windows runs no script by itself, so put its interpreter before it"
    if is_windows and code == errno.ENOEXEC:
        return "it needs a build for this system"
    if Path(program).name == program:
        return f"for the file in this folder, write ./{program}"
    if is_windows:
        return ""
    return {
        errno.EACCES: "make it executable, or put its interpreter before it",
        errno.ENOEXEC: "it needs a #! line, or a build for this system",
        errno.ENOENT: "the file exists, so check its #! line, which must not end in CRLF",
    }.get(code or 0, "")
