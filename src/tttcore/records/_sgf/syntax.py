"""The main line of each tree in an SGF file, found in one pass without recursion.

It works on bytes, because each tree of a file can have an encoding of its own.
"""

import codecs
import functools
import itertools
import re
from collections.abc import Iterator

import attrs

MAX_DEPTH = 10_000
MAX_PARTS = 500_000
MAX_GAME_BYTES = 16 * 2**20

Node = dict[str, bytes]
"""A node's properties: each name, and its values with their brackets, as in `[aa][bb]`."""

OPENING = rb"\A\s*+\(\s*+(?:;|[a-z]++\s*+\[)|\([\s;]*;\s*+[a-z]++\s*+\["

_TREE = re.compile(rb"\(\s*+(?:;|[A-Za-z]++\s*+\[)")
_ROOT = re.compile(rb"\(\s*+;\s*+(?:FF|GM|SZ|CA|AP)\s*+\[", re.IGNORECASE)
_MOVE = re.compile(rb";\s*+[BW]\s*+\[", re.IGNORECASE)
_CHARSET = re.compile(rb"[^;]*+;[^;]*?CA\s*+\[\s*+([\w-]{1,20})", re.IGNORECASE)
_CHARSETS = re.compile(r"iso8859|cp[0-9]|gb|big5|euc|shift_jis|koi8|mac|tis")
_LONGEST_REPEATED = 10_000
_TOO_LARGE = (
    f"a game may have at most {MAX_PARTS:,} properties and brackets, "
    f"in {MAX_GAME_BYTES // 2**20} MiB"
)
_UNCLOSED = "it has no closing bracket, so it may have been cut short"
# In these encodings the second byte of a character can be that of `\` or `]`.
_LEAD_BYTES = {
    **dict.fromkeys(("shift_jis", "cp932"), rb"\x81-\x9f\xe0-\xfc"),
    **dict.fromkeys(("gbk", "gb18030", "big5", "big5hkscs", "cp950"), rb"\x81-\xfe"),
}


@attrs.define
class Tree:
    """One game's place in the file, and the nodes of its main line that hold anything."""

    start: int
    end: int
    encoding: str | None
    nodes: list[Node] = attrs.Factory(list)
    has_more: bool = False
    """Whether it has variations or stray text."""
    notes: list[str] = attrs.Factory(list)
    fault: str | None = None


def trees(data: bytes) -> Iterator[Tree]:
    """Each game. Text before, between and after them is passed over."""
    is_utf8 = _is_utf8(data)
    found = _TREE.search(data)
    while found:
        start = found.start()
        tree = Tree(start, start, None if is_utf8 else _encoding(data[start : start + 1024]))
        _read(data, tree)
        found = (_ROOT if tree.fault else _TREE).search(data, tree.end)
        following = found.start() if found else len(data)
        if tree.fault or _MOVE.search(data, tree.end, following):
            tree.fault = tree.fault or "moves follow the game's closing bracket"
            tree.end = following
        yield tree


def _read(data: bytes, tree: Tree) -> None:
    nodes, depth, is_main = tree.nodes, 0, True
    node: Node = {}
    pattern = _tokens(_LEAD_BYTES.get(tree.encoding or "", b""))
    tokens = pattern.finditer(data, tree.start, tree.start + MAX_GAME_BYTES)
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
        elif bracket == b"(":
            has_begun = len(nodes) > 1 or any("SZ" in one for one in nodes)
            if has_begun and _ROOT.match(data, token.end() - 1):  # this is the next game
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
        if token.end() < len(data):
            tree.fault = _TOO_LARGE
        tree.notes.append(_UNCLOSED)
    tree.end = token.end()


def _note_stray(tree: Tree) -> None:
    tree.has_more = True
    if not tree.notes:
        tree.notes.append("stray or repeated text among its moves is left out")


@functools.cache
def _tokens(lead_bytes: bytes) -> re.Pattern[bytes]:
    """Any semicolons, then a property, a bracket or stray text. It takes linear time."""
    pair = rb"|[%b].?" % lead_bytes if lead_bytes else b""
    # A value that was cut short ends where the next game begins.
    text = rb"(?:[^\\\](%b]++|\\.?|\((?!;(?:FF|GM)\[[0-9]\])%b)*+" % (lead_bytes, pair)
    # Some programs do not escape `]`. A later one with no `[` before it still belongs to the value.
    value = rb"\s*+\[%b\]?+(?:[^\[\]\r\n]*+\])*+" % text
    part = rb"([A-Za-z]++)((?:%b)++)|([()])|([A-Za-z]++|[^A-Za-z;()]++)|\Z" % value
    return re.compile(rb"\s*+(;)?+[;\s]*+(?:%b)" % part, re.DOTALL)


@functools.lru_cache(maxsize=256)
def _key(name: bytes) -> str:
    """A property's name. Old files spell `AB` as `AddBlack`, and careless ones as `ab`."""
    capitals = re.sub(rb"[a-z]", b"", name)
    return (capitals if capitals and len(name) > 2 else name.upper()).decode()


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True


def _encoding(head: bytes) -> str | None:
    """The character set that a game declares, if it is an old one that Python knows."""
    if not (declared := _CHARSET.match(head)):
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
    except LookupError:
        return None
    # Files labelled with these commonly use a superset.
    name = {"gb2312": "gbk", "iso8859-1": "cp1252", "shift_jis": "cp932"}.get(name, name)
    return name if _CHARSETS.match(name) else None
