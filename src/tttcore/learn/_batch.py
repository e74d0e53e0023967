"""The Batch: many games, a move in each at a time."""

import copy
from typing import Any, NoReturn, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tttcore._base.errors import IllegalMoveError, brief
from tttcore._base.numbers import as_int, positive
from tttcore._model.board import Board
from tttcore.learn._arrays import Flags, Observations, action_count, not_an_action
from tttcore.learn._games import Indexes, new_games
from tttcore.rules import Rule
from tttcore.rules._shape import STANDARD, Shape, check_shape


@final
class Batch:
    """`size` games on one `shape`, which start empty and are all played a move at a time.

    A batch is mutable. The first axis of every array is the game, and every array that it returns
    is a copy. A shape under renju is an `InvalidBoardError`.

    >>> batch = Batch(2)
    >>> for actions in [0, 0], [3, 3], [1, 1], [4, 4], [2, 8]:
    ...     rewards = batch.step(actions)
    >>> rewards.tolist(), batch.is_over.tolist(), batch.board(1)
    ([1.0, 0.0], [True, False], Board.parse('XX./OO./..X'))
    """

    def __init__(self, size: int, shape: Shape = STANDARD) -> None:
        check_shape(shape)
        self._size, self._shape = positive(size, "size"), shape
        self._actions = action_count(shape)
        self._games = new_games(self._size, shape)

    @property
    def shape(self) -> Shape:
        """The shape of every game's board."""
        return self._shape

    @property
    def observations(self) -> Observations:
        """Each game as `encode` gives it, in an int8 array of (size, height, width, 2)."""
        return self._games.observations()

    @property
    def masks(self) -> Flags:
        """The legal actions, in a bool array of (size, actions). A finished game has none."""
        return self._games.masks()

    @property
    def is_over(self) -> Flags:
        """Which games are finished, in a bool array of (size,)."""
        return self._games.is_over()

    def step(self, actions: ArrayLike) -> NDArray[np.float32]:
        """Play one of `actions` in each game. A mover who makes a line gets 1, any other 0.

        Under misère the line gets -1. A finished game ignores its action. An illegal one is an
        `IllegalMoveError` that names the game, and then no game changes.
        """
        given = np.asarray(actions)
        if given.shape != (self._size,):
            raise ValueError(
                f"expected an action for each game, the shape ({self._size},), not {given.shape}"
            )
        if given.dtype.kind not in "iu":
            raise IllegalMoveError(f"actions are whole numbers, not {given.dtype.name} values")
        chosen = given.astype(np.intp, copy=False)
        if chosen.view(np.uintp).max() >= self._actions:  # seen so, a negative number is huge
            chosen = np.where(self.is_over, 0, chosen)
            if chosen.view(np.uintp).max() >= self._actions:
                self._raise_illegal_action(given)
        rewards = self._games.step(chosen)
        if rewards is None:
            self._raise_illegal_action(given)
        return rewards.astype(np.float32)

    def reset(self, where: ArrayLike | None = None) -> None:
        """Restart every game, or those that `where` picks: a bool for each, or their numbers."""
        self._games.reset(np.arange(self._size) if where is None else self._picked(where))

    def board(self, i: int) -> Board:
        """The position in game `i`, counting from 0."""
        mine, theirs = np.moveaxis(self._games.observation(self._number(i)), -1, 0)
        x_minus_o = mine - theirs if mine.sum() == theirs.sum() else theirs - mine
        return Board.from_cells(x_minus_o, k=self._shape.k, rule=self._shape.rule)

    def __copy__(self) -> "Batch":
        # A shallow copy would share the games, and so be no copy at all.
        return copy.deepcopy(self)

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<Batch of {self._size} on {self._shape}, {self.is_over.sum()} finished>"

    def _number(self, game: object) -> int:
        number = as_int(game)
        if number is None or not -self._size <= number < self._size:
            raise IndexError(f"there is no game {brief(game)}: they run from 0 to {self._size - 1}")
        return number

    def _picked(self, where: ArrayLike) -> Indexes:
        given = np.asarray(where)
        if isinstance(where, tuple) and given.ndim == 2 and len(given) == 1:
            [given] = given  # as `np.where` gives them
        if given.dtype.kind == "b" and given.shape == (self._size,):
            return given.nonzero()[0]
        if given.ndim <= 1 and (given.dtype.kind in "iu" or not given.size):
            # Flags that are numbers would quietly restart only games 0 and 1.
            if given.size == self._size > 2 and np.isin(given, (0, 1)).all():
                raise ValueError("`where` looks like a flag for each game: make it a bool array")
            for extreme in (given.min(), given.max()) if given.size else ():
                self._number(int(extreme))
            return given.astype(np.intp).reshape(-1)
        raise ValueError(
            f"`where` must be a bool for each of {self._size} games, or numbers of games, "
            f"not {given.dtype.name} values of the shape {given.shape}"
        )

    def _raise_illegal_action(self, actions: NDArray[Any]) -> NoReturn:
        is_legal = (actions[:, np.newaxis] == np.arange(self._actions)) & self.masks
        game = int(np.argmin(is_legal.any(axis=1) | self.is_over))
        action = int(actions[game])
        if not 0 <= action < self._actions:
            raise IllegalMoveError(f"game {game}: {not_an_action(action, self._actions)}")
        if self._shape.rule is Rule.GRAVITY:
            raise IllegalMoveError(
                f"game {game}: action {action} is column {action + 1}, which is full"
            )
        raise IllegalMoveError(
            f"game {game}: action {action} is cell {action + 1}, "
            f"which is already taken by {self.board(game).at(action + 1)}"
        )
