"""`candidates`, and the lines and scores of a review."""

import json
import pickle
import random

import pytest
from helpers import ROOT, tttcli

import tttcore
from tttcore import Board, Game, Mark, Outcome, Shape, analyze, candidates, postmortem, solve
from tttcore._model.labels import Labels

LARGE = Shape.parse("15x15")
PUZZLES = (ROOT / "tests/benchmarks/puzzles.txt").read_text().splitlines()
FOURS = [line.split()[2] for line in PUZZLES if line.startswith("fours")]


def score_of(outcome, mark):
    return {mark: 1, None: 0.5, mark.opponent: 0}[outcome.winner]


def check_proved(board):
    values, found = analyze(board), candidates(board, count=99, seconds=None)
    assert sorted(one.move for one in found) == list(board.legal_moves)
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    for one in found:
        assert one.outcome is values[one.move].outcome
        assert (one.score, one.line[0]) == (score_of(one.outcome, board.turn), one.move)
        end = Game(board, one.line).board
        assert (end.outcome if one.outcome.winner else solve(end).outcome) is one.outcome


@pytest.mark.slow
def test_3x3_is_proved():
    for board in {one.canonical() for one in tttcore.positions()}:
        check_proved(board)


@pytest.mark.parametrize("shape", ["4x3:3", "3x3:misere", "4x3:3:exact", "4x3:3:gravity"])
def test_small_boards_are_proved_under_each_rule(shape):
    board, rng = Board(Shape.parse(shape)), random.Random(1)
    while not (board := board.play(rng.choice(board.legal_moves))).is_over:
        check_proved(board)


def test_the_quickest_win_and_the_slowest_loss_come_first():
    assert candidates(Board.parse("XXO/OX./O.."))[2].move == 6
    assert candidates(Board.parse("XO./.X./..."))[0].move == 9


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["", ":exact"])
@pytest.mark.parametrize("moves", FOURS[:2] + FOURS[-1:])
def test_a_proved_win_runs_to_its_end(moves, rule):
    board = Game.parse(moves, shape=Shape.parse("15x15" + rule)).board
    (best,) = candidates(board, count=1, seconds=2)
    assert (best.score, best.outcome.winner) == (1, board.turn)
    assert Game(board, best.line).board.outcome is best.outcome


@pytest.mark.parametrize("shape", ["15x15", "renju", "connect4", "9x9:misere", "25x1:5", "9x9:7"])
@pytest.mark.parametrize("seconds", [0, 0.2])
def test_any_board_gets_distinct_legal_lines(shape, seconds):
    board = Board(Shape.parse(shape))
    for _ in range(2):
        found = candidates(board, seconds=seconds)
        assert len({one.move for one in found}) == 3
        for one in found:
            assert Game(board, one.line).moves[0] == one.move
            assert one.outcome or one.score is None or 0 < one.score < 1
        assert pickle.loads(pickle.dumps(found)) == found
        board = board.play(found[0].move)


def test_an_open_three_must_be_stopped(ticking_clock, nodes_take_time):
    board = Game.parse("h8 h9 i8 i9 j8", shape=LARGE).board
    *blocks, other = candidates(board, seconds=1)
    assert {LARGE.point(one.move) for one in blocks} == {"g8", "k8"}
    assert other.score < 0.02


def test_an_opinion_is_the_movers(monkeypatch):
    monkeypatch.setattr("tttcore._analysis.assessment.Assessor.solve", lambda *_: None)
    (best,) = candidates(Game.parse("h8 a1", shape=LARGE).board, count=1)
    assert (best.outcome, best.score > 0.6) == (None, True)


def test_a_finished_game_has_none_and_a_bad_count_is_refused():
    assert candidates(Board.parse("XXX/OO./...")) == ()
    with pytest.raises(ValueError, match="count"):
        candidates(Board(), count=0)


@pytest.mark.slow
def test_a_review_has_xs_scores_and_the_punishing_line():
    game = Game.parse("h8 a1 i8 a15 j8 o1 k8 o15 l8", shape=LARGE)
    review = postmortem(game, seconds=2)
    assert (len(review.scores), review.scores[-4:]) == (10, (1, 1, 1, 1))
    assert min(review.scores) > 0.5
    remark = review.lost_at
    assert remark.mark is Mark.O
    assert Game(game.boards[remark.number], remark.line).board.outcome is Outcome.X_WINS
    assert postmortem(game, seconds=0).scores == (None,) * 8 + (1, 1)


@pytest.mark.slow
def test_top_shows_only_the_candidates(ticking_clock, nodes_take_time):
    options = "analyze", "--shape", "15x15", "--moves", "h8 i9", "--seconds", 1
    top, full = tttcli(*options, "--top", 2), tttcli(*options)
    assert (top.exit_code, top.stdout.count("Line:"), top.stdout.count("%, opinion")) == (0, 2, 2)
    assert "X at h8" not in top.stdout
    assert (full.exit_code, full.stdout.count("Line:")) == (0, 3)
    assert "The other 220 moves: " in full.stdout
    assert Board.parse(top.stdout) == Board.parse(top.stdout.split()[0])
    document = json.loads(tttcli("analyze", "XXO/OX./O..", "--top", 1, "--json").stdout)
    assert document["candidates"] == [{"move": 8, "line": [8], "score": 1, "outcome": "x_wins"}]


def test_a_long_game_is_printed_compactly():
    medium = tttcore.Registry.builtin().strategies["medium"]
    game = tttcore.play_game(medium, medium, start=Board(LARGE), seed=1)
    moves = ",".join(map(str, game.moves))
    lines = tttcli("analyze", "--shape", "15x15", "--moves", moves, "--seconds", 0.001).stdout
    assert len(lines.splitlines()) < len(game.moves)
    assert f"  1.{Labels.of(LARGE, rows_up=True).point(game.moves[0])} 2." in lines
    graph = [line for line in lines.splitlines() if line[9:10] == "|"]
    assert (len(graph), max(map(len, graph)) <= 80) == (7, True)


def test_a_rank_cannot_be_taken_for_a_cells_number():
    rows = tttcli("analyze", "XXO/OX./O..", "--top", 1).stdout.splitlines()
    place = next(n for n, row in enumerate(rows) if "#1" in row)
    assert rows[place - 1].split("|")[1].strip() == "8"
