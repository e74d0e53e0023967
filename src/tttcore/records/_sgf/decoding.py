"""Turns an SGF file's bytes into trees. Each game can be in an encoding of its own."""

import codecs
import itertools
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


def trees(data: bytes) -> Iterator[tuple[int, int, syntax.Tree]]:
    """Each game, after the offsets in `data` at which it starts and ends."""
    cuts = (found.end() for found in _NEXT_GAME.finditer(data))
    for offset, stop in itertools.pairwise(itertools.chain([0], cuts, [len(data)])):
        part = data[offset:stop]
        declared = _declared_encoding(part)
        encoding = files.encoding_of(part, declared)
        text = part.decode(encoding, errors="replace")
        end, done = offset, 0
        for tree in syntax.trees(text):
            start = end + len(text[done : tree.start].encode(encoding, errors="replace"))
            end = start + len(text[tree.start : tree.end].encode(encoding, errors="replace"))
            done = tree.end
            tree.encoding_notes = _reading.encoding_notes(encoding, declared)
            yield start, end, tree


def _declared_encoding(game: bytes) -> str | None:
    """The character set that `CA` names, if it is an old one that Python knows."""
    if not (declared := _CHARSET.match(game, game.find(b";", game.find(b"(") + 1))):
        return None
    try:
        name = codecs.lookup(declared[1].decode()).name
    except LookupError:
        return None
    return _SUPERSETS.get(name, name) if _LEGACY_CHARSETS.match(name) else None
