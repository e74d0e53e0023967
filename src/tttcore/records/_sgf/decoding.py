"""Turns an SGF file's bytes into trees. Each game can be in an encoding of its own."""

import codecs
import itertools
import math
import re
from collections.abc import Iterator

from tttcore._base import files
from tttcore.records import _reading
from tttcore.records._sgf import syntax

# A game that follows a closed one, or one of ours. No encoding that we read hides a round bracket.
_NEXT_GAME = re.compile(
    rb"\)[^()\[\]]*+(?=\(\s*+;\s*+(?:FF|GM|SZ|CA|AP)\s*+\[[^\\\](]*+\])"
    rb"|(?=\(;FF\[4\]GM\[4\]CA\[UTF-8\])",
    re.IGNORECASE,
)
_CHARSET = re.compile(rb";[^;]{0,1000}?CA\s*+\[\s*+([\w-]{1,20})", re.IGNORECASE)
# Those that keep ASCII as it is, which leaves out the EBCDIC code pages.
_LEGACY_CHARSETS = re.compile(
    r"iso8859|cp(?:125|437|7|8[56]|874|9)|gb|big5|euc|shift_jis|koi8|mac|tis"
)
# Files labelled with these commonly use a superset.
_SUPERSETS = {"gb2312": "gbk", "iso8859-1": "cp1252", "shift_jis": "cp932"}
# In these, a character's second byte can be a backslash or a square bracket.
_DOUBLE_BYTE = ("cp932", "gbk", "cp950", "johab")
_BRACKETED = re.compile(r"\[(?:[^\\\[\]]++|\\.)*+\]", re.DOTALL)
# Accented letters beside plain ones, as in a Western name.
_WESTERN = re.compile(rb"(?<=[A-Za-z])[\xc0-\xff]{1,3}+(?!\\)|[\xc0-\xff]{1,3}+(?=[A-Za-z])")
_UNDECODED = re.compile("[\udc80-\udcff]")


def decoded_trees(data: bytes) -> Iterator[tuple[int, int, syntax.Tree]]:
    """Each game, after the offsets in `data` at which it starts and ends."""
    cuts = (found.end() for found in _NEXT_GAME.finditer(data))
    for offset, stop in itertools.pairwise(itertools.chain([0], cuts, [len(data)])):
        part = data[offset:stop]
        declared = _declared_encoding(part)
        encoding = _encoding(part, declared)
        text = part.decode(encoding, errors="surrogateescape")
        end, done = offset, 0
        for tree in syntax.trees(text):
            start = end + len(text[done : tree.start].encode(encoding, errors="surrogateescape"))
            end = start + len(text[tree.start : tree.end].encode(encoding, "surrogateescape"))
            done = tree.end
            tree.encoding_notes = _reading.encoding_notes(encoding, declared)
            if _UNDECODED.search(text, tree.start, tree.end):
                _decode_values(tree, encoding, declared)
            yield start, end, tree


def _encoding(game: bytes, declared: str | None) -> str:
    """The encoding in which to find a game's values. Any that do not fit it are decoded later."""
    if (encoding := files.encoding_of(game, declared)) in ("utf-8", declared):
        return encoding
    if not declared and _WESTERN.sub(b"", game).isascii():
        return "utf-8"
    fitting = [one for one in _DOUBLE_BYTE if files.is_encoded_in(game, one)]
    strays = {one: _stray_brackets(game, one) for one in ("utf-8", declared, *fitting) if one}
    fewest = min(strays.values())
    best = [one for one, count in strays.items() if count == fewest]
    if best[0] in ("utf-8", declared):
        return best[0]
    import charset_normalizer  # slow to load, and seldom needed

    # A game is mostly notation, so it must not be judged by how much it resembles prose.
    found = charset_normalizer.from_bytes(
        game, cp_isolation=best, threshold=math.inf, language_threshold=math.inf
    ).best()
    return found.encoding if found else best[0]


def _stray_brackets(game: bytes, encoding: str) -> int:
    """How many square brackets pair with none, or close a value in the middle of its text."""
    rest = _BRACKETED.sub("\0", game.decode(encoding, errors="replace"))
    return len(re.findall(r"[\[\]]|\x00[^\x00-\x7f]", rest))


def _decode_values(tree: syntax.Tree, encoding: str, declared: str | None) -> None:
    """Decode each by itself, since programs add text to a game in an encoding of their own."""
    for node in tree.nodes:
        for name, value in node.items():
            if _UNDECODED.search(value):
                data = value.encode(encoding, errors="surrogateescape")
                node[name] = _reading.decoded(data, tree.encoding_notes, declared)


def _declared_encoding(game: bytes) -> str | None:
    """The character set that `CA` names, if it is an old one that Python knows."""
    if not (declared := _CHARSET.match(game, game.find(b";", game.find(b"(") + 1))):
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
    except LookupError:
        return None
    return _SUPERSETS.get(name, name) if _LEGACY_CHARSETS.match(name) else None
