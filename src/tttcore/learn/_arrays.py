"""What the environments share: a position as arrays, an action as a cell, and rendering."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tttcore._base.errors import IllegalMoveError, brief
from tttcore._base.numbers import as_int
from tttcore._model.board import Board, position_of
from tttcore.rules import Mark, Rule, Shape

Observations = NDArray[np.int8]
Flags = NDArray[np.bool_]
RENDER_MODES = ("ansi", "human")
_GRAVITY = Rule.GRAVITY  # looking up an enum member at every step would be slow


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


def action_count(shape: Shape) -> int:
    """There is an action for each cell, or under gravity for each column."""
    return shape.width if shape.rule is _GRAVITY else shape.width * shape.height


def actions_of(board: Board) -> dict[int, int]:
    """The action of each legal move."""
    count = action_count(board.shape)
    return {move: (move - 1) % count for move in board.legal_moves}


def action_mask(board: Board) -> NDArray[np.int8]:
    """1 for each action that the rule allows. Gymnasium's spaces take a mask only as int8."""
    position = position_of(board)
    grid = position.grid
    if grid.is_freestyle:
        return _bits(position.free, grid.size)
    allowed = _bits(position.moves, grid.size).reshape(-1, action_count(board.shape))
    return np.asarray(allowed.any(axis=0), np.int8)


def cell_of(action: object, board: Board) -> int:
    """The cell that an action names, which may be illegal. A full column names its top cell."""
    count = action_count(board.shape)
    is_wrapped = isinstance(action, np.ndarray) and action.size == 1  # models predict such arrays
    number = as_int(np.asarray(action).item() if is_wrapped else action)
    if number is None or not 0 <= number < count:
        raise IllegalMoveError(not_an_action(action, count))
    if board.shape.rule is _GRAVITY:
        return next(
            (move for move in board.legal_moves if (move - 1) % count == number), number + 1
        )
    return number + 1


def as_array(answer: Any) -> NDArray[Any]:
    """A tensor that tracks gradients refuses to become an array, so it is detached first."""
    return np.asarray(answer.detach() if hasattr(answer, "detach") else answer)


def not_an_action(action: object, count: int) -> str:
    return f"{brief(action)} is not an action: actions are whole numbers from 0 to {count - 1}"


def _bits(number: int, count: int) -> NDArray[np.int8]:
    packed = np.frombuffer(number.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.int8)


class BoardEnv:
    """The part of an environment that is the same for PettingZoo and Gymnasium."""

    def __init__(self, shape: Shape, render_mode: str | None) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(
                f"render_mode must be 'ansi', 'human' or None, not {brief(render_mode)}"
            )
        self.board, self.render_mode = Board(shape), render_mode

    def action_masks(self) -> Flags:
        """True for each action that the rule allows. MaskablePPO looks for this method."""
        return action_mask(self.board).view(np.bool_)

    def render(self) -> Any:
        """The board as text, returned or printed as `render_mode` says."""
        if self.render_mode == "ansi":
            return self.board.to_text()
        if self.render_mode == "human":
            print(self.board.to_text(), end="\n\n")
        else:
            warnings.warn("to render, make the environment with render_mode='ansi'", stacklevel=2)
        return None
