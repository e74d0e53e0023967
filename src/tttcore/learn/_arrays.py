"""One position as arrays, and an action as a cell."""

import numpy as np
from numpy.typing import NDArray

from tttcore._base.errors import IllegalMoveError, brief
from tttcore._base.numbers import as_int
from tttcore._model.board import Board, position_of
from tttcore.rules import Mark

Observations = NDArray[np.int8]
Flags = NDArray[np.bool_]


def encode(board: Board) -> Observations:
    """`board` as a new int8 array of (height, width, 2): the mover's marks, then the opponent's.

    >>> encode(Board.parse("X../.../..."))[0].tolist()  # the top row, as O sees it
    [[0, 1], [0, 0], [0, 0]]
    """
    grid, mine, theirs = position_of(board)
    planes = _bits(mine | theirs << grid.size, 2 * grid.size).reshape(2, grid.size)
    return planes.T.copy().reshape(board.shape.height, board.shape.width, 2)


def seen_by(mark: Mark, board: Board) -> Observations:
    """As `encode`, but with the marks of `mark` first, whoever is to move."""
    observation = encode(board)
    return observation if mark is board.turn else observation[..., ::-1].copy()


def free_cells(board: Board) -> NDArray[np.int8]:
    """1 for the action of each empty cell. Gymnasium's spaces take a mask only as int8."""
    position = position_of(board)
    return _bits(position.free, position.grid.size)


def cell_of(action: object, board: Board) -> int:
    """The cell that an action names, which may be a taken one."""
    count = board.shape.width * board.shape.height
    is_wrapped = isinstance(action, np.ndarray) and action.size == 1  # as predictions come
    number = as_int(np.asarray(action).item() if is_wrapped else action)
    if number is None or not 0 <= number < count:
        raise IllegalMoveError(not_an_action(action, count))
    return number + 1


def not_an_action(action: object, count: int) -> str:
    return f"{brief(action)} is not an action: actions are whole numbers from 0 to {count - 1}"


def _bits(number: int, count: int) -> NDArray[np.int8]:
    packed = np.frombuffer(number.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.int8)
