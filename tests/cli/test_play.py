"""`tttcli play`."""

import itertools
import os
import re
import subprocess
import sys
from datetime import datetime
from types import SimpleNamespace

import pexpect
import pytest
from helpers import ROOT, STRATEGIES, TIMESTAMP, tttcli, write_plugin

import tttcore
from tttcli._render import text as _text
from tttcore._base.text import percent

X_WINS = "1\n4\n2\n5\n3\n"
DRAW = "1\n2\n3\n5\n4\n6\n8\n7\n9\n"
DURATION = r"\d+(\.\d+)? (ns|us|ms|s)"


def humans(typed, *options):
    return tttcli("play", "--x", "human", *options, typed=typed)


def level_menu(*options):
    """The number of each entry in the menu of levels, by its name."""
    output = tttcli(*options, "play", typed="computer\n").stdout.partition("Levels")[2]
    return {name: number for number, name in re.findall(r"^ +(\d+) +(\S+)", output, re.MULTILINE)}


def boards_in(output):
    return re.findall(r"^ . \| . \| .\n.*\n.*\n.*\n.*", output, re.MULTILINE)


def in_a_terminal(*arguments, cwd, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return pexpect.spawn(
        sys.executable,
        ["-m", "tttcli", "--no-plugins", *arguments],
        cwd=cwd,
        env={**inherited, "TERM": "xterm", **environment},
        encoding="utf-8",
        timeout=60,
    )


def assert_ends_with_summary(output):
    assert re.search(rf"Summary\r?\n.*Total running time.*\n{TIMESTAMP}\r?\n\Z", output, re.DOTALL)


def test_the_seven_points_in_a_real_terminal(tmp_path):
    game = in_a_terminal("play", cwd=tmp_path, NO_COLOR="1")
    game.expect(rf"\A({TIMESTAMP})")
    assert abs(datetime.fromisoformat(game.match[1]) - datetime.now()).total_seconds() < 600
    for prompt, answer in [
        ("Opponent [", "computer"),
        ("Level [", level_menu()["unbeatable"]),
        ("[1 or X, 2 or O, Q = quit]: ", "x"),
    ]:
        game.expect_exact(prompt)
        game.sendline(answer)
    game.expect(rf"{TIMESTAMP}\r\n 1 \| 2 \| 3\r\n---\+---\+---\r\n 4 \| 5 \| 6")
    game.expect_exact("X's turn")
    game.expect_exact("If both sides play at random: win 58.5%, draw 12.7%, lose 28.8%")
    game.expect(rf"\(random-play, took {DURATION}\)")
    game.expect_exact("[1 2 3 4 5 6 7 8 9, H = hint, U = undo, ? = help, Q = quit]: ")
    for move, reply in [(1, 5), (2, 3), (4, 7)]:
        game.sendline(str(move))
        game.expect_exact(f"O (unbeatable) played {reply}.")
    game.expect(rf"{TIMESTAMP}\r\n X \| X \| O")
    game.expect_exact("O wins! Winning line: 3-5-7")
    game.expect_exact("Lost at move 5: X at 4 turned a draw into a loss; 7 was better.")
    for row in ["Turn 1: X at 1", "Turn 6: O at 7", "Total for X", "Total for O", "Game time"]:
        game.expect(rf"{row}[^\n]* {DURATION}")
    game.expect_exact("Moves: 1,5,2,3,4,7")
    game.expect_exact("New game? [Y = yes, N = no, S = swap sides, Q = quit]: ")
    game.sendline("y")
    game.expect_exact("Q = quit]: ")
    game.sendline("Q")
    game.expect(pexpect.EOF)
    assert "1 finished game: X won 0.0%, O won 100.0%, draws 0.0%" in game.before
    assert re.search(rf"Game 1: O wins +{DURATION}\s+Game 2: abandoned +{DURATION}", game.before)
    assert_ends_with_summary(game.before)
    game.close()
    assert (game.exitstatus, list(tmp_path.iterdir())) == (0, [])


@pytest.mark.parametrize(("key", "status"), [("c", 130), ("d", 0)])
def test_ctrl_c_and_ctrl_d_give_the_summary(tmp_path, key, status):
    game = in_a_terminal("play", "--o", "hard", cwd=tmp_path)
    game.expect_exact("Q = quit]: ")
    assert "\x1b[" in game.before
    game.sendcontrol(key)
    game.expect(pexpect.EOF)
    assert_ends_with_summary(game.before)
    game.close()
    assert game.exitstatus == status


@pytest.mark.parametrize(
    "before", ["", "computer\n", "computer\nhard\n", "computer\nhard\no\n", "human\n" + X_WINS]
)
@pytest.mark.parametrize("word", ["q\n5\n", " QUIT \r\n5\n", ""])
def test_quitting_at_every_prompt(before, word):
    result = tttcli("play", typed=before + word)
    assert result.exit_code == 0
    assert result.stdout.count("Q = quit]") == before.count("\n") + 1
    assert_ends_with_summary(result.stdout)


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"0",
        b"10",
        b"-1",
        "²".encode(),
        "\u0663".encode(),
        b"5",
        b"\xff\xfe",
        b"\x1b[2J",
        b"1" * 10**6,
    ],
    ids=lambda line: repr(line[:5]),
)
def test_a_bad_move_costs_one_short_line(line):
    result = humans(b"5\n" + line + b"\n1\n")
    prompt = re.escape("Move [1 2 3 4 6 7 8 9, H = hint, U = undo, ? = help, Q = quit]: \n")
    assert re.search(f"{prompt}[ -~²\u0663]{{10,70}}\n{prompt}", result.stdout)
    assert boards_in(result.stdout) == boards_in(humans("5\n1\n").stdout)


def test_answers_as_people_type_them():
    result = tttcli("play", typed="\ufeff Human \r\n" + X_WINS + "maybe\n YES\r\n" + DRAW + "No\n")
    assert "'maybe' is not Y, N or Q." in result.stdout
    assert "2 finished games: X won 50.0%, O won 0.0%, draws 50.0%" in result.stdout
    assert result.stdout.isascii()
    assert "\x1b" not in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_times_never_carry_over(monkeypatch):
    ticks = itertools.count()
    clock = SimpleNamespace(now=lambda: next(ticks))
    for module in ("_commands.play", "_play.series", "_play.advice"):
        monkeypatch.setattr(f"tttcli.{module}.limits", clock)
    output = humans(X_WINS + "y\n" + X_WINS + "q\n").stdout
    assert re.findall(r"Total for X \(human\) +(.*)", output) == ["3.00 s", "3.00 s", "6.00 s"]
    assert re.findall(r"Total for O \(human\) +(.*)", output) == ["2.00 s", "2.00 s", "4.00 s"]
    assert len(set(re.findall(r"Game (?:time|\d: X wins) +(.*)", output))) == 1


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (3e-8, "30 ns"),
        (4.2e-5, "42.0 us"),
        (0.0123, "12.3 ms"),
        (2, "2.00 s"),
        (119.99, "2 min 0.0 s"),
    ],
)
def test_durations(seconds, text):
    assert _text.duration(seconds) == text


def test_only_certainty_is_shown_as_certain():
    shown = [percent(share) for share in (0, 1e-9, 1 - 1e-9, 1)]
    assert shown == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


def test_hint_and_undo():
    output = humans("u\n1\n4\n2\n5\nh\nundo\nU\n3\n5\n2\n").stdout
    assert "You have no move to undo." in output
    assert "Hint: play 3. It wins" in output
    assert re.findall("Took back (.*)", output) == ["5.", "2."]
    assert "Moves: 1,4,3,5,2\n" in output


def test_undo_takes_back_the_computers_reply_too():
    output = tttcli("play", "--x", "rulebook", typed="u\n1\nu\n").stdout
    assert "You have no move to undo." in output
    assert re.search(r"Took back 1 and \d\.", output)


def test_help_and_no_odds():
    output = humans("?\n5\n", "--no-odds").stdout
    assert "R  Resign this game." in output
    assert "random" not in output
    assert "tttcli --no-plugins play --no-odds --x human" in output


@pytest.mark.parametrize("ending", ["jsonl", "sgf"])
def test_resigning_loses_the_game(tmp_path, ending):
    path = tmp_path / f"games.{ending}"
    output = humans("5\n2\n1\nr\n", "--save", path).stdout
    assert "X wins! O resigned.\nLost at move 2" in output
    assert "X won 100.0%" in output
    assert "To continue" not in output
    (record,) = tttcore.records.load(path)
    assert (record.outcome, record.ending) == (tttcore.Outcome.X_WINS, "resigned")


def test_resigning_a_won_game_blames_no_move():
    assert "Lost" not in humans("5\n2\nresign\n").stdout


def test_swapping_sides_keeps_the_score_and_the_file(tmp_path):
    path = tmp_path / "games.jsonl"
    output = tttcli("play", "--o", "hard", "--save", path, typed="r\ns\nr\ns\n5\n").stdout
    assert "Game 2: X (hard) against O (human)" in output
    assert "Score: human 0, hard 2, draws 0" in output
    assert [one.x for one in tttcore.records.load(path)] == ["human", "hard", "human"]


def test_a_table_of_one_side_is_not_offered_a_swap():
    table = ROOT / "tests/compat/tables/version-1.json"
    assert "'s' is not Y, N or Q." in tttcli("play", "--x", table, typed="r\ns\n").stdout


def test_the_menu_sets_the_levels_apart():
    output = tttcli("play", typed="2\n").stdout
    assert "Opponent [1 or human, 2 or computer, Q = quit]: " in output
    assert "Level [1-8 or a name above, Q = quit]: " in output
    assert re.search(
        r"easiest:\n +1 +easy.* 4 +unbeatable[^\n]*\nOther players:\n +5", output, re.S
    )


def test_a_hint_on_a_large_board_is_an_opinion(monkeypatch):
    monkeypatch.setattr("tttcli._play.advice._SEARCH_SECONDS", 0)
    output = humans("h\n", "--shape", "9x9", "--moves", "d5 a1 e5 a9 f5", "--seconds", 0.01).stdout
    assert re.search("Hint: play [cg]5. That is expert's opinion", output)


def test_the_odds_are_those_of_the_side_to_move():
    assert "win 19.3%, draw 11.4%, lose 69.3%" in humans("5\n").stdout


def test_seconds_reach_the_strategy(tmp_path):
    spy = "lambda b, c: print('budget', c.seconds) or b.legal_moves[0]"
    path = write_plugin(tmp_path, f"bot = Strategy.sampled({spy}, name='bot')")
    assert "budget 0.25" in tttcli("play", "--x", path, "--seconds", 0.25).stderr


def test_two_computers_play_the_librarys_game_for_a_seed():
    moves = tttcore.play_game(STRATEGIES["medium"], STRATEGIES["mcts"], seed=5).moves
    result = tttcli("play", "--x", "MEDIUM", "--o", "mcts", "--seed", 5)
    assert f"Moves: {','.join(map(str, moves))}\n" in result.stdout


def test_odds_and_hints_do_not_change_the_computers_moves():
    plain = humans("5\n", "--o", "medium", "--seed", 2)
    sampled = humans("h\n5\n", "--o", "medium", "--seed", 2, "--estimator", "monte-carlo")
    assert boards_in(plain.stdout) == boards_in(sampled.stdout)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--o", "hrad"], "did you mean 'hard'? Installed: easy, medium"),
        (["--estimator", "random"], "did you mean 'random-play'?"),
        (
            ["--o", "unbeatable", "--shape", "9x9"],
            "draw). Use one of: easy, medium, hard, mcts, expert",
        ),
        (["--shape", "30x30"], "from 1 to 25"),
        (["--seconds", "nan"], "above 0"),
        (["--o", ROOT / "tests/compat/tables/version-1.json"], "only for X, so it cannot play O"),
        (["--o", "missing.yaml"], "missing.yaml: No such file"),
    ],
)
def test_bad_options(options, complaint):
    result = tttcli("play", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


@pytest.mark.parametrize("answer", ["1 / 0", "[5]"])
def test_a_failing_strategy_ends_the_run_with_the_summary(tmp_path, answer):
    path = write_plugin(tmp_path, f"bot = Strategy.exact(lambda b: {answer}, name='bot')")
    result = tttcli("--plugin", path, "play", "--o", "bot", typed="5\n")
    assert result.exit_code == 1
    assert "strategy 'bot' on .../.X./..." in result.stderr
    assert_ends_with_summary(result.stdout)


def test_a_failing_estimator_costs_one_warning(tmp_path):
    path = write_plugin(tmp_path, "bot = Estimator.exact(lambda b: 1 / 0, name='bot')")
    result = tttcli("--plugin", path, "play", "--x", "human", "--estimator", "bot", typed=X_WINS)
    assert (result.exit_code, result.stderr.count("Warning")) == (0, 1)
    assert "X wins!" in result.stdout


def test_a_failing_supports_costs_one_warning_and_its_place_in_the_menu(tmp_path):
    path = write_plugin(
        tmp_path, "bot = Strategy.exact(list, name='bot', supports=lambda s: 1 / 0)"
    )
    result = tttcli("--plugin", path, "play", typed="computer\n")
    assert (result.exit_code, result.stderr.count("Warning")) == (0, 1)
    assert level_menu("--plugin", path) == level_menu() != {}


def test_a_plugins_text_stays_text(tmp_path):
    path = write_plugin(tmp_path, r"bot = Strategy.exact(list, name='bot', summary='é\x1b[2J\n')")
    assert r"é\x1b[2J\n" in tttcli("--plugin", path, "play", typed="computer\n").stdout


@pytest.mark.slow
def test_a_large_board():
    typed = "computer\nhard\nx\n" + "".join(f"{cell}\n" for cell in range(1, 12, 2))
    options = "--shape", "15x15", "--seed", 1, "--estimator", "random-play"
    output = tttcli("play", *options, typed=typed).stdout
    assert "15x15, 5 in a row" in output
    assert "unbeatable" not in output
    assert "Move [a1 to o15, H" in output
    assert output.count("so monte-carlo samples the odds") == 1
    assert "+/-1.5 points from 4,444 games" in output
    assert max(map(len, output.splitlines())) <= 80


def test_a_closed_pipe_earns_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "tttcli", "play", "--x", "hard", "--o", "hard"]
    result = subprocess.run(command, input=b"y\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""


def test_r_does_not_resign_where_it_is_also_a_column():
    output = humans("r\nresign\n", "--shape", "20x6:4:gravity", "--no-odds").stdout
    assert re.search("Type 18 for that column.*X resigned", output, re.S)


def test_swapping_back_does_not_repeat_a_seeded_game():
    options = "--x", "medium", "--shape", "15x15", "--seed", 1, "--no-odds"
    first, third = re.findall("played (.*)", tttcli("play", *options, typed="r\ns\nr\ns\n").stdout)
    assert first != third
