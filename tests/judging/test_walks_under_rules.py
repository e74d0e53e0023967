"""Proofs, grades and exact matchups under the other rules."""

import functools
from fractions import Fraction

import pytest
from helpers import STRATEGIES

from tttcore import (
    Board,
    Mark,
    Outcome,
    Rule,
    Shape,
    Strategy,
    grade,
    matchup,
    verify,
)

ANYWHERE = Strategy.exact(lambda board: board.legal_moves, name="anywhere", rules=Rule)
MISERE = Board(Shape.parse("3x3:misere"))


def test_only_the_centre_keeps_the_misere_draw():
    side = grade(ANYWHERE, mark=Mark.X, start=MISERE).sides[Mark.X]
    [first] = [mistake for mistake in side.mistakes if mistake.number == 1]
    assert (side.outcome, first.better, first.after) == (Outcome.DRAW, 5, Outcome.O_WINS)
    assert first.chance == 8 / 9


@pytest.mark.parametrize("shape", ["3x3:misere", "3x3:gravity"])
def test_unbeatable_is_proved_and_makes_no_mistake(shape):
    start, perfect = Board(Shape.parse(shape)), STRATEGIES["unbeatable"]
    result = grade(perfect, start=start)
    assert verify(perfect, start=start)
    assert (result.exploitability, result.optimal_share) == (0, 1)


def test_a_misere_counterexample_ends_with_the_losers_line():
    game = verify(ANYWHERE, mark=Mark.X, start=MISERE).counterexample
    assert (len(game.moves), game.board.outcome) == (5, Outcome.O_WINS)


def test_gravity_mistakes_are_numbered_by_the_marks():
    result = grade(ANYWHERE, mark=Mark.X, start=Board(Shape.parse("4x3:3:gravity")))
    assert result.sides[Mark.X].outcome is Outcome.X_WINS
    assert {one.number - 12 + one.board.cells.count(None) for one in result.mistakes} == {1}


def test_misere_swaps_the_odds_of_random_play():
    odds = matchup(ANYWHERE, ANYWHERE, start=MISERE)
    assert (odds.x, odds.o) == (Fraction(121, 420), Fraction(737, 1260))


@pytest.mark.parametrize("shape", ["3x3:gravity", "4x2:2:exact"])
def test_matchup_agrees_with_plain_recursion(shape):
    @functools.cache
    def x_wins(board):
        if board.is_over:
            return Fraction(board.outcome is Outcome.X_WINS)
        return sum(x_wins(board.play(move)) for move in board.legal_moves) / len(board.legal_moves)

    start = Board(Shape.parse(shape))
    assert matchup(ANYWHERE, ANYWHERE, start=start).x == x_wins(start)
