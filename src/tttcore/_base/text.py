"""Numbers and other people's text, as the console and the pages show them."""

from fractions import Fraction
from typing import Any

_LONGEST_QUOTE = 1000
_JOINERS = "\u200c\u200d"  # they are part of the spelling of Persian and Indian names


def plain(text: str) -> str:
    """Someone else's text with control characters escaped, so that a terminal only shows it."""
    return "".join(c if c.isprintable() or c in _JOINERS else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """Quote a path, or a program's own words: whole, and with no backslash doubled."""
    return f"'{plain(text[:_LONGEST_QUOTE])}{'...' * (len(text) > _LONGEST_QUOTE)}'"


def percent(share: Fraction | float) -> str:
    """A percentage to one decimal. It is 0.0% or 100.0% only for exactly 0 or 1."""
    text = f"{float(share):.1%}"
    if 0 < share < 1:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class PrintsAsRepr:
    """Makes Hypothesis and IPython print the `repr`, not the attrs fields one by one."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))
