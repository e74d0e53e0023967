"""Odds, and the built-in estimators."""

import gc
import itertools
import weakref
from fractions import Fraction
from random import Random

import attrs
import naive
import numpy
import pytest
from assessing import assessed
from builds import needs_compiled
from helpers import ESTIMATORS, UNFINISHED, late_positions
from hypothesis import given, settings

from tttcore import (
    Board,
    Context,
    Estimator,
    Game,
    Mark,
    Odds,
    PluginError,
    SearchLimitError,
    Shape,
    solve,
)
from tttcore._base.builds import why_not_compiled
from tttcore._base.limits import Limit
from tttcore._model.odds import certain
from tttcore.testing import check_estimator


def chances(odds):
    return odds.x, odds.o, odds.draw


@pytest.mark.parametrize("name", ESTIMATORS)
@pytest.mark.slow
def test_the_contract(name, monkeypatch):
    if name == "expert" and why_not_compiled():
        pytest.skip("uncompiled, it stops after a second, and so may not repeat")
    monkeypatch.setattr("tttcore._plugins.builtin.estimators._EXPERT_NODES", 2000)
    monkeypatch.setattr("tttcore._plugins.builtin.estimators._BITBOARD_NODES", 20_000)
    monkeypatch.setattr("tttcore._plugins.builtin.estimators._MOST_PLAYOUTS", 200)
    check_estimator(ESTIMATORS[name])


def test_known_odds():
    assert ESTIMATORS["random-play"].estimate(Board()) == Odds(
        x=Fraction(737, 1260), o=Fraction(121, 420), draw=Fraction(8, 63)
    )
    x, o, draw, overlap = (Fraction(count, 126) for count in (98, 48, 16, 36))
    assert ESTIMATORS["permutations"].estimate(Board()) == Odds(
        x=x, o=o, draw=draw, overlap=overlap
    )


@pytest.mark.slow
def test_random_play_on_every_standard_position():
    for board in UNFINISHED:
        expected = naive.random_play(naive.text_of(board), board.shape)
        assert chances(ESTIMATORS["random-play"].estimate(board)) == expected


@settings(max_examples=50)
@given(late_positions(most_free=7))
@pytest.mark.slow
def test_random_play_on_other_shapes(board):
    expected = naive.random_play(naive.text_of(board), board.shape)
    assert chances(ESTIMATORS["random-play"].estimate(board)) == expected


def test_random_play_refuses_a_large_board():
    with pytest.raises(SearchLimitError, match=r"16 free cells.*monte-carlo"):
        ESTIMATORS["random-play"].estimate(Board(Shape(5, 4, 4)))


def expert_odds(shape, moves="", **context):
    board = Game.parse(moves, shape=Shape.parse(shape)).board
    return ESTIMATORS["expert"].estimate(board, Context(seed=1, **context))


@pytest.mark.parametrize("shape", ["3x3", "3x3:exact", "3x3:misere", "3x3:gravity", "4x3:3"])
def test_expert_gives_the_result_of_perfect_play_on_a_small_board(shape):
    board, rng = Board(Shape.parse(shape)), Random(2)
    while not board.is_over:
        assert ESTIMATORS["expert"].estimate(board) == certain(solve(board).outcome)
        board = board.play(rng.choice(board.legal_moves))


@pytest.mark.parametrize(
    ("shape", "moves"), [("15x15", "h8 h9"), ("renju", "h8 h9 j10"), ("9x7:gravity", "4 4 3")]
)
@needs_compiled
def test_expert_splits_the_searchs_value_and_claims_no_margin(shape, moves):
    board = Game.parse(moves, shape=Shape.parse(shape)).board
    value = assessed(board, Limit(nodes=10_000), Context(seed=1).rng).value
    odds = expert_odds(shape, moves)
    lead = odds.win(board.turn) - odds.win(board.turn.opponent)
    assert lead == pytest.approx(value, abs=0.002)
    assert (odds.samples, odds.margin) == (None, 0)
    assert odds.draw < 0.5


@needs_compiled
def test_expert_favours_the_side_that_is_ahead():
    assert 0.55 < expert_odds("15x15").x < 1
    assert 0.8 < expert_odds("15x15", "h8 a1").x < 1
    assert 0.8 < expert_odds("15x15", "a1 h8 o15").o < 1
    assert expert_odds("15x15", "h8 a1 i8 a15 j8 o1").x == 1


def test_expert_expects_a_draw_where_few_lines_are_open():
    assert 0.5 < expert_odds("7x7", "d4 c3").draw < 1
    assert expert_odds("25x2:20", "a1 y1 m1 m2 l2 n1").draw == 1


def test_expert_keeps_to_the_contexts_seconds():
    three_against_none = "15x15", "h8 a1 i8 a15 j8 o1"
    with pytest.raises(SearchLimitError, match="no time"):
        expert_odds(*three_against_none, seconds=0)
    assert expert_odds(*three_against_none, seconds=60).x == 1


@pytest.mark.slow
def test_permutations_on_every_standard_position():
    full = ["".join(cells) for cells in itertools.product("XO", repeat=9) if cells.count("X") == 5]
    lines = {cells: [naive.has_line(cells, Shape(), mark) for mark in "XO"] for cells in full}
    for board in reversed(UNFINISHED):
        marks = [(i, mark) for i, mark in enumerate(naive.text_of(board)) if mark != "."]
        kept = [lines[cells] for cells in full if all(cells[i] == mark for i, mark in marks)]
        odds = ESTIMATORS["permutations"].estimate(board)
        assert (odds.x, odds.o) == tuple(
            Fraction(sum(s), len(kept)) for s in zip(*kept, strict=True)
        )


@needs_compiled
def test_monte_carlo_is_within_its_margin():
    starts = [Board(Shape.parse(text)) for text in ("3x3", "4x3", "4x4:3", "3x3:2", "2x2:1")]
    errors = []
    for seed, board in enumerate([*starts, *UNFINISHED[1::150]]):
        sampled = ESTIMATORS["monte-carlo"].estimate(board, Context(seed=seed))
        exact = ESTIMATORS["random-play"].estimate(board)
        assert sampled.samples == 10_000
        pairs = zip(chances(sampled), chances(exact), strict=True)
        errors += [abs(one - other) / sampled.margin for one, other in pairs]
    assert sum(error <= 1 for error in errors) >= 0.95 * len(errors)
    assert max(errors) < 2


@needs_compiled
def test_monte_carlo_samples_less_on_a_large_board_or_without_time():
    estimate = ESTIMATORS["monte-carlo"].estimate
    assert estimate(Board(Shape(15, 15, 5))).samples == 4444
    assert estimate(Board(), Context(seconds=0)).samples == 1


def test_a_finished_board_is_answered_without_the_plugin():
    broken = Estimator.exact(lambda board: 1 / 0, name="broken")
    assert broken.estimate(Board.parse("XXX/OO./...")) == Odds(x=1, o=0, draw=0)


def test_a_wrong_answer_is_the_plugins_fault():
    with pytest.raises(PluginError, match=r"estimator 'half' on .../.../...: it returned 0.5"):
        Estimator.exact(lambda board: 0.5, name="half").estimate(Board())


def test_floats_count_as_written():
    assert Odds(x=0.1, o=0.2, draw=0.7).win(Mark.O) == Fraction(1, 5)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"x": 1, "o": 1, "draw": 0}, "exactly 1"),
        ({"x": 0.3333, "o": 0.3333, "draw": 0.3333}, "off by -0.0001"),
        ({"x": 1 - Fraction(1, 10**9), "o": 0, "draw": 0}, "exactly 1"),
        ({"x": 1.1, "o": -0.1, "draw": 0}, "from 0 to 1"),
        ({"x": 2, "o": -1, "draw": 0}, "from 0 to 1"),
        ({"x": float("nan"), "o": 0, "draw": 0}, "finite"),
        ({"x": "1", "o": 0, "draw": 0}, "finite"),
        ({"x": 1, "o": 0, "draw": 0, "samples": 0}, "samples"),
    ],
)
def test_impossible_odds_are_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Odds(**fields)


@pytest.mark.parametrize("kind", [numpy.float64, numpy.float32])
@pytest.mark.slow
def test_a_softmax_is_accepted(kind):
    for logits in numpy.random.default_rng(0).normal(20, 5, (1000, 3)).astype(kind):
        p = numpy.exp(logits - numpy.logaddexp.reduce(logits))
        for x, o, draw in (p, p.tolist(), (p[0], p[1], 1 - p[0] - p[1])):
            odds = Odds(x=x, o=o, draw=draw)
            assert sum(chances(odds)) == 1
            assert numpy.allclose([*map(float, chances(odds))], p, rtol=0, atol=1e-5)


def test_half_floats_are_accepted_and_odds_can_be_rebuilt_from_their_fields():
    third = numpy.float16(1 / 3)
    odds = Odds(x=third, o=third, draw=third)
    assert (sum(chances(odds)), Odds(**attrs.asdict(odds))) == (1, odds)


def test_remembered_odds_keep_no_shapes_tables_alive():
    grids = []
    for width in range(5, 25):
        board = Board.from_moves(range(1, width - 1), shape=Shape(width, 1, 3))
        ESTIMATORS["random-play"].estimate(board)
        grids.append(weakref.ref(board._grid))
    gc.collect()
    assert grids[0]() is None
