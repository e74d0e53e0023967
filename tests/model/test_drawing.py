"""Boards as text and pictures, and reading back what the console draws."""

import random
from xml.etree import ElementTree

import click
import pytest
from helpers import tttcli

from tttcli._render.board import draw_analysis, draw_board
from tttcore import Board, Game, IllegalMoveError, MoveValue, Odds, Outcome, Shape
from tttcore._model.labels import Labels

WON = Game.parse("b2 a1 c3 a2 e5 a3 d4", shape=Shape(6, 5, 4))
SIDES = (1, 2, 3, 4, 5, 6, 7, 9, 19, 20, 25)
ABOVE = "O's turn (hard).\nO (hard) played 5.\n\n2026-12-25 14:03:07.123\n"
BELOW = (
    "\n\n{}'s turn (human).\nChance to win 58.5%, draw 12.7%, lose 28.8% (took 1.2 ms)\n"
    "Move [1 2 3 4 6 7 8 9, H = hint, U = undo, ? = help, Q = quit]: "
)


def games(width):
    """For every height, an empty, a begun and a finished game, with the usual k and another."""
    rng = random.Random(width)
    for height in SIDES:
        for k in min(width, height, 5), rng.randint(1, max(width, height)):
            game = Game(Board(Shape(width, height, k)))
            while not game.board.is_over:
                game = game.play(rng.choice(game.board.legal_moves))
            yield from (game, game.undo(rng.randint(1, len(game.moves))), Game(game.start))


@pytest.mark.parametrize("width", SIDES)
def test_a_drawing_fits_and_parses_back(width):
    for game in games(width):
        board, last = game.board, game.moves[-1] if game.moves else None
        coloured, text = (
            draw_board(board, Labels.of(board.shape), last),
            board.to_text(last_move=last),
        )
        assert click.unstyle(coloured) == text
        assert max(map(len, text.splitlines())) < 80
        pasted = ABOVE + coloured + BELOW.format(board.turn)
        for form in text, text.strip(), f"{text}:{board.shape.k}", pasted:
            assert Board.parse(form) == board, form


@pytest.mark.parametrize("width", SIDES)
def test_an_analysis_fits_and_parses_back(width):
    rng = random.Random(width)
    for board in (game.board for game in games(width) if not game.board.is_over):
        known = rng.sample(board.legal_moves, rng.randint(0, len(board.legal_moves)))
        values = {
            cell: MoveValue(rng.choice(list(Outcome)), rng.choice([1, 12, 123])) for cell in known
        }
        odds = dict.fromkeys(known[::2], Odds(x=0.5, o=0.25, draw=0.25))
        text = click.unstyle(draw_analysis(board, Labels.of(board.shape), values, odds))
        assert max(map(len, text.splitlines())) < 80
        for form in text, f"{board.turn} to move.\n\n{text}\n\n  3  win in 3  50.0%":
            assert Board.parse(form) == board, form


def test_the_last_move_and_the_line_show_without_colour():
    assert WON.board.to_text(last_move=WON.moves[-1]).splitlines() == [
        "     a  b  c  d  e  f",
        "  1  O  .  .  .  .  .",
        "  2  O [X] .  .  .  .",
        "  3  O  . [X] .  .  .",
        "  4  .  .  . (X) .  .",
        "  5  .  .  .  . [X] .",
        " 4 in a row wins",
    ]
    with pytest.raises(IllegalMoveError):
        WON.board.to_text(last_move=31)


@pytest.mark.parametrize("game", [WON, Game.parse("1 4 2 5 3")])
def test_they_show_in_colour(game):
    drawing = draw_board(game.board, Labels.of(game.board.shape), game.moves[-1])
    assert drawing.count("\x1b[7mX") == game.board.shape.k
    assert drawing.count("\x1b[4m") == drawing.count("\x1b[4m\x1b[7mX") == 1


def test_an_analysis_puts_each_value_in_its_place():
    values = {2: MoveValue(Outcome.O_WINS, 3), 3: MoveValue(Outcome.X_WINS, 12)}
    values[4] = MoveValue(Outcome.DRAW, 6)

    def drawn(width):
        board = Board(Shape(width, 1, 3)).play(1)
        return click.unstyle(
            draw_analysis(board, Labels.of(board.shape), values, {2: Odds(x=0.25, o=0.75, draw=0)})
        )

    assert drawn(7).splitlines()[1].split() == ["1", "X", "W3", "L12", "D", ".", ".", "."]
    assert drawn(20).splitlines()[1].split()[:6] == ["1", "X", "W3", "L+", "D", "."]
    assert [[box.strip() for box in line.split("|")] for line in drawn(5).splitlines()[:3]] == [
        ["", "2", "3", "4", "5"],
        ["X", "win in 3", "loss in 12", "draw in 6", "unknown"],
        ["", "75.0%", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("shape", "name"), [("3x3", "5"), ("5x5", "5"), ("6x2", "e1"), ("1x6", "a5")]
)
def test_a_cell_is_named_as_it_is_drawn(shape, name):
    assert Board(Shape.parse(shape)).move_name(5) == name


def test_a_game_numbers_its_moves_in_a_notebook():
    picture = ElementTree.fromstring(Game.parse("5 1 9")._repr_svg_())
    texts = ["".join(box.itertext()).strip() for box in picture]
    assert texts == ["2", "", "", "", "1", "", "", "", "3"]


@pytest.mark.parametrize("text", ["X../.O./...", "XXX/OO./...", "X.../.O../....:3", "XX.OO..:3"])
def test_all_that_analyze_prints_parses_back(text):
    assert Board.parse(tttcli("analyze", text).stdout) == Board.parse(text)
