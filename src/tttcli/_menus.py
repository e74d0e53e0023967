"""The questions that `play` asks."""

from collections.abc import Mapping, Sequence
from typing import Literal

from tttcli._console import BadAnswerError, Console
from tttcli._text import cell_ranges, plain, table
from tttcore import Board, IllegalMoveError, Mark, Strategy

Players = Mapping[Mark, Strategy | None]
"""None is a human."""

_LONGEST_CELL_LIST = 34  # what leaves room for the rest of the prompt in 80 columns


def ask_players(console: Console, strategies: Sequence[Strategy]) -> Players:
    opponents = {"human": "Another person at this keyboard", "computer": "A strategy you choose"}
    if _menu(console, "Opponent", opponents) == "human":
        return {Mark.X: None, Mark.O: None}
    by_name = {strategy.name: strategy for strategy in strategies}
    level = _menu(console, "Level", {name: plain(one.summary) for name, one in by_name.items()})
    side = Mark(_menu(console, "Your side", {"X": "Moves first", "O": "Moves second"}))
    return {side: None, side.opponent: by_name[level]}


def ask_move(console: Console, board: Board) -> int | Literal["hint", "undo"]:
    size = len(board.labels)
    cells = " ".join(map(str, board.legal_moves)) if size <= 9 else cell_ranges(board.legal_moves)
    if len(cells) > _LONGEST_CELL_LIST:
        cells = f"any free cell 1-{size}"

    def interpret(answer: str) -> int | Literal["hint", "undo"]:
        if answer in ("h", "hint"):
            return "hint"
        if answer in ("u", "undo"):
            return "undo"
        if not (answer.isascii() and answer.isdigit() and 1 <= int(answer) <= size):
            raise BadAnswerError(f"{_quoted(answer)} is not a cell: cells go from 1 to {size}.")
        try:
            board.play(int(answer))
        except IllegalMoveError as error:
            raise BadAnswerError(f"{str(error)[0].upper()}{str(error)[1:]}.") from None
        return int(answer)

    return console.ask("Move", f"{cells}, H = hint, U = undo", interpret)


def ask_new_game(console: Console) -> bool:
    def interpret(answer: str) -> bool:
        if answer not in ("y", "yes", "n", "no"):
            raise BadAnswerError(f"{_quoted(answer)} is not Y, N or Q.")
        return answer.startswith("y")

    return console.ask("New game?", "Y = yes, N = no", interpret)


def _menu(console: Console, title: str, summaries: Mapping[str, str]) -> str:
    numbered = {str(number): name for number, name in enumerate(summaries, start=1)}
    accepted = {name.lower(): name for name in summaries} | numbered
    console.say()
    console.say(table([[n, name, summaries[name]] for n, name in numbered.items()], "rll"))

    def interpret(answer: str) -> str:
        if answer not in accepted:
            raise BadAnswerError(f"{_quoted(answer)} is not on the menu.")
        return accepted[answer]

    if len(numbered) <= 2:
        inputs = ", ".join(f"{number} or {name}" for number, name in numbered.items())
    else:
        inputs = f"1-{len(numbered)} or a name above"
    return console.ask(title, inputs, interpret)


def _quoted(answer: str) -> str:
    text = plain(answer)
    return f"'{text if len(text) <= 12 else text[:12] + '...'}'"
