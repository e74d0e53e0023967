"""The gravity solver and player, against a naive search over the board's own moves."""

import functools
from random import Random

import pytest
from assessing import assessed
from builds import needs_compiled, uncompiled

from tttcore import Board, Game, SearchLimitError, Shape, tactics
from tttcore._analysis.assessment import Assessor
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.alpha_beta import WIN
from tttcore._search.gravity import solver as gravity_solver
from tttcore._search.gravity.search import GravitySearch
from tttcore._search.gravity.solver import GravitySolver
from tttcore._search.solvers import solver_for
from tttcore.rules._position import Position

SHAPES = ["3x3:3", "4x3:3", "3x4:3", "4x4:4", "5x2:3", "6x1:3", "1x5:3", "3x3:2", "7x6:4", "6x5:5"]


def empty(shape):
    return Board(Shape.parse(f"{shape}:gravity"))


def connect4(columns):
    board = empty("7x6:4")
    for column in columns:
        board = board.play(board.landing(int(column)))
    return board


def sign(score):
    return (score > 0) - (score < 0)


@functools.cache
def naive_scores(board):
    """By index: n for a win n plies away, -n for a loss, and 0 for a draw."""
    scores = {}
    for cell in board.legal_moves:
        after = board.play(cell)
        if after.is_over:
            scores[cell - 1] = int(after.outcome.winner is not None)
        else:
            reply = max(naive_scores(after).values(), key=lambda score: score and 1 / score)
            scores[cell - 1] = -reply - sign(reply)
    return scores


def late_boards(shape):
    """Positions with at most 9 free cells, from random games that put off winning."""
    rng, boards = Random(0), []
    for _ in range(12):
        board = empty(shape)
        while options := [b for b in map(board.play, board.legal_moves) if not b.is_over]:
            board = rng.choice(options)
            if position_of(board).free.bit_count() <= 9:
                boards.append(board)
    assert boards
    return boards


@pytest.mark.parametrize("shape", SHAPES)
def test_the_solver_agrees_with_a_naive_search(shape):
    solver = solver_for(position_of(empty(shape)).grid, Limit())
    for board in late_boards(shape):
        position, scores = position_of(board), naive_scores(board)
        result, index = solver.solve(position)
        assert result == sign(scores[index]) == max(map(sign, scores.values()))
        assert dict(solver.proved_plies(position)) == scores


@pytest.mark.parametrize("shape", SHAPES)
def test_the_player_is_perfect_near_the_end(shape):
    for board in late_boards(shape):
        scores = naive_scores(board)
        index, value = assessed(board, Limit())
        assert value == sign(scores[index]) == max(map(sign, scores.values()))


@pytest.mark.parametrize(
    ("shape", "result"), [("1x1:1", 1), ("4x3:3", 1), ("4x4:4", 0), ("5x4:4", 0), ("4x5:4", 0)]
)
def test_known_results_of_empty_boards(shape, result):
    position = position_of(empty(shape))
    assert solver_for(position.grid, Limit()).solve(position)[0] == result


def test_a_small_table_changes_no_result(monkeypatch):
    source = uncompiled("tttcore._search.gravity.null_window")
    monkeypatch.setattr(source, "_MOST_SLOTS", 0)
    monkeypatch.setattr(gravity_solver, "NullWindowSearch", source.NullWindowSearch)
    monkeypatch.setattr(gravity_solver, "bitboard_of", source.bitboard_of)
    monkeypatch.setattr(gravity_solver, "Budget", source.Budget)
    position, limit = position_of(empty("5x4:4")), Limit()
    assert dict(solver_for(position.grid, limit).proved_plies(position)) == {
        15: -20, 16: 0, 17: 0, 18: 0, 19: -20
    }  # fmt: skip
    assert limit.nodes_spent > 2000


def test_attempts_build_on_each_other():
    board = empty("5x4:4")
    assessor = Assessor(board)
    assert assessor.solve(board, Limit(nodes=300)) is None
    assert any(assessor.solve(board, Limit(nodes=300)) for _ in range(100))


def test_gravity_has_its_own_solver():
    assert isinstance(solver_for(position_of(connect4("")).grid, Limit()), GravitySolver)


@pytest.mark.parametrize("shape", ["8x6:4", pytest.param("25x25:20", marks=needs_compiled)])
def test_the_solver_stops_at_its_limit(shape):
    position = position_of(empty(shape))
    with pytest.raises(SearchLimitError):
        solver_for(position.grid, Limit(nodes=700)).solve(position)


@pytest.mark.parametrize("nodes", [0, 1, 10, 500])
def test_the_player_keeps_to_its_nodes_and_repeats(nodes):
    board, limit = connect4("445362177551"), Limit(nodes=nodes)
    answer = assessed(board, limit)
    assert answer.index + 1 in board.legal_moves
    assert abs(answer.value) < 1
    assert limit.nodes_spent <= nodes
    assert answer == assessed(board, Limit(nodes=nodes))


def test_the_player_blocks_with_no_time():
    assert assessed(connect4("11223"), Limit(0)).index % 7 + 1 == 4


def test_the_player_opens_in_the_centre():
    assert assessed(connect4(""), Limit()).index % 7 + 1 == 4


def naive_negamax(board, depth):
    """A win or a block uses up no depth."""
    position = position_of(board)
    if board.is_over:
        return -WIN * (position.free.bit_count() + 1) if board.outcome.winner else 0
    wins, blocks = (tactics.winning_moves(board, one) for one in (board.turn, board.turn.opponent))
    if forced := wins or blocks:
        return -naive_negamax(board.play(forced[0]), depth)
    if not depth:
        return GravitySearch(position, Random(0), Limit()).points()
    return max(-naive_negamax(board.play(move), depth - 1) for move in board.legal_moves)


@pytest.mark.parametrize("columns", ["", "4453", "223", "44443352", "1234567"])
@pytest.mark.parametrize("depth", [1, 2, pytest.param(4, marks=needs_compiled)])
def test_pruning_and_the_table_change_no_score(columns, depth):
    board = Game.parse(columns, shape=Shape.parse("connect4")).board
    search = GravitySearch(position_of(board), Random(0), Limit())
    for _ in range(depth):
        search.deepen()
    values = {move: -naive_negamax(board.play(move), depth - 1) for move in board.legal_moves}
    assert search.value == values[search.move + 1] == max(values.values())


@pytest.mark.parametrize(("o_row", "counts"), [(1, False), (3, True)])
def test_a_threat_on_an_own_row_counts_only_below_the_opponents(o_row, counts):
    x = sum(1 << 7 * 3 + column for column in (0, 1, 2))  # both threaten in the centre column
    o = sum(1 << 7 * (5 - o_row) + column for column in (4, 5, 6))
    search = GravitySearch(Position(position_of(connect4("")).grid, x, o), Random(0), Limit())
    search.points()
    assert search.features[4:6] == [counts, False]
