"""Hints, odds for any board, and explanations."""

import json
import subprocess
import sys
from fractions import Fraction

import attrs
import numpy
import pytest
from helpers import ESTIMATORS, STRATEGIES, tttcli

import tttcore
from tttcore import Board, Estimator, Game, Hint, Odds, Outcome, Registry, Shape, as_json

OPEN_THREE = Board.from_moves([112, 1, 113, 15, 114], shape=Shape(15, 15, 5))


def test_a_hint_is_proved_if_there_is_time_and_else_a_good_opinion():
    assert tttcore.hint(Board.parse("X../.O./..X")) == Hint(2, Outcome.DRAW)
    assert tttcore.hint(OPEN_THREE, seconds=0, seed=1) in (Hint(111, None), Hint(115, None))
    with pytest.raises(tttcore.IllegalMoveError, match="over"):
        tttcore.hint(Board.parse("XXX/OO./..."))


def test_odds_are_sampled_where_they_cannot_be_counted():
    odds, source = tttcore.estimate(OPEN_THREE, context=tttcore.Context(seconds=0))
    assert (odds.samples, source) == (1, ESTIMATORS["monte-carlo"])
    assert tttcore.estimate(Board(), ESTIMATORS["permutations"])[0].overlap == Fraction(2, 7)


@pytest.mark.parametrize("kind", ["exact", "sampled"])
def test_seconds_bound_the_odds_too(monkeypatch, kind):
    now = [0]
    monkeypatch.setattr("tttcore._base.limits.now", lambda: now[0])

    def slow(board, context=None):
        now[0] += 40 if context is None else context.seconds
        return Odds(x=0, o=0, draw=1)

    found = tttcore.explain(Board(), estimator=getattr(Estimator, kind)(slow, name="s"), seconds=90)
    expected = (120, 3, False) if kind == "exact" else (90, 9, True)
    assert (now[0], len(found.odds), found.is_complete) == expected
    assert len(found.values) == 9


def test_the_largest_board_keeps_to_its_time(ticking_clock):
    tttcli("analyze", "--shape", "25x25:25", "--seconds", 1)
    assert next(ticking_clock) < 5000


def test_as_json_is_what_the_console_prints():
    def printed(*arguments):
        return json.loads(tttcli(*arguments, "--json").stdout)

    game = Game(moves=[1, 5, 9, 3])
    assert printed("analyze", "--moves", "1,5,9,3") == {
        **as_json(tttcore.explain(game.board)),
        "game": as_json(tttcore.postmortem(game)),
    }
    verdict = tttcore.verify(STRATEGIES["hard"], mark=tttcore.Mark.O)
    assert printed("verify", "hard")["sides"][1] == {"mark": "O", **as_json(verdict)}
    assert printed("plugins") == as_json(Registry.builtin())


def test_as_json_takes_collections_and_refuses_strangers():
    assert as_json({Outcome.DRAW: [Shape(), None]}) == {"draw": ["3x3:3", None]}
    assert json.dumps(as_json([numpy.int64(1), numpy.float32(0.5)])) == "[1, 0.5]"
    assert as_json(tttcore.estimate(Board()))[1] == "random-play"
    assert len(as_json(Fraction(1, 10**5000))) == 5003
    with pytest.raises(TypeError, match="expected a board"):
        as_json(object())


def test_other_programs_attrs_classes_have_no_json_form():
    with pytest.raises(TypeError, match="result of tttcore's"):
        as_json(attrs.make_class("Point", ["x"])(1))


def test_the_standard_game_does_not_load_the_solver():
    script = "import sys, tttcore; tttcore.solve(tttcore.Board()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tttcore._search.minimax" in loaded
    assert "tttcore._search.solver" not in loaded


@pytest.mark.parametrize("shape", ["gomoku", "renju"])
def test_in_a_lost_position_the_advice_is_still_a_defence(shape):
    game = tttcore.Game.parse("h10 a1 i10 c1 j10 e1 k10", shape=tttcore.Shape.parse(shape))
    moves = tttcore.hint(game.board).move, tttcore.candidates(game.board, seconds=0.5)[0].move
    assert set(map(game.board.shape.point, moves)) <= {"g10", "l10"}
