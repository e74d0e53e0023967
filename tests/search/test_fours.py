"""Runs of fours, short wins and limits on large boards, under the rules other than freestyle."""

import pytest
from assessing import proved_values
from builds import needs_compiled
from runs_of_fours import winning_run

from tttcore import Board, Game, Outcome, Rule, SearchLimitError, Shape, analyze, review, solve
from tttcore._analysis.perfect_play import MoveValue
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.general_solver import GeneralSolver

SHAPE = Shape(15, 15, 5)


def board_with(x, o, rule=Rule.RENJU):
    marks = {SHAPE.cell(one): mark for mark, own in (("x", x), ("o", o)) for one in own.split()}
    return Board.from_cells([marks.get(cell) for cell in range(1, 226)], rule=rule)


def winner_by_fours(board):
    game = winning_run(board)
    return game and game.board.outcome


@pytest.mark.parametrize(
    ("x", "o", "renju", "exact"),
    [
        # O's four can be blocked only at h8, where X would make two threes.
        ("f8 g8 h6 h7 l12", "i9 j10 k11 a1", Outcome.O_WINS, None),
        # A row of four has one way to five, since the other would make six.
        ("c8 f8 g8 h8 k8", "a1 c1 o1 o3 o15", None, None),
        # O has a four, which X cannot block with a four.
        ("f8 g8 h8 o15", "a1 b1 c1 d1", None, None),
    ],
)
def test_runs_follow_the_rule(x, o, renju, exact):
    assert winner_by_fours(board_with(x, o)) is renju
    assert winner_by_fours(board_with(x, o, Rule.EXACT)) is exact


def test_two_fours_at_once_win_only_where_they_are_allowed():
    x, o = "e8 g8 i8 k8", "a1 c1 o1 o15"
    assert winner_by_fours(board_with(x, o, Rule.EXACT)) is Outcome.X_WINS
    assert winner_by_fours(board_with(x, o)) is None


@needs_compiled
def test_a_short_win_is_valued_first():
    board = board_with("f8 g8 h8", "a1 c1 o15")
    values = dict(proved_values(board, Limit(nodes=20_000)))
    assert values[SHAPE.cell("i8")] == MoveValue(Outcome.X_WINS, 3)


@needs_compiled
def test_an_immediate_loss():
    board = board_with("f8 g8 h8 i8", "a1 c1 o15")
    assert set(analyze(board).values()) == {MoveValue(Outcome.X_WINS, 2)}


def test_a_forbidden_block_loses():
    board = board_with("f8 g8 h6 h7 l12", "i9 j10 k11 a1")
    assert solve(board).outcome is Outcome.O_WINS
    assert solve(board.play(SHAPE.cell("g7"))).outcome is Outcome.O_WINS


def test_a_review_under_misere():
    (mistake,) = review(Game(Board(Shape.parse("3x3:misere")), [1]))
    assert (mistake.better, mistake.before, mistake.after) == (5, Outcome.DRAW, Outcome.O_WINS)


@pytest.mark.parametrize("text", ["renju", "15x15:exact", "15x15:misere"])
def test_the_limit_ends_a_hopeless_search(text):
    with pytest.raises(SearchLimitError):
        solve(Board(Shape.parse(text)), seconds=0.02)


def test_the_longest_game_fits_the_stack():
    position = position_of(Board(Shape.parse("25x25:25:misere")))
    with pytest.raises(SearchLimitError):
        GeneralSolver(position.grid, Limit(nodes=700)).reaching(position, 1)
