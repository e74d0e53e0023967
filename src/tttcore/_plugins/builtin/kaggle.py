"""A Kaggle agent: `agent(observation, configuration)` answers with a column or a cell, from 0."""

import sys
import threading
from types import ModuleType
from typing import Any, Self

import attrs

from tttcore._base.errors import brief
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_int
from tttcore._model.board import Board
from tttcore._model.labels import Labels
from tttcore._players.adapter import NOT_CHECKED
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind, fault_in, is_plugin_fault
from tttcore._players.plugin_file import rerunner
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark, Rule

_NUMBERS = {None: 0, Mark.X: 1, Mark.O: 2}
_USUAL_SECONDS = 2
_OVERAGE_SECONDS = 60
_MOST_REPLAYED = 200
_REPLAY_SECONDS = 10
_NOTES = "__kaggle_notes__"  # where in its module an agent's notes are kept


@attrs.define
class _Notes:
    """What the checks need to know of an agent's play, which goes on where Kaggle's would fail."""

    unloaded: list[str]
    """The neighbours that were not imported while the file loaded."""
    played: list[tuple[Board, Context]] = attrs.Factory(list)
    """The first positions in which it gave a legal move."""
    rejected: str = ""
    """Why Kaggle would reject an answer that was played here."""
    gave_no_integer: bool = False


class _Struct(dict[str, object]):
    """Allows both `a.b` and `a["b"]`."""

    def __new__(cls, **_: object) -> Self:  # a copy is made without calling `__init__`
        self = super().__new__(cls)
        self.__dict__ = self
        return self


def adapt(module: ModuleType) -> Strategy:
    if not any(map(callable, vars(module).values())):
        raise Fault("it has no function agent(observation, configuration)")
    choose = _Agent(module).choose
    return Strategy.sampled(choose, name="kaggle", rules=[Rule.FREESTYLE, Rule.GRAVITY])


def check_answer_type(module: ModuleType) -> None:
    """Report a NumPy answer as a problem, since marking does not show what a player prints."""
    notes = _notes_of_play(module)
    if notes.rejected:
        raise AssertionError(notes.rejected)
    if notes.gave_no_integer:  # that is already a problem, with its board
        raise AssertionError(f"{NOT_CHECKED}some of its answers were invalid")


def check_file_variable(module: ModuleType) -> None:
    """Replay its moves without `__file__`, as on Kaggle. A use with a fallback is no problem."""
    notes, rerun, limit = _notes_of_play(module), rerunner(module), Limit(_REPLAY_SECONDS)
    if b"__file__" not in module.__plugin_file__.source:
        return
    for board, context in notes.played:
        try:
            *_, agent = rerun(has_file_variable=False).values()
            _ask(agent, board, context, module)
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
            # Any other error may come of a fallback to a folder that only Kaggle has.
            if isinstance(error, NameError) and error.name == "__file__":
                why = 'Kaggle does not define __file__; use configuration["__raw_path__"]'
                raise AssertionError(str(Fault(why, place=fault_in(error).place))) from error
        if limit.is_reached():
            return


def check_imports(module: ModuleType) -> None:
    """On Kaggle, the file's folder is on the path only while the file loads."""
    late = [name for name in _notes_of_play(module).unloaded if name in sys.modules]
    if late and b"sys.path" in module.__plugin_file__.source:
        why = f"whether Kaggle finds {late[0]} during a move depends on its changes to sys.path"
        raise AssertionError(NOT_CHECKED + why)
    if late:
        why = f"Kaggle cannot import {', '.join(late)} during a move; import at the top of the file"
        raise AssertionError(why)


def _notes_of_play(module: ModuleType) -> _Notes:
    notes: _Notes = vars(module)[_NOTES]
    if not notes.played:
        raise AssertionError(f"{NOT_CHECKED}it played no move, or none since it hung or died")
    return notes


class _Agent:
    """As on Kaggle, the file runs afresh for each game and side, and its last callable plays."""

    def __init__(self, module: ModuleType) -> None:
        self._module, self._rerun = module, rerunner(module)
        unloaded = [name for name in module.__plugin_file__.helper_names if name not in sys.modules]
        self._notes: _Notes = vars(module).setdefault(_NOTES, _Notes(unloaded))
        self._games = threading.local()
        """For each side: the board after its last move, and that game's callables."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Agent, (self._module,)

    def choose(self, board: Board, context: Context) -> int:
        games, side = vars(self._games), str(board.turn)
        last, callables = games.pop(side, (None, {}))
        # It starts afresh unless this board is its last one plus one reply.
        if last is None or board not in map(last.play, last.legal_moves):
            callables = self._rerun()
        *others, (name, agent) = callables.items()
        try:
            answer = _ask(agent, board, context, self._module)
            self._notes.gave_no_integer |= as_int(answer) is None
            cell = _cell_of(answer, board, name)
        except Exception as error:
            if _is_like_an_agent(name, agent) or not any(_is_like_an_agent(*one) for one in others):
                raise
            fault = fault_in(error)
            why = f"as on Kaggle, {name} is taken for the agent because it is the last callable"
            raise Fault(f"{fault.what}; {why}", fault.kind, fault.place) from error
        self._note(board, context, name, answer)
        games[side] = board.play(cell), callables
        return cell

    def _note(self, board: Board, context: Context, name: str, answer: object) -> None:
        notes = self._notes
        if len(notes.played) < _MOST_REPLAYED:
            notes.played.append((board, context))
        if not (isinstance(answer, int) or notes.rejected):
            notes.rejected = f"Kaggle rejects the {type(answer).__name__} from {name}; use int()"
            sys.stderr.write(f"{self._module.__plugin_file__.path}: {notes.rejected}\n")


def _ask(agent: Any, board: Board, context: Context, module: ModuleType) -> object:
    count = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    return agent(*_arguments(board, context, module.__file__)[:count])


def _is_like_an_agent(name: str, function: object) -> bool:
    """Whether it is called `agent`, or its first parameter is named as an observation."""
    code = getattr(function, "__code__", None)
    parameters = code.co_varnames[: code.co_argcount] if code else ()
    return name == "agent" or any(one.startswith("obs") for one in parameters[:1])


def _arguments(board: Board, context: Context, path: str | None) -> tuple[_Struct, _Struct]:
    cells, shape = [_NUMBERS[mark] for mark in board.cells], board.shape
    seconds = _USUAL_SECONDS if context.seconds is None else min(context.seconds, sys.maxsize)
    # Without a clock, the referee allows no time beyond the budget.
    overage = _OVERAGE_SECONDS if context.seconds is None else 0
    observation = _Struct(
        board=cells,
        mark=_NUMBERS[board.turn],
        step=len(cells) - cells.count(0),
        remainingOverageTime=overage if context.clock is None else context.clock,
    )
    configuration = _Struct(columns=shape.width, rows=shape.height, inarow=shape.k)
    # Kaggle's `timeout` is an integer. Rounding down promises no time that the agent lacks.
    configuration.update(actTimeout=seconds if seconds % 1 else int(seconds), timeout=int(seconds))
    configuration.update(episodeSteps=1000, runTimeout=1200, agentTimeout=60, __raw_path__=path)
    return observation, configuration


def _cell_of(answer: object, board: Board, agent: str) -> int:
    """The agent counts from 0, so a fault also names its answer as the pictures do."""
    shape, number = board.shape, as_int(answer)
    has_gravity = shape.rule is Rule.GRAVITY
    count = shape.width if has_gravity else len(board.cells)
    cells = {(cell - 1) % count: cell for cell in board.legal_moves}
    if number is None:
        why = "is not an integer"
    elif number in cells:
        return cells[number]
    elif 0 <= number < count:
        used = "full" if has_gravity else "taken"
        why = f"is {Labels.of(shape).place(number + 1)}, and that is {used}"
    elif has_gravity:
        why = f"would be column {brief(number + 1)}, and that is off the board"
    else:
        why = f"is off the board: an agent's cells are 0 to {count - 1}"
    raise Fault(f"{agent} returned {brief(answer)}, which {why}", Kind.ILLEGAL_MOVE)
