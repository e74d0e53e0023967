"""What a player of larger games meets in the console: rows from the bottom, levels, and undo."""

import json
import re
import shlex

import pytest
from helpers import tttcli

from tttcore import Game, Shape, records

RENJU = Shape.parse("renju")
# X is to move, and wins at l6: that is l10 when rows count from the bottom.
BOARD = Game.parse("h6 g6 i6 a1 j6 a3 k6 a5", shape=RENJU).board


def diagram(rows, columns="ABCDEFGHIJKLMNO"):
    cells = str(BOARD).split(":")[0].split("/")
    lines = [f"{label:>2} {' '.join(row)}" for label, row in zip(rows, cells, strict=True)]
    return "\n".join([*lines, "   " + " ".join(columns)])


def top(text, *options):
    common = "--shape", "renju", "--top", 1, "--seconds", 0.3
    return tttcli("analyze", "-", *common, *options, typed=text)


@pytest.mark.parametrize(
    ("rows", "options", "point"),
    [
        (range(15, 0, -1), (), "l10"),
        (range(15, 0, -1), ("--rows", "down"), "l6"),
        (range(1, 16), (), "l6"),
        (range(1, 16), ("--rows", "up"), "l10"),
    ],
)
def test_a_diagrams_labels_decide_how_rows_count(rows, options, point):
    result = top(diagram(rows), *options)
    assert re.findall(r"\b[a-o][0-9]+", result.stdout) == [point] * 3
    assert re.search(rf"^ *{point[1:]} .*#1", result.stdout, re.MULTILINE)
    assert not result.stderr


def test_json_keeps_its_cells():
    found = json.loads(top(diagram(range(15, 0, -1)), "--json").stdout)
    assert found["candidates"][0]["move"] == RENJU.cell("l6")


@pytest.mark.parametrize(
    ("text", "moves", "point"),
    [
        (diagram(range(14, -1, -1)), "a0 b0", "l9"),
        (diagram(range(15, 0, -1), "ABCDEFGHJKLMNOP"), "P1 j1", "m10"),
        (diagram(range(15), map(str, range(15))), "r14c14 r14c0", "r5c11"),
        (diagram("abcdefghijklmno", map(str, range(1, 16))), "o1 o2", "f12"),
    ],
    ids=["from 0", "without i", "numbers", "lettered rows"],
)
def test_a_diagram_is_answered_in_its_own_labels(text, moves, point):
    result = top(text, "--moves", moves)
    assert (f"1. {point} proved win" in " ".join(result.stdout.split()), result.stderr) == (
        True,
        "",
    )
    taken = moves.split()[0].lower()
    assert f"({taken}) is already taken" in top(text, "--moves", f"{taken} {taken}").stderr


def test_a_saved_game_is_reviewed_as_its_players_read_it(tmp_path):
    path = tmp_path / "club.sgf"
    path.write_text("(;GM[4]SZ[15]RU[Renju];B[hh];W[hg];B[ig];W[gg];B[jf])")
    for options, moves in ((), "h8 h9 i9 g9 j10"), (("--rows", "down"), "h8 h7 i7 g7 j6"):
        review = tttcli("analyze", path, "--seconds", 0.1, *options).stdout
        assert re.findall(r"\d\.  [XO] at (\w+)", review) == moves.split()


def test_at_picks_a_position_and_moves_go_on_from_it(tmp_path):
    path = tmp_path / "games.jsonl"
    records.save([records.Record(Game(moves=[1, 5, 9, 3, 7, 4, 8]))], path)
    for game in [path], ["--moves", "1,5,9,3,7,4,8"]:
        text = tttcli("analyze", *game, "--at", 3).stdout
        assert ("X../.O./..X (3x3" in text, "X at 1" in text) == (True, False)
    assert "XO./.O./..X (3x3" in tttcli("analyze", path, "--at", 3, "--moves", 2).stdout
    assert "the game has 7 moves" in tttcli("analyze", path, "--at", 8).stderr
    assert "cannot be used with" in tttcli("analyze", path, "--tui", "--json").stderr


def test_one_key_goes_back_to_the_turning_point_except_on_3x3(tmp_path):
    path, options = tmp_path / "games.jsonl", ("--x", "human", "--moves", "1,5,9,3,7,4")
    plain = tttcli("play", *options, typed="8\nt\n").stdout
    assert ("turning point" in plain, "'t' is not Y, N or Q." in plain) == (False, True)
    played = tttcli("play", *options, "--shape", "3x3:exact", "--save", path, typed="8\nt\n2\n")
    assert "T goes back to the turning point, to play move 4 again." in played.stdout
    assert [one.game.notation for one in records.load(path)] == ["1,5,9,3,7,4,8", "1,5,9,2"]


def test_a_game_with_rows_up_is_drawn_saved_and_continued(tmp_path):
    path, options = tmp_path / "game.jsonl", ("--shape", "gomoku", "--x", "human", "--no-odds")
    played = tttcli("play", *options, "--moves", "a1", typed="H 10\nh10\n").stdout
    assert re.search(r"^ 10 [ .]*\(O\)", played, re.MULTILINE)
    assert "Cell h10 is already taken by O." in played
    command = shlex.split(played.partition("To continue this game:")[2].splitlines()[1])
    assert command[-2:] == ["--moves", "a1,h10"]
    tttcli(*command[2:], "--save", path, typed="o15\n")
    assert records.load(path)[0].game.notation == "a15 h6 o1"
    played = tttcli("play", *options, "--rows", "down", "--moves", "a2").stdout
    assert re.search(r"^  2 +\(X\).*\n  3 ", played, re.MULTILINE)
    assert re.search("--rows down .* --moves a2", played)


def test_remarks_errors_and_pictures_count_up_too(tmp_path):
    options = "--shape", "6x2:3", "--svg", tmp_path / "board.svg"
    review = tttcli("analyze", *options, "--moves", "a1 f2 b1 f1 e2", "--seconds", 2).stdout
    assert re.search(r"X at e2  \? turned a win into a \w+; c1 was better", review)
    labels = re.findall(r">([a-f][12])<", (tmp_path / "board.svg").read_text())
    assert labels == ["a2", "b2", "c2", "d2", "c1", "d1", "e1"]
    assert "(a1) is already taken" in tttcli("analyze", *options, "--moves", "a1 a1").stderr
    assert "from a1 to f2" in tttcli("analyze", *options, "--moves", "a3").stderr


def test_beyond_small_boards_the_levels_come_first_with_a_default():
    played = tttcli("play", "--shape", "connect4", typed="2\n\nx\n").stdout
    assert "Connect Four on 7x6" in played
    assert re.findall(r"^ +(\d) +expert:level=(\d)", played, re.M) == [(n, n) for n in "12345678"]
    assert "against O (expert-level-2)" in played
    assert "With perfect play, you win." in played
    by_word = tttcli("play", "--shape", "gomoku", typed="2\nmaster\nx\n").stdout
    assert "against O (expert-level-8)" in by_word
    assert "(expert, took" in by_word
    assert "level=" not in tttcli("play", typed="2\n\n").stdout


def test_undo_after_a_game_plays_on_and_keeps_the_finished_one(tmp_path):
    path = tmp_path / "games.jsonl"
    options = "--o", "unbeatable", "--moves", "1,5,2,3", "--save", path
    played = tttcli("play", *options, typed="9\nu\n7\n").stdout
    assert "Took back 9 and 7." in played
    assert [one.game.notation for one in records.load(path)] == ["1,5,2,3,9,7", "1,5,2,3,7,4"]
