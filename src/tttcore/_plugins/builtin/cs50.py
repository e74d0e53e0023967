"""The `tictactoe.py` of CS50 AI, whose `minimax(board)` answers with `(row, column)`."""

import contextlib
import functools
import io
import itertools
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
from tttcore._players.adapter import NOT_CHECKED
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD

# Each function, with those that a solution usually builds it on. Where one of those is wrong too,
# the position cannot be judged, so that one bug is reported once.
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
_OFF_THE_BOARD = sorted(set(itertools.product(range(-1, 4), repeat=2)) - set(_ACTIONS.values()))
_SYMBOLS = {"X": "X", "O": "O", "EMPTY": None}
_UTILITIES = {Mark.X: 1, Mark.O: -1, None: 0}
_MOST_PROBLEMS = 5  # of one function
_SECONDS_FOR_MORE_PROBLEMS = 10  # so that a slow function's first is not lost to a time limit
_PARTICULARS = re.compile(r"\[.*?\]+|\{.*?\}|set\(\)|\(-?\d, -?\d\)|'[XO]'")
_PLAY_PROBLEMS = "__cs50_play_problems__"  # in the module, once its minimax has played a move


def adapt(module: ModuleType) -> Strategy:
    if not callable(getattr(module, "minimax", None)):
        raise Fault("it has no function minimax(board)")

    def choose(board: Board, _: Context) -> int:
        # The bot plays even with symbols of its own, which `check` reports.
        x, o, empty = (getattr(module, name, usual) for name, usual in _SYMBOLS.items())
        action = module.minimax(_rows(board, x, o, empty))
        cell = _cell_of(action, board)
        # The type is noted here because asking again, early in the game, would take too long.
        problems = vars(module).setdefault(_PLAY_PROBLEMS, [])
        if not (problems or isinstance(action, tuple)):
            call = _call("minimax", board)
            problems.append(f"{call} returned {shown(action)}, but should return a tuple")
        return cell

    return Strategy.sampled(
        choose, name="cs50", summary="3x3 only", supports=lambda shape: shape == STANDARD
    )


def _rows(board: Board, x: object = "X", o: object = "O", empty: object = None) -> list[Any]:
    """Returns the board as three new lists of three."""
    cells = [empty if mark is None else x if mark is Mark.X else o for mark in board.cells]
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


def check(name: str, module: ModuleType) -> None:
    """Raise AssertionError, with a line for each different problem of the function of this name.

    If it fails only where something that it builds on is wrong too, it is reported as not checked.
    """
    if not callable(getattr(module, name, None)):
        raise AssertionError(f"the function {name} is missing")
    _check_symbols(name, module)
    with contextlib.redirect_stdout(io.StringIO()):  # a stray print would run thousands of times
        problems, wrong_base = _try_positions(name, module)
    if name == "minimax":
        problems += vars(module).get(_PLAY_PROBLEMS, [])
    if problems:
        raise AssertionError("\n".join(problems))
    if wrong_base:
        raise _builds_on(wrong_base)
    if name == "minimax" and _PLAY_PROBLEMS not in vars(module):
        raise AssertionError(f"{NOT_CHECKED}it was not seen to play a move")


def _builds_on(name: str) -> AssertionError:
    return AssertionError(f"{NOT_CHECKED}it builds on {name}, which is wrong")


def _check_symbols(name: str, module: ModuleType) -> None:
    """The course's boards hold its own symbols. A changed one is a problem of `initial_state`."""
    for symbol, usual in _SYMBOLS.items():
        if (own := getattr(module, symbol, usual)) != usual:
            if name == "initial_state":
                raise AssertionError(f"{symbol} is {shown(own)}, but should be {usual!r}")
            raise _builds_on(symbol)


def _try_positions(name: str, module: ModuleType) -> tuple[list[str], str | None]:
    """Returns the function's own problems, and a wrong function that may have caused others."""
    distinct, limit = dict[tuple[str, int], str](), Limit(_SECONDS_FOR_MORE_PROBLEMS)
    wrong_base = None
    for board in [EMPTY] if name == "initial_state" else positions():
        # A wrong type counts only if the value is right.
        found = _wrong_values(module, name, board) or _wrong_types(module, name, board)
        wrong_bases = (one for one in _BUILT_ON[name] if _wrong_values(module, one, board))
        if found and (base := next(wrong_bases, None)):
            wrong_base, found = wrong_base or base, []
        for problem in found:
            # Problems are the same if they differ only in their boards, moves and marks.
            text = _PARTICULARS.sub("", problem)
            direction = _missed_direction(name, board) if " returned " in text else 0
            if direction or all(text != known for known, _ in distinct):
                distinct.setdefault((text, direction), problem)
        if len(distinct) >= _MOST_PROBLEMS or ((distinct or wrong_base) and limit.is_reached()):
            break
    return list(distinct.values()), wrong_base


def _missed_direction(name: str, board: Board) -> int:
    """The step of the line in a short game, or 0. A `winner` may miss two, and so have two bugs."""
    lines = board.winning_lines if name == "winner" and board.cells.count(None) >= 3 else ()
    return lines[0][1] - lines[0][0] if lines else 0


def explain_play(
    mistakes: Sequence[tuple[Board, int, int]], lost: Game | None, faults: Sequence[Fault]
) -> dict[str, list[str]]:
    """What marking found of `minimax`. Each mistake is a board, its move and a better move."""
    lines = [f"{_call('minimax', one.board)} failed: {one}" for one in faults if one.board]
    if lost:
        moves = ", ".join(str(_ACTIONS[move]) for move in lost.moves)
        lines.append(f"minimax loses as {lost.board.turn} in the game {moves}")
    lines += [
        f"{_call('minimax', board)} returned {_ACTIONS[move]}, but {_ACTIONS[better]} is better"
        for board, move, better in mistakes
    ]
    return {"minimax": lines}


def _wrong_types(module: ModuleType, name: str, board: Board) -> list[str]:
    """An answer that can be played with, but that check50 fails because of its type."""
    if name == "actions" and not board.is_over:
        answer, wanted = module.actions(_rows(board)), "a set"
        is_right = isinstance(answer, Set)
    elif name == "terminal":
        answer, wanted = module.terminal(_rows(board)), "a bool"
        is_right = answer in (True, False)
    else:
        return []
    if is_right:
        return []
    return [f"{_call(name, board)} returned {shown(answer)}, but should return {wanted}"]


def _wrong_values(module: ModuleType, name: str, board: Board) -> list[str]:
    """What is wrong with a function in this position, if the course would ask it there."""
    winner = board.outcome.winner if board.outcome else None
    call, wrong = functools.partial(_wrong_call, module, name, board), None
    match name:
        case "initial_state":
            wrong = wrong_answer(module.initial_state, _rows(board))
            wrong = wrong and f"initial_state() {wrong}"
        case "player" if not board.is_over:
            wrong = call(board.turn.name)
        case "actions" if not board.is_over:
            free = {_ACTIONS[cell] for cell in board.legal_moves}
            wrong = call(free, form=lambda found: set(map(tuple, found)))
        case "result" if not board.is_over:
            return list(filter(None, _result_problems(module, board)))
        case "winner":
            wrong = call(winner and winner.name)
        case "terminal":
            wrong = call(board.is_over, form=bool)
        case "utility" if board.is_over:
            wrong = call(_UTILITIES[winner])
        case "minimax" if board.is_over:
            wrong = call(None)
    return [wrong] if wrong else []


def _result_problems(module: ModuleType, board: Board) -> Iterator[str | None]:
    for cell in board.legal_moves:
        yield _wrong_call(module, "result", board, _rows(board.play(cell)), _ACTIONS[cell])
    if len(board.legal_moves) < 6:  # the course tries bad moves after three good ones
        return
    refused = {action: "taken" for cell, action in _ACTIONS.items() if board.at(cell)}
    for action, why in (refused | dict.fromkeys(_OFF_THE_BOARD, "off the board")).items():
        try:
            module.result(_rows(board), action)
        except SystemExit:
            wrong = "exits, but should raise an exception"
        except Exception:
            continue
        else:
            wrong = f"should raise an exception, as that cell is {why}"
        yield f"{_call('result', board, action)} {wrong}"


def _wrong_call(
    module: ModuleType,
    name: str,
    board: Board,
    expected: object,
    *arguments: object,
    form: Callable[[Any], object] = lambda same: same,
) -> str | None:
    """The call and what is wrong with it, or None if nothing is."""
    given = _rows(board)
    wrong = wrong_answer(lambda: getattr(module, name)(given, *arguments), expected, form)
    if not wrong and given != _rows(board):
        wrong = f"changed the board that it was given to {shown(given)}"
    return wrong and f"{_call(name, board, *arguments)} {wrong}"


def _call(name: str, board: Board, *arguments: object) -> str:
    """Returns the call as the student could type it."""
    return f"{name}({', '.join(map(repr, (_rows(board), *arguments)))})"
