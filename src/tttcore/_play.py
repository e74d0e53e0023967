"""The game loop, one step at a time."""

import math
import random
from typing import TYPE_CHECKING, Any

import attrs

from tttcore._base import limits
from tttcore._base.errors import IllegalMoveError, check_type
from tttcore._base.numbers import as_int, as_seconds, as_seed
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.game import Game
from tttcore._players.context import Context
from tttcore._players.origin import FromFile
from tttcore._players.plugin_function import HUMAN, check_support
from tttcore._players.strategy import Strategy, check_is_strategy, origin_of
from tttcore.rules import Mark, Outcome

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
        check_can_meet(x, o)
        self._players = {Mark.X: x, Mark.O: o}
        self._earlier, self._seed = None, as_int(seed)
        if not isinstance(start, Board | Game):
            from tttcore.records import Record

            check_type(start, Record, "a Board, a Game or a Record to start from")
            self._earlier, start = start, start.game
        self._game = start if isinstance(start, Game) else Game(start)
        # A stream each, so that the randomness one player uses cannot change the other's moves.
        seeds = random.Random(self._seed_of_streams(as_seed(seed)))
        self._contexts = {
            mark: Context(seed=seeds.getrandbits(64), seconds=seconds) for mark in Mark
        }
        people = (self._earlier.x, self._earlier.o) if self._earlier else ("", "")
        self._names = [
            player.name if player else person or HUMAN
            for player, person in zip((x, o), people, strict=True)
        ]
        if None in (x, o) and (opponent := x or o):  # now, and not after a person has moved
            check_support(opponent, self._game.start.shape)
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
        board, strategy = self.board, self.player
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

    def _seed_of_streams(self, seed: int | None) -> int | str | None:
        """With the position mixed in, since an app may make a new match for each move."""
        is_empty = self.board == Board(self.board.shape)
        return seed if seed is None or is_empty else f"{seed} {self.board}"


class UnbrokenMatch(Match):
    """A match that is played to its end in one go, so that the seed alone sets its streams."""

    def _seed_of_streams(self, seed: int | None) -> int | None:
        return seed


def check_can_meet(*players: Strategy | None) -> None:
    """Refuse plugin files that would get each other's modules in this process."""
    origins = [origin_of(player) for player in players if player]
    if plugins := [origin.file for origin in origins if isinstance(origin, FromFile)]:
        from tttcore._players.plugin_file import check_can_share_a_process

        check_can_share_a_process(plugins)


def play_to_the_end(match: Match) -> Outcome:
    while (outcome := match.board.outcome) is None:
        match.step()
    return outcome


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
    check_board(start)
    match = UnbrokenMatch(x, o, start=start, seed=seed, seconds=seconds)
    play_to_the_end(match)
    return match.game
