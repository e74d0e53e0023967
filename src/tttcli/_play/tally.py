"""The tally of who took how long and who won."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from tttcli._render.text import duration, mark_name, table
from tttcore import Mark, Outcome
from tttcore._base.text import counted, percent


@dataclass
class Turn:
    """The turn for move `number` of the game. `move` is None if it ended without one.

    An undone turn still took its time.
    """

    number: int
    mark: Mark
    seconds: float
    move: str | None
    undone: bool = False


@dataclass
class GameTally:
    """`outcome` stays None if the game is abandoned."""

    turns: list[Turn] = field(default_factory=list)
    seconds: float = 0.0
    outcome: Outcome | None = None

    def undo(self, plies: int) -> None:
        for turn in [turn for turn in self.turns if turn.move and not turn.undone][-plies:]:
            turn.undone = True


def game_times(game: GameTally, names: Mapping[Mark, str]) -> str:
    def action(turn: Turn) -> str:
        if turn.move is None:
            return "undo"
        return f"at {turn.move}{' (undone)' if turn.undone else ''}"

    rows = [
        [f"Turn {turn.number}: {mark_name(turn.mark)} {action(turn)}", duration(turn.seconds)]
        for turn in game.turns
    ]
    rows += _player_totals([game], names)
    return table([*rows, ["Game time", duration(game.seconds)]], "lr")


def summary(games: Sequence[GameTally], names: Mapping[Mark, str], seconds: float) -> str:
    outcomes = [game.outcome for game in games if game.outcome]
    if outcomes:
        x, o, draws = (percent(Fraction(outcomes.count(one), len(outcomes))) for one in Outcome)
        shares = f"X won {x}, O won {o}, draws {draws}"
        headline = f"{counted(len(outcomes), 'finished game')}: {shares}"
    else:
        headline = "No game was finished."
    rows = [
        [f"Game {number}: {game.outcome or 'abandoned'}", duration(game.seconds)]
        for number, game in enumerate(games, start=1)
    ]
    rows += [*_player_totals(games, names), ["Total running time", duration(seconds)]]
    return f"Summary\n  {headline}\n{table(rows, 'lr')}"


def _player_totals(games: Sequence[GameTally], names: Mapping[Mark, str]) -> list[list[str]]:
    return [
        [
            f"Total for {mark_name(mark)}{f' ({names[mark]})' if mark in names else ''}",
            duration(
                sum(turn.seconds for game in games for turn in game.turns if turn.mark is mark)
            ),
        ]
        for mark in Mark
    ]
