"""The stepwise game loop."""

import copy
import itertools

import pytest
from helpers import STRATEGIES

import tttcore
from tttcore import Game, IllegalMoveError, Match, Outcome, Strategy
from tttcore.records import Record

HARD, MEDIUM = STRATEGIES["hard"], STRATEGIES["medium"]


def finished(match):
    while not match.board.is_over:
        match.step()
    return match.game


def test_a_person_plays_and_takes_back(monkeypatch):
    monkeypatch.setattr("tttcore._base.limits.now", itertools.count().__next__)
    match = Match(None, STRATEGIES["rulebook"], seed=3)
    with pytest.raises(IllegalMoveError, match="X has no strategy"):
        match.step()
    match.play(1, seconds=9)
    assert match.step() == 5
    match.play(2)
    match.undo()
    assert match.player is None
    assert match.record == Record(Game(moves=[1, 5]), "human", "rulebook", seed=3)
    assert match.record.times == (9, 1)


def test_a_record_is_carried_on_with_all_that_it_holds():
    earlier = Record(
        Game(moves=[1, 4, 2, 6]), times=[1, 2, 3, 4], comments={1: "a", 4: "b"}, tags={"k": "v"}
    )
    match = Match(None, None, start=earlier)
    match.undo()
    for cell in (5, 3):
        match.play(cell, seconds=7)
    record = match.record
    assert (record.outcome, record.times) == (Outcome.X_WINS, (1, 2, 3, 7, 7))
    assert (record.comments, record.tags) == ({1: "a"}, {"k": "v"})


def test_a_restart_keeps_the_opening_and_runs_the_streams_on():
    match, games = Match(MEDIUM, MEDIUM, start=Game(moves=[5]), seed=1), set()
    for _ in range(5):
        games.add(finished(match))
        match.restart()
    assert {game.moves[0] for game in games} == {5}
    assert (len(games), match.record.seed) == (5, None)


def test_seconds_reach_every_move():
    seen = set()
    spy = Strategy.sampled(lambda b, c: seen.add(c.seconds) or b.legal_moves[0], name="spy")
    tttcore.play_game(spy, HARD, seconds=2)
    tttcore.matchup(HARD, spy, games=1, seconds=3)
    assert seen == {2, 3}


def test_a_copy_goes_its_own_way():
    match = Match(None, None, start=Record(Game(moves=[5]), seed=1), seed=2)
    copy.copy(match).play(1)
    assert (match.record.game.moves, match.times, match.record.seed) == ((5,), (None,), 2)


def test_what_cannot_work_is_refused_at_once():
    with pytest.raises(tttcore.InvalidBoardError, match="does not support"):
        Match(None, STRATEGIES["rulebook"], start=tttcore.Board(tttcore.Shape(4, 4, 4)))
    with pytest.raises(IllegalMoveError, match="over"):
        Match(None, None, start=Game(moves=[1, 4, 2, 5, 3])).step()
    with pytest.raises(ValueError, match="for ever"):
        Match(None, None).play(1, seconds=float("inf"))
