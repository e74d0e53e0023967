"""Playing a game: a step at a time with `Match`, or to its end with `play_game`."""

import math
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import attrs

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError, check_type, has_processes
from tttcore._base.numbers import as_int, as_seconds, as_seed
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.game import Game
from tttcore._players.context import Context
from tttcore._players.plugin_function import HUMAN, check_support
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.rules import Mark

if TYPE_CHECKING:
    from tttcore.records import Record


class Match:
    """One game in progress, which the caller drives.

    `x` and `o` are strategies, or None for a side whose moves are passed to `play`. `start` is a
    board, or a game or record to carry on. `seed` makes the strategies' choices repeatable, and
    `seconds` is the budget of each.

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
        start: "Board | Game | Record" = EMPTY,
        seed: int | None = None,
        seconds: float | None = None,
    ) -> None:
        for player in (x, o):
            if player is not None:
                check_is_strategy(player)
        self._players = {Mark.X: x, Mark.O: o}
        self._movers = dict(zip(Mark, kept_apart([x, o]) if x and o else (x, o), strict=True))
        self._earlier, self._seed = None, as_int(seed)
        if not isinstance(start, Board | Game):
            from tttcore.records import Record

            check_type(start, Record, "a Board, a Game or a Record to start from")
            self._earlier, start = start, start.game
        self._game = start if isinstance(start, Game) else Game(start)
        self._contexts = contexts_for(self.board, seed, seconds)
        people = (self._earlier.x, self._earlier.o) if self._earlier else ("", "")
        self._names = [
            player.name if player else person or HUMAN
            for player, person in zip((x, o), people, strict=True)
        ]
        for mover in filter(None, self._movers.values()):  # now, and not after the other has moved
            check_support(mover, self.board.shape)
        self._opening = Game(self._game.start) if self._earlier else self._game
        self._times: tuple[float | None, ...] = (None,) * len(self._game.moves)
        if self._earlier and self._earlier.times:
            self._times = self._earlier.times
        self._turn_started = limits.now()

    @property
    def board(self) -> Board:
        """The position now."""
        return self._game.board

    @property
    def game(self) -> Game:
        """The game so far."""
        return self._game

    @property
    def times(self) -> tuple[float | None, ...]:
        """The seconds that each move took; None for one that came with the start."""
        return self._times

    @property
    def record(self) -> "Record":
        """The game so far, with the players' names, each move's time and the seed."""
        from tttcore.records import Record

        x, o = self._names
        if self._earlier is None:
            return Record(self._game, x, o, times=self._times, seed=self._seed)
        changes: dict[str, Any] = {} if self._seed is None else {"seed": self._seed}
        if self._game != self._earlier.game:
            changes |= {"outcome": None, "ending": None, "reason": ""}
        return attrs.evolve(self._earlier, game=self._game, x=x, o=o, times=self._times, **changes)

    @property
    def player(self) -> Strategy | None:
        """The strategy whose turn it is, or None if the move must be passed to `play`."""
        return self._players[self.board.turn]

    def step(self) -> int:
        """Let the strategy whose turn it is move, and return its cell."""
        board, strategy = self.board, self._movers[self.board.turn]
        if board.is_over:
            raise IllegalMoveError("there is no move to make: the game is over")
        if strategy is None:
            raise IllegalMoveError(f"{board.turn} has no strategy: pass its move to play()")
        self._turn_started = limits.now()
        cell = strategy.choose(board, self._contexts[board.turn])
        self.play(cell)
        return cell

    def play(self, cell: int, *, seconds: float | None = None) -> None:
        """Take `cell` for the side to move. It took `seconds`, or else since the last move."""
        seconds, now = as_seconds(seconds), limits.now()
        if seconds == math.inf:
            raise ValueError("a move cannot take for ever")
        self._game = self._game.play(cell)
        self._times += (round(now - self._turn_started if seconds is None else seconds, 6),)
        self._turn_started = now

    def undo(self, plies: int = 1) -> None:
        """Take back the last `plies` moves, counting both sides'."""
        self._game = self._game.undo(plies)
        left = len(self._game.moves)
        self._times = self._times[:left]
        if self._earlier:  # its comments on those moves go too
            self._earlier = self._earlier.undo(max(0, len(self._earlier.game.moves) - left))
        self._turn_started = limits.now()

    def restart(self) -> None:
        """Begin another game from the same start. The random streams run on, so it may differ."""
        self._game, self._earlier, self._seed = self._opening, None, None
        self._times = (None,) * len(self._game.moves)
        self._turn_started = limits.now()


def contexts_for(start: Board, seed: int | None, seconds: float | None) -> dict[Mark, Context]:
    """A stream for each side, so that the randomness one uses cannot change the other's moves."""
    source: int | str | None = as_seed(seed)
    if source is not None and start != Board(start.shape):
        source = f"{source} {start}"  # an app may make a new match for each move
    seeds = random.Random(source)
    return {mark: Context(seed=seeds.getrandbits(64), seconds=seconds) for mark in Mark}


def kept_apart(players: Sequence[Strategy], *, isolated: bool = False) -> Sequence[Strategy]:
    """The players, but if they come from two or more plugin files, each in a process of its own.

    In one process, two files that each have a helper of the same name would share one of them. So
    a single file is moved too, if such another file has been loaded here.
    """
    files = [file for one in players if (file := one._source.offered_by)]
    if all(file == files[0] and not file.shares_a_name for file in files) or not has_processes():
        return players
    from tttcore._remote.python_player import reloaded  # not needed at start-up

    return [reloaded(one, isolated) if one._source.offered_by else one for one in players]


def play_game(
    x: Strategy,
    o: Strategy,
    *,
    start: Board = EMPTY,
    seed: int | None = None,
    seconds: float | None = None,
) -> Game:
    """Play `x` against `o` from `start` to the end, with a budget of `seconds` for each move.

    Without `seconds`, the same `seed` gives the same game on every machine, and in a `Match`.
    """
    check_is_strategy(x)
    check_is_strategy(o)
    check_board(start)
    match = Match(x, o, start=start, seed=seed, seconds=seconds)
    while not match.board.is_over:
        match.step()
    return match.game
