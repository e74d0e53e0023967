"""Wins by threes under exact and renju, and the shortcuts of the general solver."""

import random

import naive
import naive_rules
import pytest
from builds import needs_compiled
from helpers import ROOT

from tttcore import Board, Game, Outcome, Shape, solve, tactics
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.budget import Budget
from tttcore._search.general_solver import GeneralSolver
from tttcore._search.pattern_state import PatternState
from tttcore._search.solvers import solver_for
from tttcore._search.threats import Fours, Threats

pytestmark = needs_compiled


def quiet_board(shape, free, rng):
    """The marks lie near the edges, so that the free cells are together and hold threes."""
    board = Board(shape)

    def distance(move):
        row, column = divmod(move - 1, shape.width)
        return abs(2 * row - shape.height + 1) + abs(2 * column - shape.width + 1)

    while board.cells.count(None) > free:
        moves = sorted(board.legal_moves, key=lambda move: 14 * rng.random() - distance(move))
        going = (one for one in map(board.play, moves) if not one.is_over)
        quiet = (one for one in going if not tactics.winning_moves(one, one.turn.opponent))
        if not (board := next(quiet, None)):
            return None
    return board


@pytest.mark.slow
@pytest.mark.parametrize("text", ["8x7:5:renju", "7x7:5:exact", "5x5:4:exact"])
def test_a_win_by_threats_is_a_win_without_shortcuts(text):
    shape, rng, by_threes = Shape.parse(text), random.Random(1), 0
    for board in filter(
        None, (quiet_board(shape, 17, rng) for _ in range(120 if shape.k == 4 else 500))
    ):
        position, budget = position_of(board), Budget(Limit())
        if Fours(PatternState(shape), budget).find(position):
            continue
        if (move := Threats(PatternState(shape), budget).find(position)) is not None:
            by_threes += 1
            assert GeneralSolver(position.grid, Limit()).solve(position.play(move))[0] == -1
    assert by_threes >= 3


@pytest.mark.parametrize("rule", ["renju", "exact"])
def test_two_threes_win_where_they_are_allowed(rule):
    board = Game.parse("h8 a1 i8 a15 j9 o1 j10 o15", shape=Shape.parse(f"15x15:{rule}")).board
    sign, move = solver_for(position_of(board).grid, Limit(nodes=10**6)).solve(position_of(board))
    assert (sign, move + 1 in board.legal_moves) == (1, True)
    assert solve(board.play(move + 1)).outcome is Outcome.X_WINS


@pytest.mark.slow
def test_most_puzzles_of_threes_are_proved_for_o_under_renju():
    rows = [one.split() for one in (ROOT / "tests/benchmarks/puzzles.txt").read_text().splitlines()]
    games = [Game.parse(row[2], shape=Shape(15, 15, 5)) for row in rows if row[0] == "threes"]
    signs = []
    for game in [one for one in games if len(one.moves) % 2][:20]:
        position = position_of(Board.from_cells(game.board.cells, rule=Shape.parse("renju").rule))
        with Limit(nodes=300_000) as limit:
            signs.append(solver_for(position.grid, limit).solve(position)[0])
    assert set(signs) == {1}
    assert len(signs) >= 15


@pytest.mark.parametrize("text", ["4x3:3:misere", "4x4:4:misere", "5x2:2:misere", "4x4:4:exact"])
def test_dead_cells_and_mirror_images_change_no_value(text):
    shape, rng = Shape.parse(text), random.Random(2)
    for board in filter(None, (quiet_board(shape, 8, rng) for _ in range(12))):
        solution = solve(board)
        for one in board, board.play(solution.move):
            assert naive_rules.minimax(naive.text_of(one), shape)[0] == str(solution.outcome)


@pytest.mark.parametrize(
    ("text", "nodes", "sign"), [("5x5:5:exact", 100, 0), ("5x4:3:misere", 600_000, -1)]
)
def test_empty_boards_within_a_number_of_nodes(text, nodes, sign):
    position = position_of(Board(Shape.parse(text)))
    assert solver_for(position.grid, Limit(nodes=nodes)).solve(position)[0] == sign
