"""A drawing shows its rule, and is read back with it."""

import random

import pytest

from tttcore import Board, Game, Rule, Shape

SIZES = [(1, 1, 1), (1, 5, 5), (5, 1, 5), (3, 3, 3), (4, 3, 2), (5, 5, 5), (7, 6, 4), (12, 9, 5)]


@pytest.mark.parametrize("rule", Rule)
def test_every_drawing_is_read_back_with_its_rule(rule):
    rng = random.Random(1)
    for width, height, k in SIZES:
        if rule is Rule.RENJU and k != 5:
            continue
        game = Game(Board(Shape(width, height, k, rule=rule)))
        while not game.board.is_over:
            game = game.play(rng.choice(game.board.legal_moves))
        for board, last in zip(game.boards, (None, *game.moves), strict=True):
            assert Board.parse(text := board.to_text(last_move=last)) == board, text


def test_gravity_has_dots_and_numbered_columns():
    assert Game.parse("22", shape=Shape.parse("3x2:3:gravity")).board.to_text().splitlines() == [
        "     1  2  3",
        "  1  .  O  .",
        "  2  .  X  .",
        " 3 in a row, rule: gravity",
    ]


def test_forbidden_points_are_marked_when_x_is_to_move():
    board = Game.parse("f8 a1 g8 c1 h6 e1 h7 g1", shape=Shape.parse("renju")).board
    text = board.to_text()
    assert text.splitlines()[8].split()[6:9] == ["X", "X", "+"]
    assert text.endswith("rule: renju\n + marks a forbidden point")
    assert Board.parse(text) == board
    assert "+" not in board.play(225).to_text()
