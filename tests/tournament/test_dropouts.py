"""Players that drop out, and the file of a tournament that goes on without them."""

import json
import os

import pytest
from helpers import STRATEGIES, tttcli, write_plugin

from tttcore import Board, IllegalMoveError, Shape, Strategy, records, tournament
from tttcore._remote.strategy import unloadable

MEDIUM, HARD = STRATEGIES["medium"], STRATEGIES["hard"]
MENDED = Strategy.sampled(lambda b, c: b.legal_moves[-1], name="ann")


def games(result):
    return [(one.x, one.o, one.game) for one in result.records]


@pytest.mark.parametrize("lineups", [[[MENDED]], [[]], [[], [MENDED], [MENDED]]])
def test_it_resumes_with_the_mended_player_or_without_it(lineups, tmp_path):
    options = {"games": 2, "seed": 1, "save": tmp_path / "g.jsonl", "resume": True}
    assert "ann" in tournament([MEDIUM, HARD, unloadable("ann", "a slip")], **options).failures
    with pytest.raises(records.RecordError, match=r"have changed: medium$"):
        tournament([MEDIUM.with_options(skill=1), HARD, MENDED], **options)
    for others in lineups:
        resumed = tournament([MEDIUM, HARD, *others], **options)
        whole = tournament([MEDIUM, HARD, *others], games=2, seed=1)
        assert (resumed, games(resumed)) == (whole, games(whole))
        saved = records.load(options["save"])
        labelled = [saved[label - 1].game for label in resumed.records.store.labels()]
        assert labelled == [one.game for one in whole.records]


def test_the_games_of_a_player_that_dropped_out_later_no_longer_count(tmp_path, monkeypatch):
    options = {"games": 2, "seed": 1, "save": tmp_path / "g.jsonl", "resume": True}
    broken = unloadable("ann", "a slip")
    # The same version of a player plays in one run and fails to start in the next.
    monkeypatch.setattr(
        type(broken._source), "fingerprint", lambda *_: MENDED._source.fingerprint(MENDED)
    )
    tournament([MEDIUM, MENDED], **options)
    assert list(tournament([MEDIUM, broken], **options).failures) == ["ann"]
    assert records.load(options["save"])[-1].tags["dropped"] == "ann"
    other = Strategy.sampled(lambda b, c: b.legal_moves[0], name="ann")
    assert tournament([MEDIUM, other], **options) == tournament([MEDIUM, other], games=2, seed=1)


def test_a_file_that_did_not_load_can_be_mended(tmp_path):
    (tmp_path / "ann.py").write_text("1 / 0")
    command = "tournament", "hard", tmp_path / "ann.py", "--games", 2, "--json"
    command += "--save", tmp_path / "g.jsonl", "--resume"
    assert tttcli(*command).exit_code == 1
    write_plugin(tmp_path, "bot = Strategy.exact(lambda b: b.legal_moves, name='bot')", "ann.py")
    assert json.loads(tttcli(*command).stdout)["games"] == 8


@pytest.mark.parametrize("options", [[], ["--seconds", "30"]])
def test_engines_that_never_start_drop_out(options):
    engines = "gomocup:./no-a", "st3p:./no-b"
    result = tttcli("tournament", *engines, "--shape", "9x9", "--json", *options)
    found = json.loads(result.stdout)
    assert (result.exit_code, found["ranking"]) == (1, [])
    assert [one["name"] for one in found["failures"]] == ["no-a", "no-b"]


def test_only_a_player_with_a_game_gets_a_score():
    alone = tournament([HARD], seconds=30)
    assert (alone.ranking, alone.notes) == ((), ("hard has no opponent, so it gets no score",))
    assert [one.score for one in tournament([HARD]).ranking] == [0.5]


def test_a_bot_that_changes_the_folder_moves_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (away := tmp_path / "away").mkdir()
    bot = Strategy.sampled(lambda b, c: os.chdir(away) or b.legal_moves[0], name="bot")
    tournament([bot], games=2, save="g.jsonl").save("s.csv")
    assert len(records.load(tmp_path / "g.jsonl")) == 2
    assert not list(away.iterdir())


def test_a_second_run_on_the_same_file_is_refused(tmp_path):
    options = {"games": 2, "seed": 1, "save": tmp_path / "g.jsonl", "resume": True}

    def second_run(*_):
        with pytest.raises(BlockingIOError, match="another run is using"):
            tournament([MEDIUM], **options)

    tournament([MEDIUM], **options, progress=second_run)
    assert len(tournament([MEDIUM], **options).records) == len(records.load(options["save"])) == 2


def test_openings_that_mix_cells_and_offsets_are_refused(tmp_path):
    path, start = tmp_path / "book.txt", Board(Shape(15, 15, 5))
    path.write_text("1,2,3,4\n\n0,0")
    with pytest.raises(IllegalMoveError, match="line 1: this reads as cells, but line 3 has"):
        tournament([HARD], start=start, openings=path)
    path.write_text("+1,2,3,4\n\n0,0")
    assert tournament([HARD], start=start, openings=path).records[0].game.moves[:2] == (144, 176)
