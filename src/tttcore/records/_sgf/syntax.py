"""The main line of each tree in an SGF file, found in one pass without recursion."""

import functools
import itertools
import re
from collections.abc import Iterator

import attrs

MAX_DEPTH = 10_000
MAX_PARTS = 500_000
MAX_GAME_LENGTH = 16 * 2**20

Node = dict[str, str]
"""A node's properties: each name, and its values with their brackets, as in `[aa][bb]`."""

OPENING = rb"\A\s*+\(\s*+(?:;|[a-z]++\s*+\[)|\([\s;]*;\s*+[a-z]++\s*+\["

_TREE = re.compile(r"\(\s*+(?:;|[A-Za-z]++\s*+\[)")
_ROOT = re.compile(r"\(\s*+;\s*+(?:FF|GM|SZ|CA|AP)\s*+\[", re.IGNORECASE)
_MOVE = re.compile(r";\s*+[BW]\s*+\[", re.IGNORECASE)
_LONGEST_REPEATED = 10_000
_TOO_LARGE = (
    f"a game may have at most {MAX_PARTS:,} properties and brackets, "
    f"in {MAX_GAME_LENGTH:,} characters"
)
_UNCLOSED = "it has no closing bracket, so it may have been cut short"
# A value that was cut short ends where the next game begins.
_TEXT = r"(?:[^\\\](]++|\\.?|\((?!;(?:FF|GM)\[[0-9]\]))*+"
# Some programs do not escape `]`. A later one with no `[` before it still belongs to the value.
_VALUE = rf"\s*+\[{_TEXT}\]?+(?:[^\[\]\r\n]*+\])*+"
_PART = rf"([A-Za-z]++)((?:{_VALUE})++)|([()])|([A-Za-z]++|[^A-Za-z;()]++)|\Z"
_TOKEN = re.compile(rf"\s*+(;)?+[;\s]*+(?:{_PART})", re.DOTALL)
"""Any semicolons, then a property, a bracket or stray text. It takes linear time."""


@attrs.define
class Tree:
    """One game's place in the text, and the nodes of its main line that hold anything."""

    start: int
    end: int
    nodes: list[Node] = attrs.Factory(list)
    has_more: bool = False
    """Whether it has variations or stray text."""
    notes: list[str] = attrs.Factory(list)
    encoding_notes: list[str] = attrs.Factory(list)
    fault: str | None = None


def trees(text: str) -> Iterator[Tree]:
    """Each game. Text before, between and after them is passed over."""
    found = _TREE.search(text)
    while found:
        tree = Tree(found.start(), found.start())
        _read(text, tree)
        found = (_ROOT if tree.fault else _TREE).search(text, tree.end)
        following = found.start() if found else len(text)
        if tree.fault or _MOVE.search(text, tree.end, following):
            tree.fault = tree.fault or "moves follow the game's closing bracket"
            tree.end = following
        yield tree


def _read(text: str, tree: Tree) -> None:
    nodes, depth, is_main = tree.nodes, 0, True
    node: Node = {}
    tokens = _TOKEN.finditer(text, tree.start, tree.start + MAX_GAME_LENGTH)
    for token in itertools.islice(tokens, MAX_PARTS):
        semicolon, name, values, bracket, stray = token.groups()
        if semicolon:
            node = {}
        if values and is_main:
            key = _key(name)
            if not node or (key in ("B", "W") and ("B" in node or "W" in node)):
                node = {}  # a second move means that a semicolon is missing
                nodes.append(node)
            if key not in node:
                node[key] = values
            elif len(node[key]) < _LONGEST_REPEATED:  # as in AB[aa]AB[bb]
                node[key] += values
            else:
                _note_stray(tree)
        elif bracket == "(":
            has_begun = len(nodes) > 1 or any("SZ" in one for one in nodes)
            if has_begun and _ROOT.match(text, token.end() - 1):  # this is the next game
                tree.end = token.end() - 1
                tree.notes.append(_UNCLOSED)
                return
            tree.has_more |= not is_main
            depth += 1
            if depth > MAX_DEPTH:
                tree.fault = f"variations may be nested at most {MAX_DEPTH:,} deep"
                break
        elif bracket:
            depth, is_main = depth - 1, False  # the first branch to close was the main line
            if not depth:
                break
        elif stray:
            _note_stray(tree)
    else:
        if token.end() < len(text):
            tree.fault = _TOO_LARGE
        tree.notes.append(_UNCLOSED)
    tree.end = token.end()


def _note_stray(tree: Tree) -> None:
    tree.has_more = True
    if not tree.notes:
        tree.notes.append("stray or repeated text among its moves is left out")


@functools.lru_cache(maxsize=256)
def _key(name: str) -> str:
    """A property's name. Old files spell `AB` as `AddBlack`, and careless ones as `ab`."""
    capitals = re.sub(r"[a-z]", "", name)
    return capitals if capitals and len(name) > 2 else name.upper()
