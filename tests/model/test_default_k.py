"""Every way to make a shape without a k picks the same one."""

import pytest

from tttcore import Board, Game, Outcome, Rule, Shape, records


@pytest.mark.parametrize(
    ("width", "height", "rule", "k"),
    [
        (3, 3, Rule.FREESTYLE, 3),
        (5, 4, Rule.MISERE, 4),
        (7, 6, Rule.FREESTYLE, 5),
        (15, 15, Rule.FREESTYLE, 5),
        (15, 15, Rule.RENJU, 5),
        (7, 6, Rule.GRAVITY, 4),
        (7, 3, Rule.GRAVITY, 3),
    ],
)
def test_the_default_k(width, height, rule, k):
    rows = [[0] * width] * height
    sgf = f"(;GM[4]SZ[{width}:{height}]RU[{rule}])"
    assert {
        Shape(width, height, rule=rule),
        Shape.parse(f"{width}x{height}:{rule}"),
        Board.from_cells(rows, rule=rule).shape,
        Board.parse(f"{rows}:{rule}").shape,
        records.loads(sgf)[0].game.start.shape,
    } == {Shape(width, height, k, rule=rule)}


def test_a_won_game_of_connect_four_is_over():
    won = Game.parse("1212121", shape=Shape.parse("connect4")).board
    rows = [won.cells[start : start + 7] for start in range(0, 42, 7)]
    assert Board.from_cells(rows, rule=Rule.GRAVITY).outcome is Outcome.X_WINS
