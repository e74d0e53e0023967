"""The `tictactoe.py` of CS50 AI, whose `minimax(board)` answers with `(row, column)`."""

import contextlib
import functools
import io
import re
from collections.abc import Callable, Iterator, Sequence, Set
from types import ModuleType
from typing import Any

from tttcore._base.errors import brief
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_int
from tttcore._judging.rule_check import shown, wrong_answer
from tttcore._model.board import EMPTY, Board
from tttcore._model.game import Game
from tttcore._model.generation import positions
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD

# Each function, with those that a solution usually builds it on. Where one of those is wrong too,
# the position is passed over, so that one bug is reported once.
_BUILT_ON = {
    "initial_state": (),
    "player": (),
    "actions": (),
    "result": ("player", "actions"),
    "winner": (),
    "terminal": ("winner", "actions"),
    "utility": ("winner", "terminal"),
    "minimax": ("winner", "terminal", "utility"),
}
_ACTIONS = {cell: divmod(cell - 1, 3) for cell in range(1, 10)}
_OFF_THE_BOARD = ((-1, 0), (0, -1), (-1, -1), (3, 0), (0, 3), (3, 3))
_TYPES = {"actions": (Set, "a set"), "terminal": (bool, "a bool"), "minimax": (tuple, "a tuple")}
_UTILITIES = {Mark.X: 1, Mark.O: -1, None: 0}
_MOST_PROBLEMS = 5  # of one function
_SECONDS_FOR_MORE_PROBLEMS = 10  # so that a slow function's first is not lost to a time limit
_PARTICULARS = re.compile(r"\[.*?\]+|\{.*?\}|set\(\)|\(-?\d, -?\d\)|'[XO]'")
_USUAL_SYMBOLS = ModuleType("tictactoe")  # it has no X, O or EMPTY of its own


def adapt(module: ModuleType) -> Strategy:
    if not callable(getattr(module, "minimax", None)):
        raise Fault("it has no function minimax(board)")

    def choose(board: Board, _: Context) -> int:
        return _cell_of(module.minimax(_rows_of(board, module)), board)

    return Strategy.sampled(
        choose, name="cs50", summary="3x3 only", supports=lambda shape: shape == STANDARD
    )


def _rows_of(board: Board, module: ModuleType) -> list[list[object]]:
    """Three new lists of three, holding the module's own `X`, `O` and `EMPTY`."""
    symbols = {
        Mark.X: getattr(module, "X", "X"),
        Mark.O: getattr(module, "O", "O"),
        None: getattr(module, "EMPTY", None),
    }
    cells = [symbols[mark] for mark in board.cells]
    return [cells[:3], cells[3:6], cells[6:]]


def _cell_of(action: object, board: Board) -> int:
    match action:
        case [first, second]:
            row, column = as_int(first), as_int(second)
        case _:
            row = column = None
    if row is None or column is None:
        why = "is not an action (i, j)"
    elif not (0 <= row < 3 and 0 <= column < 3):
        why = "is off the board: i and j are 0, 1 or 2"
    elif (cell := 3 * row + column + 1) not in board.legal_moves:
        why = "is already taken"
    else:
        return cell
    raise Fault(f"minimax returned {brief(action)}, which {why}", Kind.ILLEGAL_MOVE)


_shared_rows = functools.lru_cache(maxsize=5478)(_rows_of)  # one module's positions


def check(name: str, module: ModuleType) -> None:
    """Raise AssertionError, with a line for each different problem of the function of this name."""
    if not callable(getattr(module, name, None)):
        raise AssertionError(f"the function {name} is missing")
    distinct, limit = dict[tuple[str, int], str](), Limit(_SECONDS_FOR_MORE_PROBLEMS)
    with contextlib.redirect_stdout(io.StringIO()):  # a stray print would run thousands of times
        for board in [EMPTY] if name == "initial_state" else positions():
            # A wrong type counts only if the value is right.
            found = _wrong_values(module, name, board) or _wrong_types(module, name, board)
            if found and not any(_wrong_values(module, one, board) for one in _BUILT_ON[name]):
                for problem in found:
                    # Problems are the same if they differ only in their boards, moves and marks.
                    text, direction = _PARTICULARS.sub("", problem), _missed_direction(name, board)
                    if direction or all(text != known for known, _ in distinct):
                        distinct.setdefault((text, direction), problem)
            if len(distinct) >= _MOST_PROBLEMS or (distinct and limit.is_reached()):
                break
    if distinct:
        raise AssertionError("\n".join(distinct.values()))


def _missed_direction(name: str, board: Board) -> int:
    """The step of the line in a short game, or 0. A `winner` may miss two, and so have two bugs."""
    lines = board.winning_lines if name == "winner" and board.cells.count(None) >= 3 else ()
    return lines[0][1] - lines[0][0] if lines else 0


def explain_play(
    mistakes: Sequence[tuple[Board, int, int]], lost: Game | None, faults: Sequence[Fault]
) -> dict[str, list[str]]:
    """What marking found of `minimax`. Each mistake is a board, its move and a better move."""

    def call(board: Board) -> str:
        return f"minimax({shown(_rows_of(board, _USUAL_SYMBOLS))})"

    lines = [f"{call(one.board)} failed: {one}" for one in faults if one.board]
    if lost:
        moves = ", ".join(str(_ACTIONS[move]) for move in lost.moves)
        lines.append(f"minimax loses as {lost.board.turn} in the game {moves}")
    lines += [
        f"{call(board)} returned {_ACTIONS[move]}, but {_ACTIONS[better]} is better"
        for board, move, better in mistakes
    ]
    return {"minimax": lines}


def _wrong_types(module: ModuleType, name: str, board: Board) -> list[str]:
    """An answer that can be played with, but that check50 fails because of its type."""
    most_free = 3 if name == "minimax" else 9  # a search of more cells would be slow
    if name == "terminal" or (name in _TYPES and 0 < len(board.legal_moves) <= most_free):
        with contextlib.suppress(Exception, SystemExit):  # its games, or other checks, report these
            answer, (kind, wanted) = getattr(module, name)(_rows(board, module)), _TYPES[name]
            if not (isinstance(answer, kind) or (kind is bool and answer in (0, 1))):
                call = f"{name}({shown(_rows(board, module))})"
                return [f"{call} returned {shown(answer)}, but should return {wanted}"]
    return []


def _wrong_values(module: ModuleType, name: str, board: Board) -> list[str]:
    """What is wrong with a function in this position, if the course would ask it there."""
    winner = board.outcome.winner if board.outcome else None
    call, wrong = functools.partial(_wrong_call, module, name, board), None
    match name:
        case "initial_state":
            wrong = wrong_answer(module.initial_state, _rows(board, module), _as_lists)
            wrong = wrong and f"initial_state() {wrong}"
        case "player" if not board.is_over:
            wrong = call(_symbol(board.turn, module))
        case "actions" if not board.is_over:
            free = {_ACTIONS[cell] for cell in board.legal_moves}
            wrong = call(free, form=lambda found: set(map(tuple, found)))
        case "result" if not board.is_over:
            return list(filter(None, _result_problems(module, board)))
        case "winner":
            wrong = call(_symbol(winner, module))
        case "terminal":
            wrong = call(board.is_over, form=bool)
        case "utility" if board.is_over:
            wrong = call(_UTILITIES[winner])
        case "minimax" if board.is_over:
            wrong = call(None)
    return [wrong] if wrong else []


def _result_problems(module: ModuleType, board: Board) -> Iterator[str | None]:
    for cell in board.legal_moves:
        after = _rows(board.play(cell), module)
        yield _wrong_call(module, "result", board, after, _ACTIONS[cell], form=_as_lists)
    if len(board.legal_moves) < 7:  # by now each side has been seen in each cell
        return
    refused = {action: "taken" for cell, action in _ACTIONS.items() if board.at(cell)}
    for action, why in (refused | dict.fromkeys(_OFF_THE_BOARD, "off the board")).items():
        try:
            module.result(_rows(board, module), action)
        except (Exception, SystemExit):
            continue
        call = f"result({shown(_rows(board, module))}, {action})"
        yield f"{call} should raise an exception, as that cell is {why}"


def _wrong_call(
    module: ModuleType,
    name: str,
    board: Board,
    expected: object,
    *arguments: object,
    form: Callable[[Any], object] = lambda same: same,
) -> str | None:
    """The call, as the student could type it, and what is wrong with it; or None if nothing is."""
    rows, given = _rows(board, module), _rows(board, module)
    wrong = wrong_answer(lambda: getattr(module, name)(given, *arguments), expected, form)
    if not wrong and given != rows:
        wrong = f"changed the board that it was given to {shown(given)}"
    return wrong and f"{name}({', '.join(map(shown, (rows, *arguments)))}) {wrong}"


def _rows(board: Board, module: ModuleType) -> list[list[object]]:
    return _as_lists(_shared_rows(board, module))


def _symbol(mark: Mark | None, module: ModuleType) -> object:
    return mark and getattr(module, mark.name, mark.name)


def _as_lists(rows: Any) -> list[list[object]]:
    return list(map(list, rows))
