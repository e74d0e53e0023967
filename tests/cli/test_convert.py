"""`tttcli convert`."""

import threading

import pytest
from helpers import tttcli
from sample_records import FULLY_DESCRIBED, OPEN, SAMPLES, WON

from tttcli._commands import convert
from tttcore import Shape, records

UNTIDY = SAMPLES / "untidy"
MIXED = "(;GM[4]SZ[3];B[aa])(;GM[4]SZ[3];B[aa];W[aa])(;GM[4]SZ[3];B[bb])"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_files_are_joined_and_come_back_the_same(tmp_path):
    records.save([WON, FULLY_DESCRIBED], "a.jsonl")
    records.save(OPEN, "b.psq")
    assert tttcli("convert", "a.jsonl", "b.psq", "-o", "c.sgf").stdout == "Wrote c.sgf: 3 games.\n"
    assert tttcli("convert", "c.sgf", "-o", "d.jsonl").exit_code == 0
    assert (tmp_path / "d.jsonl").read_text() == records.dumps([WON, FULLY_DESCRIBED, OPEN])


def test_a_bad_game_or_file_costs_no_other(tmp_path):
    (tmp_path / "a.sgf").write_text(MIXED)
    (tmp_path / "b.txt").write_text("hello")
    result = tttcli("convert", "b.txt", "a.sgf", "-o", "c.jsonl")
    assert (result.exit_code, result.stdout) == (2, "Wrote c.jsonl: 2 games; 2 left out.\n")
    assert "a.sgf, game 2: move 2: " in result.stderr
    assert "b.txt: this is not" in result.stderr
    assert [one.game.moves for one in records.load("c.jsonl")] == [(1,), (5,)]


def test_notes_are_shown_once(tmp_path):
    (tmp_path / "a.sgf").write_text("(;GM[4]SZ[15]RU[House])" * 3)
    (tmp_path / "b.jsonl").write_text(records.dumps(WON)[:50])
    result = tttcli("convert", "a.sgf", "b.jsonl", "-o", "c.html")
    rule, cut = result.stderr.splitlines()
    assert result.exit_code == 0
    assert "a.sgf, game 1 and 2 more: its rule is 'House'" in rule
    assert "cut short" in cut


def test_shape_gives_k():
    tttcli("convert", UNTIDY / "plays-on-after-six.psq", "--shape", "15x15:7", "-o", "a.sgf")
    assert records.load("a.sgf")[0].game.start.shape == Shape(15, 15, 7)


def test_psq_says_what_it_drops():
    records.save(records.Record(OPEN.game, seed=0), "a.jsonl")
    assert "does not keep" in tttcli("convert", "a.jsonl", "-o", "a.psq").stderr
    assert not tttcli("convert", "a.psq", "-o", "b.psq").stderr


@pytest.mark.parametrize(
    ("sources", "output", "cause"),
    [
        (["./out.sgf"], "out.sgf", "would be lost"),
        ([UNTIDY / "plays-on-after-six.psq", "--shape=15x15"], "out.sgf", "no game to write"),
        ([UNTIDY / "two-games-unescaped.sgf"], "out.psq", "exactly one game"),
        ([UNTIDY / "stops-early.psq", "missing.sgf"], "out.sgf", "does not exist"),
        ([UNTIDY / "stops-early.psq"], "out.txt", "must end in"),
    ],
)
def test_a_failure_changes_nothing(tmp_path, sources, output, cause):
    (tmp_path / output).write_text(MIXED)
    result = tttcli("convert", *sources, "-o", output)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [MIXED]


def test_games_that_would_be_overwritten_are_kept(tmp_path):
    records.save(WON, "all.jsonl")
    records.save(OPEN, "new.sgf")
    assert not tttcli("convert", "all.jsonl", "new.sgf", "-o", "all.jsonl").stderr
    assert "all.jsonl.1.bak" in tttcli("convert", "new.sgf", "-o", "all.jsonl").stderr
    tttcli("convert", UNTIDY / "stops-early.psq", "-o", "all.jsonl")
    kept = [records.load(path) for path in sorted(tmp_path.glob("*.bak"))]
    assert kept == [[WON, OPEN], [OPEN]]


def test_a_note_in_many_files_is_shown_once(tmp_path):
    names = [f"{number}.sgf" for number in range(40)]
    for name in names:
        (tmp_path / name).write_text("(;GM[4]SZ[15]RU[House])")
    [line] = tttcli("convert", *names, "-o", "all.jsonl").stderr.splitlines()
    assert "0.sgf, game 1 and 39 more: its rule is 'House'" in line


def test_a_game_that_is_saved_meanwhile_is_kept(monkeypatch):
    records.save(WON, "all.jsonl")
    records.save(FULLY_DESCRIBED, "more.sgf")
    saver = threading.Thread(target=records.Autosave("all.jsonl", OPEN).update, args=[OPEN])

    def scan(source, shape):
        if source.name == "more.sgf":
            saver.start()
            saver.join(0.3)
        return records.scan(source, shape)

    monkeypatch.setattr(convert, "scan", scan)
    assert tttcli("convert", "all.jsonl", "more.sgf", "-o", "all.jsonl").exit_code == 0
    saver.join()
    assert records.load("all.jsonl") == [WON, FULLY_DESCRIBED, OPEN]
