"""Tournaments in one process: results, records, openings, and saving and resuming."""

import json
import pickle
import random
from fractions import Fraction

import attrs
import pytest
from bots import write_bot
from helpers import STRATEGIES

from tttcore import (
    Board,
    Game,
    InvalidBoardError,
    Outcome,
    Registry,
    Shape,
    Strategy,
    as_json,
    compare,
    matchup,
    play_game,
    records,
    tournament,
)

MEDIUM, HARD, MCTS = (STRATEGIES[name] for name in ("medium", "hard", "mcts"))
FIRST = Strategy.exact(lambda b: b.legal_moves[:1], name="first")
LAST = Strategy.exact(lambda b: b.legal_moves[-1:], name="last")
BROKEN = Strategy.exact(lambda b: b.legal_moves if len(b.legal_moves) > 4 else 1 / 0, name="broken")
_whim = random.Random(0)
FICKLE = Strategy.exact(lambda b: [_whim.choice(b.legal_moves)], name="fickle")


def ctrl_c_after(steps):
    def progress(done, total):
        if done == steps:
            raise KeyboardInterrupt

    return progress


@pytest.mark.slow
def test_a_tournament_is_its_matchups():
    steps, quick = [], MCTS.with_options(simulations=25)
    result = tournament([MEDIUM, HARD, quick], seed=4, progress=lambda *step: steps.append(step))
    assert len(result.results) == 9
    assert result.results["medium", "hard"] == matchup(MEDIUM, HARD)
    assert result.results["medium", "mcts"] == matchup(MEDIUM, quick, games=100, seed=4)
    assert result.ranking[-1].name == "medium"
    assert sum(standing.score for standing in result.ranking) == Fraction(3, 2)
    assert steps == [(done, 54) for done in range(1, 55)]
    assert len(result.records) == 500


@pytest.mark.parametrize("start", [Board(), Board.from_moves([5])])
def test_a_strategy_that_keeps_state_meets_the_games_in_the_order_of_the_records(start):
    seeds = []
    spy = Strategy.sampled(lambda b, c: seeds.append(c.seed) or b.legal_moves[0], name="spy")
    result = tournament([spy], start=start, games=12, seed=1)
    in_tournament = list(seeds)
    seeds.clear()
    for record in result.records:
        play_game(spy, spy, start=start, seed=record.seed)
    assert in_tournament == seeds


def test_equality_leaves_out_only_times_and_notes():
    result = tournament([MEDIUM, HARD], games=2, seed=1)
    comparison = compare(MEDIUM, HARD, games=2, seed=1)
    for value in result, result.ranking[0], comparison:
        assert {value} == {pickle.loads(pickle.dumps(value))}
        for field in attrs.fields(type(value)):
            if field.init:
                other = attrs.evolve(value, **{field.name: {"other": 1}})
                assert (other == value) == (field.name == "notes"), field.name
    assert result == tournament([MEDIUM, HARD], games=2, seed=1)


def test_the_seed_that_was_drawn_repeats_the_tournament():
    first = tournament([MEDIUM, HARD], games=20)
    again = tournament([MEDIUM, HARD], games=20, seed=first.seed)
    assert (again, again.records) == (first, first.records)
    assert tournament([MEDIUM, HARD], games=20, seed=first.seed + 1).records != first.records


@pytest.mark.parametrize("bad", [BROKEN, FICKLE], ids=str)
def test_a_failing_strategy_drops_out_alone(bad):
    steps = []
    result = tournament([FIRST, bad, HARD], progress=lambda *step: steps.append(step))
    clean = tournament([FIRST, HARD])
    assert list(result.failures) == [bad.name]
    assert (result.results, result.ranking) == (clean.results, clean.ranking)
    assert steps[-1] == (9, 9)


def test_a_fault_that_only_self_play_meets_is_a_note():
    bot = Strategy.sampled(
        lambda b, _: 0 if str(b) == "X../.../..." else b.legal_moves[0], name="a"
    )
    result = tournament([bot, LAST], games=2, seed=1)
    assert result.forfeits == ()
    assert result.notes[-1].startswith("a forfeited only against itself")


def test_a_fault_in_a_played_game_forfeits_only_that_game(tmp_path):
    slips = Strategy.sampled(lambda b, _: 0 if b == Board() else b.legal_moves[0], name="slips")
    options = {"games": 3, "seed": 1, "save": tmp_path / "g.jsonl", "resume": True}
    result = tournament([slips, LAST], **options)
    assert result.failures == {}
    assert result.results["slips", "last"].o == result.results["slips", "slips"].o == 1
    assert result.results["last", "slips"] == matchup(LAST, slips, games=3)
    assert [(one.name, one.ending, one.games) for one in result.forfeits] == [("slips", "error", 3)]
    assert [one.forfeits for one in result.ranking] == [0, 3]  # self-play does not count
    assert tournament([slips, LAST], **options) == result


def test_a_fault_in_self_play_loses_for_the_side_that_had_it():
    as_o = Strategy.sampled(lambda b, _: 1, name="as-o")
    assert tournament([as_o], games=1).records[0].outcome is Outcome.X_WINS


@pytest.mark.parametrize(
    ("options", "error", "complaint"),
    [
        ({"strategies": [HARD, HARD]}, ValueError, "named 'hard'"),
        ({"resume": True}, ValueError, "resume needs save"),
        ({"jobs": 0}, ValueError, "jobs"),
        ({"jobs": 2, "executor": object()}, ValueError, "not both"),
        ({"seconds": -1}, ValueError, "seconds"),
        ({"openings": 0}, ValueError, "openings"),
        ({"openings": []}, ValueError, "empty"),
        ({"openings": ["5"]}, TypeError, "a Game"),
        ({"openings": [Game(moves=[1, 4, 2, 5, 3])]}, InvalidBoardError, "ends the game"),
        ({"openings": [Game(Board(Shape(4, 4, 4)), [1])]}, InvalidBoardError, "begins at"),
        ({"save": "games.sgf"}, ValueError, r"must end in \.jsonl"),
        ({"save": "missing/games.jsonl"}, OSError, "No such file"),
    ],
)
def test_bad_arguments(options, error, complaint):
    with pytest.raises(error, match=complaint):
        tournament(**{"strategies": [HARD, MEDIUM]} | options)


def test_every_sampled_game_is_a_record_that_its_seed_replays():
    result = tournament([MEDIUM, HARD], games=7, seed=2)
    assert len(result.records) == 28
    for record in result.records:
        x, o = STRATEGIES[record.x], STRATEGIES[record.o]
        assert play_game(x, o, seed=record.seed) == record.game
        assert len(record.times) == len(record.game.moves)
    wins = [one for one in result.records[7:14] if one.outcome is Outcome.O_WINS]
    assert result.results["medium", "hard"].o == Fraction(len(wins), 7)
    assert result.records[-1] == list(result.records)[27]
    assert pickle.loads(pickle.dumps(result)).records == result.records


def test_a_standing_counts_its_games_and_its_interval_follows_them():
    best, worst = tournament([FIRST, HARD], games=5, seed=1, openings=[Game(moves=[5, 1])]).ranking
    assert (best.wins, best.draws, best.losses) == (worst.losses, worst.draws, worst.wins)
    assert best.score == Fraction(2 * best.wins + best.draws, 20) > worst.score
    assert 0 < best.interval[0] < best.score <= best.interval[1] <= 1
    assert best.margin == pytest.approx(0.98 / 10**0.5)
    assert 0 < best.elo == -worst.elo < 1000
    assert best.elo_margin > 0


def test_a_score_too_long_to_print_is_rounded():
    def heavy(n):
        def weights(board):
            return {m: 10**n + board.base3 * m for m in board.legal_moves[:2]}

        return Strategy.exact(weights, name=f"heavy{n}")

    result = tournament([heavy(300), heavy(301), heavy(302)], start=Board.from_moves([5, 1, 9]))
    assert repr(result.ranking)
    assert all(0 < one.margin < 1e-11 for one in result.ranking)


def test_each_opening_is_played_with_both_colours(tmp_path):
    (tmp_path / "book.txt").write_text("b2 a1\n1\n")
    result = tournament([FIRST, LAST], openings=tmp_path / "book.txt")
    begun = [(r.x, r.game.moves[: int(r.tags["opening"])]) for r in result.records if r.x != r.o]
    assert begun == [("first", (5, 1)), ("first", (1,)), ("last", (5, 1)), ("last", (1,))]
    assert result.records[2].game.moves[2:4] == (2, 9)
    assert result.records[2].times[:2] == (None, None)
    made = tournament([FIRST, LAST], openings=6, seed=1)
    assert len({one.game.moves[:2] for one in made.records}) == 6
    assert "only the first 2" in tournament([FIRST], openings=6, games=2).notes[0]


def test_a_pair_too_large_is_sampled(monkeypatch):
    monkeypatch.setattr("tttcore._judging.walk.MAX_POSITIONS", 2000)
    result = tournament([MEDIUM, FIRST], seed=3)
    assert [odds.samples for odds in result.results.values()] == [100, None, None, None]
    assert result.seed == 3
    assert result.notes == ("too large to compute exactly, so sampled: medium against medium",)


def test_a_broken_run_resumes_to_the_unbroken_result(tmp_path):
    path, asked = tmp_path / "games.jsonl", set()
    spy = Strategy.sampled(lambda b, c: asked.add(c.seed) or b.legal_moves[0], name="spy")
    players, options = [MEDIUM, spy], {"games": 10, "openings": 3}
    with pytest.raises(KeyboardInterrupt) as stop:
        tournament(players, **options, save=path, progress=ctrl_c_after(25))
    so_far = stop.value.result
    assert (so_far.is_complete, len(so_far.records), len(so_far.ranking)) == (False, 25, 2)
    assert len(records.load(path)) == 25
    kept = path.read_bytes()
    path.write_bytes(kept + kept.splitlines(keepends=True)[0] + kept[:50])  # a repeat, and a stump

    asked.clear()
    resumed = tournament(players[::-1], **options, save=path, resume=True)
    assert len(asked) == 15
    whole = tournament(players[::-1], **options, seed=so_far.seed)
    assert (resumed, resumed.records, as_json(resumed)) == (whole, whole.records, as_json(whole))
    assert path.read_bytes().startswith(kept)
    assert set(records.load(path)) == set(whole.records)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"resume": False}, "already has games"),
        ({"seed": 2}, r"another seed \(1\)"),
        ({"games": 3}, "another number of games"),
        ({"seconds": 1}, "another time limit"),
        ({"openings": 2}, "other openings"),
        ({"start": Board(Shape(4, 4, 3))}, "another shape"),
        ({"strategies": [MEDIUM, HARD, FIRST]}, "other players"),
        ({"strategies": [MEDIUM.with_options(skill=1), HARD]}, "other players"),
    ],
)
def test_a_file_from_another_tournament_is_refused_and_kept(tmp_path, change, complaint):
    path = tmp_path / "games.jsonl"
    options = {"strategies": [MEDIUM, HARD], "games": 2, "seed": 1, "save": path, "resume": True}
    tournament(**options)
    kept = path.read_bytes()
    with pytest.raises(records.RecordError, match=complaint):
        tournament(**options | change)
    assert path.read_bytes() == kept


def test_neither_loose_games_nor_an_edited_bot_is_resumed(tmp_path):
    path = tmp_path / "games.jsonl"
    records.save(Game(moves=[1, 2]), path)
    with pytest.raises(records.RecordError, match="no place in a tournament"):
        tournament([HARD], games=1, save=path, resume=True)
    path.unlink()
    first, second = (
        Registry.builtin().resolve(str(write_bot(tmp_path, "ann", vice)), trusted=True)
        for vice in ("1", "2")
    )
    tournament([first], games=1, save=path)
    with pytest.raises(records.RecordError, match="code have changed"):
        tournament([second], games=1, save=path, resume=True)


def test_a_result_saves_itself_by_the_ending(tmp_path):
    result = tournament([MEDIUM, HARD], games=2, seed=1)
    for name in ("r.html", "r.CSV", "r.jsonl"):
        result.save(tmp_path / name)
    assert "<html" in (tmp_path / "r.html").read_text("utf-8")
    assert "1,hard," in (tmp_path / "r.CSV").read_text("utf-8")
    assert result.records == records.load(tmp_path / "r.jsonl")
    with pytest.raises(ValueError, match=r"\.html.*\.csv.*\.jsonl"):
        result.save(tmp_path / "r.txt")
    assert json.loads(json.dumps(as_json(result)))["games"] == 8


def test_each_game_is_saved_before_the_next_begins(tmp_path):
    path, saved = tmp_path / "g.jsonl", []

    def move(board, context):
        if board == Board():
            saved.append(len(records.load(path)) if path.exists() else 0)
        return board.legal_moves[0]

    tournament([Strategy.sampled(move, name="bot")], games=8, save=path)
    assert saved == list(range(8))
