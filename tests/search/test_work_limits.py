"""Hints, candidates and `expert` do no more work than they are allowed, under every rule."""

import random

import pytest
from builds import needs_compiled
from helpers import STRATEGIES

import tttcore
from tttcore import Board, Context, Shape
from tttcore.rules import _renju

SHAPES = ["15x15:5", "15x15:5:exact", "15x15:5:renju", "15x15:5:misere", "12x12:5:gravity"]
ADVISERS = {
    "hint": lambda board, seconds: tttcore.hint(board, seconds=seconds),
    "candidates": lambda board, seconds: tttcore.candidates(board, seconds=seconds),
    "expert": lambda board, seconds: STRATEGIES["expert"].choose(board, Context(seconds=seconds)),
}


def scattered(shape, marks):
    board, rng = Board(Shape.parse(shape)), random.Random(marks)
    for _ in range(marks):
        after = board.play(rng.choice(board.legal_moves))
        board = board if after.is_over else after
    return board


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("adviser", ADVISERS)
@needs_compiled
def test_the_whole_call_keeps_its_seconds(ticking_clock, nodes_take_time, shape, adviser):
    ADVISERS[adviser](scattered(shape, 6), 0.2)
    assert next(ticking_clock) <= 240


@pytest.mark.parametrize("shape", ["4x4:4", "4x4:3:misere", "4x4:4:gravity"])
def test_exact_odds_are_left_out_when_time_runs_out_in_their_count(ticking_clock, shape):
    found = tttcore.explain(Board(Shape.parse(shape)), seconds=0.1)
    assert (found.estimator, dict(found.odds)) == ("random-play", {})
    assert next(ticking_clock) <= 150


def test_the_line_of_a_win_gets_the_seconds_that_are_left(monkeypatch, ticking_clock):
    allowed = []

    def line(self, board, outcome, limit):
        allowed.append(limit.started + limit.seconds)
        return ()

    monkeypatch.setattr("tttcore._analysis.assessment.Assessor.line", line)
    board = Board.from_moves([112, 1, 113, 15, 114, 225], shape=Shape(15, 15, 5))
    (best,) = tttcore.candidates(board, count=1, seconds=0.5)
    assert best.score == 1
    assert allowed == [pytest.approx(0.5, abs=0.01)]


def test_ranking_does_not_list_the_forbidden_points_for_each_move(monkeypatch):
    board, calls, moves = scattered("15x15:5:renju", 6), [], _renju.Referee.moves
    monkeypatch.setattr(_renju.Referee, "moves", lambda *args: calls.append(1) or moves(*args))
    tttcore.candidates(board, count=200, seconds=0)
    assert len(calls) < 5


def test_under_misere_the_moves_that_lose_at_once_are_ranked_last():
    board = Board.from_moves([7, 25, 8, 21], shape=Shape.parse("5x5:3:misere"))
    ranking = tttcore.candidates(board, count=25, seconds=0)
    assert {one.move for one in ranking[-2:]} == {6, 9}
