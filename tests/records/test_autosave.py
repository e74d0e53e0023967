"""A game in progress, saved beside others."""

import random
import subprocess
import sys

import pytest
from sample_records import FULLY_DESCRIBED, OPEN, SAMPLES, WON

from tttcore import Board, Game, Shape, records
from tttcore.records import Autosave, Record, RecordError, _files

PLAYER = """
import sys
from tttcore import Game, records
for number in range(int(sys.argv[3])):
    saved = records.Autosave(sys.argv[1], records.Record(Game(), sys.argv[2]))
    for cell in (1, 4, 2, 5, 3):
        saved.update(saved.record.play(cell))
    print(flush=True)
"""


def player(path, name, games):
    command = [sys.executable, "-c", PLAYER, path, name, str(games)]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


@pytest.mark.parametrize("name", ["game.jsonl", "game.sgf", "game.psq"])
def test_play_undo_and_resume(tmp_path, name):
    path = tmp_path / name
    saved = Autosave(path, OPEN)
    assert not path.exists()
    for record in (OPEN.play(1), OPEN.play(1).play(2), OPEN.undo(3), OPEN):
        saved.update(record)
        assert records.load(path) == [record] == [saved.record]
    resumed = Autosave.resume(path)
    resumed.update(resumed.record.play(7))
    assert path.read_bytes() == records.dumps(OPEN.play(7), path.suffix).encode()


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("a.sgf", (SAMPLES / "untidy/puzzle-with-variations.sgf").read_bytes()),
        ("a.sgf", (SAMPLES / "untidy/labelled-as-go-wrong-charset.sgf").read_bytes()),
        ("a.sgf", b"(;GM[4]SZ[3];B[aa];B[aa])\r\n(;GM[4]SZ[3];B[aa]"),
        ("a.sgf", records.dumps(WON, "sgf").encode("utf-16")),
        ("a.sgf", b"\xfe\xff" + records.dumps(WON, "sgf").encode("utf-16-be")),
        ("a.jsonl", b'{"format":"tttcore-game","version":9}'),
        ("a.jsonl", records.dumps(OPEN).encode("utf-8-sig")),
    ],
    ids=range(7),
)
def test_other_games_keep_their_bytes(tmp_path, name, before):
    path = tmp_path / name
    path.write_bytes(before)
    count = len(list(records.scan(path)))
    saved = Autosave(path, OPEN)
    saved.update(OPEN)
    saved.update(FULLY_DESCRIBED)
    assert path.read_bytes().startswith(before)
    assert list(records.scan(path))[count:] == [FULLY_DESCRIBED]


def test_games_in_one_file_move_each_other_along(tmp_path):
    path = tmp_path / "games.jsonl"
    first, second = Autosave(path, OPEN), Autosave(path, WON)
    first.update(OPEN)
    second.update(WON)
    _files.append_to_jsonl(path, FULLY_DESCRIBED)
    first.update(OPEN.play(1))
    second.update(WON.undo())
    first.update(OPEN.undo(3))
    second.update(WON.undo(2))
    assert records.load(path) == [OPEN.undo(3), WON.undo(2), FULLY_DESCRIBED]


def test_an_earlier_game_with_the_same_moves_keeps_its_place(tmp_path):
    records.save([OPEN, WON], path := tmp_path / "games.jsonl")
    first, second = Autosave(path, WON), Autosave(path, OPEN)
    first.update(WON)
    second.update(OPEN)
    first.update(WON.undo(4))
    second.update(OPEN.play(1))
    assert records.load(path) == [OPEN, WON, WON.undo(4), OPEN.play(1)]


@pytest.mark.parametrize("name", ["games.jsonl", "games.sgf"])
def test_a_game_that_was_taken_over_never_takes_its_twins_place(tmp_path, name):
    records.save(OPEN, path := tmp_path / name)
    (saved := Autosave(path, OPEN)).update(OPEN)
    Autosave.resume(path).update(OPEN.play(1))
    saved.update(OPEN.play(2))
    assert records.load(path) == [OPEN, OPEN.play(1), OPEN.play(2)]


@pytest.mark.parametrize("name", ["games.jsonl", "games.sgf"])
def test_games_that_are_often_alike_keep_their_places(tmp_path, name):
    rng, path = random.Random(0), tmp_path / name
    games = [Autosave(path, Game()) for _ in range(4)]
    for saved in games:
        saved.update(saved.record)
    for saved in rng.choices(games, k=60):
        saved.update(Game(moves=[5, 1, 9][: rng.randrange(4)]))
        assert records.load(path) == [one.record for one in games]


@pytest.mark.parametrize("name", ["games.jsonl", "games.sgf"])
def test_a_resumed_game_is_found_again_after_the_file_has_grown(tmp_path, name):
    records.save([WON, FULLY_DESCRIBED, OPEN], path := tmp_path / name)
    saved = Autosave.resume(path)
    Autosave(path, WON).update(WON)
    saved.update(OPEN.play(1))
    assert records.load(path) == [WON, FULLY_DESCRIBED, OPEN.play(1), WON]


def test_a_game_is_not_mistaken_for_its_continuation(tmp_path):
    (path := tmp_path / "game.psq").write_bytes(b"Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n")
    first, second = Autosave.resume(path), Autosave.resume(path)
    first.update(first.record.play(1))
    with pytest.raises(RecordError, match="exactly one game"):
        second.update(second.record.play(2))
    assert records.load(path) == [first.record]


def test_a_game_resumed_twice_keeps_both_continuations(tmp_path):
    records.save(OPEN, path := tmp_path / "games.sgf")
    for cell, saved in enumerate([Autosave.resume(path), Autosave.resume(path)], start=1):
        saved.update(OPEN.play(cell))
    assert records.load(path) == [OPEN.play(1), OPEN.play(2)]


@pytest.mark.parametrize(
    "more", ["(;W[aa])(;W[bb])", ";W[aa]TR[hh]", ";W[aa]GC[a]GC[b];EV[a];EV[b]"]
)
def test_resuming_keeps_variations_and_markup(tmp_path, more):
    path, before = tmp_path / "games.sgf", f"(;GM[4]SZ[15];B[hh]{more})"
    path.write_text(before)
    saved = Autosave.resume(path)
    assert "copy" in saved.record.notes[-1]
    saved.update(saved.record.play(2))
    assert path.read_text().startswith(before)
    assert [(one.game.moves, one.notes) for one in records.load(path)][1:] == [((113, 1, 2), ())]


def test_resuming_keeps_keys_of_a_later_release(tmp_path):
    path, before = tmp_path / "games.jsonl", records.dumps(OPEN).replace('"x"', '"clock":5,"x"')
    path.write_text(before)
    Autosave.resume(path).update(OPEN.play(1))
    assert path.read_text() == before + records.dumps(OPEN.play(1))


def test_a_line_cut_short_is_passed_over(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text(records.dumps([OPEN, WON])[:-20])
    saved = Autosave.resume(path)
    assert "cut short" in saved.record.notes[0]
    saved.update(saved.record.play(1))
    Autosave(path, WON).update(WON)
    assert path.read_text() == records.dumps([OPEN.play(1), WON])


@pytest.mark.parametrize(
    ("name", "before", "game", "cause"),
    [
        ("a.jsonl", "shopping list", Game(), "not a file of games"),
        ("a.jsonl", '{"a": 1}', Game(), "not a file of games"),
        ("a.sgf", "(;FF[4]", Game(), "last game is cut short"),
        ("a.html", "", Game(), "must end in"),
        ("a.psq", "", Game(Board(Shape(4, 4, 3))), "cannot hold the k"),
        ("a.psq", "Piskvorky 3x3, 0:0, 0", Game(), "exactly one game"),
    ],
)
def test_refusals_come_first(tmp_path, name, before, game, cause):
    (path := tmp_path / name).write_text(before)
    with pytest.raises(RecordError, match=f"{name}: .*{cause}"):
        Autosave(path, game)
    assert path.read_text() == before


def test_what_cannot_be_resumed(tmp_path):
    for text, cause in ("", "no whole game"), ("(;SZ[3])" * 3 + "(;B[zz])", "game 4: move 1"):
        (tmp_path / "a.sgf").write_text(text)
        with pytest.raises(RecordError, match=cause):
            Autosave.resume(tmp_path / "a.sgf")
    with pytest.raises(FileNotFoundError):
        Autosave(tmp_path / "nowhere/a.sgf", OPEN)


@pytest.mark.parametrize("name", ["games.jsonl", "games.sgf"])
@pytest.mark.slow
def test_processes_share_a_file_and_one_is_killed(tmp_path, name):
    path = tmp_path / name
    with player(path, "killed", 10**6) as doomed:
        try:
            doomed.stdout.readline()
            with player(path, "a", 5) as one, player(path, "b", 5) as other:
                assert (one.wait(), other.wait()) == (0, 0)
        finally:
            doomed.kill()
        finished = 1 + len(doomed.stdout.readlines())
    games = records.load(path)
    assert games.count(Record(WON.game, "a")) == games.count(Record(WON.game, "b")) == 5
    assert games.count(Record(WON.game, "killed")) >= finished >= len(games) - 11


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-8"])
def test_resuming_after_games_whose_characters_take_several_bytes(tmp_path, encoding):
    path = tmp_path / "games.sgf"
    before = "\u8868\n(;GM[4]CA[Shift_JIS]SZ[3];B[aa]C[\u53ef\u80fd];W[bb])\n"
    path.write_bytes(f"{before}(;PB[\u8868]GM[4]SZ[3];B[cc])\n".encode(encoding))
    saved = Autosave.resume(path)
    saved.update(saved.record.play(1))
    assert path.read_bytes().startswith(before.encode(encoding))
    first, second = records.load(path)
    assert (first.game.moves, second.game.moves, second.x) == ((1, 5), (9, 1), "\u8868")


def test_resuming_a_psq_file_loses_no_line(tmp_path):
    path = tmp_path / "a.psq"
    path.write_text("Piskvorky 15x15, 11:11, 0\n8,8,0\nAnn\nBob\n-1\nadjourned until Monday\n")
    with pytest.raises(RecordError, match="would lose a line"):
        Autosave.resume(path)
