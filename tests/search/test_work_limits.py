"""Hints, candidates and `hard` do no more work than they are allowed, under every rule."""

import random

import pytest
from helpers import STRATEGIES

import tttcore
from tttcore import Board, Context, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._plugins.builtin import strategies
from tttcore._search import endings
from tttcore._search.expert.decision import ranked_moves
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
def test_the_whole_call_keeps_its_seconds(ticking_clock, shape, adviser):
    ADVISERS[adviser](scattered(shape, 6), 0.2)
    assert next(ticking_clock) <= 240


def test_the_line_of_a_win_gets_the_seconds_once_more(monkeypatch, ticking_clock):
    allowed = []

    def line(self, board, outcome, seconds):
        allowed.append(seconds)
        return ()

    monkeypatch.setattr("tttcore._analysis.prover.Prover.line", line)
    board = Board.from_moves([112, 1, 113, 15, 114, 225], shape=Shape(15, 15, 5))
    (best,) = tttcore.candidates(board, count=1, seconds=0.5)
    assert best.score == 1
    assert allowed == [pytest.approx(0.5, abs=0.01)]


def test_ranking_does_not_list_the_forbidden_points_for_each_move(monkeypatch):
    position, calls, moves = position_of(scattered("15x15:5:renju", 6)), [], _renju.Referee.moves
    monkeypatch.setattr(_renju.Referee, "moves", lambda *args: calls.append(1) or moves(*args))
    ranked_moves(position, random.Random(0), Limit(nodes=0))
    assert len(calls) < 5


def test_under_misere_the_moves_that_lose_at_once_are_ranked_last():
    board = Board.from_moves([7, 25, 8, 21], shape=Shape.parse("5x5:3:misere"))
    ranking = ranked_moves(position_of(board), random.Random(0), Limit(nodes=50))
    assert {index + 1 for index in ranking[-2:]} == {6, 9}


@pytest.mark.parametrize("shape", ["9x9:3:misere", "11x11:4:exact", "15x15:5:renju"])
def test_hard_shifts_on_a_large_board_and_chooses_as_if_it_visited_each_line(monkeypatch, shape):
    calls, shift = [], endings._gaps_by_shifting
    monkeypatch.setattr(endings, "_gaps_by_shifting", lambda *args: calls.append(1) or shift(*args))
    boards = [scattered(shape, marks) for marks in range(0, 60, 15)]
    found = list(map(strategies.hard, boards))
    assert calls
    monkeypatch.setattr(endings, "_LINES_PER_K_SQUARED", 10**6)
    assert found == list(map(strategies.hard, boards))


@pytest.mark.parametrize("shape", ["15x15:3:exact", "12x9:2", "6x6:1", "25x25:5:misere", "1x25:2"])
def test_shifting_finds_the_same_gaps_as_visiting_each_line(monkeypatch, shape):
    monkeypatch.setattr(endings, "_LINES_PER_K_SQUARED", 10**6)
    for marks in range(0, 90, 11):
        position = position_of(scattered(shape, marks))
        assert endings._gaps_by_shifting(*position) == endings.gaps_by_size(*position)
