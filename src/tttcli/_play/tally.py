"""The tally of who took how long and who won."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from tttcli._render.text import duration, mark_name, table
from tttcore import Mark, Outcome
from tttcore._base.text import counted, percent


@dataclass
class Turn:
    """The turn for move `number`. Its `action` is a cell's name, or a word such as "undo".

    An undone turn still took its time.
    """

    number: int
    mark: Mark
    seconds: float
    action: str
    is_move: bool
    undone: bool = False


@dataclass
class GameTally:
    """`outcome` stays None if the game is abandoned."""

    names: Mapping[Mark, str]
    turns: list[Turn] = field(default_factory=list)
    seconds: float = 0.0
    outcome: Outcome | None = None

    def undo(self, plies: int) -> None:
        for turn in [turn for turn in self.turns if turn.is_move and not turn.undone][-plies:]:
            turn.undone = True


def game_times(game: GameTally) -> str:
    def action(turn: Turn) -> str:
        if not turn.is_move:
            return turn.action
        return f"at {turn.action}{' (undone)' if turn.undone else ''}"

    rows = [
        [f"Turn {turn.number}: {mark_name(turn.mark)} {action(turn)}", duration(turn.seconds)]
        for turn in game.turns
    ]
    rows += _player_totals([game])
    return table([*rows, ["Game time", duration(game.seconds)]], "lr")


def summary(games: Sequence[GameTally], seconds: float) -> str:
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


def score(games: Sequence[GameTally]) -> str:
    """Each player's wins, whichever side they played, and the draws."""
    wins = Counter[str]()
    for game in games:
        are_alike = len(set(game.names.values())) == 1
        for mark, name in game.names.items():
            wins[str(mark) if are_alike else name] += bool(
                game.outcome and game.outcome.winner is mark
            )
    draws = sum(game.outcome is Outcome.DRAW for game in games)
    return f"Score: {', '.join(f'{name} {count}' for name, count in wins.items())}, draws {draws}"


def _player_totals(games: Sequence[GameTally]) -> list[list[str]]:
    totals = defaultdict[str, float](float)
    for game in games:
        for mark, name in game.names.items():
            seconds = sum(turn.seconds for turn in game.turns if turn.mark is mark)
            totals[f"Total for {mark_name(mark)} ({name})"] += seconds
    return [[label, duration(seconds)] for label, seconds in totals.items()]
