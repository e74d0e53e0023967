"""The game loop, one step at a time."""

import random

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError
from tttcore._base.numbers import as_seed
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.game import Game
from tttcore._players.context import Context
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.rules import Mark


class Match:
    """One game in progress, which the caller drives.

    `x` and `o` are strategies, or None for a side whose moves are passed to `play`. The game
    begins at `start`. `seed` makes it repeatable, and `seconds` is each decision's budget.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> match = Match(None, first)
    >>> match.play(5)
    >>> match.step(), match.game.moves
    (1, (5, 1))
    """

    def __init__(
        self,
        x: Strategy | None,
        o: Strategy | None,
        *,
        start: Board = EMPTY,
        seed: int | None = None,
        seconds: float | None = None,
    ) -> None:
        for player in (x, o):
            if player is not None:
                check_is_strategy(player)
        check_board(start)
        self._players = {Mark.X: x, Mark.O: o}
        # A stream each, so that the randomness one player uses cannot change the other's moves.
        seeds = random.Random(as_seed(seed))
        self._contexts = {
            mark: Context(seed=seeds.getrandbits(64), seconds=seconds) for mark in Mark
        }
        self._boards = [start]
        self._moves: list[int] = []
        self._times: list[float] = []
        self._turn_started = limits.now()

    @property
    def board(self) -> Board:
        """The position now."""
        return self._boards[-1]

    @property
    def game(self) -> Game:
        """The game so far."""
        return Game(self._boards[0], self._moves)

    @property
    def player(self) -> Strategy | None:
        """The strategy whose turn it is, or None if the move must be passed to `play`."""
        return self._players[self.board.turn]

    def step(self) -> int:
        """Let the strategy whose turn it is move, and return its cell."""
        board, strategy = self.board, self.player
        if strategy is None:
            raise IllegalMoveError(f"{board.turn} has no strategy: pass its move to play()")
        self._turn_started = limits.now()
        cell = strategy.choose(board, self._contexts[board.turn])
        self.play(cell)
        return cell

    def play(self, cell: int) -> None:
        """Take `cell` for the side to move, whoever plays it."""
        self._boards.append(self.board.play(cell))
        self._moves.append(int(cell))
        now = limits.now()
        self._times.append(now - self._turn_started)
        self._turn_started = now


def play_game(
    x: Strategy,
    o: Strategy,
    *,
    start: Board = EMPTY,
    seed: int | None = None,
    seconds: float | None = None,
) -> Game:
    """Play `x` against `o` from `start` to the end, with a budget of `seconds` for each move.

    Without `seconds`, the same `seed` gives the same game on every machine.
    """
    check_is_strategy(x)
    check_is_strategy(o)
    match = Match(x, o, start=start, seed=seed, seconds=seconds)
    while not match.board.is_over:
        match.step()
    return match.game
