"""Splitting an SGF file into games, decoding each, and finding its main line without recursion."""

import codecs
import contextlib
import functools
import itertools
import re
from collections.abc import Iterator

import attrs

from tttcore._base import files
from tttcore.records import _reading

_MAX_DEPTH = 10_000
_MAX_PARTS = 500_000
_MAX_GAME_LENGTH = 16 * 2**20

Node = dict[str, str]
"""A node's properties: each name, and its values with their brackets, as in `[aa][bb]`."""

OPENING = rb"\A\s*+\(\s*+(?:;|[a-z]++\s*+\[)|\([\s;]*;\s*+[a-z]++\s*+\["

_TREE = re.compile(r"\(\s*+(?:;|[A-Za-z]++\s*+\[)")
_ROOT = re.compile(r"\(\s*+;\s*+(?:FF|GM|SZ|CA|AP)\s*+\[", re.IGNORECASE)
_MOVE = re.compile(r";\s*+[BW]\s*+\[", re.IGNORECASE)
_LONGEST_REPEATED = 10_000
_TOO_LARGE = (
    f"a game may have at most {_MAX_PARTS:,} properties and brackets, "
    f"in {_MAX_GAME_LENGTH:,} characters"
)
_UNCLOSED = "it has no closing bracket, so it may have been cut short"
# A value that was cut short ends where the next game begins.
_TEXT = r"(?:[^\\\](]++|\\.?|\((?!;(?:FF|GM)\[[0-9]\]))*+"
# Some programs do not escape `]`. A later one with no `[` before it still belongs to the value.
_VALUE = rf"\s*+\[{_TEXT}\]?+(?:[^\[\]\r\n]*+\])*+"
_PART = rf"([A-Za-z]++)((?:{_VALUE})++)|([()])|([A-Za-z]++|[^A-Za-z;()]++)|\Z"
_TOKEN = re.compile(rf"\s*+(;)?+[;\s]*+(?:{_PART})", re.DOTALL)
"""Any semicolons, then a property, a bracket or stray text. It takes linear time."""

# Where a game starts: after a `)`, or with our own header. No second byte looks like `(` or `)`.
_NEXT_GAME = re.compile(
    rb"\)[^()\[\]]*+(?=\(\s*+;\s*+(?:FF|GM|SZ|CA|AP)\s*+\[[^\\\](]*+\])"
    rb"|(?=\(;FF\[4\]GM\[4\]CA\[UTF-8\])",
    re.IGNORECASE,
)
_CHARSET = re.compile(rb";[^;]{0,1000}?CA\s*+\[\s*+([\w-]{1,20})", re.IGNORECASE)
# The encodings that `CA` may name. All keep ASCII as it is, which EBCDIC code pages do not.
_LEGACY_CHARSETS = re.compile(
    r"iso8859|cp(?:125|437|7|8[56]|874|9)|gb|big5|euc|shift_jis|koi8|mac|tis"
)
# Files labelled with these commonly use a superset.
_SUPERSETS = {"gb2312": "gbk", "iso8859-1": "cp1252", "shift_jis": "cp932"}
# In these, a character's second byte can be a backslash or a square bracket.
_DOUBLE_BYTE = ("cp932", "gbk", "cp950", "johab")
_BRACKETED = re.compile(r"\[(?:[^\\\[\]]++|\\.)*+\]", re.DOTALL)
# Accented letters beside ASCII ones. A double-byte encoding would swallow the `]` of `[René]`.
_WESTERN = re.compile(rb"(?<=[A-Za-z])[\xc0-\xff]{1,3}+(?!\\)|[\xc0-\xff]{1,3}+(?=[A-Za-z])")
_UNDECODED = re.compile("[\udc80-\udcff]")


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


def _trees(text: str) -> Iterator[Tree]:
    """Each game. Text before, between and after them is passed over."""
    found = _TREE.search(text)
    while found:
        tree = Tree(found.start(), found.start())
        _read_main_line(text, tree)
        found = (_ROOT if tree.fault else _TREE).search(text, tree.end)
        following = found.start() if found else len(text)
        if tree.fault or _MOVE.search(text, tree.end, following):
            tree.fault = tree.fault or "moves follow the game's closing bracket"
            tree.end = following
        yield tree


def _read_main_line(text: str, tree: Tree) -> None:
    nodes, depth, is_main = tree.nodes, 0, True
    node: Node = {}
    tokens = _TOKEN.finditer(text, tree.start, tree.start + _MAX_GAME_LENGTH)
    for token in itertools.islice(tokens, _MAX_PARTS):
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
            if depth > _MAX_DEPTH:
                tree.fault = f"variations may be nested at most {_MAX_DEPTH:,} deep"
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


def decoded_trees(data: bytes) -> Iterator[tuple[int, int, Tree]]:
    """For each game, its start and end offsets in `data`, and its tree."""
    cuts = (found.end() for found in _NEXT_GAME.finditer(data))
    for offset, stop in itertools.pairwise(itertools.chain([0], cuts, [len(data)])):
        part = data[offset:stop]
        declared = _declared_encoding(part)
        encoding = _encoding(part, declared)
        text = part.decode(encoding, errors="surrogateescape")
        end, done = offset, 0
        for tree in _trees(text):
            start = end + len(text[done : tree.start].encode(encoding, errors="surrogateescape"))
            end = start + len(text[tree.start : tree.end].encode(encoding, "surrogateescape"))
            done = tree.end
            if encoding not in ("utf-8", declared):
                tree.encoding_notes.append(_reading.ENCODING_GUESSED)
            if _UNDECODED.search(text, tree.start, tree.end):
                _decode_values(tree, encoding, declared)
            yield start, end, tree


def _encoding(game: bytes, declared: str | None) -> str:
    """The encoding in which to parse a game. Values that are invalid in it are decoded later.

    A wrong one can hide a bracket and lose moves, so only those that pair brackets best may win.
    """
    if fitting := _valid_encodings(game, "utf-8", declared):
        return fitting[0]
    if not declared and _WESTERN.sub(b"", game).isascii():
        return "utf-8"
    valid = _valid_encodings(game, *_DOUBLE_BYTE)
    strays = {one: _stray_brackets(game, one) for one in ("utf-8", declared, *valid) if one}
    best = [one for one, count in strays.items() if count == min(strays.values())]
    if best[0] in ("utf-8", declared):
        return best[0]
    likeliest = files.decode(game.replace(b"\0", b""), best)
    return next((one for one in best if game.decode(one).replace("\0", "") == likeliest), best[0])


def _valid_encodings(data: bytes, *encodings: str | None) -> list[str]:
    valid = []
    for encoding in filter(None, encodings):
        with contextlib.suppress(UnicodeError):
            data.decode(encoding)
            valid.append(encoding)
    return valid


def _stray_brackets(game: bytes, encoding: str) -> int:
    """How many square brackets pair with none, or close a value in the middle of its text."""
    rest = _BRACKETED.sub("\0", game.decode(encoding, errors="replace"))
    return len(re.findall(r"[\[\]]|\x00[^\x00-\x7f]", rest))


def _decode_values(tree: Tree, encoding: str, declared: str | None) -> None:
    """Decode the remaining values one by one, since each may come from a different program."""
    for node in tree.nodes:
        for name, value in node.items():
            if _UNDECODED.search(value):
                data = value.encode(encoding, errors="surrogateescape")
                if fitting := _valid_encodings(data, "utf-8", declared):
                    node[name] = data.decode(fitting[0])
                else:
                    node[name] = _reading.decoded(data, tree.encoding_notes)


def _declared_encoding(game: bytes) -> str | None:
    """The character set that `CA` names, if it is an old one that Python knows."""
    if not (declared := _CHARSET.match(game, game.find(b";", game.find(b"(") + 1))):
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
    except LookupError:
        return None
    return _SUPERSETS.get(name, name) if _LEGACY_CHARSETS.match(name) else None
