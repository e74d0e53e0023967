"""How `expert` plays, and how it keeps to its limits."""

import gc
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from assessing import assessed
from builds import needs_compiled, uncompiled
from helpers import STRATEGIES, UNFINISHED, late_position

import tttcore
from tttcore import Board, Context, Game, Shape
from tttcore._base import limits
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search import Opinion, minimax
from tttcore._search.expert.deepening import IterativeDeepening
from tttcore._search.expert.search import WIN, Search
from tttcore._search.solver import Solver

EXPERT = STRATEGIES["expert"]
GOMOKU = Shape(15, 15, 5)
SEEDS = 1, 2, 3, 4, 5, 1
OPENING = Game.parse("h8 i9 j8 g9 h10", shape=GOMOKU).board


def gomoku(moves):
    return Game.parse(moves, shape=GOMOKU).board


def opinion_of(board, nodes=3000):
    return assessed(board, Limit(nodes=nodes))


def test_it_keeps_the_result_of_standard_positions():
    for board in UNFINISHED[::7]:
        scores = minimax.move_plies(*position_of(board))
        signs = {index: (score > 0) - (score < 0) for index, score in scores.items()}
        index, value = opinion_of(board)
        assert signs[index] == value == max(signs.values()), board


@pytest.mark.parametrize("shape", ["4x4:3", "5x4:4", "6x5:4", "3x8:4", "7x5:5"])
@needs_compiled
def test_without_the_solver_a_forced_end_that_it_claims_is_real(monkeypatch, shape):
    monkeypatch.setattr("tttcore._search.solvers._MOST_FREE_CELLS", 0)
    claims = 0
    for seed in range(30):
        board = late_position(Shape.parse(shape), 12 + seed % 5, seed)
        position = position_of(board)
        solver = Solver(position.grid, Limit())
        index, value = opinion_of(board, 1000)
        if abs(value) == 1:
            claims += 1
            assert solver.solve(position)[0] == value, board
        if value == 1 and not (after := board.play(index + 1)).is_over:
            assert solver.solve(position_of(after))[0] == -1, board
    assert claims


@pytest.mark.parametrize(
    "shape", ["1x1:1", "25x25:1", "9x1:2", "1x25:3", "2x19:4", "25x25:2", "12x4:6", "25x2:25"]
)
def test_it_finishes_a_game_on_any_shape_and_does_not_lose_to_chance(shape):
    quick, start = EXPERT.with_options(nodes=300), Board(Shape.parse(shape))
    game = tttcore.play_game(quick, STRATEGIES["medium"], start=start, seed=1)
    assert game.board.outcome.winner is not tttcore.Mark.O


@pytest.mark.parametrize("shape", ["14x14:8", "19x19:12"])
@needs_compiled
def test_it_builds_a_long_line(shape):
    quick, start = EXPERT.with_options(nodes=300), Board(Shape.parse(shape))
    game = tttcore.play_game(quick, STRATEGIES["medium"], start=start, seed=1)
    assert game.board.outcome.winner is tttcore.Mark.X
    assert len(game.moves) < 8 * start.shape.k


def test_with_no_time_it_still_takes_a_win_or_else_blocks():
    both = gomoku("a1 a2 b1 b2 c1 c2 d1 d2")
    assert EXPERT.choose(both, Context(seconds=0)) == GOMOKU.cell("e1")
    assert EXPERT.choose(gomoku("a1 a2 b1 b2 c1 c2 d1"), Context(seconds=0)) == GOMOKU.cell("e1")


def test_the_opinion_of_forced_positions():
    assert opinion_of(gomoku("a1 a2 b1 b2 c1 c2 d1 d2"))[:2] == (GOMOKU.cell("e1") - 1, 1)
    assert opinion_of(gomoku("e8 a1 f8 a3 g8 a5 h8")).value == -1
    index, value = opinion_of(gomoku("a1 h8 b1 h9 c1 i9 d1"))
    assert index == GOMOKU.cell("e1") - 1
    assert 0.2 < value <= 1
    assert opinion_of(Board.parse("XOXOXOXOXOXOXOXOXOXO.....:25")).value == 0


WINS = [
    "j6k4h6i4f3j5i6k6h3k5k7h4j4i5h5l5m5j7m4m6j3l7m8f6g3i3g5i2i1n7o8k2k3h9i8j8",
    "d13g9f12d10g10f11h10i10g11e13h12h9i12g12h11j13h13h14j11g14j10e9i11k11",
    "h8 a1 i8 a15 j9 o1 j10 o15",
    "h8 h7 i7 a1 j8 a15",
]


@pytest.mark.parametrize("moves", WINS)
def test_it_sees_a_win_by_threats_and_carries_it_out(moves):
    board, quick = gomoku(moves), EXPERT.with_options(nodes=5000)
    assert opinion_of(board, 5000).value == 1
    game = tttcore.play_game(quick, quick, start=board, seed=0)
    assert game.board.outcome.winner is board.turn


@pytest.mark.parametrize("nodes", [1, 10, 30, 100, 1000])
def test_a_lost_side_still_blocks_however_little_time_it_has(nodes):
    two_threes = gomoku("h8 a1 i8 a15 j9 o1 j10 o15 j8")
    move = EXPERT.with_options(nodes=nodes).choose(two_threes, Context(seed=0))
    assert GOMOKU.point(move) in ("f8", "g8", "k8", "l8", "j6", "j7", "j11", "j12")


@pytest.mark.parametrize(
    "moves",
    [
        "i4 m7 j4 m5 n6 m6 m8 l5 j3 j7",
        "i10 i13 m14 j11 k11 j10 j9 k8 l9 k9 k6 j13 h12 k13 h13 m11",
        "c8 d7 c12 f6 e10 e7 d9 b7 c7 f9 d8 e8 c6 c9 f10 e9 e5 f8 g7 g9 h10 g10 h11 h9 i9 g8 c5 c4",
    ],
)
@needs_compiled
def test_a_far_move_is_not_played_just_because_time_ends_before_it_is_refuted(moves):
    board = gomoku(moves)
    marks = [divmod(GOMOKU.cell(point) - 1, 15) for point in moves.split()]
    for nodes in range(50, 3000, 50):
        move = EXPERT.with_options(nodes=nodes).choose(board, Context(seed=0))
        row, column = divmod(move - 1, 15)
        assert min(max(abs(row - y), abs(column - x)) for y, x in marks) <= 3, nodes


@pytest.mark.parametrize(("last_prior", "chosen"), [(1, 0), (990, 2)])
def test_when_time_ends_the_slowest_loss_is_preferred_to_an_unlikely_move(
    monkeypatch, last_prior, chosen
):
    class Scripted:
        """Move 0 loses in 9 plies, move 1 loses in 5, and time ends at move 2."""

        must_defend = False

        def priors(self):
            return [1000, 995, last_prior]

        def try_move(self, move, *_):
            if move == 2:
                raise tttcore.SearchLimitError("out of time")
            return (9, 5)[move] - WIN

    monkeypatch.setattr("tttcore._search.expert.deepening.Search", lambda *_: Scripted())
    search = IterativeDeepening(position_of(OPENING), [0, 1, 2])
    with pytest.raises(tttcore.SearchLimitError):
        search.run(Limit())
    assert (search.best, search.points) == (chosen, None if chosen else 9 - WIN)


@pytest.mark.parametrize("moves", ["g8 a1 h8 a15 i8", "a8 d9 b8 o1 c8 o15 e9 a15 e10"])
@needs_compiled
def test_it_stops_a_win_by_fours(moves):
    board = gomoku(moves)
    assert opinion_of(board.play(GOMOKU.cell("c14")), 100).value == 1
    assert opinion_of(board.play(EXPERT.choose(board, Context(seed=0))), 100).value < 1


def test_a_few_nodes_find_a_run_that_needs_lone_fours():
    board = gomoku("c8d9f9c11d13f8g7e11d11d12g10e13b10g9f10h10e7e12e10")
    assert opinion_of(board, 200).value == 1


@pytest.mark.parametrize(
    "drawn", ["...X./...../..O../...XX/...O.:4", "...../..XO./...O./.X.../.....:4"]
)
def test_two_threes_are_no_win_against_a_four(monkeypatch, drawn):
    monkeypatch.setattr("tttcore._search.solvers._MOST_FREE_CELLS", 0)
    assert abs(opinion_of(Board.parse(drawn), 500).value) < 1


def test_the_solver_overrules_a_search_that_would_lose(monkeypatch):
    board = Board.parse(".OO./.XX./O..X/X...:4")
    values = tttcore.analyze(board)
    assert values[1].outcome.winner is board.turn.opponent
    monkeypatch.setattr("tttcore._search.opinion.opinion", lambda *_: Opinion(0, 0.0))
    assert values[EXPERT.choose(board)].outcome is tttcore.Outcome.DRAW


@needs_compiled
def test_a_seed_repeats_the_game_in_any_thread():
    def moves(seed):
        quick = EXPERT.with_options(nodes=200)
        return tttcore.play_game(quick, quick, start=Board(Shape(9, 8, 5)), seed=seed).moves

    warm = [moves(seed) for seed in SEEDS]
    assert warm[0] == warm[-1]
    assert len(set(warm)) > 1
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(moves, SEEDS)) == warm


@pytest.mark.parametrize("board", [OPENING, Board(Shape(6, 6, 4))], ids=["search", "solver"])
@pytest.mark.parametrize("nodes", [1, 50, 1000])
def test_nodes_bound_the_search(board, nodes):
    limit = Limit(nodes=nodes)
    assert assessed(board, limit).index + 1 in board.legal_moves
    assert nodes // 4 <= limit.nodes_spent <= nodes


@pytest.mark.parametrize(
    "board", [OPENING, Board(Shape(6, 5, 4)), Board(Shape(25, 25, 13)).play(313)]
)
@pytest.mark.parametrize("seconds", [0, 30, 150])
def test_seconds_bound_the_search(monkeypatch, board, seconds):
    ticks = itertools.count()
    monkeypatch.setattr(limits, "now", lambda: next(ticks))
    move = EXPERT.choose(board, Context(seconds=seconds))
    assert move in board.legal_moves
    assert seconds * 0.15 <= next(ticks) <= seconds + 20


def test_endless_seconds_leave_nodes_in_charge():
    quick = EXPERT.with_options(nodes=100)
    endless = quick.choose(OPENING, Context(seed=1, seconds=float("inf")))
    assert endless == quick.choose(OPENING, Context(seed=1))


@pytest.mark.parametrize(("bound", "stored"), [("_IS_LOW", 900), ("_IS_HIGH", -900)])
def test_a_table_entry_serves_only_a_search_that_is_no_deeper(bound, stored):
    source, move = uncompiled("tttcore._search.expert.search"), GOMOKU.cell("h9") - 1
    depth = 2 * source.PLY

    def score(entry_depth=None):
        search = source.Search(position_of(OPENING), Limit())
        if entry_depth is not None:
            entry = 1 << getattr(source, bound) | stored + source.WIN << source._POINTS
            entry |= entry_depth - source._LOWEST_DEFENCE_DEPTH << source._DEPTH
            search._table.put(search._state.key_after(move), 0, entry, 1)
        return search.try_move(move, depth, -800, 800)

    assert score(depth) == score(depth + 1) == -stored
    assert score(depth - 1) == score() != -stored


def test_a_search_leaves_nothing_for_the_garbage_collector():
    """So its tables are freed within the budget of its own move, not during a later one."""
    opinion_of(OPENING, 100)
    gc.collect()
    gc.disable()
    try:
        opinion_of(OPENING, 1000)
        assert not any(type(found) in (IterativeDeepening, Search) for found in gc.get_objects())
    finally:
        gc.enable()


def test_it_opens_a_large_board_in_the_centre():
    expert = tttcore.Registry.builtin().strategies["expert"]
    assert expert.choose(tttcore.Board(tttcore.Shape(15, 15, 5))) == 113
