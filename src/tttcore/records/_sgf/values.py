"""Reading and writing SGF's values: text, points, and the private properties that we add."""

import functools
import re
import urllib.parse

from tttcore.rules import Shape

TAGS = {
    "GN": "name",
    "EV": "event",
    "RO": "round",
    "DT": "date",
    "PC": "place",
    "RU": "rule",
    "SO": "source",
    "BR": "x_rank",
    "WR": "o_rank",
}
"""The standard properties that become tags."""

EXACT = {"PB": "XB", "PW": "XW", "C": "XC"}
"""For each text property, the private one that keeps text which SGF would alter, such as a tab."""

FREESTYLE_WRITER = "tttcore:1"
"""The `AP` of our freestyle games. Their `RU` holds the tag "rule", and does not affect play."""

RULED_WRITER = "tttcore:2"
"""The `AP` of our other games. Their `RU` is the rule, and any tag "rule" is in `XG`."""

ENDINGS = {"R": "resigned", "T": "time", "F": "error"}


def escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("]", "\\]").replace("(;", "(\\;")


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    text = re.sub(r"\r\n|\n\r|\r", "\n", text)
    return re.sub(r"\\(?:\n|(.))", r"\1", text)


def normalized(text: str, *, keeps_lines: bool) -> str:
    """The text as SGF keeps it: tabs and the like become spaces, as may line breaks."""
    if text.isprintable():
        return text
    text = re.sub(r"\r\n|\n\r|\r", "\n", text).encode(errors="replace").decode()
    return re.sub(r"[\0\t\v\f]" if keeps_lines else r"[\0\t\v\f\n]", " ", text)


def quoted(text: str) -> str:
    """Text for a private property, with all that SGF might alter written as in a URL."""
    return re.sub(
        r"[%:\0-\x1f\ud800-\udfff]",
        lambda found: urllib.parse.quote(found[0], errors="surrogatepass"),
        text,
    )


def unquoted(text: str) -> str:
    try:
        return urllib.parse.unquote(text, errors="surrogatepass")
    except UnicodeError:
        return text


@functools.lru_cache(maxsize=16)
def points(shape: Shape) -> tuple[str, ...]:
    """Each cell's column letter and row letter, in the order of the cells."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    return tuple(x + y for y in letters[: shape.height] for x in letters[: shape.width])


@functools.lru_cache(maxsize=16)
def cells(shape: Shape) -> dict[str, int]:
    """The cell of each value, such as `[hh]`."""
    return {f"[{point}]": cell for cell, point in enumerate(points(shape), start=1)}
