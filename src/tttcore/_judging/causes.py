"""Telling which of a player's faults have the same cause, so that each cause is listed once."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

_LINE = re.compile(r"[^/\\(]*, line \d+\)$")
_EXCEPTION = re.compile(r"[A-Z][\w.]*(?=: | \(|$)")
# Quoted text, collections, boards, and lists of numbers or points.
_PARTICULARS = re.compile(
    r"""(?<!\w)('.*?'|".*?")|\[.*\]|\{.*\}|[.XO]+(/[.XO]+)+"""
    r"|-?\b[a-z]?\d[\d.]*((, | or | and )[a-z]?\d+)*"
)


def cause_of(reason: str) -> tuple[str, str]:
    """Returns what faults of one cause share: the sort of error, and the line of code."""
    line = _LINE.search(reason)
    exception = _EXCEPTION.match(reason)
    return exception[0] if exception else _PARTICULARS.sub("", reason), line[0] if line else ""


def by_cause(faults: Iterable[T], reason: Callable[[T], str] = str) -> list[tuple[T, int]]:
    """Returns the first fault of each cause, with the number of faults that have that cause."""
    groups: dict[tuple[str, str], list[T]] = {}
    for fault in faults:
        groups.setdefault(cause_of(reason(fault)), []).append(fault)
    return [(group[0], len(group)) for group in groups.values()]


def reports_same_error(problem: str, reason: str) -> bool:
    """Whether the text of a `problem` reports the same error, at the same line, as `reason`."""
    error, line = cause_of(reason)
    return bool(line) and line in problem and error in problem + _PARTICULARS.sub("", problem)
