"""SGF and .psq, as we write them and as others do."""

import json
import random

import attrs
import pytest
from sample_records import FULLY_DESCRIBED, GOMOKU, OPEN, SAMPLES, WON, random_game
from sgfmill import sgf

from tttcore import Board, Game, Outcome, Shape, records
from tttcore.records import Record, RecordError

UNTIDY = SAMPLES / "untidy"
EXPECTED = json.loads((UNTIDY / "expected.json").read_text())
CHANGES = {
    "none": lambda data: data,
    "lf": lambda data: data.replace(b"\r\n", b"\n"),
    "crlf": lambda data: b"\r\n".join(data.splitlines()),
    "cr": lambda data: b"\r".join(data.splitlines()),
    "spaced": lambda data: b"\n\n" + b" \n\n".join(data.splitlines()) + b"\x1a",
    "title": lambda data: b"My games (2026)\n" + data,
    "upper": bytes.upper,
    "lower": bytes.lower,
    "capitalised": bytes.title,
    **{
        name: lambda data, name=name: data.decode("gbk").encode(name)
        for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32")
    },
}
HEADER = "Piskvorky 15x15, 11:11, 0\n"


def one(text, shape=None):
    [record] = records.loads(text, shape)
    return record


def tree(body):
    return f"(;GM[4]SZ[15]{body})"


@pytest.mark.parametrize("name", EXPECTED)
def test_untidy_files(name):
    for change, alter in CHANGES.items():
        data = alter((UNTIDY / name).read_bytes())
        boards = [str(record.game.board) for record in records.loads(data)]
        assert boards == EXPECTED[name]["boards"], change


def test_play_after_six_is_refused_under_freestyle():
    with pytest.raises(RecordError, match=r"game 1: move 12: .*exactly"):
        records.load(UNTIDY / "plays-on-after-six.psq", GOMOKU)


@pytest.mark.parametrize(
    "change", sorted(CHANGES.keys() - {"upper", "lower", "capitalised", "title"})
)
def test_our_files_after_an_editor(change):
    record = attrs.evolve(FULLY_DESCRIBED, x="Zoe")
    for name in ("jsonl", "sgf"):
        data = records.dumps([record, WON], name).encode("gbk")
        if change != "spaced" or name == "jsonl":  # it would space out the comment too
            assert records.loads(CHANGES[change](data))[1:] == [WON]
            assert records.loads(CHANGES[change](data))[0].comments == record.comments


def test_what_untidy_files_say_besides_moves():
    first, _ = records.load(UNTIDY / "two-games-unescaped.sgf")
    assert (first.x, first.reason, first.times[0], first.notes) == ("bot[1]0", "by five", 0.012, ())
    [go] = records.load(UNTIDY / "labelled-as-go-wrong-charset.sgf")
    assert (go.x, go.o) == ("\u9ed1", "\u767d")
    assert "labelled as Go" in go.notes[0]
    [resigned] = records.load(UNTIDY / "no-semicolons.sgf")
    assert (resigned.outcome, resigned.ending) == (Outcome.X_WINS, "resigned")
    assert len(records.load(UNTIDY / "moves-as-setup-stones.sgf")[0].game.moves) == 20
    [psq] = records.load(UNTIDY / "tournament.psq")
    assert (psq.x, psq.o, psq.times[4], psq.notes) == ("ALPHA.zip", "BETA18.zip", 0.148, ())


@pytest.mark.parametrize(
    ("name", "label", "encoding"),
    [
        ("M\u00fcller", "", "latin-1"),
        ("M\u00fcller", "CA[UTF-8]", "cp1252"),
        ("M\u00fcller", "CA[ISO-8859-1]", "utf-8"),
        ("M\u00fcller", "CA[rot13]", "cp1252"),
        ("M\u00fcller", "CA[cp037]", "cp1252"),
        ("\u0418\u0432\u0430\u043d", "CA[windows-1251]", "cp1251"),
        ("\u8868", "CA[Shift_JIS]", "shift_jis"),  # its second byte is a backslash
        ("\u4e5a", "CA[GB2312]", "gbk"),  # and this one's is a closing bracket
    ],
)
def test_names_in_old_encodings(name, label, encoding):
    ours = records.dumps(FULLY_DESCRIBED, "sgf").encode()
    first, second = records.loads(tree(f"{label}PB[{name}]PW[w];B[hh]").encode(encoding) + ours)
    assert (first.x, first.o, second) == (name, "w", FULLY_DESCRIBED)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Jos\u00e9", "cp1252"), ("Jo\u00e3o", "cp1252"), ("\u9648", "gb2312")]
)
@pytest.mark.parametrize("format", ["jsonl", "sgf", "psq"])
def test_a_detected_encoding_gives_the_name_and_a_note(format, name, encoding):
    text = records.dumps(Record(WON.game, "NAME", "Bob"), format).replace("NAME", name)
    record = one(text.encode(encoding))
    assert record.x == name
    advice = "if it looks wrong, save the file as UTF-8"
    assert record.notes == (f"some text is in an unknown encoding, which is guessed; {advice}",)


def test_sgfmill_reads_our_sgf():
    game = random_game(Board.from_moves([1, 2, 30], shape=GOMOKU), 30, seed=1)
    record = Record(game, "a]\\\u767d", comments={1: "x]\n(;FF[4"}, times=[1] * 30, tags={"a": "b"})
    theirs = sgf.Sgf_game.from_bytes(records.dumps(record, "sgf").encode())
    assert one(records.dumps(record, "sgf")) == record
    root, *nodes = theirs.get_main_sequence()

    def cell(point):
        return (14 - point[0]) * 15 + point[1] + 1

    assert [sorted(map(cell, side)) for side in root.get_setup_stones()] == [[1, 30], [2], []]
    assert tuple(cell(node.get_move()[1]) for node in nodes) == game.moves
    assert [node.get_move()[0] for node in nodes[:2]] == ["w", "b"]
    assert (root.get("PB"), nodes[0].get("C")) == (record.x, record.comments[1])


def test_a_name_changed_in_another_editor_wins():
    text = records.dumps(Record(Game(), "a\tb"), "sgf")
    assert one(text.replace("PB[a b]", "PB[Ann]")).x == "Ann"


@pytest.mark.parametrize(
    ("text", "moves", "note"),
    [
        (tree("(;B[hh](;W[aa])(;W[bb];B[cc]))(;B[oo])"), (113, 1), None),
        (tree("B[hh]C[:-) (;W[bb\\]];White[aa]"), (113, 1), None),
        (tree("RU[Freestyle] ; B [ hh ] ; W[a1]"), (113, 1), None),
        (tree("AB[aa]AW[bb]AB[cc];W[hh]"), (113,), None),
        (tree("RU[Renju];B[hh]"), (113,), None),
        (tree("RU[1];B[hh]"), (113,), None),
        (tree("RU[House];B[hh]"), (113,), "'House'"),
        (tree(";B[hh];W[];B[tt]"), (113,), "pass"),
        (tree(";B[hh]\n12 ;W[aa]"), (113, 1), "stray"),
        (tree("RE[soon];B[hh]"), (113,), "'soon'"),
        (tree(";B[hh];W[aa]")[:-1], (113, 1), "cut short"),
        ("(;GM[4];B[hh])", (113,), "no size"),
        ("(;SZ[20];B[tt])", (400,), "Go"),
        ("(;GM[4]SZ[1]RE[W+];B[aa])", (1,), "stated result is 'O wins'"),
        (HEADER + "8;8;0;;\n1 , 1\n", (113, 1), None),
        (HEADER + "8,8,0\na\nb\n-1\n1,Renju", (113,), None),
        (HEADER + "8,8,0\n1,", (113,), "cut short"),
    ],
)
def test_doubtful_games_load_with_a_note(text, moves, note):
    record = one(text)
    assert record.game.moves == moves
    assert [note in said for said in record.notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("last", "outcome"), [(";W[resign]", Outcome.X_WINS), (";B [RESIGN]", Outcome.O_WINS)]
)
def test_a_resignation_written_as_a_move(last, outcome):
    record = one(tree(f";B[hh]{last}"))
    assert (record.game.moves, record.outcome, record.ending) == ((113,), outcome, "resigned")
    with pytest.raises(RecordError, match="move 2"):
        one(tree(f";B[hh]{last};W[aa]"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (tree(";B[hh];W[hh]"), r"move 2: that point is already taken"),
        (tree(";B[hh];B[aa]"), "move 2: Black moves out of turn"),
        (tree("AB[aa];B[hh]"), "move 1: Black moves out of turn"),
        (tree(";W[hh];B[hh]"), "as White began: move 2: .*already taken"),
        (tree(";B[hh];W[];B[aa]"), "move 2: a player passes"),
        (tree(";B[hp]"), "move 1: 'hp' is no point"),
        (tree(";B[hh];AE[hh]"), "move 2: stones are added or removed"),
        (tree("AB[aa][bb]"), "the start.*2 X and 0 O"),
        (tree("AB[aa]PL[B]"), "the start has the wrong side to move"),
        (tree("AB[zz]"), "the start: 'zz'"),
        (tree(";B[hh]);W[aa]"), "moves follow"),
        ("(;GM[3]SZ[8])", "kind '3'"),
        ("(;GM[4]SZ[26])", "from 1 to 25"),
        ("(;GM[4]AP[tttcore:1]SZ[5]XK[4x];B[aa])", "XK is '4x'"),
        ("(;GM[4]SZ[2]XK[1];B[aa];W[bb])", "move 2: .*after X has won"),
        (tree("(;" * 10_001 + ")" * 10_001), "10,000 deep"),
        (tree("()" * 250_001), "500,000 properties"),
        (tree("AB" + "[aa:oo]" * 50), "10,000 points"),
        (HEADER + "8,8,0\n0,3,0\n", "move 2: 0,3 is off the board"),
        (HEADER + "8,8,0\n9;x\n1,1,0\n", "move 2: '9;x' is not"),
        (HEADER + "\n" * 10_001, "10,000 lines"),
    ],
    ids=lambda text: text[-20:],
)
def test_impossible_games_are_refused_alone(tmp_path, text, cause):
    path = tmp_path / "games"
    good = records.dumps(OPEN, "sgf" if text.startswith("(") else "psq")
    path.write_text(good + text + good)
    first, error, last = records.scan(path)
    assert (first, last) == (OPEN, OPEN)
    with pytest.raises(RecordError, match=f"games, game 2: .*{cause}"):
        raise error


@pytest.mark.parametrize("cut", [";B[hh]", ";B[hh];W[a", ";B[hh]C[goo", ""])
def test_an_unclosed_game_does_not_swallow_the_next(tmp_path, cut):
    path = tmp_path / "games.sgf"
    path.write_text(tree(cut)[:-1] + "\n" + records.dumps(WON, "sgf"))
    assert list(records.scan(path))[1:] == [WON]


@pytest.mark.parametrize(
    ("stated", "outcome", "ending"),
    [
        ("W+Time", Outcome.O_WINS, "time"),
        ("b+resign", Outcome.X_WINS, "resigned"),
        ("B+Five", Outcome.X_WINS, None),
        ("White wins", Outcome.O_WINS, None),
        ("Draw", Outcome.DRAW, None),
        ("Void", None, None),
        ("Broken off", None, None),
    ],
)
def test_results_of_unfinished_boards(stated, outcome, ending):
    record = one(tree(f"RE[{stated}];B[hh]"))
    assert (record.outcome, record.ending) == (outcome, ending)


def test_a_start_of_rectangles():
    start = one("(;GM[4]SZ[4:3]AB[aa:bb]AW[ca:db];AE[ba][cb]AB[])").game.start
    assert str(start) == "X.OO/XX.O/....:3"


def test_a_main_line_of_625_nested_variations():
    game = random_game(Board(Shape(25, 25, 25)), 625, seed=0)
    root, *moves = records.dumps(game, "sgf").rstrip(")\n").split(";")[1:]
    text = f"(;{root}" + "".join(f"(;{move}" for move in moves) + ")(;B[aa])" * 625 + ")"
    assert (len(game.moves), one(text).game) == (625, game)


def test_shape_fills_in_only_what_a_file_leaves_out():
    four = Shape(15, 15, 4)
    for text in (tree(""), HEADER, "(;GM[4])"):
        assert one(text, four).game.start.shape == four
    for name in ("sgf", "jsonl"):
        assert one(records.dumps(OPEN, name), four) == OPEN
    with pytest.raises(RecordError, match="15x15, which does not fit the given shape 3x3"):
        one(HEADER, Shape())


@pytest.mark.parametrize("outcome", Outcome)
@pytest.mark.parametrize("ending", [None, "time", "error", "resigned"])
def test_psq_keeps_names_times_and_results(outcome, ending):
    game = Game.parse("f1 a5 b2", shape=Shape.parse("6x5"))
    record = Record(game, "", "15", outcome=outcome, ending=ending, times=[0, 1.5, 0.002])
    record = attrs.evolve(record, tags={"rule": "Freestyle"})
    copy = one(records.dumps(record, "psq"))
    assert (copy, copy.times, copy.notes) == (record, record.times, ())


def test_psq_as_piskvork_has_it():
    assert records.dumps(WON.undo(3), "psq").split("\r\n") == [
        *("Piskvorky 3x3, 11:11, 0", "1,1,500", "1,2,1000", "Ann", "Bob", "-1", "")
    ]
    late = one("Piskvorky 15x15, 11:11, 1\n8,8,0\nsecond\nfirst\n15\n")
    assert (late.x, late.outcome, late.ending) == ("first", Outcome.X_WINS, "time")


@pytest.mark.parametrize(
    ("games", "cause"),
    [
        (Game(Board(Shape(4, 4, 3))), "the k of 4x4:3"),
        (Game(Board().play(5)), "start position"),
        ([WON, WON], "exactly one"),
        ([], "exactly one"),
        (Record(Game(), "1,2"), "the name '1,2'"),
    ],
)
def test_psq_refuses_what_it_cannot_hold(games, cause):
    with pytest.raises(RecordError, match=cause):
        records.dumps(games, "psq")


def mutants(count, seed):
    """Sample files with pieces cut out, repeated, or put in."""
    rng = random.Random(seed)
    files = [(UNTIDY / name).read_bytes() for name in EXPECTED]
    files += [records.dumps([FULLY_DESCRIBED, WON], name).encode() for name in ("sgf", "jsonl")] * 3
    pieces = [*(bytes([byte]) for byte in b'()[];:\\,"{}-09e%\n\r\0\xff\x81'), b"9" * 5000]
    pieces += (
        b"AB[aa:cc] AE[aa] PL[] XT[nan] XS[x] XN[%ff] CA[big5] SZ[0] null true [] 1e999".split()
    )
    for _ in range(count):
        data = rng.choice(files)
        for _ in range(rng.randint(1, 4)):
            at, other = rng.randint(0, len(data)), rng.choice(files)
            piece = rng.choice([b"", rng.choice(pieces), other[rng.randrange(len(other)) :][:20]])
            data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 2, 8, 999]) :]
        yield data


def check_mutant(data):
    """Whether it loads. If so it can be saved again; if not, the error is ours."""
    try:
        loaded = records.loads(data)
    except RecordError:
        return False
    for name in ("jsonl", "sgf"):
        assert records.loads(records.dumps(loaded, name)) == loaded, data
    return True


@pytest.mark.filterwarnings("ignore:.*cut short")
def test_damaged_files_load_or_are_refused():
    assert 100 < sum(map(check_mutant, mutants(1000, seed=0))) < 900
