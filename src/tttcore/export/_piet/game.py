"""The game of tic-tac-toe against a table, as a program.

Interpreters disagree about negative operands of // and %, and about numbers past 32 bits. Neither
arises here.
"""

import functools
import itertools
from collections.abc import Mapping

from tttcore.export._document import Contents
from tttcore.export._piet.language import (
    HALT,
    Block,
    Expression,
    Variable,
    assign,
    read,
    say,
    stash,
    unstash,
)
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD

board = Variable(0)  # base 3: X is 2, O is 1, and cell 1 is most significant
item = Variable(1)
cell = Variable(2)
rest = Variable(3)
played = Variable(4)  # the number of moves so far
winner = Variable(5)  # the winner's digit, or 0
place = Variable(6)  # what a digit in `cell` is worth
human = Variable(7)  # 0 if the human plays X, 1 if O


def game_program(table: Contents) -> dict[str, Block]:
    humans_turn = (played % 2).equals(human)
    is_over = (winner > 0) + played.equals(9) > 0
    is_last_cell = cell.equals(9)
    is_a_cell = (cell > 0) * (cell < 10)

    if len(table.marks) == 1:
        opening = {"start": Block([assign(human, int(table.marks[0] is Mark.X))], then="next")}
    else:
        opening = {
            "start": Block([], then="who starts"),
            "who starts": Block(
                [say("Who starts (1 you, 2 me)?\n"), read(cell), assign(human, cell - 1)],
                when={HALT: ~cell, "next": (cell > 0) * (cell < 3)},
                then="who starts",
            ),
        }
    return {
        **opening,
        "next": Block(
            [assign(cell, 0), assign(place, 3**9)],
            when={"show": is_over + humans_turn > 0},
            then="look up",
        ),
        "show": Block(
            [
                assign(cell, cell + 1),
                assign(place, place // 3),
                assign(item, board // place % 3),
                say(_letter(item) * (item > 0) + (cell + ord("0")) * ~item),
                say((cell % 3 > 0) * (ord(" ") - ord("\n")) + ord("\n")),
            ],
            when={
                "won": is_last_cell * (winner > 0),
                "drawn": is_last_cell * ~winner * played.equals(9),
                "ask": is_last_cell * ~is_over,
            },
            then="show",
        ),
        "ask": Block([say("Move (1-9, 0 quits)?\n"), read(cell)], when={HALT: ~cell}, then="check"),
        "answer": Block([say("My move: "), say(cell + ord("0")), say("\n")], then="check"),
        "check": Block(
            [assign(place, _place_value())],
            when={"play": is_a_cell * ~(board // place % 3)},
            then="illegal",
        ),
        "illegal": Block([say("Illegal move\n")], then="ask"),
        "play": Block(
            [
                assign(item, ~(played % 2) + 1),
                assign(board, board + item * place),
                assign(played, played + 1),
                assign(winner, (_lines_held() > 0) * item),
            ],
            then="next",
        ),
        "won": Block([say(_letter(winner)), say(" wins\n")], then=HALT),
        "drawn": Block([say("Draw\n")], then=HALT),
        "look up": Block([stash(_runs(table.moves)), assign(rest, board + 1)], then="scan"),
        # Keep the move of the last run that starts at or before the board.
        "scan": Block(
            [
                unstash(item),
                assign(cell, cell + (item - cell) * (rest > 0)),
                unstash(item),
                assign(rest, rest - item),
            ],
            when={"answer": ~item},
            then="scan",
        ),
    }


def _runs(moves: Mapping[int, int]) -> list[int]:
    """The table as: move, for how many positions, move, for how many... The last count is 0.

    Positions that are never met may have any move, so neighbours with one move share a run.
    """
    firsts = [next(run) for _, run in itertools.groupby(sorted(moves), key=moves.__getitem__)]
    starts = [0, *firsts[1:]]
    lengths = [after - before for before, after in itertools.pairwise(starts)]
    runs = zip((moves[first] for first in firsts), [*lengths, 0], strict=True)
    return list(itertools.chain.from_iterable(runs))


def _digit(number: int) -> Expression:
    place_value: int = 3 ** (9 - number)
    return board // place_value % 3


def _place_value() -> Expression:
    """3 ** (9 - cell), and still a small power of three if `cell` is out of range."""
    return functools.reduce(Expression.__mul__, ((cell < later) * 2 + 1 for later in range(2, 10)))


def _lines_held() -> Expression:
    # Three digits multiply to 0, 1, 2, 4 or 8, and only 1 and 8 (OOO and XXX) leave 1 over 7.
    held = ((_digit(a) * _digit(b) * _digit(c) % 7).equals(1) for a, b, c in STANDARD.lines)
    return functools.reduce(Expression.__add__, held)


def _letter(digit: Expression) -> Expression:
    """The code of "O" for 1, and of "X" for 2."""
    return (digit - 1) * (ord("X") - ord("O")) + ord("O")
