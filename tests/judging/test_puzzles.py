"""`puzzles` and `quiz`."""

import itertools
import json
import os
import pickle
import time
from collections import Counter
from fractions import Fraction

import pytest
from builds import needs_compiled, printed_by
from helpers import STRATEGIES, tttcli

from tttcore import (
    Board,
    IllegalMoveError,
    Mark,
    Outcome,
    PluginError,
    Puzzle,
    Quiz,
    SearchLimitError,
    Shape,
    Strategy,
    analyze,
    as_json,
    grade_all,
    positions,
    puzzles,
    quiz,
    solve,
    tactics,
)

CONNECT4 = Board(Shape.parse("connect4"))


@pytest.fixture(scope="module")
def hundred():
    return puzzles(seed=1)


def keeping_moves(board):
    outcome = solve(board).outcome
    return tuple(move for move, value in analyze(board).items() if value.outcome is outcome)


@pytest.mark.parametrize("shape", ["3x3", "3x3:misere", "4x3:3", "4x4:3:gravity"])
def test_puzzles_are_distinct_proved_and_mostly_not_obvious(shape):
    found = puzzles(Board(Shape.parse(shape)), count=30, seed=2)
    assert len({one.board.canonical() for one in found}) == 30
    assert all(one.moves == keeping_moves(one.board) != one.board.legal_moves for one in found)
    assert sum(any(tactics.winning_moves(one.board, m) for m in Mark) for one in found) <= 10


def test_a_shape_with_fewer_gives_them_all():
    unfinished = {board.canonical() for board in positions() if not board.is_over}
    wanted = {board for board in unfinished if keeping_moves(board) != board.legal_moves}
    assert {one.board.canonical() for one in puzzles(count=1000, seed=1)} == wanted
    assert puzzles(Board(Shape(1, 1, 1))) == ()


@needs_compiled
@pytest.mark.slow
def test_a_seed_gives_the_same_set_uncompiled():
    first = puzzles(CONNECT4, count=3, seed=3)
    assert first != puzzles(CONNECT4, count=3, seed=4)
    script = (
        "from tttcore import *; print(puzzles(Board(Shape.parse('connect4')), count=3, seed=3))"
    )
    assert printed_by(script, TTTCORE_PURE="1") == f"{first}\n"


def test_what_cannot_be_solved_is_refused(monkeypatch):
    with pytest.raises(SearchLimitError, match="at most 42 free cells"):
        puzzles(Board(Shape.parse("15x15:5:misere")))
    with pytest.raises(SearchLimitError, match="only 0 puzzles"):
        puzzles(CONNECT4, seconds=0)
    with pytest.raises(IllegalMoveError, match="over"):
        Puzzle.of(Board.parse("XXX/OO./..."))
    monkeypatch.setattr("tttcore._analysis.puzzles._NODES", 0)
    with pytest.raises(SearchLimitError, match="too hard"):
        puzzles(Board(Shape.parse("6x6:4:misere")), seed=1)


def test_a_shape_whose_puzzles_are_nearly_all_obvious_gives_them():
    assert len(set(puzzles(Board(Shape.parse("10x4:2:gravity")), seed=1))) == 100


def test_the_time_is_kept_while_no_puzzle_is_found(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr("tttcore._base.limits.now", lambda: next(ticks))
    with pytest.raises(SearchLimitError, match="puzzles were proved in 3000 s"):
        puzzles(Board(Shape.parse("10x4:2:gravity")), seed=1, seconds=3000)
    assert next(ticks) < 3010


@pytest.mark.parametrize(
    ("board", "outcome", "moves", "error"),
    [
        (Board(), Outcome.X_WINS, (99,), IllegalMoveError),
        (Board().play(5), "draw", (5,), IllegalMoveError),
        (CONNECT4, "x_wins", (1,), IllegalMoveError),
        ("XXX/OO./...", "x_wins", (6,), IllegalMoveError),
        (Board(), "draw", (), ValueError),
        (Board(), "won", (5,), ValueError),
        (Board(), "draw", "5", TypeError),
        (Board(), "draw", 5, TypeError),
        (None, "draw", (5,), TypeError),
    ],
)
def test_an_impossible_puzzle_is_refused(board, outcome, moves, error):
    with pytest.raises(error):
        Puzzle(board, outcome, moves)


@pytest.mark.parametrize("shape", ["3x3", "3x3:misere", "4x4:3", "4x4:3:gravity", "8x8:3"])
def test_a_puzzle_takes_its_own_json(shape):
    found = puzzles(Board(Shape.parse(shape)), count=3, seed=1)
    assert {Puzzle(**one) for one in json.loads(json.dumps(as_json(found)))} == set(found)


def test_a_puzzle_that_was_stored_without_plies_opens():
    pickled_by_0_1_0 = (
        b"\x80\x02cfunctools\npartial\nq\x00cpkgutil\nresolve_name\nq\x01X\x0e\x00\x00\x00tttcore:P"
        b"uzzleq\x02\x85q\x03Rq\x04\x85q\x05Rq\x06(h\x04)}q\x07(X\x05\x00\x00\x00boardq\x08h\x01X"
        b"\x13\x00\x00\x00tttcore:Board.parseq\t\x85q\nRq\x0bX\x0b\x00\x00\x00X../.../...q\x0c\x85q"
        b"\rRq\x0eX\x07\x00\x00\x00outcomeq\x0fh\x01X\x0f\x00\x00\x00tttcore:Outcomeq\x10\x85q\x11R"
        b"q\x12X\x04\x00\x00\x00drawq\x13\x85q\x14Rq\x15X\x05\x00\x00\x00movesq\x16K\x05\x85q\x17uN"
        b"tq\x18b)Rq\x19."
    )
    as_text = '{"board": "X../.../...", "outcome": "draw", "moves": [5]}'
    today = Puzzle.of(Board().play(1))
    assert pickle.loads(pickled_by_0_1_0) == Puzzle(**json.loads(as_text)) == today


@needs_compiled
def test_connect_fours_puzzles_come_evenly_from_all_stages():
    found = puzzles(CONNECT4, count=18, seed=1)
    stages = Counter((42 - one.board.cells.count(None)) // 7 for one in found)
    assert all(2 <= stages[stage] <= 4 for stage in range(6)), stages


def test_a_quiz_keeps_reasons_and_needs_one_valid_answer(hundred):
    def choose(board, _):
        return solve(board).move if board == hundred[0].board else int("five")

    bot = Strategy.sampled(choose, name="bot")
    result = quiz(bot, hundred[:3])
    assert result.reasons[0] is None
    assert "2 invalid; 2 times: ValueError: invalid literal" in repr(result)
    assert as_json(result)["reasons"] == list(result.reasons)
    assert pickle.loads(pickle.dumps(result)).reasons == result.reasons
    with pytest.raises(PluginError, match="no valid answer; 2 times: ValueError"):
        quiz(bot, hundred[1:3])
    [row] = grade_all([bot], puzzles=hundred[1:2]).rows
    assert "ValueError" in row.quiz.reasons[0]


def test_a_quiz_is_checked(hundred):
    assert Quiz(hundred[:1], [None]).reasons == ("no reason was kept",)
    with pytest.raises(ValueError, match="for each puzzle"):
        Quiz(hundred, [None])
    with pytest.raises(IllegalMoveError):
        Quiz(hundred[:1], [99])


def test_each_puzzle_is_asked_once_whatever_the_answers(hundred):
    calls = itertools.count(1)

    def choose(board, _):
        call = next(calls)
        return 1 / 0 if call % 20 == 0 else 0 if call % 10 == 0 else solve(board).move

    result = quiz(Strategy.sampled(choose, name="flaky"), hundred)
    assert (next(calls), result.right, result.wrong, result.invalid) == (101, 90, 0, 10)
    assert result.answers[9::10] == (None,) * 10
    assert result.interval == pytest.approx((0.8256, 0.9448), abs=1e-4)


def test_perfect_gets_all_and_medium_gets_chance(hundred):
    assert quiz(STRATEGIES["perfect"], hundred).share == 1
    result = quiz(STRATEGIES["medium"], hundred, seed=1)
    assert result == quiz(STRATEGIES["medium"], hundred, seed=1)
    assert result.interval[0] < result.chance < result.interval[1]
    assert quiz(STRATEGIES["medium"], [Puzzle.of(Board().play(1))]).chance == Fraction(1, 8)
    assert pickle.loads(pickle.dumps(result)) == result
    assert as_json(Puzzle.of(Board().play(1))) == {
        "board": "X../.../...",
        "outcome": "draw",
        "moves": [5],
        "plies": None,
    }


@pytest.mark.slow
def test_a_late_answer_or_a_crash_is_invalid_and_an_illegal_one_needs_no_restart(hundred):
    late, crash, illegal = (one.board for one in hundred[:3])
    asked = []

    def choose(board, _):
        asked.append(board)
        time.sleep(60 * (board == late))
        if board == crash:
            os._exit(1)
        return solve(board).move if illegal in asked[:-1] else 0

    result = quiz(Strategy.sampled(choose, name="odd"), hundred[:5], seconds=1)
    assert (result.answers[:3], result.right) == ((None,) * 3, 2)


def test_puzzles_must_be_of_one_shape_and_take_no_side(hundred):
    for wrong in (), [*hundred, Puzzle.of(CONNECT4)]:
        with pytest.raises(ValueError, match="same shape"):
            quiz(STRATEGIES["hard"], wrong)
    with pytest.raises(ValueError, match="no mark"):
        grade_all([STRATEGIES["hard"]], mark=Mark.X, puzzles=hundred)


@pytest.mark.slow
def test_the_command_ranks_players_and_shows_what_they_missed(tmp_path):
    outputs = "--csv", tmp_path / "m.csv", "--html", tmp_path / "m.html"
    text = tttcli("grade", "easy", "unbeatable", "--puzzles", 20, *outputs).stdout
    assert text.index("unbeatable  20 of 20 right") < text.index("easy        0 of 20 right")
    header, easy, _ = (tmp_path / "m.csv").read_text().splitlines()
    assert "problems,source,right,wrong,invalid,share,share_low,share_high,chance,id," in header
    assert ",0,20,0,0.000000,0.000000," in easy
    assert (tmp_path / "m.html").read_text("utf-8").count("<svg") == 3
    [row] = json.loads(tttcli("grade", "hard", "--puzzles", 5, "--json").stdout)["rows"]
    assert (row["grade"], len(row["quiz"]["answers"])) == (None, 5)
