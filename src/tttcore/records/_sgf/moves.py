"""The start position and the moves on an SGF game's main line. Black is X."""

import contextlib
import itertools
import re

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, RecordError, brief
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore.records import _reading
from tttcore.records._sgf import values
from tttcore.records._sgf.syntax import Node
from tttcore.rules import Mark, Shape

_SETUP = {"AE": None, "AB": Mark.X, "AW": Mark.O}
_NAMES = {"B": "Black", "W": "White"}
_MAX_SETUP_POINTS = 10_000
_PLAYERS = {**dict.fromkeys("B1X", Mark.X), **dict.fromkeys("W2O", Mark.O)}
_COUNTERPARTS = {"B": "W", "AB": "AW", "PB": "PW", "XB": "XW", "BR": "WR"}
_COUNTERPARTS |= {white: black for black, white in _COUNTERPARTS.items()}


class StartError(RecordError):
    """The first stones or the first mover do not fit a game that Black began."""


def exchanged(node: Node) -> Node:
    """The node with Black and White in each other's place, but for the result."""
    node = {_COUNTERPARTS.get(name, name): value for name, value in node.items()}
    if player := _player(node):
        node["PL"] = "[W]" if player is Mark.X else "[B]"
    return node


def _player(node: Node) -> Mark | None:
    """The side that the node says is to move."""
    return _PLAYERS.get(node.get("PL", "").strip("[] \t\r\n").upper()[:1])


def read_game(nodes: list[Node], shape: Shape, notes: list[str]) -> tuple[Game, str, list[int]]:
    """What `_reading.played` gives, and for each node the number of moves up to it."""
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
        if colour and not (node is nodes[-1] and resigner(node)):
            cell = cells.get(value) or _odd_move(value, len(moves) + 1, shape)
            if not cell:
                has_passed = True
            elif has_passed or colour != colours[len(moves) & 1]:
                _reading.played(start, moves)  # an earlier fault comes first
                kind = RecordError if moves or has_passed else StartError
                raise kind(f"move {len(moves) + 1}: {_out_of_turn(colour, has_passed)}")
            else:
                moves.append(cell)
        numbers.append(len(moves))
    if has_passed:
        notes.append("a pass after its last move is left out")
    return *_reading.played(start, moves), numbers


def resigner(node: Node) -> Mark | None:
    """The side that gives up in this node, as some servers write it: `W[resign]`."""
    colours = (colour for colour in _NAMES if node.get(colour, "").strip().lower() == "[resign]")
    return next((_SETUP[f"A{colour}"] for colour in colours), None)


def _out_of_turn(colour: str, has_passed: bool) -> str:
    if has_passed:
        return "a player passes, which our rules do not allow"
    return f"{_NAMES[colour]} moves out of turn; here the sides alternate"


def _setup_nodes(nodes: list[Node]) -> int:
    """How many nodes lay out the start. Stones that come singly and in turn are moves instead."""
    first_move = next((at for at, node in enumerate(nodes) if "B" in node or "W" in node), None)
    leading = nodes if first_move is None else nodes[: first_move + 1]
    stones = [_lone_stone(node) for node in leading if not _SETUP.keys().isdisjoint(node)]
    in_turn = list(itertools.islice(itertools.cycle("BW"), len(stones)))
    return 0 if len(stones) > 1 and stones == in_turn else len(leading)


def _lone_stone(node: Node) -> str | None:
    """The colour of the one stone that a node adds, if that is all it does to the board."""
    names = [name for name in (*_SETUP, *_NAMES) if name in node]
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
        raise StartError(f"the start, with Black as X: {error}") from None
    stated = list(filter(None, map(_player, nodes)))
    if stated and not start.is_over and stated[-1] is not start.turn:
        raise StartError(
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


def _odd_move(value: str, number: int, shape: Shape) -> int:
    """The cell of a move that is not written as usual, or 0 for a pass."""
    point = value.strip()[1:].removesuffix("]").strip()
    cell = _cell(point, shape)
    if not cell and point.lower() not in ("", "tt", "pass"):
        raise RecordError(f"move {number}: {_off_board(point, shape)}")
    return cell


def _cell(point: str, shape: Shape) -> int:
    """0 if it is none. Capitals would count from 27, past any board of ours, so case is free."""
    point = point.strip().lower()
    if re.fullmatch(r"[a-z][0-9]{1,2}", point):
        with contextlib.suppress(IllegalMoveError):
            return shape.cell(point)
    return values.cells(shape).get(f"[{point}]", 0)


def _off_board(point: str, shape: Shape) -> str:
    return f"{brief(point[:50])} is no point of a {shape.width}x{shape.height} board"
