"""A Kaggle agent: `agent(observation, configuration)` answers with a column or a cell, from 0."""

from types import ModuleType

from tttcore._base.errors import brief
from tttcore._base.numbers import as_int
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark, Rule

_NUMBERS = {None: 0, Mark.X: 1, Mark.O: 2}
_USUAL_SECONDS = 2
_OVERAGE_SECONDS = 60


class _Struct(dict[str, object]):
    """Allows both `a.b` and `a["b"]`."""

    def __init__(self, **entries: object) -> None:
        super().__init__(entries)
        self.__dict__ = self


def adapt(module: ModuleType) -> Strategy:
    """As on Kaggle, the agent is the last callable that the file defines or imports."""
    callables = [(name, value) for name, value in vars(module).items() if callable(value)]
    if not callables:
        raise Fault("it has no function agent(observation, configuration)")
    name, agent = callables[-1]
    count = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2

    def choose(board: Board, context: Context) -> int:
        return _cell_of(agent(*_arguments(board, context)[:count]), board, name)

    return Strategy.sampled(choose, name="kaggle", rules=[Rule.FREESTYLE, Rule.GRAVITY])


def _arguments(board: Board, context: Context) -> tuple[_Struct, _Struct]:
    cells, shape = [_NUMBERS[mark] for mark in board.cells], board.shape
    seconds = context.seconds or _USUAL_SECONDS
    observation = _Struct(
        board=cells,
        mark=_NUMBERS[board.turn],
        step=len(cells) - cells.count(0),
        # The referee allows no time beyond the budget.
        remainingOverageTime=0 if context.seconds else _OVERAGE_SECONDS,
    )
    configuration = _Struct(
        columns=shape.width, rows=shape.height, inarow=shape.k, actTimeout=seconds, timeout=seconds
    )
    return observation, configuration


def _cell_of(answer: object, board: Board, agent: str) -> int:
    width = board.shape.width
    if board.shape.rule is Rule.GRAVITY:
        cells, wanted = {(cell - 1) % width: cell for cell in board.legal_moves}, "column with room"
    else:
        cells, wanted = {cell - 1: cell for cell in board.legal_moves}, "free cell"
    number = as_int(answer)
    if number is None or number not in cells:
        raise Fault(
            f"{agent} returned {brief(answer)}, which is not a {wanted}, counting from 0",
            Kind.ILLEGAL_MOVE,
        )
    return cells[number]
