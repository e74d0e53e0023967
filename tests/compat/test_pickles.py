"""Pickles made by a release load in every later one. The files in pickles/ are never remade."""

import pickle
from fractions import Fraction

import attrs
import pytest
from helpers import ROOT, STRATEGIES

import tttcore
from tttcore import Board, Game, Mark, Outcome, Shape
from tttcore.export import PolicyTable

HARD, MEDIUM = STRATEGIES["hard"], STRATEGIES["medium"]
GAME, LARGE = Game(moves=[1, 2, 5]), Board(Shape(5, 4, 4)).play(8)
TODAY = {
    "mark": lambda: Mark.O,
    "outcome": lambda: Outcome.DRAW,
    "shape": lambda: LARGE.shape,
    "board": lambda: GAME.board,
    "large board": lambda: LARGE,
    "game": lambda: GAME,
    "large game": lambda: Game(LARGE, [1, 20]),
    "odds": lambda: tttcore.matchup(MEDIUM, HARD),
    "sampled odds": lambda: tttcore.matchup(MEDIUM, HARD, games=4, seed=1),
    "solution": lambda: tttcore.solve(Board()),
    "mistakes": lambda: tttcore.review(GAME),
    "verdict": lambda: tttcore.verify(HARD),
    "exact tournament": lambda: tttcore.tournament([HARD, MEDIUM]),
    "sampled tournament": lambda: tttcore.tournament([HARD, MEDIUM], games=4, seed=1),
    "problem": lambda: tttcore.Problem("a", "b", "c"),
    "table": lambda: PolicyTable.build(HARD, mark=Mark.X),
}


@pytest.fixture(
    params=sorted((ROOT / "tests/compat/pickles").iterdir()), ids=lambda path: path.stem
)
def stored(request):
    return pickle.loads(request.param.read_bytes())


@pytest.mark.parametrize("name", TODAY)
def test_a_stored_value_is_todays_value(stored, name):
    old, new = stored[name], TODAY[name]()
    if "tournament" in name:  # the first release kept no ratings or games
        ranking = tuple(tttcore.Standing(one.name, one.score, one.margin) for one in new.ranking)
        new = tttcore.Tournament(new.results, ranking, new.failures, new.seed)
    assert {old, pickle.loads(pickle.dumps(old))} == {new}
    assert repr(old).partition("(")[0] == repr(new).partition("(")[0]
    if attrs.has(type(old)):
        assert all(hasattr(old, field.name) for field in attrs.fields(type(old)))


def test_stored_values_still_work(stored):
    assert stored["move values"] == tttcore.analyze(GAME.board)
    assert stored["large game"].board.play(2).at(2) is Mark.O
    assert stored["odds"].win(Mark.X) == Fraction(157, 4725)
    assert (stored["odds"].margin, stored["sampled odds"].margin) == (0, 0.49)
    assert isinstance(stored["error"], tttcore.PluginError)
