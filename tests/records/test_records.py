"""The Record, and our own format."""

import json
import os
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from sample_records import FULLY_DESCRIBED, OPEN, SAMPLES, WON, any_record, with_everything

from tttcore import Game, Outcome, TTTError, as_json, records
from tttcore.records import Record, RecordError, _files

LINE = records.dumps(WON)


def changed(**fields):
    return json.dumps(as_json(WON) | fields) + "\n"


def test_a_finished_board_gives_the_result():
    drawn = Record(Game(moves=[1, 2, 3, 5, 4, 6, 8, 7, 9]))
    results = [(one.outcome, one.ending) for one in (WON, drawn, OPEN)]
    assert results == [(Outcome.X_WINS, "line"), (Outcome.DRAW, "full"), (None, None)]


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        (WON.game, {"outcome": Outcome.O_WINS}, "the board gives"),
        (WON.game, {"ending": "time"}, "the board gives"),
        (OPEN.game, {"outcome": Outcome.X_WINS, "ending": "line"}, "not finished"),
        (OPEN.game, {"ending": "time"}, "needs an outcome"),
        (OPEN.game, {"ending": "bored"}, "no ending"),
        (OPEN.game, {"times": [1]}, "1 time cannot go with 3 moves"),
        *((OPEN.game, {"times": [1, 1, bad]}, "times") for bad in (-1, np.nan, np.inf, "1")),
        (OPEN.game, {"seed": 1.5}, "seed"),
        (OPEN.game, {"comments": {4: "?"}}, "on move 4"),
        (OPEN.game, {"reason": "x" * 1_000_001}, "1,000,000 characters"),
        (OPEN.game, {"notes": [""] * 1001}, "1,000 notes"),
    ],
)
def test_impossible_records_are_refused(game, options, cause):
    with pytest.raises(RecordError, match=cause) as caught:
        Record(game, **options)
    assert isinstance(caught.value, TTTError)
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("options", [{"x": None}, {"tags": {"a": 1}}, {"outcome": "draw"}])
def test_wrong_types_are_refused(options):
    with pytest.raises(TypeError, match="expected"):
        Record(Game(), **options)


def test_any_kind_of_number_will_do():
    record = Record(Game(moves=[1, 2]), times=[Fraction(1, 4), np.float32(2)], seed=np.int64(7))
    assert '"times":[0.25,2.0],"seed":7' in records.dumps(record)


def test_a_record_is_a_value():
    copy = pickle.loads(pickle.dumps(FULLY_DESCRIBED))
    assert with_everything(copy) == with_everything(FULLY_DESCRIBED)
    assert len({copy, FULLY_DESCRIBED, WON, Record(WON.game, "Ann", "Bob")}) == 2
    assert b"_record" not in pickle.dumps(copy)
    assert copy._repr_svg_().startswith("<svg")


def test_play_and_undo_keep_times_and_comments_in_step():
    earlier = FULLY_DESCRIBED.undo()
    assert (earlier.outcome, earlier.reason) == (None, "")
    assert (earlier.times, earlier.comments) == ((0.25,), {0: "a puzzle"})
    assert OPEN.play(1, seconds=2).times == (None, None, None, 2)
    assert WON.undo().play(3) == WON


def test_version_1_stays_readable():
    loaded = records.load(SAMPLES.parent / "compat/records/version-1.jsonl")
    expected = [WON, OPEN, FULLY_DESCRIBED]
    assert list(map(with_everything, loaded)) == list(map(with_everything, expected))
    assert (
        records.dumps(expected) == (SAMPLES.parent / "compat/records/version-1.jsonl").read_text()
    )


@given(any_record())
def test_nothing_is_lost_in_jsonl_or_sgf(record):
    for name in ("jsonl", "sgf"):
        copies = records.loads(records.dumps([record, record], name))
        assert list(map(with_everything, copies)) == [with_everything(record)] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (changed(moves=[1, 1]), "move 2: cell 1 is already taken"),
        (changed(moves=[1.0]), "move 1"),
        (changed(version=2), "newer tttcore"),
        (changed(shape=None), '"shape" is missing'),
        (changed(start="..../..../....:3"), '"start" is a position on 4x3'),
        (changed(outcome="o_wins"), "the board gives"),
        (changed(outcome="won"), '"outcome" cannot be'),
        (changed(x=7), '"x" cannot be 7'),
        (changed(tags={"a": []}), "expected text"),
        ('{"a": 1}\n', "not a game record"),
        (LINE[:40] + "\n", "not JSON"),
        ("[" * 100_000 + "\n", "nested too deeply"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_line_is_named_and_costs_no_other(tmp_path, line, cause):
    path = tmp_path / "games.jsonl"
    path.write_text(LINE + line + LINE)
    first, error, last = records.scan(path)
    assert (first, error.is_cut_short, last) == (WON, False, WON)
    with pytest.raises(RecordError, match=rf"games\.jsonl, game 2: .*{cause}"):
        records.load(path)


def test_unknown_keys_are_noted():
    assert records.loads(changed(mood="good"))[0].notes == ("unknown keys are left out: 'mood'",)


def test_a_line_cut_anywhere_is_said_and_then_replaced(tmp_path):
    path, line = tmp_path / "games.jsonl", records.dumps(FULLY_DESCRIBED)
    for length in range(1, len(line) - 1):
        path.write_text(LINE + line[:length] + "\0" * (length % 2))
        [whole] = records.load(path)
        assert whole == WON
        assert "cut short" in whole.notes[0]
        _files.append_to_jsonl(path, WON)
        assert path.read_text() == LINE * 2


def test_a_cut_line_is_said_even_with_no_game_before_it():
    with pytest.warns(UserWarning, match="cut short"):
        assert records.loads(LINE[:30]) == []


@pytest.mark.parametrize("slip", [(',"x"', ',,"x"'), ('"Ann"', '"Ann'), ('"Ann"', '"An"n"')])
def test_a_last_line_with_a_slip_of_the_hand_is_kept(tmp_path, slip):
    path, mistyped = tmp_path / "games.jsonl", LINE.replace(*slip).strip()
    path.write_text(mistyped)
    _files.append_to_jsonl(path, WON)
    assert path.read_text() == f"{mistyped}\n{LINE}"


def test_appended_games_are_streamed_in_order(tmp_path):
    path, long = tmp_path / "games.jsonl", Record(Game(), reason="x" * 50_000)
    path.write_text(records.dumps(long).strip())
    _files.append_to_jsonl(path, WON)
    _files.append_to_jsonl(path, OPEN)
    with path.open("a") as file:
        file.write(records.dumps(long)[:-30])
    assert list(_files.stream_jsonl(path)) == [long, WON, OPEN]
    _files.append_to_jsonl(path, WON)
    assert list(_files.stream_jsonl(path)) == [long, WON, OPEN, WON]
    assert len(records.load(path)) == 4


@pytest.mark.parametrize("data", [b'{"a": 1}\n', b"(;SZ[3])", b"shopping", LINE.encode("utf-16")])
def test_appending_leaves_other_files_alone(tmp_path, data):
    path = tmp_path / "games.jsonl"
    path.write_bytes(data)
    with pytest.raises(RecordError, match=r"games\.jsonl: this is not"):
        _files.append_to_jsonl(path, WON)
    assert path.read_bytes() == data


def test_save_takes_one_game_or_many_and_fails_whole(tmp_path):
    path = tmp_path / "GAMES.SGF"
    records.save(WON.game, path)
    assert records.load(path) == [Record(WON.game)]
    records.save(iter([WON, OPEN]), path)
    with pytest.raises(TypeError, match="a Record or a Game"):
        records.save([WON, "1,2"], path)
    with pytest.raises(RecordError, match=r"must end in one of \.jsonl"):
        records.save(WON, tmp_path / "games.txt")
    with pytest.raises(RecordError, match="'pgn' is no format"):
        records.dumps(WON, "pgn")
    assert records.load(path) == [WON, OPEN]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("opening", "mebibytes", "limit"),
    [(LINE, 257, "256 MiB"), ("{abc", 17, "16 MiB"), ("(;SZ[3]", 65, "64 MiB")],
    ids=["file", "line", "sgf"],
)
def test_sizes_are_limited(tmp_path, opening, mebibytes, limit):
    path = tmp_path / "huge"
    path.write_text(opening)
    os.truncate(path, mebibytes * 2**20)
    with pytest.raises(RecordError, match=limit):
        records.load(path)


def test_what_is_no_file_of_games(tmp_path):
    assert records.loads("") == records.loads("\ufeff\n") == []
    for text in ("print(a[0])", records.dumps(WON, "html")):
        with pytest.raises(RecordError, match=r"^this is not a file of games"):
            records.loads(text)
    for text in (json.dumps(as_json(WON), indent=2), json.dumps(as_json([WON]))):
        with pytest.raises(RecordError, match="a line of its own"):
            records.loads(text)
    with pytest.raises(OSError, match="not an ordinary file"):
        records.load(tmp_path)
