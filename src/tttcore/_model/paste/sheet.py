"""The pasted text, simplified to ASCII, and the `Sheet` that carries it from step to step."""

import re
import unicodedata

import attrs

from tttcore._base.errors import InvalidBoardError, brief
from tttcore.rules import Mark

BLACK, WHITE = "\N{BLACK CIRCLE}", "\N{WHITE CIRCLE}"
DARK = "\N{BLACK SQUARE}"
"""An empty cell beside X and O, but it could be a mark where they are missing."""

_LOOKALIKES = {
    "X": "❌❎✖✕✗✘╳×⨯☓Хх",  # noqa: RUF001
    "O": "⭕◯〇🅾Оо",
    ".": "⬜◻◽▫□☐▢🔲🔳🟦➖·∙⋅・",  # noqa: RUF001
    "-": "−–—―‾¯",  # noqa: RUF001
    "+": "➕",  # noqa: RUF001
    "|": "¦∣",  # noqa: RUF001
    "...": "…",
    "'": "‘’",  # noqa: RUF001
    '"': "“”",
    BLACK: "⚫",
    WHITE: "⚪",
    DARK: "⬛◼◾▪•",
    # Byte-order marks, zero-width spaces, and what makes a symbol an emoji or a digit a keycap.
    "": "\ufeff\u200b\u200d\u2060\ufe0e\ufe0f\u20e3",
}
_SHORTCODES = {":x:": "X", ":o:": "O", ":white_large_square:": ".", ":black_large_square:": DARK}
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_REPR = re.compile(r"\s*+(?:Board\.parse\(['\"](.*)['\"]\)|['\"](.*\\n.*)['\"])\s*+")
_QUOTED_CELL = re.compile(r"(?<![^\s,;])\"(-?[^\s\"]?| )\"(?![^\s,;])")
_ALIGNMENT = re.compile(r"(?<=[|\s]):(?=-)|(?<=-):(?=\s*+\|)|(?<=--):(?=\s*+[^0-9\s])|^:(?=--)")
_EMPHASIS = re.compile(r"(?<![`*])(`|\*\*)([^`*\n]++)\1(?![`*])")
_MARGIN = re.compile(r"^[ \t]*+(?:>|#++) ?", re.MULTILINE)
_STRAY = re.compile(rf"[^XOBWxobw0-9._\-/|,;+=\s{BLACK}{WHITE}{DARK}]")


def _box_drawing(char: str) -> str:
    name = unicodedata.name(char)
    across, down = re.search("HORIZONTAL|LEFT|RIGHT", name), re.search("VERTICAL|UP|DOWN", name)
    return "+" if across and down else "-" if across else "|"


_TABLE: dict[int, str] = {
    **{code: _box_drawing(chr(code)) for code in range(0x2500, 0x2571)},
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **{ord(char): simple for simple, chars in _LOOKALIKES.items() for char in chars},
}


@attrs.define
class Sheet:
    """The `lines` that are left, and what was learnt from the text taken off them."""

    lines: list[str]
    width: int | None = None
    """The width of the shape that the caller expects."""
    ks: set[int] = attrs.Factory(set)
    """Each k that is stated, after a last colon or in words."""
    mentioned: set[int] = attrs.Factory(set)
    """Each N of an `N in a row` in the prose, whether or not it states the rule."""
    any_size: bool = False
    """Whether `:k`, or the caller, rules out the forms that only make sense on 3x3."""
    movers: set[Mark] = attrs.Factory(set)
    """The sides that the prose says are to move."""
    column_names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()
    """The labels along the edges, from the left and from the top."""
    is_drawing: bool = False
    """Whether labels, ruled lines or brackets confirm the size. In bare rows it may be a typo."""
    has_stones: bool = False
    """Whether `b` is known to be black, not blank."""
    has_colours: bool = False
    """Whether the circles were R and Y, so that either side may have begun."""

    @property
    def columns(self) -> int | None:
        return len(self.column_names) or None


def undecorated(text: str) -> str:
    text = _COLOUR.sub("", text).translate(_TABLE)
    text = _EMPHASIS.sub(r"\2", text)
    lines = [line for line in text.splitlines() if line.strip()]
    if all(map(_MARGIN.match, lines)) or sum(line.startswith(">") for line in lines) > 2:
        text = _MARGIN.sub("", text)  # quoted in a reply, or a comment in code
    if len(text) < 4096 and (quoted := _REPR.fullmatch(text)):  # longer would be slow to match
        text = (quoted[1] or quoted[2] or "").replace("\\n", "\n")
    for code, symbol in _SHORTCODES.items():
        text = text.replace(code, symbol)
    if "|" in text:
        text = _ALIGNMENT.sub("-", text)  # the colons in a Markdown table's rule
    return text if "[" in text or "(" in text else _QUOTED_CELL.sub(r"\1", text)


def refuse_strays(lines: list[str]) -> None:
    """Refuse characters that are no cells. Later they would be reported as a wrong board size."""
    body, colon, rest = "\n".join(lines).partition(":")
    if colon:
        raise InvalidBoardError(
            f"after ':' comes k, the length of a line, not {brief(rest.strip())}"
        )
    if stray := _STRAY.search(body):
        raise InvalidBoardError(f"{brief(stray[0])} is not a cell: write X, O, or . for empty")
