"""The questions that `play` asks."""

import contextlib
from collections.abc import Mapping, Sequence

from tttcli._console import BadAnswerError, Console
from tttcli._render.text import table
from tttcore import Board, IllegalMoveError, Mark, Shape, Strategy
from tttcore._base.text import plain
from tttcore._model.board import read_move
from tttcore._model.labels import Labels, is_lettered, moves_are_columns
from tttcore._players.plugin_function import HUMAN
from tttcore._plugins.builtin import EXPERT, is_small

LEVEL_NAMES = {
    f"expert:level={level}": word
    for level, word in enumerate(
        ("Beginner", "Learner", "Casual", "Practised", "Skilled", "Strong", "Veteran", "Master"), 1
    )
}
"""A word for each of the expert's levels."""
GENTLE_LEVEL = "expert:level=2"
HELP = """\
Type a cell's number or its point, such as b2; under gravity, type a column.
  H  Hint: show the best move.
  U  Undo: take back the last human move, and any computer's reply to it.
  R  Resign this game.
  Q  Quit, with a summary and the command that continues the game."""
_COLUMN_R = 18  # "r" names this column, and is also the command to resign
_COMMANDS = {"h": "hint", "u": "undo", "r": "resign", "?": "help"}


def opponents(strategies: Sequence[Strategy], shape: Shape) -> tuple[dict[str, str], list[str]]:
    """Maps each opponent, such as `expert:level=2`, to its summary; and gives the ladder.

    The ladder is those that come first, from the easiest. Beyond small boards it has the levels.
    """
    summaries = {one.name: plain(one.summary) for one in strategies}
    has_levels = not is_small(shape) and EXPERT in strategies
    summaries |= LEVEL_NAMES if has_levels else {}
    easier = LEVEL_NAMES if has_levels else ("easy", "medium", "hard")
    ladder = [name for name in (*easier, "unbeatable", "perfect") if name in summaries]
    return {name: summaries[name] for name in (*ladder, *summaries)}, ladder


def ask_players(console: Console, strategies: Sequence[Strategy], shape: Shape) -> dict[Mark, str]:
    """Who plays each side, as `--x` and `--o` would give them."""
    kinds = {HUMAN: "Another person at this keyboard", "computer": "A strategy you choose"}
    if _menu(console, "Opponent", kinds) == HUMAN:
        return dict.fromkeys(Mark, HUMAN)
    summaries, ladder = opponents(strategies, shape)
    headings = dict.fromkeys(ladder[:1], "Levels, from the easiest")
    headings |= dict.fromkeys(list(summaries)[len(ladder) :][:1], "Other players")
    default = GENTLE_LEVEL if GENTLE_LEVEL in ladder else ""
    opponent = _menu(console, "Level", summaries, headings, default)
    side = Mark(_menu(console, "Your side", {"X": "Moves first", "O": "Moves second"}))
    return {side: HUMAN, side.opponent: opponent}


def ask_move(console: Console, board: Board, labels: Labels) -> int | str:
    """A legal cell, or the full name of a command."""
    shape = board.shape
    if moves_are_columns(shape):
        title = "Column"
        choices = " ".join(sorted(map(labels.name, board.legal_moves), key=labels.column))
    else:
        title, choices = "Move", _span(labels)
        if shape.width * shape.height <= 9 and not is_lettered(shape):
            choices = " ".join(map(str, board.legal_moves))

    def interpret(answer: str) -> int | str:
        if answer == "r" and moves_are_columns(shape) and shape.width >= _COLUMN_R:
            raise BadAnswerError(f"Type {_COLUMN_R} for that column, or resign to give up.")
        if answer in _COMMANDS or answer in _COMMANDS.values():
            return _COMMANDS.get(answer, answer)
        return typed_move(board, labels, answer)

    return console.ask(title, f"{choices}, H = hint, U = undo, ? = help", interpret)


def typed_move(board: Board, labels: Labels, answer: str) -> int:
    """The legal cell that was typed. Anything else is a `BadAnswerError`."""
    is_column = moves_are_columns(board.shape)
    try:
        cell = labels.column(answer) if is_column else labels.cell(answer)
    except IllegalMoveError:
        what = "column" if is_column else "cell"
        raise BadAnswerError(
            f"{_quoted(answer)} is not a {what}: {what}s go from {_span(labels)}."
        ) from None
    if not is_column and (mark := board.at(cell)):
        raise BadAnswerError(f"Cell {labels.name(cell)} is already taken by {mark}.")
    try:
        return read_move(board, answer, labels)
    except IllegalMoveError as error:
        raise BadAnswerError(f"Not allowed: {error}.") from None


def is_whole_move(labels: Labels, typed: str) -> bool:
    """Whether `typed` names a cell or column, and no further digit could make it name another."""

    def move(text: str) -> int | None:
        with contextlib.suppress(IllegalMoveError):
            return read_move(Board(labels.shape), text, labels)
        return None

    return move(typed) is not None and move(typed + "0") in (None, move(typed))


def _span(labels: Labels) -> str:
    shape = labels.shape
    if moves_are_columns(shape):
        return f"{labels.headings[0]} to {labels.headings[-1]}"
    return labels.span if is_lettered(shape) else f"1 to {shape.width * shape.height}"


def ask_new_game(console: Console, *, can_swap: bool, can_retry: bool) -> str:
    """The answer is "yes", "no", "swap", "turning point" or "undo"."""
    words = {"Y": "yes", "N": "no"} | ({"S": "swap"} if can_swap else {})
    words |= {"T": "turning point"} if can_retry else {}

    def interpret(answer: str) -> str:
        if answer in ("u", "undo"):
            return "undo"
        if (word := words.get(answer.upper(), answer)) not in words.values():
            raise BadAnswerError(f"{_quoted(answer)} is not {', '.join(words)} or Q.")
        return word

    inputs = "Y = yes, N = no" + ", S = swap sides" * can_swap + ", T = turning point" * can_retry
    return console.ask("New game?", inputs, interpret)


def _menu(
    console: Console,
    title: str,
    summaries: Mapping[str, str],
    headings: Mapping[str, str] = {},
    default: str = "",
) -> str:
    """Show a numbered menu and return the chosen name. `headings` go above the named entries."""
    numbered = {str(number): name for number, name in enumerate(summaries, start=1)}
    accepted = {LEVEL_NAMES.get(name, name).lower(): name for name in summaries}
    accepted |= {name.lower(): name for name in summaries} | numbered
    console.say()
    lines = table([[n, name, summaries[name]] for n, name in numbered.items()], "rll").splitlines()
    for name, line in zip(summaries, lines, strict=True):
        console.say(f"{headings[name]}:\n{line}" if name in headings else line)

    def interpret(answer: str) -> str:
        if answer not in accepted:
            raise BadAnswerError(f"{_quoted(answer)} is not on the menu.")
        return accepted[answer]

    if len(numbered) <= 2:
        inputs = ", ".join(f"{number} or {name}" for number, name in numbered.items())
    else:
        inputs = f"1-{len(numbered)} or a name above"
    inputs += f", Enter = {summaries[default]}" if default else ""
    return console.ask(title, inputs, interpret, default)


def _quoted(answer: str) -> str:
    text = plain(answer)
    return f"'{text if len(text) <= 12 else text[:12] + '...'}'"
