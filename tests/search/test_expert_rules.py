"""The expert under the rules other than freestyle."""

import random

import pytest
from assessing import assessed
from builds import needs_compiled, uncompiled

from tttcore import Board, Game, Mark, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.pattern_state import TWO_WINS
from tttcore._search.patterns import NAMES
from tttcore._search.state import NO_MOVE
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import indexes

PatternState = uncompiled("tttcore._search.pattern_state").PatternState


def verdict(shape, moves, nodes=2000):
    board = Game.parse(moves, shape=Shape.parse(shape)).board
    index, value = assessed(board, Limit(nodes=nodes))
    assert index + 1 in board.legal_moves
    return board.shape.point(index + 1), value


def test_an_overline_wins_only_where_the_rule_says_so():
    by_x, by_o = "a8 a1 b8 c1 c8 e1 e8 g1 f8 i1", "o15 a8 a1 b8 c1 c8 e1 e8 g1 f8 i1"
    assert verdict("15x15", by_x) == verdict("renju", by_o) == ("d8", 1)
    for shape, moves in ("15x15:exact", by_x), ("15x15:exact", by_o), ("renju", by_x):
        assert verdict(shape, moves)[1] < 1


def test_x_does_not_count_on_two_fours():
    moves = "e8 d8 f8 h4 g8 a1 h5 a3 h6 o1 h7 o3"
    assert verdict("15x15:exact", moves)[1] == 1
    assert verdict("15x15:exact", moves)[0] == "h8" != verdict("renju", moves)[0]


def test_o_wins_by_a_four_that_x_may_not_block():
    moves = "f8 f6 g8 e5 h9 d4 h10 a15 c3"
    assert verdict("renju", moves) == ("g7", 1)
    assert verdict("renju", f"{moves} g7")[1] == -1


def test_only_the_solver_calls_two_threes_a_proof(monkeypatch):
    moves = "h8 a1 i8 a15 j9 o1 j10 o15"
    assert verdict("15x15", moves) == ("j8", 1)
    monkeypatch.setattr("tttcore._analysis.assessment.Assessor.solve", lambda *_: None)
    assert 0.9 < verdict("15x15:exact", moves)[1] < 1


@pytest.mark.parametrize("text", ["8x8:renju", "7x7:exact", "7x6:3:exact"])
def test_the_patterns_agree_with_the_referee(text):
    rng = random.Random(0)
    for _ in range(2):
        board = Board(Shape.parse(text))
        grid = position_of(board).grid
        result = referee_of(grid).result
        state = PatternState(grid.shape)
        state.load(position_of(board))
        while not board.is_over:
            position = position_of(board)
            side, mark = int(board.turn is Mark.O), board.turn
            block = state.block()
            if block == NO_MOVE:  # the search reads codes only then, or to block
                codes = state.codes[side::2]
                for index in indexes(position.free):
                    own, rest = position.mine | 1 << index, indexes(position.free ^ 1 << index)
                    is_four = any(result(own | 1 << one, mark, one) for one in rest)
                    is_legal = index + 1 in board.legal_moves
                    assert ("F" in NAMES[codes[index]]) == (is_four and is_legal)
            elif block == TWO_WINS:
                break
            index = block if block != NO_MOVE else rng.choice(board.legal_moves) - 1
            state.play(index)
            board = board.play(index + 1)


@pytest.mark.parametrize(
    "text", ["8x8:renju", "6x6:renju", "7x7:4:exact", "4x4:3:exact", "5x5:3:misere", "5x4:gravity"]
)
@needs_compiled
def test_it_plays_legal_games_and_a_claimed_end_comes_true(text):
    for seed in range(3):
        rng, board, winners = random.Random(seed), Board(Shape.parse(text)), set()
        for _ in range(3):
            board = board.play(rng.choice(board.legal_moves))
        while not board.is_over:
            index, value = assessed(board, Limit(nodes=300), rng)
            if value in (1, -1):
                winners.add(board.turn if value > 0 else board.turn.opponent)
            board = board.play(index + 1)
        assert winners <= {board.outcome.winner}


def test_under_misere_it_neither_completes_nor_blocks_a_line():
    board = Board.parse("XX./OO./...:misere")
    assert assessed(board, Limit(nodes=1000)).index + 1 not in (3, 6)
