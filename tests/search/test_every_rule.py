"""The referees and the solvers against `naive_rules`, and against known answers."""

import random

import naive_rules
import pytest
from naive import put, text_of
from runs_of_fours import winning_run

from tttcore import Board, Outcome, Rule, Shape, analyze, positions, solve
from tttcore._model.board import position_of
from tttcore._tournament.openings import is_decided


def check(board):
    cells, shape = text_of(board), board.shape
    assert list(board.legal_moves) == naive_rules.moves(cells, shape), board
    assert (board.outcome and str(board.outcome)) == naive_rules.result(cells, shape), board
    assert set(board.winning_lines) == naive_rules.lines(cells, shape), board
    values = naive_rules.move_values(cells, shape)
    found = {move: (str(one.outcome), one.plies) for move, one in analyze(board).items()}
    assert found == values, board
    solution, (outcome, plies) = solve(board), naive_rules.minimax(cells, shape)
    assert str(solution.outcome) == outcome, board
    if board.is_over:
        return
    assert values[solution.move][0] == outcome, board
    if outcome != "draw":
        assert is_decided(board) == (plies <= 6), board
    if shape.rule in (Rule.EXACT, Rule.RENJU) and (run := winning_run(board)):
        assert values[run.moves[0]][0] == f"{board.turn} wins", board
        for move in run.moves:
            cells = put(cells, move)
        assert naive_rules.result(cells, shape) == f"{board.turn} wins", board


@pytest.mark.parametrize(
    "text",
    [
        *(f"{size}:{rule}" for size in ("3x2:2", "2x2:1") for rule in Rule if rule != Rule.RENJU),
        *("6x1:3", "7x1:3:exact", "6x1:2:exact", "7x1:3:misere", "6x1:5:renju", "3x3:gravity"),
    ],
)
def test_every_position_of_a_small_shape(text):
    shape = Shape.parse(text)
    boards = list(positions(Board(shape)))
    assert sorted(map(text_of, boards)) == sorted(naive_rules.reachable(shape))
    for board in boards:
        check(board)


def late_positions(text, free, seed=0):
    """Unfinished positions with so many `free` cells. X likes the centre, to get fouls."""
    rng, shape = random.Random(seed), Shape.parse(text)

    def order(board, cell):
        lines = len(position_of(board).grid.lines_through[cell - 1])
        pull = 0.1 if shape.rule is Rule.RENJU else 0
        return rng.random() + lines * (-pull if str(board.turn) == "X" else pull)

    while True:
        board = Board(shape)
        for _ in range(shape.width * shape.height - free):
            moves = sorted(board.legal_moves, key=lambda cell: order(board, cell))
            board = next((one for one in map(board.play, moves) if not one.is_over), None)
            if board is None:
                break
        else:
            yield board


@pytest.mark.parametrize(
    "text", ["5x4:4", "5x5:3:exact", "6x5:4:exact", "3x3:misere", "5x4:4:misere", "5x5:4:gravity"]
)
def test_late_positions(text):
    for seed in range(8):
        check(next(late_positions(text, 7 + seed % 2 * ("gravity" in text) * 4 - seed % 2, seed)))


@pytest.mark.slow
def test_late_renju_positions_with_forbidden_points():
    boards = (one for one in late_positions("8x8:renju", 7) if len(one.legal_moves) == 7)
    forbidden = 0
    for _ in range(8):
        board = next(boards)
        check(board)
        for after in map(board.play, board.legal_moves):
            check(after)
            forbidden += 0 < len(after.legal_moves) < 6
    assert forbidden > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("4x3:3:misere", Outcome.O_WINS),
        ("4x4:3:misere", Outcome.O_WINS),
        ("4x3:3:exact", Outcome.X_WINS),
        ("4x4:3:exact", Outcome.X_WINS),
        ("4x3:3:gravity", Outcome.X_WINS),
        ("4x4:4:gravity", Outcome.DRAW),
        ("5x4:4:gravity", Outcome.DRAW),
    ],
)
def test_known_outcomes(text, outcome):
    assert solve(Board(Shape.parse(text))).outcome is outcome


def test_only_the_centre_draws_misere():
    values = analyze(Board(Shape.parse("3x3:misere")))
    assert {move: one.outcome for move, one in values.items()} == {
        move: Outcome.DRAW if move == 5 else Outcome.O_WINS for move in range(1, 10)
    }
