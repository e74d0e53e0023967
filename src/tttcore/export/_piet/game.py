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
    Program,
    Read,
    Say,
    Set,
    Stash,
    Unstash,
    Variable,
)
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD

human = Variable("human")  # 0 if the human plays X, 1 if O
played = Variable("played")  # the number of moves so far
winner = Variable("winner")  # the winner's digit, or 0
cell = Variable("cell")
place = Variable("place")  # what a digit in `cell` is worth
rest = Variable("rest")
item = Variable("item")
board = Variable("board")  # base 3: X is 2, O is 1, and cell 1 is most significant


def game_program(table: Contents) -> Program:
    humans_turn = (played % 2).equals(human)
    is_over = (winner > 0) + played.equals(9) > 0
    is_last_cell = cell.equals(9)
    is_a_cell = (cell > 0) * (cell < 10)

    if len(table.marks) == 1:
        opening = {"start": Block([Set(human, int(table.marks[0] is Mark.X))], then="next")}
    else:
        opening = {
            "start": Block([], then="who starts"),
            "who starts": Block(
                [Say("Who starts (1 you, 2 me)?\n"), Read(cell), Set(human, cell - 1)],
                when={HALT: ~cell, "next": (cell > 0) * (cell < 3)},
                then="who starts",
            ),
        }
    blocks = {
        **opening,
        "next": Block(
            [Set(cell, 0), Set(place, 3**9)],
            when={"show": is_over + humans_turn > 0},
            then="look up",
        ),
        "show": Block(
            [
                Set(cell, cell + 1),
                Set(place, place // 3),
                Set(item, board // place % 3),
                Say(_letter(item) * (item > 0) + (cell + ord("0")) * ~item),
                Say((cell % 3 > 0) * (ord(" ") - ord("\n")) + ord("\n")),
            ],
            when={
                "won": is_last_cell * (winner > 0),
                "drawn": is_last_cell * ~winner * played.equals(9),
                "ask": is_last_cell * ~is_over,
            },
            then="show",
        ),
        "ask": Block([Say("Move (1-9, 0 quits)?\n"), Read(cell)], when={HALT: ~cell}, then="check"),
        "answer": Block([Say("My move: "), Say(cell + ord("0")), Say("\n")], then="check"),
        "check": Block(
            [Set(place, _place_value())],
            when={"play": is_a_cell * ~(board // place % 3)},
            then="illegal",
        ),
        "illegal": Block([Say("Illegal move\n")], then="ask"),
        "play": Block(
            [
                Set(item, ~(played % 2) + 1),
                Set(board, board + item * place),
                Set(played, played + 1),
                Set(winner, (_lines_held() > 0) * item),
            ],
            then="next",
        ),
        "won": Block([Say(_letter(winner)), Say(" wins\n")], then=HALT),
        "drawn": Block([Say("Draw\n")], then=HALT),
        "look up": Block([Stash(_runs(table.moves)), Set(rest, board + 1)], then="scan"),
        # Keep the move of the last run that starts at or before the board.
        "scan": Block(
            [
                Unstash(item),
                Set(cell, cell + (item - cell) * (rest > 0)),
                Unstash(item),
                Set(rest, rest - item),
            ],
            when={"answer": ~item},
            then="scan",
        ),
    }
    return Program([human, place, winner, played, rest, cell, item, board], blocks)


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
