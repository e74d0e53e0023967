"""The review that works back from the end. Its clock is replaced, so no test depends on speed."""

import itertools
import json
import pickle
import random
import re

import click
import pytest
from builds import needs_compiled

import tttcore
from tttcli._render.review import move_by_move, where_it_was_lost
from tttcore import Board, Game, Mark, Outcome, Remark, Shape, as_json, postmortem
from tttcore._analysis.assessment import Assessor, Candidate
from tttcore._analysis.postmortem import _remark
from tttcore._analysis.reviewer import Reviewer, for_mark
from tttcore._base import limits
from tttcore._base.limits import Limit
from tttcore._model.labels import Labels
from tttcore._search import Opinion

GOMOKU = Shape(15, 15, 5)
# O ignores an open three with move 8, X lets the win go with 9, and X ignores one with 13.
MISSED = Game.parse("h8 h9 d3 g9 d4 l14 d5 o1 m2 d6 g10 i9 a15 f9 e9 j9", shape=GOMOKU)
# The engine Rapfi played this game from its sixth move on, except for one blunder.
RENJU_GAME = "d11f10d14b15g7e10d10e9e12f11h13d9g12f12d13d12f9e8e7d8c7c8b7b8f8a8"
RENJU_BLUNDER = 11


@pytest.fixture(autouse=True)
def ticking_clock(monkeypatch, nodes_take_time):
    """A second is 5,000 readings of the clock."""
    ticks = itertools.count()
    monkeypatch.setattr(limits, "now", lambda: next(ticks) / 5000)


def random_game(shape, seed):
    rng, game = random.Random(seed), Game(Board(shape))
    while not game.board.is_over:
        game = game.play(rng.choice(game.board.legal_moves))
    return game


def changes(mistakes):
    return [(one.number, one.board, one.move, one.before, one.after) for one in mistakes]


@pytest.mark.parametrize("shape", ["3x3", "4x3:3", "4x4:4", "4x4:3"])
def test_given_time_it_finds_what_review_finds(shape):
    for seed in range(12):
        game = random_game(Shape.parse(shape), seed)
        found = postmortem(game, seconds=None)
        assert changes(found.mistakes) == changes(tttcore.review(game, seconds=None))
        assert found.unreviewed == 0
        harmful = [one for one in found.remarks if one.before is not one.after]
        assert [one.number for one in harmful] == [one.number for one in found.mistakes]
        assert all(one.proved for one in found.remarks)
        for one in found.mistakes:
            assert tttcore.solve(one.board.play(one.better), seconds=None).outcome is one.before
        is_lost_by_a_move = game.board.outcome.winner and harmful
        assert found.lost_at == (harmful[-1] if is_lost_by_a_move else None)


@needs_compiled
def test_a_large_game_gets_its_losing_move_and_its_missed_win():
    found = postmortem(MISSED, seconds=2)
    assert found.unreviewed > 0
    assert found.lost_at in found.remarks
    lost_at = found.lost_at
    assert (lost_at.number, lost_at.mark, lost_at.kind) == (13, Mark.X, "losing")
    assert (lost_at.after, lost_at.proved) == (Outcome.O_WINS, False)
    assert GOMOKU.point(lost_at.better) in ("f9", "j9", "d2", "d1")
    [missed] = [one for one in found.remarks if one.kind == "missed_win"]
    assert missed.number == 9
    assert GOMOKU.point(missed.better) in ("d2", "d6")
    assert found.mistakes == ()


def test_a_move_that_is_proved_to_lose_is_not_offered_as_better(monkeypatch):
    def opinion(position, moves, rng, limit, is_playing):
        liked = [GOMOKU.cell(point) - 1 for point in ("o15", "d2", "a15", "b15")]
        return Opinion(next((one for one in liked if one in moves), moves[0]), 0.0)

    monkeypatch.setattr("tttcore._search.opinion.opinion", opinion)
    monkeypatch.setattr("tttcore._analysis.assessment._LINE_PLIES", 0)
    game = Game.parse("h8 h9 d3 g9 d4 l14 d5 o1 d6 d7 d2", shape=GOMOKU)
    lost_at = postmortem(game, seconds=4).lost_at
    assert lost_at.number == 8
    assert GOMOKU.point(lost_at.better) == "d2"


def with_values(monkeypatch, value_of):
    """The expert's move is the first that it may play, and its value is that of the position."""

    def opinion(position, moves, rng, limit, is_playing):
        return Opinion(min(moves), value_of(position.mine | position.theirs))

    monkeypatch.setattr("tttcore._search.opinion.opinion", opinion)
    monkeypatch.setattr("tttcore._analysis.assessment._LINE_PLIES", 0)


def test_a_fall_in_the_experts_opinion_is_marked_as_opinion(monkeypatch):
    i9 = 1 << GOMOKU.cell("i9") - 1
    with_values(monkeypatch, lambda taken: 0.9 * (-1) ** taken.bit_count() * bool(taken & i9))
    found = postmortem(Game.parse("h8 i9 h10", shape=GOMOKU), seconds=1)
    [remark] = found.remarks
    assert (remark.number, remark.kind, remark.proved) == (2, "doubtful", False)
    assert str(remark) == "looks like a blunder; a1 looks better (opinion)"
    assert (found.lost_at, found.mistakes, found.unreviewed) == (None, (), 3)
    assert found.turning_point == remark
    assert found.scores == pytest.approx((0.5, 0.5, 0.95, 0.95))


def test_an_expert_that_always_favours_the_mover_gives_a_level_graph(monkeypatch):
    with_values(monkeypatch, lambda taken: 0.5)
    found = postmortem(Game.parse("h8 i9 h10 g7 f6", shape=GOMOKU), seconds=1)
    assert (found.remarks, len(set(found.scores))) == ((), 1)


def test_a_mirror_image_of_the_move_played_is_not_offered(monkeypatch):
    with_values(monkeypatch, lambda taken: 0.9 * (taken >> 224))
    [remark] = postmortem(Game.parse("h8 o15", shape=GOMOKU), seconds=1).remarks
    assert GOMOKU.point(remark.better) == "b1"


@pytest.mark.slow
@needs_compiled
def test_a_renju_game_turns_before_its_loss_can_be_proved():
    game = Game.parse(RENJU_GAME, shape=Shape.parse("renju"))
    found = postmortem(game, seconds=1.2)
    turn, lost_at = found.turning_point, found.lost_at
    assert (turn.number, turn.kind) == (RENJU_BLUNDER, "doubtful")
    assert (lost_at.number > turn.number, lost_at.better) == (True, None)
    assert found.remarks[-1] == turn
    assert abs(found.scores[turn.number] - found.scores[turn.number - 1]) > 0.3
    text = where_it_was_lost(found, Labels.of(found.game.start.shape))
    assert text.startswith(f"The game turned at move {turn.number}: ")
    assert text.endswith(f"The loss is proved from move {lost_at.number}.")


@pytest.mark.parametrize(
    ("xs_scores", "remarks"),
    [
        ([0.5, 0.5, 0.6, 0.6, 0.75, 0.75, 0.85], [4]),
        ([0.4, 0.4, 0.9, 0.5, 0.8, 0.8, 0.85], [2, 3, 4]),
        ([0.1, 0.1, 0.6, 0.6, 0.85, 0.85, 0.85], [2, 4]),
    ],
    ids=["lost little by little", "a larger fall was given back", "a larger fall lost only a lead"],
)
def test_the_game_turns_at_the_largest_lasting_fall(monkeypatch, xs_scores, remarks):
    game = Game.parse("h8 a1 i9 a3 j10 a5", shape=GOMOKU)

    def study(reviewer, limit):
        for n, xs_score in enumerate(xs_scores):
            score = for_mark(xs_score, game.boards[n].turn)
            reviewer.alternatives[n] = Candidate(100 + n, (100 + n,), score, None)

    monkeypatch.setattr(Reviewer, "study", study)
    found = postmortem(game, seconds=0)
    assert [one.number for one in found.remarks] == remarks
    assert (found.turning_point.number, found.turning_point.better) == (4, 103)


def test_a_loss_is_never_proved_from_a_move_after_one_that_loses_by_force(monkeypatch):
    """The time may run out anywhere, so any of the positions may be the ones that are proved."""
    game, rng, seen = (
        Game.parse("h8 a1 i8 a3 j8 a5 k8 a7 l8", shape=GOMOKU),
        random.Random(0),
        set(),
    )

    def study(reviewer, limit):
        for n in reversed(range(len(game.boards))):
            if n == len(game.moves) or rng.random() < 0.4:
                reviewer._record(n, tttcore.Solution(Outcome.X_WINS, 100 + n))
            reviewer.alternatives[n] = Candidate(100 + n, (100 + n,), rng.random(), None)

    monkeypatch.setattr(Reviewer, "study", study)
    for _ in range(500):
        text = click.unstyle(move_by_move(postmortem(game, seconds=0), Labels.of(game.start.shape)))
        seen.update(re.findall("lost again|is proved from", text))
        if proved := re.search(r"The loss is proved from move (\d+)", text):
            losing = re.findall(r"(\d+)[.:] +O at \w+[ ?]+loses by force \(proved\)", text)
            assert all(int(number) >= int(proved[1]) for number in losing), text
    assert len(seen) == 2


def test_a_review_of_3x3_is_whole_even_with_no_time():
    assert postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8]), seconds=0).unreviewed == 0


def test_the_loser_defends_in_a_punishing_line():
    board = Game.parse("h8 a15 i8 o15 h9 o1 i9 a14", shape=GOMOKU).board
    line = Assessor(board).line(board, Outcome.X_WINS, Limit(20))
    assert Game(board, line).board.outcome is Outcome.X_WINS
    assert all(GOMOKU.point(move)[0] in "defghijklm" for move in line)


def test_positions_that_there_was_no_time_for_are_gaps():
    found = postmortem(MISSED, seconds=0)
    assert found.scores == (None,) * 15 + (0, 0)
    assert pickle.loads(pickle.dumps(found)) == found
    assert "*" not in next(
        line
        for line in move_by_move(found, Labels.of(found.game.start.shape)).split("\n")
        if "even |" in line
    )


def test_with_no_time_it_still_says_what_the_end_shows():
    found = postmortem(MISSED, seconds=0)
    assert (found.unreviewed, found.lost_at.number, found.lost_at.better) == (15, 15, None)
    assert "no better move was found" in str(found.lost_at)
    assert as_json(found)["mistakes"] is None


def test_it_keeps_to_its_seconds():
    started = limits.now()
    postmortem(MISSED, seconds=1)
    assert 0.8 < limits.now() - started <= 1


def test_it_returns_at_once_with_nothing_to_learn():
    assert postmortem(Game(Board(GOMOKU)), seconds=None).remarks == ()


def test_a_game_that_was_lost_from_the_start_has_no_losing_move():
    found = postmortem(Game(Board(Shape(3, 3, 2)), [5, 1, 2]))
    assert (found.lost_at, found.remarks, found.unreviewed) == (None, (), 0)


def test_json_and_pickle():
    found = postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8]))
    assert pickle.loads(pickle.dumps(found)) == found
    data = json.loads(json.dumps(as_json(found)))
    assert data["mistakes"] == as_json(tttcore.review(found.game))
    assert (data["start"], data["board"], data["unreviewed"]) == (".../.../...", "X.O/OO./XXX", 0)
    assert data["remarks"] == [data["lost_at"]] == [data["turning_point"]]
    assert data["lost_at"] == {
        "number": 4,
        "mark": "O",
        "move": 3,
        "kind": "losing",
        "better": 2,
        "proved": True,
        "before": "draw",
        "after": "x_wins",
        "line": [7, 4, 8],
        "better_line": [8, 7, 3, 6, 4],
        "fall": None,
        "text": "turned a draw into a loss; 2 was better",
    }


@pytest.mark.parametrize(
    ("before", "after", "kind", "words"),
    [
        (Outcome.X_WINS, Outcome.DRAW, "missed_win", "turned a win into a draw; h8 was better"),
        (Outcome.X_WINS, None, "missed_win", "missed a forced win at h8 (proved)"),
        (None, Outcome.O_WINS, "losing", "(proved); h8 looks better (opinion)"),
        (None, None, "doubtful", "h8 looks better (opinion)"),
    ],
)
def test_a_remark_says_what_is_proved(before, after, kind, words):
    remark = Remark(5, Mark.X, 1, 113, before, after, GOMOKU)
    assert (remark.kind, remark.proved) == (kind, bool(before and after))
    assert words in str(remark)


def test_bad_arguments():
    with pytest.raises(TypeError, match="a Game"):
        postmortem([1, 5, 9])
    with pytest.raises(ValueError, match="seconds"):
        postmortem(Game(), seconds=-1)


def test_the_proved_winning_move_is_not_called_a_missed_win():
    game = tttcore.Game.parse("a1 e5 b1 f5 c1 e1 d1 d5", shape=tttcore.Shape(9, 9, 5))
    reviewer = Reviewer(game)
    # As when time runs out between proving one position and inferring the next.
    reviewer.solutions[7] = tttcore.Solution(tttcore.Outcome.O_WINS, game.moves[7])
    assert _remark(game, reviewer, 7, None, is_worst=False) is None
