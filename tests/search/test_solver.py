import functools

import naive
import pytest
from assessing import proved_values
from builds import uncompiled
from helpers import ROOT, UNFINISHED, late_positions
from hypothesis import given, settings

import tttcore
from tttcore import Board, Game, Mistake, MoveValue, Outcome, SearchLimitError, Shape, Solution
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.solver import Solver


def assert_agrees_with_minimax(board):
    cells = naive.text_of(board)
    expected = naive.move_values(cells, board.shape)
    found = tttcore.analyze(board)
    assert {move: (str(value.outcome), value.plies) for move, value in found.items()} == expected
    solution = tttcore.solve(board)
    assert (
        str(solution.outcome) == naive.minimax(cells, board.shape)[0] == expected[solution.move][0]
    )


def test_every_move_of_every_standard_position():
    assert len(UNFINISHED) == 4520
    for board in UNFINISHED:
        assert_agrees_with_minimax(board)


def test_the_pruning_solver_on_every_standard_position():
    for board in UNFINISHED:
        position = position_of(board)
        scores = dict(Solver(position.grid, Limit()).proved_plies(position))
        assert scores == tttcore._search.minimax.move_plies(*position)


@pytest.mark.slow
@settings(max_examples=100)
@given(late_positions(most_free=9))
def test_late_positions_of_many_shapes(board):
    assert_agrees_with_minimax(board)


@pytest.mark.parametrize("text", ["1x1:1", "2x2:2", "3x3:2", "4x2:3", "2x4:2", "8x1:3"])
def test_every_position_of_small_shapes(text):
    for board in tttcore.positions(Board(Shape.parse(text))):
        if not board.is_over:
            assert_agrees_with_minimax(board)


def test_tiny_tables_are_cleared_and_change_no_answer(monkeypatch):
    position, budget = position_of(Board(Shape(5, 4, 4))), uncompiled("tttcore._search.budget")
    monkeypatch.setattr("tttcore._search.solver.scheduler.Budget", budget.Budget)
    monkeypatch.setattr(Solver, "_any_run", lambda *_: None)  # it needs the compiled Budget

    def solved():
        solver = Solver(position.grid, Limit())
        return solver.solve(position)[0], sum(map(len, solver.budget._dicts))

    sign, entries = solved()
    monkeypatch.setattr(budget, "TABLE_BYTES", 20_000)
    monkeypatch.setattr(budget, "_NODES_BETWEEN_SIZE_CHECKS", 1)
    same_sign, fewer = solved()
    assert same_sign == sign
    assert fewer < 100 < entries


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("4x3:3", Outcome.X_WINS),
        ("4x4:4", Outcome.DRAW),
        ("5x4:4", Outcome.DRAW),
        ("6x5:4", Outcome.X_WINS),
        ("5x5:4", Outcome.DRAW),
        ("6x6:5", Outcome.DRAW),
        ("7x6:5", Outcome.DRAW),
        ("9x9:4", Outcome.X_WINS),
        ("25x25:13", Outcome.DRAW),
    ],
)
def test_known_results(text, outcome):
    assert tttcore.solve(Board(Shape.parse(text))).outcome is outcome


def test_an_open_three_wins_on_a_large_board():
    board = Board.from_moves([112, 1, 113, 15, 114, 225], shape=Shape(15, 15, 5))
    assert tttcore.solve(board) in [Solution(Outcome.X_WINS, move) for move in (111, 115)]


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "sign"), [("fours", 1), ("threes", 1), ("lost", -1)])
def test_puzzles_within_a_number_of_nodes(kind, sign):
    rows = [
        line.split() for line in (ROOT / "tests/benchmarks/puzzles.txt").read_text().splitlines()
    ]
    games = [Game.parse(row[2], shape=Shape(15, 15, 5)) for row in rows if row[0] == kind]
    positions = [position_of(game.board) for game in games[:: 1 if kind == "fours" else 5]]
    signs = []
    for position in positions:
        solver = Solver(position.grid, Limit())
        if answer := solver.budget.attempt(15_000, functools.partial(solver.solve, position)):
            signs.append(answer[0])
    assert set(signs) == {sign}
    assert len(signs) >= {"fours": 1, "threes": 0.7, "lost": 0.5}[kind] * len(positions)


def test_a_limit_on_nodes_is_repeatable():
    position = position_of(Board(Shape(6, 5, 4)))
    first = Limit()
    answer = Solver(position.grid, first).solve(position)
    assert Solver(position.grid, Limit(nodes=first.nodes_spent)).solve(position) == answer
    with pytest.raises(SearchLimitError, match="nodes"):
        Solver(position.grid, Limit(nodes=first.nodes_spent - 1)).solve(position)


def test_a_hard_move_does_not_hold_up_the_easy_ones():
    board = Game.parse("a1 h8 a2 i9 a3 m2 a4", shape=Shape(15, 15, 5)).board
    values = dict(proved_values(board, Limit(nodes=10_000)))
    assert set(board.legal_moves) - set(values) == {board.shape.cell("a5")}
    assert set(values.values()) == {MoveValue(Outcome.X_WINS, 2)}


def test_only_the_sides_hold_against_opposite_corners():
    values = tttcore.analyze(Board.parse("X../.O./..X"))
    assert [move for move in values if values[move].outcome is Outcome.DRAW] == [2, 4, 6, 8]


def test_bounds_are_not_mistaken_for_values():
    values = tttcore.analyze(Board.parse("..O/.X./..."))
    assert [value.outcome for value in values.values()] == [Outcome.DRAW] * 7


def test_a_finished_board():
    board = Board.parse("XXX/OO./...")
    assert tttcore.solve(board) == Solution(Outcome.X_WINS, None)
    assert tttcore.analyze(board) == {}


@pytest.mark.parametrize("search", [tttcore.solve, tttcore.analyze])
def test_the_time_limit(search):
    with pytest.raises(SearchLimitError, match=r"0\.05 s"):
        search(Board(Shape(25, 25, 5)), seconds=0.05)


@pytest.mark.parametrize("seconds", [-1, float("nan"), "1"])
def test_a_bad_time_limit(seconds):
    with pytest.raises(ValueError, match="seconds"):
        tttcore.solve(Board(), seconds=seconds)


def test_review_finds_each_change_of_outcome():
    game = Game(moves=[1, 5, 9, 3, 2])
    assert tttcore.review(game) == (
        Mistake(4, Board.parse("X../.O./..X"), 3, 2, Outcome.DRAW, Outcome.X_WINS),
        Mistake(5, Board.parse("X.O/.O./..X"), 2, 7, Outcome.X_WINS, Outcome.O_WINS),
    )
