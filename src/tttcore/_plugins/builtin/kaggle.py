"""A Kaggle agent: `agent(observation, configuration)` answers with a column or a cell, from 0."""

import sys
import threading
from types import ModuleType
from typing import Any, Self

from tttcore._base.errors import brief
from tttcore._base.numbers import as_int
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind, fault_in
from tttcore._players.plugin_file import rerunner
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark, Rule

_NUMBERS = {None: 0, Mark.X: 1, Mark.O: 2}
_USUAL_SECONDS = 2
_OVERAGE_SECONDS = 60
_WARNING = "__kaggle_warning__"  # where in its module a rejected answer is noted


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
    if warning := vars(module).get(_WARNING):
        raise AssertionError(warning)


class _Agent:
    """As on Kaggle, the file runs afresh for each game and side, and its last callable plays."""

    def __init__(self, module: ModuleType) -> None:
        self._module, self._rerun = module, rerunner(module)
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
        count = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
        try:
            answer = agent(*_arguments(board, context, self._module.__file__)[:count])
            cell = _cell_of(answer, board, name)
        except Exception as error:
            if _is_like_an_agent(name, agent) or not any(_is_like_an_agent(*one) for one in others):
                raise
            fault = fault_in(error)
            why = f"as on Kaggle, {name} is taken for the agent because it is the last callable"
            raise Fault(f"{fault.what}; {why}", fault.kind, fault.place) from error
        if not (isinstance(answer, int) or _WARNING in vars(self._module)):
            warning = f"Kaggle rejects the {type(answer).__name__} from {name}; use int()"
            vars(self._module)[_WARNING] = warning
            sys.stderr.write(f"{self._module.__plugin_file__.path}: {warning}\n")
        games[side] = board.play(cell), callables
        return cell


def _is_like_an_agent(name: str, function: object) -> bool:
    """Whether it is called `agent`, or its first parameter is named as an observation."""
    code = getattr(function, "__code__", None)
    parameters = code.co_varnames[: code.co_argcount] if code else ()
    return name == "agent" or any(one.startswith("obs") for one in parameters[:1])


def _arguments(board: Board, context: Context, path: str | None) -> tuple[_Struct, _Struct]:
    cells, shape = [_NUMBERS[mark] for mark in board.cells], board.shape
    seconds = _USUAL_SECONDS if context.seconds is None else context.seconds
    # Without a clock, the referee allows no time beyond the budget.
    overage = _OVERAGE_SECONDS if context.seconds is None else 0
    observation = _Struct(
        board=cells,
        mark=_NUMBERS[board.turn],
        step=len(cells) - cells.count(0),
        remainingOverageTime=overage if context.clock is None else context.clock,
    )
    configuration = _Struct(
        columns=shape.width, rows=shape.height, inarow=shape.k, actTimeout=seconds, timeout=seconds
    )
    configuration.update(episodeSteps=1000, runTimeout=1200, agentTimeout=60, __raw_path__=path)
    return observation, configuration


def _cell_of(answer: object, board: Board, agent: str) -> int:
    width = board.shape.width
    if board.shape.rule is Rule.GRAVITY:
        cells, wanted = {(cell - 1) % width: cell for cell in board.legal_moves}, "column with room"
    else:
        cells, wanted = {cell - 1: cell for cell in board.legal_moves}, "free cell"
    number = as_int(answer)
    if number is None or number not in cells:
        why = f"{agent} returned {brief(answer)}, which is not a {wanted}, counting from 0"
        raise Fault(why, Kind.ILLEGAL_MOVE)
    return cells[number]
