"""The games of one run of `play`, with their times and score, for both of its interfaces."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from tttcli._play.setup import GameSetup
from tttcli._render.text import duration, mark_name, table
from tttcore import Mark, Outcome
from tttcore._base import limits
from tttcore._base.text import counted, percent


@dataclass
class _Turn:
    """One turn, at move `number`. Its `action` is shown as it is: "at 5 (undone)", or "left".

    The time of a turn that was undone still counts.
    """

    number: int
    mark: Mark
    seconds: float
    action: str
    is_on_board: bool


@dataclass
class _GameTally:
    """`outcome` stays None if the game is abandoned."""

    names: Mapping[Mark, str]
    turns: list[_Turn] = field(default_factory=list)
    seconds: float = 0.0
    outcome: Outcome | None = None


def game_times(game: _GameTally) -> str:
    rows = [
        [f"Turn {turn.number}: {mark_name(turn.mark)} {turn.action}", duration(turn.seconds)]
        for turn in game.turns
    ]
    rows += _player_totals([game])
    return table([*rows, ["Game time", duration(game.seconds)]], "lr")


def summary(games: Sequence[_GameTally], seconds: float) -> str:
    outcomes = [game.outcome for game in games if game.outcome]
    if outcomes:
        x, o, draws = (percent(Fraction(outcomes.count(one), len(outcomes))) for one in Outcome)
        shares = f"X won {x}, O won {o}, draws {draws}"
        headline = f"{counted(len(outcomes), 'finished game')}: {shares}"
        if any(game.names != games[0].names for game in games):
            headline += f"\n  {score(games)}"
    else:
        headline = "No game was finished."
    rows = [
        [f"Game {number}: {game.outcome or 'abandoned'}", duration(game.seconds)]
        for number, game in enumerate(games, start=1)
    ]
    rows += [*_player_totals(games), ["Total running time", duration(seconds)]]
    return f"Summary\n  {headline}\n{table(rows, 'lr')}"


def score(games: Sequence[_GameTally]) -> str:
    """Each player's wins, whichever side they played, and the draws."""
    wins = Counter[str]()
    for game in games:
        are_alike = len(set(game.names.values())) == 1
        winner = game.outcome and game.outcome.winner
        for mark, name in game.names.items():
            wins[str(mark) if are_alike else name] += mark is winner
    draws = sum(game.outcome is Outcome.DRAW for game in games)
    return f"Score: {', '.join(f'{name} {count}' for name, count in wins.items())}, draws {draws}"


def _player_totals(games: Sequence[_GameTally]) -> list[list[str]]:
    totals = defaultdict[str, float](float)
    for game in games:
        for mark, name in game.names.items():
            seconds = sum(turn.seconds for turn in game.turns if turn.mark is mark)
            totals[f"Total for {mark_name(mark)} ({name})"] += seconds
    return [[label, duration(seconds)] for label, seconds in totals.items()]


class Series:
    """Applies each change to the current `match`, to its file and to the tally of all `games`.

    Each change is saved before its method returns, so a move that was shown is never lost.
    If saving fails, `warn` is called with the reason.
    """

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn = warn
        self.games: list[_GameTally] = []
        self.is_studying = False
        """Whether the present game is the saved one that is being studied."""
        self._turn_started: float | None = None

    def begin(self, setup: GameSetup) -> None:
        """Start a game with these players. Call this before the other methods."""
        self.match, self._saver = setup.start()
        self.setup = setup
        self._open_tally()
        if setup.studied:
            record, self.is_studying = setup.studied, True
            self.tally.names = {Mark.X: record.x, Mark.O: record.o}
            self.tally.outcome = record.outcome

    def rematch(self) -> None:
        self.match.restart()
        self._saver.next_game()
        self._open_tally()

    @property
    def tally(self) -> _GameTally:
        return self.games[-1]

    @property
    def outcome(self) -> Outcome | None:
        """The result of the present game, on the board or by resignation."""
        return self.tally.outcome

    @property
    def in_review(self) -> bool:
        """Whether the game is only looked at, so that a move begins a new one."""
        return bool(self.outcome) or self.is_studying

    @property
    def human(self) -> Mark:
        """The side that undoes or resigns: the only human, or else the side to move."""
        humans = self.setup.humans
        return humans[0] if len(humans) == 1 else self.match.board.turn

    def start_turn(self, *, seconds_ago: float = 0.0) -> None:
        self._turn_started = limits.now() - seconds_ago

    def thinking(self) -> Callable[[], int]:
        """A function that chooses the computer's move on a copy, so any thread may call it."""
        return copy.copy(self.match).step

    def play(self, cell: int) -> None:
        self.match.board.play(cell)  # this raises for an illegal move, before the turn is ended
        self.match.play(cell, seconds=self._end_turn(f"at {self.setup.labels.name(cell)}"))
        self._changed(self.match.board.outcome)

    def undo(self) -> tuple[int, ...]:
        """Take back a human's last move and any computer's reply. Returns those moves, if any.

        A finished game stays as it is, and play goes on in a new one.
        """
        is_answered = len(self.setup.humans) == 1 and self.match.player is None
        plies, moves = 2 if is_answered else 1, self.match.game.moves
        if len(moves) < plies or not self.setup.humans:
            return ()
        if self.outcome:
            self.play_on_from(len(moves) - plies)
            return moves[-plies:]
        self._end_turn("undo", is_move=False)
        self.match.undo(plies)
        for turn in [turn for turn in self.tally.turns if turn.is_on_board][-plies:]:
            turn.action, turn.is_on_board = f"{turn.action} (undone)", False
        self._changed(None)
        return moves[-plies:]

    def play_on_from(self, number: int) -> None:
        """Begin a new game with the first `number` moves of the one in review."""
        self.is_studying = False
        self.match.undo(len(self.match.game.moves) - number)
        self._saver.next_game()
        self._open_tally()
        self._changed(None)

    def resign(self) -> None:
        self._end_turn("resigned", is_move=False, mark=self.human)
        self._changed(Outcome.O_WINS if self.human is Mark.X else Outcome.X_WINS)

    def leave(self) -> None:
        """Stop the clocks of a game that is being left unfinished."""
        if self.games and self.outcome is None:
            self._end_turn("left", is_move=False)
            self.tally.seconds = limits.now() - self._game_started

    def how_to_continue(self) -> str | None:
        """The command that carries on the present game, if it is unfinished."""
        return self._saver.command() if self.games and self.outcome is None else None

    def _open_tally(self) -> None:
        self.games.append(_GameTally(self.setup.names()))
        self._game_started, self._turn_started = limits.now(), None

    def _end_turn(self, action: str, *, is_move: bool = True, mark: Mark | None = None) -> float:
        seconds = 0.0 if self._turn_started is None else limits.now() - self._turn_started
        number, mark = len(self.match.game.moves) + 1, mark or self.match.board.turn
        self.tally.turns.append(_Turn(number, mark, seconds, action, is_move))
        self._turn_started = None
        return seconds

    def _changed(self, outcome: Outcome | None) -> None:
        self.tally.outcome, self.tally.seconds = outcome, limits.now() - self._game_started
        self._saver.save(outcome, self.warn)
