"""Every rule in every format, and the rules that other programs' files state."""

import attrs
import pytest
from sample_records import GOMOKU, random_game

from tttcore import Board, Game, Outcome, Rule, Shape, records
from tttcore.records import Autosave, Record, RecordError

RENJU = Shape.parse("renju")
TWO_THREES = "f8 a1 g8 c1 h6 e1 h7 g1 h8"


def sgf(root, moves=""):
    points = (divmod(GOMOKU.cell(point) - 1, 15) for point in moves.split())
    nodes = (f";{'BW'[n % 2]}[{chr(97 + x)}{chr(97 + y)}]" for n, (y, x) in enumerate(points))
    return f"(;GM[4]SZ[15]{root}{''.join(nodes)})"


def psq(trailer, moves=""):
    points = (divmod(GOMOKU.cell(point) - 1, 15) for point in moves.split())
    lines = [f"{x + 1},{y + 1},5" for y, x in points]
    return "\n".join(["Piskvorky 15x15, 11:11, 0", *lines, *trailer.split("|"), ""])


def both(name, moves=""):
    return sgf(f"XK[5]RU[{name}]", moves), psq(f"a.zip|b.zip|-1|rule {name}", moves)


def one(text, shape=None):
    [record] = records.loads(text, shape)
    return record


def rule_of(record):
    return record.game.start.shape.rule


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        (Rule.FREESTYLE, "0 Freestyle free-style Gomoku Freestyle15_1 Fastgame"),
        (Rule.EXACT, "1 Standard Standard1 exact"),
        (Rule.RENJU, "4 RENJU Renju2 RIF Soosyrv-8 Yamaguchi Taraguchi-10"),
        (Rule.MISERE, "Misère"),
        (Rule.GRAVITY, "gravity"),
    ],
)
def test_spellings_choose_the_rule_and_are_written_back(rule, names):
    for name in names.split():
        for record in map(one, both(name)):
            assert (rule_of(record), record.notes) == (rule, ())
            assert f"RU[{name}]" in records.dumps(record, "sgf")
            assert name in records.dumps(record, "psq")


@pytest.mark.parametrize("format", ["jsonl", "sgf", "psq"])
@pytest.mark.parametrize("rule", Rule)
def test_no_tag_changes_the_rule(format, rule):
    game = random_game(Board(Shape(6, 6, 5, rule=rule)), 6, seed=1)
    for tags in ({}, *({"rule": name} for name in ("Renju", "1", "Gomoku", "Caro"))):
        for outcome in (None, *Outcome):
            record = Record(game, outcome=outcome, tags=tags)
            assert one(records.dumps(record, format)) == record


@pytest.mark.parametrize("format", ["jsonl", "sgf", "psq"])
@pytest.mark.parametrize("rule", Rule)
def test_a_game_is_resumed_under_its_rule(tmp_path, format, rule):
    game = random_game(Board(Shape(6, 6, 5, rule=rule)), 36, seed=2)
    path = tmp_path / f"game.{format}"
    Autosave(path, game.undo()).update(game.undo())
    saved = Autosave.resume(path)
    saved.update(saved.record.play(game.moves[-1]))
    assert records.load(path) == [Record(game)]


def test_a_start_keeps_its_rule():
    record = Record(Game(Board(Shape.parse("connect4")).play(39), [32]))
    assert [one(records.dumps(record, name)) for name in ("sgf", "jsonl")] == [record] * 2


@pytest.mark.parametrize(
    "text", [sgf("RU[Renju]RE[W+]", TWO_THREES), psq("a.zip|b.zip|-1|2,Renju", TWO_THREES)]
)
def test_a_forbidden_last_move_loses(text):
    record = one(text)
    assert (record.outcome, record.ending, record.notes) == (Outcome.O_WINS, "error", ())
    assert record.reason.startswith("move 9: it makes two threes")
    assert "RE[W+" in records.dumps(record, "sgf")
    assert one(records.dumps(record, "sgf")) == record


def test_a_forbidden_move_outweighs_the_stated_result_and_keeps_its_comment():
    record = one(sgf("RU[4]RE[B+]", TWO_THREES)[:-1] + "C[oops]XT[1])")
    assert (record.outcome, record.comments) == (Outcome.O_WINS, {8: "oops"})
    assert "stated result" in record.notes[0]


@pytest.mark.parametrize("text", [*both("Renju", f"{TWO_THREES} o1"), *both("Gravity", "h8")])
def test_a_game_that_does_not_fit_its_rule_is_freestyle(text):
    record = one(text)
    assert rule_of(record) is Rule.FREESTYLE
    assert ["does not fit" in note for note in record.notes] == [True]


def test_the_given_shape_wins():
    for text in both("Renju", TWO_THREES):
        assert len(one(text, GOMOKU).game.moves) == 9
    for text in both("0", TWO_THREES):
        assert one(text, RENJU).outcome is Outcome.O_WINS
    with pytest.raises(RecordError, match=r"move 9: .*two threes"):
        one(sgf("", f"{TWO_THREES} o1"), RENJU)


@pytest.mark.parametrize(
    "text",
    [
        sgf("AP[tttcore:1]XK[5]RU[Renju]", TWO_THREES),
        psq("-1|0,Renju", TWO_THREES),
        psq("Ann|Bob|-1|0,Renju|result draw", TWO_THREES),
        psq("Ann|Bob|15|0,Renju", TWO_THREES),
    ],
)
def test_a_rule_that_the_first_release_carried_along_is_only_a_tag(text):
    record = one(text)
    assert (record.game, record.tags) == (Game.parse(TWO_THREES, shape=GOMOKU), {"rule": "Renju"})


@pytest.mark.parametrize(
    ("stated", "outcome", "ending"),
    [
        ("White resigns", Outcome.X_WINS, "resigned"),
        ("Black lost on time", Outcome.O_WINS, "time"),
        ("B forfeits", Outcome.O_WINS, "error"),
        ("White loses", Outcome.X_WINS, None),
        ("White left the room", None, None),
    ],
)
def test_a_result_that_names_the_loser(stated, outcome, ending):
    record = one(sgf(f"RE[{stated}]", "h8"))
    assert (record.outcome, record.ending) == (outcome, ending)


def test_pictures_mark_forbidden_points():
    game = Game.parse(TWO_THREES[:-3], shape=RENJU)
    free = Game(Board(attrs.evolve(RENJU, rule=Rule.FREESTYLE)), game.moves)
    pictures = game._repr_svg_(), game.board.to_svg(), game.undo()._repr_svg_(), free._repr_svg_()
    assert [picture.count("#8a5a00") for picture in pictures] == [1, 1, 0, 0]


def test_another_games_rule_is_refused_unless_a_shape_is_given():
    text = "(;GM[4]SZ[15]RU[Caro];B[hh])"
    with pytest.raises(records.RecordError, match="'Caro', which tttcore does not play"):
        records.loads(text)
    assert records.loads(text, Shape(15, 15))[0].game.moves == (113,)


def test_an_overline_with_no_rule_is_said_to_be_ambiguous():
    points = [
        (1, 1),
        (1, 9),
        (2, 1),
        (3, 9),
        (3, 1),
        (5, 9),
        (5, 1),
        (7, 9),
        (6, 1),
        (9, 9),
        (4, 1),
    ]
    moves = "".join(f"{x},{y},0\n" for x, y in points)
    [note] = one(f"Piskvorky 15x15, 11:11, 0\n{moves}a.exe\nb.exe\n0\n").notes
    assert "under renju X has lost by a foul" in note
