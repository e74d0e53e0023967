"""Every call that advises is a view of one assessment, so none contradicts another, or minimax."""

import itertools
import random

import naive
import naive_rules
import pytest
from helpers import ESTIMATORS, STRATEGIES, tttcli
from hypothesis import given, settings
from hypothesis import strategies as st

import tttcore
from tttcore import Board, Context, Game, Outcome, Remark, Shape, Verdict
from tttcore._model.odds import certain
from tttcore.tactics import winning_moves

SMALL = "3x3", "4x3:3", "4x4:3:exact", "4x4:3:misere", "5x4:4:gravity", "5x4:3:gravity"
SHAPES = [Shape.parse(one) for one in (*SMALL, "6x6:4", "6x6:5:renju", "6x5:4:exact")]
LARGE = [Shape.parse(one) for one in ("9x9:5", "9x9:5:renju", "9x9:4:exact", "9x7:5:gravity")]
GOMOKU = Board(Shape(15, 15, 5))


def game_until(shape, free, seed):
    """A random game that avoids ending, up to a position with so many free cells."""
    rng, game = random.Random(seed), Game(Board(shape))
    while game.board.cells.count(None) > free:
        moves = rng.sample(game.board.legal_moves, len(game.board.legal_moves))
        if not (move := next((m for m in moves if not game.board.play(m).is_over), None)):
            break
        game = game.play(move)
    return game


def truth(board):
    return naive_rules.minimax(naive.text_of(board), board.shape)[0]


def claims(board, seconds):
    """Each position whose outcome some view calls proved, with that outcome."""
    found, tip = tttcore.explain(board, seconds=seconds), tttcore.hint(board, seconds=seconds)
    proofs = [(tip.move, tip.outcome), *((m, one.outcome) for m, one in found.values.items())]
    for best in found.candidates, tttcore.candidates(board, count=4, seconds=seconds):
        scores = [one.score for one in best if one.score is not None]
        assert scores == sorted(scores, reverse=True)
        assert len({one.move for one in best}) == len(best)
        assert all((one.score in (0, 1)) <= bool(one.outcome) for one in best)
        for one in best:
            boards = itertools.accumulate(one.line, Board.play, initial=board)
            yield from ((later, one.outcome) for later in list(boards)[1:] if one.outcome)
    yield from ((board.play(move), outcome) for move, outcome in proofs if outcome)
    if found.solution:
        assert found.solution.move not in tttcore.as_json(found)["unproved"]
        yield board, found.solution.outcome
        yield board.play(found.solution.move), found.solution.outcome
    odds = ESTIMATORS["expert"].estimate(board, Context(seed=1))
    yield from ((board, one) for one in Outcome if odds == certain(one))


@pytest.fixture
def ticking(monkeypatch):
    """Each look at the clock takes a millisecond, so a limit cuts a search at a fixed place."""
    ticks = itertools.count()
    monkeypatch.setattr("tttcore._base.limits.now", lambda: next(ticks) / 1000)


@pytest.mark.usefixtures("ticking")
@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(SHAPES), st.integers(0, 999), st.sampled_from([0, 0.01, 0.05, 0.3, 30]))
def test_minimax_refutes_no_view(shape, seed, seconds):
    game = game_until(shape, 7, seed)
    if (board := game.board).cells.count(None) > 7:
        return
    proofs = list(claims(board, seconds))
    assert [(one, str(outcome)) for one, outcome in proofs] == [(b, truth(b)) for b, _ in proofs]
    if seconds == 30:
        assert tttcore.hint(board).outcome is tttcore.solve(board).outcome
        assert truth(board.play(STRATEGIES["expert"].choose(board))) == truth(board)
    rest, rng = Game(board), random.Random(seed)
    while not rest.board.is_over:
        rest = rest.play(rng.choice(rest.board.legal_moves))
    for remark in tttcore.postmortem(rest, seconds=seconds).remarks:
        before = rest.boards[remark.number - 1]
        assert str(remark.before or truth(before)) == truth(before)
        assert remark.after is None or str(remark.after) == truth(before.play(remark.move))
        assert not remark.before or truth(before.play(remark.better)) == truth(before)


@pytest.mark.slow
@pytest.mark.usefixtures("ticking")
@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.sampled_from(LARGE), st.integers(0, 999), st.integers(8, 24))
def test_no_two_views_disagree_on_a_large_board(shape, seed, marks):
    board, known = game_until(shape, shape.width * shape.height - marks, seed).board, {}
    for position, outcome in claims(board, 0.3):
        assert known.setdefault(position, outcome) is outcome
        assert position.outcome in (None, outcome)


def test_a_move_that_was_not_searched_has_no_score_and_ranks_below_an_opinion():
    board = Board.from_moves([113, 114], shape=GOMOKU.shape)
    assert {one.score for one in tttcore.candidates(board, count=5, seconds=0)} == {None}
    scores = [one.score for one in tttcore.candidates(board, count=600, seconds=0.3)]
    assert len(scores) == 223
    assert scores == sorted(scores, key=lambda score: (score is None, -(score or 0)))
    output = tttcli("analyze", board, "--top", 600, "--seconds", 0.01).stdout
    assert "not searched" in output


def test_the_default_odds_are_random_plays_only_on_a_small_board():
    won = Board.from_moves([1, 30, 2, 60, 3, 90, 4, 120], shape=GOMOKU.shape)
    odds, source = tttcore.estimate(won)
    assert (odds.x, source.name) == (1, "expert")
    assert tttcore.estimate(Board(Shape(4, 4, 4)))[1].name == "random-play"
    assert 0 < tttcore.estimate(GOMOKU.play(113))[0].x < 1


def test_the_line_game_calls_a_proof_a_proof():
    output = tttcli("play", "--shape", "connect4", "--x", "human", "--moves", 4444, typed="h\nq\n")
    assert "With perfect play, you win." in output.stdout
    assert "%" not in output.stdout


def test_analyze_shows_no_percentage_beside_a_proof_and_succeeds_without_one():
    assert "X wins  Draw" not in tttcli("analyze", "--shape", "connect4", "--moves", 4444).stdout
    result = tttcli("analyze", "--shape", "renju", "--moves", "h8 h9", "--seconds", 0.2)
    assert (result.exit_code, "unproved" in result.stdout) == (0, True)


def test_a_missed_win_in_one_is_named_but_is_no_mistake():
    game = Game(moves=[1, 2, 5, 3, 7, 4, 9])
    assert winning_moves(game.boards[4], game.boards[4].turn) == (9,)
    review = tttcore.postmortem(game)
    assert str(review.remarks[-1]) == "still wins, but 9 would have won at once"
    assert [one.number for one in review.mistakes] == [2]
    assert review.lost_at.number == review.turning_point.number == 2


def test_a_large_fall_is_more_than_weak():
    mover = GOMOKU.turn
    assert "blunder" in str(Remark(1, mover, 1, 2, None, None, fall=0.98))
    assert "looks weak" in str(Remark(1, mover, 1, 2, None, None, fall=0.3))


def test_as_json_never_searches(monkeypatch):
    monkeypatch.setattr("tttcore._search.solver.Solver.solve", None)
    lost = Game(Board(Shape(4, 4, 3)), [6, 1, 7, 16, 8])
    assert tttcore.as_json(Verdict(lost, 1, 1))["counterexample"]["mistakes"] is None


def test_the_hint_is_the_first_candidate_and_the_quickest_win():
    board = Board.parse("......./...X.../...X.../O..O.O./OOXX.O./XOXXOXX:4:gravity")
    assert tttcore.hint(board).move == tttcore.candidates(board, count=1)[0].move == 23


def test_odds_that_were_asked_for_appear_on_a_large_board():
    found = tttcore.explain(GOMOKU.play(113), estimator=ESTIMATORS["monte-carlo"], seconds=0.6)
    assert found.odds
    assert found.odds.keys() <= {one.move for one in found.candidates}
