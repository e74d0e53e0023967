"""Results, sides and encodings, as other programs and our first release write them."""

import pytest
from sample_records import GOMOKU, WON, random_game

from tttcore import Board, Mark, Outcome, Shape, records
from tttcore.records import Autosave, Record

PSQ = "Piskvorky 15x15, 11:11, 0|8,8,0|"


def psq(lines):
    return (PSQ + lines + "|").replace("|", "\r\n")


def sgf(body, encoding="utf-8"):
    [record] = records.loads(f"(;GM[4]SZ[15]{body})".encode(encoding))
    return record


@pytest.mark.parametrize(
    ("lines", "outcome", "ending"),
    [
        ("A.zip|B.zip|-1|2,Renju", Outcome.X_WINS, None),
        ("1,1,0|A.zip|B.zip|-1|2,Renju", Outcome.O_WINS, None),
        ("-1|1,Renju", Outcome.X_WINS, None),
        ("A.zip|B.zip|-1|0,Renju", Outcome.DRAW, None),
        ("8,8,5|A.zip|B.zip|-1|2,Renju", Outcome.X_WINS, "error"),
        ("-1|0,Renju", None, None),
        ("Ann|Bob|15|0,Renju", Outcome.X_WINS, "time"),
        ("-1|0,Renju|result o_wins resigned", Outcome.O_WINS, "resigned"),
    ],
)
def test_psq_results_are_read_and_written(lines, outcome, ending):
    [record] = records.loads(psq(lines))
    assert (record.outcome, record.ending, record.tags) == (outcome, ending, {"rule": "Renju"})
    assert records.loads(records.dumps(record, "psq")) == [record]


@pytest.mark.parametrize("lines", ["A.zip|B.zip|-1|1,Renju", "A.zip|B.zip|-1|0,Renju"])
def test_gomocups_lines_are_kept(lines):
    assert records.dumps(records.loads(psq(lines)), "psq") == psq(lines)


def test_our_lines_come_after_the_players():
    written = records.dumps(records.loads(psq("-1|0,Renju|result o_wins")), "psq")
    assert written == psq("?|?|-1|rule Renju|played as freestyle|result o_wins")


def test_a_draw_that_may_be_an_open_game_says_so():
    [record] = records.loads(psq("Ann|Bob|-1|0,Freestyle"))
    assert record.outcome is Outcome.DRAW
    assert "older tttcore" in record.notes[0]
    assert records.loads(records.dumps(record, "psq"))[0].notes == ()
    assert records.loads(records.dumps(record.undo(), "psq"))[0].outcome is None


@pytest.mark.parametrize("encoding", ["utf-8", "gb2312"])
def test_chinese_results(encoding):
    outcomes = [sgf(f"RE[{text}]", encoding).outcome for text in ("黑胜", "白胜", "和棋")]
    assert outcomes == [Outcome.X_WINS, Outcome.O_WINS, Outcome.DRAW]


def test_an_unknown_result_is_a_tag():
    assert sgf("RE[soon]RU[1]").tags == {"result": "soon", "rule": "1"}


@pytest.mark.parametrize(
    ("body", "x_point", "turn", "is_exchanged"),
    [
        ("AB[hh]AW[ii]PL[X]", "h8", Mark.X, False),
        ("AB[hh]PL[O]", "h8", Mark.O, False),
        ("AB[hh]AW[ii]PL[W]", "i9", Mark.X, True),
        ("AB[hh]AW[ii]PL[O]", "i9", Mark.X, True),
        ("AB[hh]AW[ii];W[aa]", "i9", Mark.O, True),
        ("AW[ii]", "i9", Mark.O, True),
        (";W[ii]", "i9", Mark.O, True),
    ],
)
def test_either_colour_may_begin(body, x_point, turn, is_exchanged):
    record = sgf(f"PB[b]PW[w]RE[W+R]{body}")
    board = record.game.board
    assert (board.cells[GOMOKU.cell(x_point) - 1], board.turn) == (Mark.X, turn)
    expected = ("w", Outcome.X_WINS, 1) if is_exchanged else ("b", Outcome.O_WINS, 0)
    assert (record.x, record.outcome, len(record.notes)) == expected


@pytest.mark.parametrize("other", ["XS[foo]", "XT[a1]", "XT[-1]", "XT[nan]", "XK[b]"])
def test_another_programs_property_is_passed_over(other):
    record = sgf(f";B[hh]{other}")
    assert (record, record.times, record.notes) == (sgf(";B[hh]"), (), ())


@pytest.mark.parametrize("body", [";W[hh]", "XS[foo];B[hh]"])
def test_resuming_keeps_what_was_read_otherwise(tmp_path, body):
    (path := tmp_path / "a.sgf").write_text(before := f"(;GM[4]SZ[15]{body})")
    saved = Autosave.resume(path)
    saved.update(saved.record.play(1))
    assert path.read_text().startswith(before)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("可能", "cp932"), ("ゾーン", "cp932"), ("成功", "big5"), ("也許", "big5"), ("運轉", "gbk")],
)
def test_a_second_byte_is_not_taken_for_syntax(comment, encoding):
    record = sgf(f";B[hh]C[{comment}];W[aa];B[bb]", encoding)
    assert record.game.moves == (113, 1, 17)
    assert ["unknown encoding" in note for note in record.notes] == [True]


def test_unlabelled_shift_jis_is_read():
    assert sgf(";B[hh]C[可能];W[aa]", "cp932").comments == {1: "可能"}


@pytest.mark.parametrize("name", ["Þórður", "Größe", "René", "[café] x"])
@pytest.mark.parametrize("format", ["jsonl", "sgf", "psq"])
def test_a_western_name_in_a_long_game(format, name):
    text = records.dumps(Record(random_game(Board(GOMOKU), 60, seed=1), "NAME"), format)
    assert records.loads(text.replace("NAME", name).encode("cp1252"))[0].x == name


@pytest.mark.parametrize(("text", "encoding"), [("表", "cp932"), ("成功", "big5")])
def test_a_long_game_in_a_double_byte_encoding_keeps_every_move(text, encoding):
    moves = "".join(f";{'WB'[n % 2]}[{'abcdefg'[n % 7]}{'acegi'[n // 7]}]" for n in range(30))
    record = sgf(f"PB[{text}];B[hh]C[{text}]\n{moves}", encoding)
    assert (record.x, len(record.game.moves)) == (text, 31)


@pytest.mark.parametrize("format", ["sgf", "psq"])
def test_each_name_may_have_its_own_encoding(format):
    data = records.dumps(Record(WON.game, "ONE", "TWO"), format).encode()
    data = data.replace(b"ONE", "陈".encode("gb2312")).replace(b"TWO", "Zoë".encode())
    [record] = records.loads(data)
    assert (record.x, record.o) == ("陈", "Zoë")


def test_a_cyrillic_name_gets_a_note():
    [record] = records.loads(records.dumps(WON).replace("Ann", "Иван").encode("cp1251"))
    assert "unknown encoding" in record.notes[0]


def test_zjrenjus_label_is_read_only_with_a_shape():
    text, renju = "(;GM[5]FF[4]AP[ZJRenju];B[hh];W[hg])", Shape.parse("renju")
    [record] = records.loads(text, shape=renju)
    assert (record.game.start.shape, record.game.moves) == (renju, (113, 98))
    assert record.notes == ("it is labelled GM[5] by ZJRenju, and is read as 5 in a row",)
    with pytest.raises(records.RecordError, match="give a shape"):
        records.loads(text)
    with pytest.raises(records.RecordError, match="kind '5'"):
        records.loads(text.replace("ZJRenju", "Other"), shape=renju)


def test_a_foul_that_piskvork_leaves_unnamed_gets_a_note():
    before = "1,1,0|9,8,0|3,1,0|10,7,0|5,1,0|10,6,0|7,1,0"
    foul = psq(f"{before}|10,8,0|0")
    [record] = records.loads(foul)
    [note] = record.notes
    assert (record.outcome, "under renju X has lost by a foul" in note) == (None, True)
    [lost] = records.loads(foul, shape=Shape.parse(note.split()[-1]))
    assert (lost.outcome, lost.notes) == (Outcome.O_WINS, ())
    for other in (f"{before}|12,12,0|0", f"{before}|10,8,0|-1"):
        assert records.loads(psq(other))[0].notes == ()
