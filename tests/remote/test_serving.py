"""The commands of both protocols, as a served strategy answers them."""

import re

import pytest
from engine_helpers import position
from helpers import late_positions, tttcli, write_plugin
from hypothesis import given, settings
from hypothesis import strategies as st

from tttcore._remote import st3p as notation

FIRST = "bot = Strategy.exact(lambda board: print(board) or board.legal_moves[:1], name='bot')"


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    """Takes the first free cell, and prints the board that it was shown."""
    return write_plugin(tmp_path_factory.mktemp("served"), FIRST)


def talk(player, protocol, commands, *options):
    typed = commands.replace("; ", "\n") if isinstance(commands, str) else commands
    result = tttcli("serve", player, "--protocol", protocol, *options, typed=typed)
    assert result.exit_code == 0
    return result.stdout.splitlines(), result.stderr.splitlines()


@pytest.mark.parametrize(
    ("commands", "replies", "last_board"),
    [
        ("START 20; BEGIN; TURN 1,0", "OK 0,0 2,0", position("20x20", 1, 2)),
        ("RECTSTART 7,5; TURN 6,1; TURN 1,0", "OK 0,0 2,0", position("7x5", 14, 1, 2)),
        ("RECTSTART 1,5; TURN 0,0", "OK 0,1", position("1x5:5", 1)),
        ("START 5; BOARD; 1,1,2; 0,0,1; DONE", "OK 1,0", position("5x5", 1, 7)),
        ("START 5; BOARD; 1,1,2; 4,4,2; 0,0,1; DONE", "OK 1,0", position("5x5", 7, 1, 25)),
        ("START 5; BEGIN; BOARD; DONE; TURN 2,0", "OK 0,0 0,0 1,0", position("5x5", 1, 3)),
        ("START 5; BEGIN; RESTART; TURN 0,0", "OK 0,0 OK 1,0", position("5x5", 1)),
        ("START 5; BEGIN; START 6; BEGIN", "OK 0,0 OK 0,0", position("6x6")),
        (
            "START 5; TURN 3,3; TAKEBACK 0,0; TAKEBACK 3,3; TURN 0,0",
            "OK 0,0 OK OK 1,0",
            position("5x5", 1),
        ),
        ("INFO rule 0; INFO folder C:\\a b; INFO; START 5; BEGIN", "OK 0,0", position("5x5")),
        ("\ufeffstart  5\r\n\r\n turn\t1, 1 \rend\rBEGIN", "OK 0,0", position("5x5", 7)),
        ("START 5; BOARD; 0,0,2; START 5; BEGIN", "OK OK 0,0", position("5x5")),
    ],
)
def test_gomocup_games(bot, commands, replies, last_board):
    answers, boards = talk(bot, "gomocup", commands)
    assert (answers, boards[-1]) == (replies.split(), str(last_board))


def test_about(bot):
    [about], _ = talk(bot, "gomocup", "ABOUT")
    assert re.fullmatch(r'name="bot", version="[0-9.]+", author="tttcore"', about)


WON = "; ".join(f"{x},{y},{2 - y}" for x in range(4) for y in (0, 1))


@pytest.mark.parametrize(
    ("commands", "complaint"),
    [
        ("BEGIN", "send START"),
        ("RESTART", "send START"),
        ("BOARD; DONE", "send START"),
        ("START 4", "5 in a row does not fit"),
        ("START 26", "from 1 to 25"),
        ("START", "not a size"),
        ("RECTSTART 9", "not a size"),
        ("START 9; START x; BEGIN", "send START"),
        *[(f"INFO rule {rule}; START 9; BEGIN", "rule .* is not supported") for rule in "2689x"],
        ("START 9; BEGIN; BEGIN", "needs an empty board"),
        ("START 9; BEGIN; TURN 0,0", "already taken"),
        ("START 9; TURN 9,0", "not a point"),
        ("RECTSTART 9,5; TURN 0,5", "not a point"),
        ("START 9; TAKEBACK 1,1", "no stone"),
        ("START 9; BOARD; 1,1,3; DONE", "not a stone"),
        ("START 9; BOARD; 1,1,2; oops; DONE", "not a stone"),
        ("START 9; BOARD; 1,1,1; 1,1,2; DONE", "already taken"),
        ("START 9; BOARD; 1,1,1; DONE", "not the brain's turn"),
        ("START 9; BOARD; 1,1,2; 2,2,2; DONE", "not the brain's turn"),
        ("START 9; BEGIN; BOARD; 1,1,1; DONE; TURN 5,5", "no position"),
        (f"START 9; BOARD; {WON}; 4,0,2; DONE", "the game is over: X wins"),
    ],
)
def test_gomocup_errors_leave_it_ready_for_a_game(bot, commands, complaint):
    *_, error, ok, move = talk(bot, "gomocup", f"{commands}; INFO rule 0; START 9; BEGIN")[0]
    assert re.match(f"ERROR .*{complaint}", error)
    assert (ok, move) == ("OK", "0,0")


def test_a_refused_move_may_be_tried_again(bot):
    commands = "START 9; INFO rule 8; TURN 0,0; INFO rule 0; TURN 0,0"
    assert talk(bot, "gomocup", commands)[0][2:] == ["1,0"]


def test_a_refused_rule_is_also_told_to_the_person(bot):
    _, [complaint] = talk(bot, "gomocup", "START 9; INFO rule 2; BEGIN")
    assert complaint.startswith("no move: rule '2'")


def test_a_shape_that_the_strategy_cannot_play():
    [error], _ = talk("rulebook", "gomocup", "START 15")
    assert error.startswith("ERROR strategy 'rulebook' does not support 15x15:5")
    replies, [complaint] = talk("rulebook", "st3p", "move 4_/4_/4_/4_ x; move xx_/oo_/3_ x")
    assert (replies, "does not support 4x4:4" in complaint) == (["best c1"], True)


@pytest.mark.parametrize("body", ["raise ValueError('\\n1,1\\u2028')", "exit()", "return [0]"])
def test_a_failing_strategy_gets_one_error_line_and_no_move(tmp_path, body):
    bot = write_plugin(tmp_path, f"def f(board): {body}\nbot = Strategy.exact(f, name='bot')")
    (ok, error, again), [complaint] = talk(bot, "gomocup", "START 5; BEGIN; RESTART")
    assert complaint == error.replace("ERROR", "no move:", 1)
    assert (ok, error[:20], again) == ("OK", "ERROR strategy 'bot'", "OK")


def test_st3p_greetings(bot):
    replies, _ = talk(bot, "st3p", "st3p version 1; st3p version 2; identify; quit; identify")
    assert replies[:3] == ["st3p version 1 ok", "st3p version 2 ok", "identify name bot"]
    assert [reply.split()[1] for reply in replies[3:]] == ["author", "version", "url", "ok"]


def test_unknown_words_are_passed_over_anywhere(bot):
    commands = "a st3p b version c 1 d; foo quit; identify"
    assert talk(bot, "st3p", commands) == (["st3p version 1 ok"], [])


@pytest.mark.parametrize(("ending", "unknown"), [("DONE", 1), ("DONE; DONE", 2), ("ABOUT; 1,1", 2)])
def test_swap2board_with_its_lines_is_one_unknown_command(bot, ending, unknown):
    replies, _ = talk(bot, "gomocup", f"START 9; SWAP2BOARD; 1,1; 2,2; 3,3; {ending}; BEGIN")
    assert (sum(reply.startswith("UNKNOWN") for reply in replies), replies[-1]) == (unknown, "0,0")


def test_an_unknown_version_of_st3p_is_not_agreed_to(bot):
    replies, [complaint] = talk(bot, "st3p", "st3p version 3")
    assert (replies, complaint[:13]) == ([], "no handshake:")


def test_an_unreadable_time_is_pointed_out(bot):
    replies, [complaint, _] = talk(bot, "st3p", "move 3_/3_/3_ x time 1000")
    assert (replies, "'1000' is not a time" in complaint) == (["best a1"], True)


@pytest.mark.parametrize(
    ("command", "point", "board"),
    [
        ("move 3_/3_/3_ x", "a1", position("3x3")),
        ("move ___/_X_/___ o time ms:60000", "a1", position("3x3", 5)),
        ("so move 2x_/o2_/3_ o fast time-remaining ms:600000", "c1", position("3x3", 1, 4, 2)),
        ("move foo 3_/3_/3_ bar x time so ms:60000 win-length of 2", "a1", position("3x3:2")),
        ("move xoxo/4_/4_ x", "a2", position("4x3:3", 1, 2, 3, 4)),
        ("move x11_/12_ o time ms:60000 win-length 4", "b1", position("12x2:4", 1)),
        ("move " + "/".join(["15_"] * 15) + " x", "a1", position("15x15:15")),
    ],
)
def test_st3p_moves(bot, command, point, board):
    assert talk(bot, "st3p", command) == ([f"best {point}"], [str(board)])


@pytest.mark.parametrize(
    "position",
    [
        "3_/_._/3_ x",
        "3_/3_/3_ o",
        "3_/3_/3_",
        "3x/2o_/3_ o",
        "2x_/3_/3_ o",
        "3_/2_/3_ x",
        "3_/3_/3 x",
        "26_ x",
        "999999999999_ x",
        "3_/3_/3_ x win-length 4",
        "3_/3_/3_ x win-length",
    ],
)
def test_st3p_says_nothing_to_what_it_cannot_play(bot, position):
    replies, [complaint, _] = talk(bot, "st3p", f"move {position}; move x2_/3_/3_ o")
    assert (replies, complaint[:8]) == (["best b1"], "no move:")


@given(late_positions(8))
def test_t3en_is_read_as_it_is_written(board):
    assert notation.read_board(notation.write_board(board), board.shape.k) == board


def test_a_seed_repeats_the_moves():
    games = [talk("medium", "st3p", "move 9_/9_ x; " * 12, "--seed", seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]
    assert len(set(games[0][0])) > 1


def junk(words):
    word = st.sampled_from(words.encode().split()) | st.binary(max_size=4)
    return st.lists(st.lists(word, max_size=4).map(b" ".join), max_size=30).map(b"\n".join)


@settings(max_examples=60)
@given(junk("START RECTSTART RESTART BEGIN TURN BOARD DONE TAKEBACK INFO 5 0 -1 1,1 6,5 2,2,2"))
def test_junk_never_ends_a_brain(lines):
    typed = b"START 5\n" + lines.replace(b"END", b"") + b"\nSTART 5\nBEGIN\n"
    replies, _ = talk("hard", "gomocup", typed)
    assert all(re.fullmatch(r"OK|\d,\d|(ERROR|UNKNOWN) [ -~]+", reply) for reply in replies)
    assert replies[-2:] == ["OK", "2,2"]


@settings(max_examples=60)
@given(junk("st3p version 1 move move 3_/3_/3_ x_/2_ / 0_ x o time ms:1 ms: win-length"))
def test_junk_never_ends_an_st3p_engine(lines):
    replies, _ = talk("hard", "st3p", lines.replace(b"quit", b"") + b"\nmove xx_/oo_/3_ x\n")
    assert all(re.fullmatch(r"st3p version 1 ok|best [a-c][1-3]", reply) for reply in replies)
    assert replies[-1] == "best c1"


def test_a_long_run_of_junk(bot):
    long_lines = b"END" + b" " * 10**6 + b"x\n" + b"x" * 4096 + b"END\n"
    typed = long_lines + b"START 5\nBOARD\n" + b"1,1,1\n" * 5000 + b"DONE\nRESTART\nBEGIN\n"
    words = [reply.split()[0] for reply in talk(bot, "gomocup", typed)[0]]
    assert words == ["UNKNOWN", "UNKNOWN", "OK", "ERROR", "OK", "0,0"]
