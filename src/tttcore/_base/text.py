"""Numbers, cells and other people's text, as the console and the pages show them."""

from fractions import Fraction
from typing import Any

_LONGEST_QUOTE = 1000


def plain(text: str) -> str:
    """Someone else's text, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def quoted(text: str) -> str:
    """Quote a path, or a program's own words: whole, and with no backslash doubled."""
    return f"'{plain(text[:_LONGEST_QUOTE])}{'...' * (len(text) > _LONGEST_QUOTE)}'"


def percent(share: Fraction | float) -> str:
    """To one decimal. Only the impossible is 0.0%, and only the certain 100.0%."""
    text = f"{float(share):.1%}"
    if 0 < share < 1:
        return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)
    return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class PrintsAsRepr:
    """Hypothesis and IPython take attrs classes apart field by field unless told otherwise."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))
