"""`Batch`, which plays a move in each of many games at once, and the classes that hold its games.

The 3x3 game uses lookup tables, and other shapes use bit masks of lines. `Batch` checks that the
actions are on the board. The `step` of the other classes returns the movers' rewards or, if an
unfinished game's action is illegal, changes nothing and returns None.
"""

import copy
import functools
from typing import Any, NamedTuple, NoReturn, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, brief
from tttcore._base.numbers import as_int, positive
from tttcore._model.board import Board
from tttcore._model.generation import positions
from tttcore.learn._arrays import Flags, Observations, action_count, encode, not_an_action
from tttcore.rules import Outcome, Rule
from tttcore.rules._shape import STANDARD, Shape, check_shape

_Indexes = NDArray[np.intp]
_Rewards = NDArray[np.bool_ | np.int8]
_CELLS, _ILLEGAL = 9, -1
_RULES = Rule.FREESTYLE, Rule.EXACT, Rule.MISERE, Rule.GRAVITY


class _Tables(NamedTuple):
    """A row for each of the 5,478 standard positions, the empty one first."""

    observations: Observations
    masks: Flags
    is_over: Flags
    successors: _Indexes
    wins: Flags


@functools.cache
def _tables() -> _Tables:
    rows = {board: row for row, board in enumerate(positions())}
    successors = np.full((len(rows), _CELLS), _ILLEGAL, np.intp)
    for board, row in rows.items():
        if board.is_over:
            successors[row] = row
        for move in board.legal_moves:
            successors[row, move - 1] = rows[board.play(move)]
    is_over = np.array([board.is_over for board in rows])
    is_won = is_over & np.array([board.outcome is not Outcome.DRAW for board in rows])
    masks = (successors != _ILLEGAL) & ~is_over[:, np.newaxis]
    observations = np.array([encode(board) for board in rows])
    return _Tables(observations, masks, is_over, successors, masks & is_won[successors])


class _TableGames:
    """Standard games. Each is stored as its row in `_Tables`, so every method is a lookup."""

    def __init__(self, size: int) -> None:
        self._rows: _Indexes = np.zeros(size, np.intp)

    def observations(self) -> Observations:
        return _tables().observations.take(self._rows, axis=0)

    def observation(self, game: int) -> Observations:
        return _tables().observations[self._rows[game], ...]

    def masks(self) -> Flags:
        return _tables().masks.take(self._rows, axis=0)

    def is_over(self) -> Flags:
        return _tables().is_over.take(self._rows)

    def step(self, actions: _Indexes) -> _Rewards | None:
        moves = self._rows * _CELLS + actions
        rows = _tables().successors.take(moves)
        if rows.min() == _ILLEGAL:
            return None
        self._rows = rows
        return _tables().wins.take(moves)

    def reset(self, games: _Indexes) -> None:
        self._rows[games] = 0


class _LineGames:
    """Games on any shape in which every free cell may be taken.

    A side's marks on each whole row, column and diagonal are the bits of one word, so a move
    sets a bit in four words, and wins if one of them then has k bits in a run.

    The observations are kept from both sides' points of view, and every step swaps the two
    arrays, which is far quicker than swapping the planes within one.
    """

    def __init__(self, size: int, shape: Shape) -> None:
        cells = shape.width * shape.height
        self._shape = shape
        self._seen = np.zeros((size, cells, 2), np.int8)
        self._seen_next = np.zeros_like(self._seen)
        self._masks = np.ones((size, cells), np.bool_)
        self._is_over = np.zeros(size, np.bool_)
        self._plies = np.zeros(size, np.intp)
        self._word_of, self._bit_of = _words_through(shape)
        self._words = np.zeros((size, 2, self._word_of.max() + 1), np.uint32)

    def observations(self) -> Observations:
        return self._seen.reshape(-1, self._shape.height, self._shape.width, 2).copy()

    def observation(self, game: int) -> Observations:
        return self._seen[game, ...].reshape(self._shape.height, self._shape.width, 2)

    def masks(self) -> Flags:
        return self._masks.copy()

    def is_over(self) -> Flags:
        return self._is_over.copy()

    def step(self, actions: _Indexes) -> _Rewards | None:
        size, cells = self._masks.shape
        games = (~self._is_over).nonzero()[0]
        actions = actions[games]
        places = games * cells + actions
        if not self._masks.take(places).all():
            return None
        self._masks.reshape(-1)[places] = False
        self._seen.reshape(-1)[2 * places] = 1
        self._seen_next.reshape(-1)[2 * places + 1] = 1
        self._seen, self._seen_next = self._seen_next, self._seen

        plies = self._plies[games]
        self._plies[games] = plies + 1
        has_line = self._mark_words(2 * games + (plies & 1), actions)
        ended = games[has_line | (plies + 1 == cells)]
        self._is_over[ended] = True
        self._masks[ended] = False
        self._seen_next[ended] = self._seen[ended]  # so that later swaps leave it as it is
        rewards = np.zeros(size, np.int8)
        rewards[games] = has_line
        return -rewards if self._shape.rule is Rule.MISERE else rewards

    def reset(self, games: _Indexes) -> None:
        for array in self._seen, self._seen_next, self._is_over, self._plies, self._words:
            array[games] = 0
        self._masks[games] = True

    def _mark_words(self, movers: _Indexes, actions: _Indexes) -> Flags:
        """Set each action's four bits, and say whether that makes k in a row."""
        places = self._word_of.take(actions, axis=1) + movers * self._words.shape[2]
        runs = self._words.take(places) | self._bit_of.take(actions, axis=1)
        self._words.reshape(-1)[places] = runs
        for _ in range(self._shape.k - 1):
            runs &= runs >> 1  # every run gets one shorter
        if self._shape.rule is Rule.EXACT:
            runs &= ~(runs << 1 | runs >> 1)  # only an overline leaves adjacent bits
        return np.bitwise_or.reduce(runs) != 0  # type: ignore[no-any-return]


class _GravityGames(_LineGames):
    def masks(self) -> Flags:
        return self._masks[:, : self._shape.width].copy()  # the top row

    def step(self, actions: _Indexes) -> _Rewards | None:
        size, width = len(actions), self._shape.width
        free = self._masks.reshape(size, -1, width)[np.arange(size), :, actions].sum(axis=1)
        # A full column names its top cell, which is refused as taken.
        return super().step(np.maximum(free - 1, 0) * width + actions)


def _words_through(shape: Shape) -> tuple[_Indexes, NDArray[np.uint32]]:
    """For each of the four directions and each action: its word, and its bit in that word."""
    row, column = np.divmod(np.arange(shape.width * shape.height), shape.width)
    lines = np.array([row, column, row + column, row - column + shape.width - 1])
    counts = lines.max(axis=1, keepdims=True) + 1
    firsts = counts.cumsum(axis=0) - counts
    return lines + firsts, (1 << np.array([column, row, row, row])).astype(np.uint32)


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
        if shape.rule not in _RULES:
            raise InvalidBoardError(
                f"a Batch cannot play {shape.rule}: use pettingzoo_env or gymnasium_env"
            )
        games = _GravityGames if shape.rule is Rule.GRAVITY else _LineGames
        self._games = _TableGames(self._size) if shape == STANDARD else games(self._size, shape)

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
        if chosen.view(np.uintp).max() >= self._actions:  # unsigned, a negative number is huge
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

    def _picked(self, where: ArrayLike) -> _Indexes:
        given = np.asarray(where)
        if isinstance(where, tuple) and given.ndim == 2 and len(given) == 1:
            [given] = given  # as `np.where` gives them
        if given.dtype.kind == "b" and given.shape == (self._size,):
            return given.nonzero()[0]
        if given.ndim <= 1 and (given.dtype.kind in "iu" or not given.size):
            # Flags given as 0 and 1 would be read as numbers, and restart only games 0 and 1.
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
