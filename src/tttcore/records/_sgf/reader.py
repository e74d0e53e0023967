"""Reading an SGF game as a record: its shape, start position, moves, result and text."""

import contextlib
import itertools
import math
import re
from collections.abc import Iterator
from typing import IO, Any

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, RecordError, brief
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore.records import _reading
from tttcore.records._reading import Entry
from tttcore.records._record import Record
from tttcore.records._sgf import syntax, values
from tttcore.records._sgf.syntax import Node, Tree
from tttcore.rules import Mark, Outcome, Rule, Shape
from tttcore.rules._marks import win_for

_KEPT_ANYWHERE = {"B", "W", "AB", "AW", "AE", "PL", "C", "XC", "XT"}
_KEPT_ONCE = {
    *("FF", "GM", "CA", "AP", "SZ", "PB", "PW", "RE", "GC", *values.TAGS),
    *("XK", "XB", "XW", "XE", "XG", "XN", "XR", "XS"),
}
_WIN = re.compile(
    r"([BW])(?:LACK|HITE)?\b(?=\s*+(?:$|[+0-9(]|WINS?\b|WON\b|BY\b|[RTF]$))"
    r"[\s+]*+(?:([RTF])(?:\b|ESIGN|IME|ORFEIT))?.*"
)
_LOSS = re.compile(
    r"([BW])(?:LACK|HITE)?\s++(?:HAS )?(?=RESIGN[SE]|FORFEIT[SE]|TIME[SD]|LOS[ET]).*"
)
_CHINESE_RESULTS = {
    **dict.fromkeys(("\u9ed1\u80dc", "\u9ed1\u52dd"), "B+"),
    **dict.fromkeys(("\u767d\u80dc", "\u767d\u52dd"), "W+"),
    **dict.fromkeys(("\u548c\u68cb", "\u548c\u5c40"), "0"),
}
_MILLISECONDS = re.compile(r"\[([0-9]{1,12})ms\]", re.IGNORECASE)

_OTHER_LABELS = {
    "": "has no GM label, which would mean Go",
    "1": "is labelled as Go",
    "5": "is labelled GM[5] by ZJRenju",
}
_SETUP = {"AE": None, "AB": Mark.X, "AW": Mark.O}
_COLOUR_NAMES = {"B": "Black", "W": "White"}
_MAX_SETUP_POINTS = 10_000
_PLAYERS = {**dict.fromkeys("B1X", Mark.X), **dict.fromkeys("W2O", Mark.O)}
_COUNTERPARTS = {"B": "W", "AB": "AW", "PB": "PW", "XB": "XW", "BR": "WR"}
_COUNTERPARTS |= {white: black for black, white in _COUNTERPARTS.items()}


def entries(file: IO[bytes], shape: Shape | None) -> Iterator[Entry]:
    for start, end, tree in syntax.decoded_trees(_reading.contents(file)):
        try:
            yield Entry(start, end, _Reader(tree).read(shape), _has_more(tree))
        except RecordError as error:
            yield Entry(start, end, error)


def spans(file: IO[bytes]) -> Iterator[tuple[int, int]]:
    return ((start, end) for start, end, _ in syntax.decoded_trees(_reading.contents(file)))


def _has_more(tree: Tree) -> bool:
    names = [name for node in tree.nodes for name in node if name not in _KEPT_ANYWHERE]
    return tree.has_more or len(names) > len(_KEPT_ONCE.intersection(names))


def _root(nodes: list[Node]) -> Node:
    """The first value of each property on the main line, as some files misplace root properties."""
    return {name: value for node in reversed(nodes) for name, value in node.items()}


class _Reader:
    def __init__(self, tree: Tree) -> None:
        if tree.fault or not tree.nodes:
            raise RecordError(tree.fault or "there is nothing between its brackets")
        self.tree, self.nodes, self.notes = tree, tree.nodes, [*tree.notes]
        self.root = _root(self.nodes)
        self.is_exchanged = False

    def read(self, wanted: Shape | None) -> Record:
        shape, name, writer = self._shape(wanted), self._text("RU"), self._text("AP").lower()
        rule = wanted.rule if wanted and writer != values.RULED_WRITER else None
        if writer == values.FREESTYLE_WRITER:
            rule = rule or Rule.FREESTYLE
        if not rule and re.search(r"(?i)\b(caro|pente|ninuki)\b", name):  # there five may not win
            raise RecordError(
                f"its rule is {brief(name)}, which tttcore does not play; "
                "to read it under one of ours, give a shape"
            )
        self.tree.notes = self.notes
        # Reading changes a reader, so each rule that is tried gets a new one.
        return _reading.under_rule(lambda one: _Reader(self.tree).record(one), shape, name, rule)

    def record(self, shape: Shape) -> Record:
        game, foul, numbers = self._game(shape)
        self.tree.has_more |= bool(foul)
        tags = self._tags()
        self.notes += self.tree.encoding_notes
        times, comments = self._times_and_comments(numbers, len(game.moves))
        # `TE` is meant to rate a move with a number, but one program writes why the game ended.
        mark = self._text("TE", self.nodes[0])
        reason = foul or self._private("XR") or ("" if mark.isdigit() else mark)
        return Record(
            game,
            self._text("PB"),
            self._text("PW"),
            **self._result(game.board, tags, foul),
            reason=reason,
            times=times,
            seed=self._number("XS", int, self.root),
            comments=comments,
            tags=tags,
            notes=dict.fromkeys([*map(values.unquoted, self._list("XN")), *self.notes]),
        )

    def _game(self, shape: Shape) -> tuple[Game, str, list[int]]:
        try:
            return _read_game(self.nodes, shape, self.notes)
        except _StartError as error:
            self.nodes = [_with_colours_exchanged(node) for node in self.nodes]
            try:
                game = _read_game(self.nodes, shape, self.notes)
            except _StartError:
                raise error from None
            except RecordError as later:
                raise RecordError(f"with the colours exchanged, as White began: {later}") from None
        self.root = _root(self.nodes)
        self.is_exchanged = self.tree.has_more = True
        self.notes.append("White began, so the colours are exchanged and White is X")
        return game

    def _shape(self, wanted: Shape | None) -> Shape:
        kind, size = self._text("GM").strip(), self._text("SZ").strip()
        is_zjrenju = kind == "5" and self._text("AP").lower().startswith("zjrenju")
        if is_zjrenju and not wanted:
            raise RecordError("ZJRenju labels it GM[5], another game; give a shape, such as renju")
        if kind not in ("", "1", "4") and not is_zjrenju:
            raise RecordError(f"it is a game of kind {brief(kind)}, and five in a row is GM[4]")
        if not size:
            size = f"{wanted.width}:{wanted.height}" if wanted else "19" if kind == "1" else "15"
            self.notes += [] if wanted else [f"it gives no size, and is read as {size}x{size}"]
        size = size.replace(":", "x") if re.search("[:xX]", size) else f"{size}x{size}"
        k = self._number("XK", int, self.root)
        if k is None and self._text("AP").lower().startswith("tttcore") and "XK" in self.root:
            raise RecordError(f"XK is {brief(self._text('XK'))}, not the length of a line")
        shape = _reading.shape_for(size, None if k is None else str(k), self._text("RU"), wanted)
        if kind != "4":
            self.notes.append(f"it {_OTHER_LABELS[kind]}, and is read as {shape.k} in a row")
        return shape

    def _tags(self) -> dict[str, str]:
        tags = {tag: text for name, tag in values.TAGS.items() if (text := self._text(name))}
        if self._text("AP").lower() == values.RULED_WRITER:
            tags.pop("rule", None)
        for pair in self._list("XG"):
            key, _, text = pair.partition(":")
            tags.setdefault(values.unquoted(key), values.unquoted(text))
        return tags

    def _result(self, board: Board, tags: dict[str, str], foul: str) -> dict[str, Any]:
        """The outcome and ending. What the moves decide holds, whatever the file states."""
        outcome, how = self._stated_result(tags)
        decided = win_for(board.turn.opponent) if foul else board.outcome
        if not decided:
            return {"outcome": outcome, "ending": values.ENDINGS.get(how)}
        if outcome not in (None, decided):
            self.notes.append(f"its stated result is '{outcome}', but here it is '{decided}'")
        return {"outcome": decided, "ending": "error"} if foul else {}

    def _stated_result(self, tags: dict[str, str]) -> tuple[Outcome | None, str]:
        """The outcome, and its letter in `ENDINGS`. One that is unknown is added to `tags`."""
        stated = self._text("RE").strip()
        stated = _CHINESE_RESULTS.get(stated, stated)
        x_colour = "W" if self.is_exchanged else "B"
        if loser := _resigner(self.nodes[-1]):
            return win_for(loser.opponent), "R"
        if won := _WIN.fullmatch(stated.upper()):
            return Outcome.X_WINS if won[1] == x_colour else Outcome.O_WINS, won[2] or ""
        if lost := _LOSS.fullmatch(stated.upper()):
            how = next((word[0] for word in ("TIME", "RESIGN", "FORFEIT") if word in lost[0]), "")
            return Outcome.O_WINS if lost[1] == x_colour else Outcome.X_WINS, how
        if stated.lower() in ("0", "d", "draw", "jigo"):
            return Outcome.DRAW, self._text("XE").upper()
        if stated.lower() not in ("", "?", "void"):
            tags.setdefault("result", stated)
            self.notes.append(f"its result {brief(stated)} is unknown, and is kept as a tag")
        return None, ""

    def _times_and_comments(
        self, numbers: list[int], moves: int
    ) -> tuple[list[Any], dict[int, str]]:
        """Each move's time and comment. A dropped foul's comment goes to the move before it."""
        times: list[float | None] = [None] * (numbers[-1] + 1)
        texts = {0: [self._text("GC")]}
        is_ours = "tttcore" in self.root.get("AP", "").lower()
        for number, node in zip(numbers, self.nodes, strict=True):
            if "XT" in node:
                times[number] = self._number("XT", float, node)
            if "C" not in node:
                continue
            if number and not is_ours and (took := _MILLISECONDS.fullmatch(node["C"])):
                times[number] = int(took[1]) / 1000
            else:
                texts.setdefault(min(number, moves), []).append(self._text("C", node))
        comments = {number: "\n".join(filter(None, one)) for number, one in texts.items()}
        return times[1 : moves + 1], comments

    def _number(self, name: str, kind: type, node: Node) -> Any:
        """The property's number, or None: another program may use the name for something else."""
        if name not in node:
            return None
        with contextlib.suppress(ValueError):
            number = kind(node[name].strip()[1:-1])
            if kind is int or 0 <= number < math.inf:
                return number
        self.tree.has_more = True
        return None

    def _text(self, name: str, node: Node | None = None) -> str:
        node = node or self.root
        if name not in node:
            return ""
        keeps_lines = name in ("C", "GC")
        # Several values can only come of brackets that were not escaped.
        text = values.normalized("][".join(self._list(name, node)), keeps_lines=keeps_lines)
        exact = self._private(values.EXACT.get(name, ""), node)
        # The exact copy is out of date if an editor has changed the standard property.
        return exact if values.normalized(exact, keeps_lines=keeps_lines) == text else text

    def _private(self, name: str, node: Node | None = None) -> str:
        return values.unquoted("".join(self._list(name, node)))

    def _list(self, name: str, node: Node | None = None) -> list[str]:
        if not (written := (node or self.root).get(name)):
            return []
        text = written.strip()[1:-1] + "]["
        found = re.findall(r"((?:[^\\\]]++|\\.|\](?!\s*+\[))*+)(?:\]\s*+\[|\Z)", text, re.DOTALL)
        return [values.unescaped(one) for one in found[:-1]]


class _StartError(RecordError):
    """The first stones or the first mover do not fit a game that Black began."""


def _with_colours_exchanged(node: Node) -> Node:
    """The node with Black's and White's properties exchanged. The result, `RE`, is left alone."""
    node = {_COUNTERPARTS.get(name, name): value for name, value in node.items()}
    if player := _player(node):
        node["PL"] = "[W]" if player is Mark.X else "[B]"
    return node


def _player(node: Node) -> Mark | None:
    """The side that the node says is to move."""
    return _PLAYERS.get(node.get("PL", "").strip("[] \t\r\n").upper()[:1])


def _read_game(nodes: list[Node], shape: Shape, notes: list[str]) -> tuple[Game, str, list[int]]:
    """The game, the reason for any final foul, and the number of moves played up to each node."""
    setup = _setup_nodes(nodes)
    start = _start(nodes[:setup], shape)
    colours = "BW" if start.turn is Mark.X else "WB"
    cells = values.cells(shape)
    moves: list[int] = []
    numbers = []
    has_passed = False
    for index, node in enumerate(nodes):
        colour = "B" if "B" in node else "W" if "W" in node else None
        value = node[colour] if colour else ""
        if index >= setup and ("AB" in node or "AW" in node or "AE" in node):
            if not (colour := _lone_stone(node)):
                raise RecordError(f"move {len(moves) + 1}: stones are added or removed in play")
            value = node[f"A{colour}"]
            notes.append("its moves are written as added stones, and are read as moves")
        if colour and not (node is nodes[-1] and _resigner(node)):
            cell = cells.get(value) or _unusual_move(value, len(moves) + 1, shape)
            if not cell:
                has_passed = True
            elif has_passed or colour != colours[len(moves) & 1]:
                _reading.replayed(start, moves)  # an earlier fault comes first
                kind = RecordError if moves or has_passed else _StartError
                raise kind(f"move {len(moves) + 1}: {_out_of_turn(colour, has_passed)}")
            else:
                moves.append(cell)
        numbers.append(len(moves))
    if has_passed:
        notes.append("a pass after its last move is left out")
    return *_reading.replayed(start, moves), numbers


def _resigner(node: Node) -> Mark | None:
    """The side that gives up in this node, as some servers write it: `W[resign]`."""
    colours = (
        colour for colour in _COLOUR_NAMES if node.get(colour, "").strip().lower() == "[resign]"
    )
    return next((_SETUP[f"A{colour}"] for colour in colours), None)


def _out_of_turn(colour: str, has_passed: bool) -> str:
    if has_passed:
        return "a player passes, which our rules do not allow"
    return f"{_COLOUR_NAMES[colour]} moves out of turn; here the sides alternate"


def _setup_nodes(nodes: list[Node]) -> int:
    """How many nodes lay out the start. Stones that come singly and in turn are moves instead."""
    first_move = next((at for at, node in enumerate(nodes) if "B" in node or "W" in node), None)
    leading = nodes if first_move is None else nodes[: first_move + 1]
    stones = [_lone_stone(node) for node in leading if not _SETUP.keys().isdisjoint(node)]
    in_turn = list(itertools.islice(itertools.cycle("BW"), len(stones)))
    return 0 if len(stones) > 1 and stones == in_turn else len(leading)


def _lone_stone(node: Node) -> str | None:
    """The colour of the one stone that a node adds, if that is all it does to the board."""
    names = [name for name in (*_SETUP, *_COLOUR_NAMES) if name in node]
    if names in (["AB"], ["AW"]) and re.fullmatch(r"\s*+\[[^\]:]++\]", node[names[0]]):
        return names[0][1]
    return None


def _start(nodes: list[Node], shape: Shape) -> Board:
    stones: dict[int, Mark | None] = {}
    placed = 0
    for node, (name, mark) in itertools.product(nodes, _SETUP.items()):
        for found in re.finditer(r"\[\s*+([^\]]++)", node[name]) if name in node else ():
            cells = _rectangle(found[1], shape)
            if (placed := placed + len(cells)) > _MAX_SETUP_POINTS:
                raise RecordError(f"the start may name at most {_MAX_SETUP_POINTS:,} points")
            stones |= dict.fromkeys(cells, mark)
    if not any(stones.values()):
        return _reading.empty_board(shape)

    lefts = range(1, shape.width * shape.height + 1, shape.width)
    rows = ("".join(str(stones.get(at + x) or ".") for x in range(shape.width)) for at in lefts)
    try:
        start = Board.parse(f"{'/'.join(rows)}:{shape.k}", shape=shape)
    except InvalidBoardError as error:
        raise _StartError(f"the start, with Black as X: {error}") from None
    stated = list(filter(None, map(_player, nodes)))
    if stated and not start.is_over and stated[-1] is not start.turn:
        raise _StartError(
            f"the start has the wrong side to move: by the count of stones it is {start.turn}'s "
            "turn, with Black as X"
        )
    return start


def _rectangle(value: str, shape: Shape) -> list[int]:
    """The cells of `aa`, or of `aa:bc` and all between."""
    corners = [_cell(corner, shape) for corner in value.split(":", 1)]
    if not all(corners):
        raise RecordError(f"the start: {_off_board(value, shape)}")
    rows, columns = zip(*(divmod(cell - 1, shape.width) for cell in corners), strict=True)
    return [
        row * shape.width + column + 1
        for row in range(min(rows), max(rows) + 1)
        for column in range(min(columns), max(columns) + 1)
    ]


def _unusual_move(value: str, number: int, shape: Shape) -> int:
    """The cell of a move that is not written as usual, or 0 for a pass."""
    point = value.strip()[1:].removesuffix("]").strip()
    cell = _cell(point, shape)
    if not cell and point.lower() not in ("", "tt", "pass"):
        raise RecordError(f"move {number}: {_off_board(point, shape)}")
    return cell


def _cell(point: str, shape: Shape) -> int:
    """The point's cell, or 0. Case is ignored: SGF's capitals start at 27, beyond our boards."""
    point = point.strip().lower()
    if re.fullmatch(r"[a-z][0-9]{1,2}", point):
        with contextlib.suppress(IllegalMoveError):
            return shape.cell(point)
    return values.cells(shape).get(f"[{point}]", 0)


def _off_board(point: str, shape: Shape) -> str:
    return f"{brief(point[:50])} is no point of a {shape.width}x{shape.height} board"
