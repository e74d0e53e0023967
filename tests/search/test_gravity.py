"""The gravity solver and player, against a naive search over the board's own moves."""

import functools
from random import Random

import pytest

from tttcore import Board, SearchLimitError, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.gravity import null_window
from tttcore._search.gravity.null_window import Bitboard
from tttcore._search.gravity.player import WIN, AlphaBeta, opinion
from tttcore._search.gravity.solver import GravitySolver
from tttcore._search.solver import budget
from tttcore._search.solvers import solver_for

SHAPES = ["3x3:3", "4x3:3", "3x4:3", "4x4:4", "5x2:3", "6x1:3", "1x5:3", "3x3:2", "7x6:4", "6x5:5"]


def empty(shape):
    return Board(Shape.parse(f"{shape}:gravity"))


def connect4(columns):
    board = empty("7x6:4")
    for column in columns:
        board = board.play(board.landing(int(column)))
    return position_of(board)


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
    solver = GravitySolver(position_of(empty(shape)).grid, Limit())
    for board in late_boards(shape):
        position, scores = position_of(board), naive_scores(board)
        result, index = solver.solve(position)
        assert result == sign(scores[index]) == max(map(sign, scores.values()))
        assert dict(solver.proved_scores(position)) == scores


@pytest.mark.parametrize("shape", SHAPES)
def test_the_player_is_perfect_near_the_end(shape):
    for board in late_boards(shape):
        scores = naive_scores(board)
        index, value, is_draw = opinion(position_of(board), Random(0), Limit())
        assert is_draw == (value == 0)
        assert value == sign(scores[index]) == max(map(sign, scores.values()))


@pytest.mark.parametrize(
    ("shape", "result"), [("1x1:1", 1), ("4x3:3", 1), ("4x4:4", 0), ("5x4:4", 0), ("4x5:4", 0)]
)
def test_known_results_of_empty_boards(shape, result):
    position = position_of(empty(shape))
    assert GravitySolver(position.grid, Limit()).solve(position)[0] == result


def test_a_small_table_changes_no_result(monkeypatch):
    monkeypatch.setattr(budget, "TABLE_BYTES", 50_000)
    monkeypatch.setattr(null_window, "_KERNEL_SLOTS", 0)
    position, limit = position_of(empty("5x4:4")), Limit()
    assert dict(GravitySolver(position.grid, limit).proved_scores(position)) == {
        15: -20, 16: 0, 17: 0, 18: 0, 19: -20
    }  # fmt: skip
    assert limit.nodes_spent > 2000


def test_attempts_build_on_each_other():
    position = position_of(empty("5x4:4"))
    solver = GravitySolver(position.grid, Limit())
    assert solver.attempt(position, 300) is None
    assert any(solver.attempt(position, 300) for _ in range(100))


def test_gravity_has_its_own_solver():
    assert isinstance(solver_for(connect4("").grid, Limit()), GravitySolver)


@pytest.mark.parametrize("shape", ["8x6:4", "25x25:20"])
def test_the_solver_stops_at_its_limit(shape):
    position = position_of(empty(shape))
    with pytest.raises(SearchLimitError):
        GravitySolver(position.grid, Limit(nodes=700)).solve(position)


@pytest.mark.parametrize("nodes", [0, 1, 10, 500])
def test_the_player_keeps_to_its_nodes_and_repeats(nodes):
    position, limit = connect4("445362177"), Limit(nodes=nodes)
    answer = opinion(position, Random(1), limit)
    assert position.moves >> answer.index & 1
    assert abs(answer.value) < 1
    assert limit.nodes_spent <= nodes
    assert answer == opinion(position, Random(1), Limit(nodes=nodes))


def test_the_player_blocks_with_no_time():
    assert opinion(connect4("11223"), Random(0), Limit(0)).index % 7 + 1 == 4


def test_the_player_opens_in_the_centre():
    assert opinion(connect4(""), Random(0), Limit()).index % 7 + 1 == 4


def naive_negamax(search, board, state, depth):
    mine, taken, their_threats = state
    moves = board.safe_moves(taken, their_threats)
    depth -= moves.bit_count() > 1
    if not moves or depth < 0:
        return search.score(state, 0, -2 * WIN, 2 * WIN)
    children = board.children(mine, taken, moves)
    return max(-naive_negamax(search, board, child, depth) for _, child in children)


@pytest.mark.parametrize("columns", ["", "4453", "223", "44443352", "1234567"])
def test_pruning_and_the_table_change_no_score(columns):
    position = connect4(columns)
    board = Bitboard(position.grid)
    search, state = AlphaBeta(board, Limit()), board.state_of(position)
    for depth in range(5):
        expected = naive_negamax(search, board, state, depth)
        assert search.score(state, depth, expected + 5, expected + 6) >= expected
        assert search.score(state, depth, expected - 6, expected - 5) <= expected
        assert search.score(state, depth, -2 * WIN, 2 * WIN) == expected


@pytest.mark.parametrize(("o_row", "counts"), [(1, False), (3, True)])
def test_a_threat_on_an_own_row_counts_only_below_the_opponents(o_row, counts):
    grid = connect4("").grid
    board = Bitboard(grid)
    x = sum(1 << 7 * column + 2 for column in (0, 1, 2))  # both threaten in the centre column
    o = sum(1 << 7 * column + o_row for column in (4, 5, 6))
    search = AlphaBeta(board, Limit())
    assert search.features(x, x | o, 0)[-2:] == (counts, False)
