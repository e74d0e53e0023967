"""The console under each rule."""

import re
import shlex

import pytest
from helpers import TIMESTAMP, tttcli, write_plugin

from tttcore import Board, Game, Shape

DOUBLE_THREE = "f8 a1 g8 c1 h6 e1 h7 g1"
GAMES = [
    ("3x3:misere", "5 1"),
    ("4x3:3:exact", "1 2 5 7"),
    ("4x3:3:gravity", "2213"),
    ("12x4:4:gravity", "12"),
    ("renju", DOUBLE_THREE),
]


def play(shape, typed, *options):
    return tttcli("play", "--x", "human", "--shape", shape, *options, typed=typed).stdout


def board_after(shape, moves):
    return Game.parse(moves, shape=Shape.parse(shape)).board


def last_board(screen):
    return Board.parse(re.split(TIMESTAMP, screen.partition("To continue")[0])[-1])


@pytest.mark.parametrize(("shape", "moves"), GAMES)
@pytest.mark.slow
def test_the_screen_and_the_command_to_continue_are_read_back(shape, moves):
    screen = play(shape, "q\n", "--rows", "down", "--moves", moves)
    assert f"rule: {Shape.parse(shape).rule}" in screen.splitlines()[0]
    assert Board.parse(screen.partition("To continue")[0]) == board_after(shape, moves)
    command = shlex.split(re.search("tttcli --no-plugins (.*)", screen)[1])
    assert last_board(tttcli(*command, typed="q\n").stdout) == board_after(shape, moves)


@pytest.mark.parametrize(("shape", "moves"), GAMES)
@pytest.mark.slow
def test_a_position_brings_its_rule(shape, moves):
    board = board_after(shape, moves)
    assert last_board(tttcli("play", "--x", "human", "--from", board, typed="q\n").stdout) == board


@pytest.mark.parametrize(("shape", "moves"), GAMES[:3])
def test_an_analysis_is_read_back(shape, moves):
    board = board_after(shape, moves)
    assert Board.parse(tttcli("analyze", board).stdout.partition("  Move")[0]) == board


def test_a_saved_game_is_resumed_under_its_rule(tmp_path):
    play("4x3:3:gravity", "2\n2\nq\n", "--save", path := tmp_path / "games.jsonl")
    screen = tttcli("play", "--resume", path, typed="2\nq\n").stdout
    assert last_board(screen) == board_after("4x3:3:gravity", "222")


def test_gravity_asks_for_a_column():
    screen = play("4x2:3:gravity", "1\n1\n1\n5\n2\n2\n3\nn\n")
    assert "Column [2 3 4, H = hint" in screen
    assert "column 1 is full" in screen
    assert "'5' is not a column: columns go from 1 to 4." in screen
    assert "X wins! Winning line: across columns 1 to 3" in screen
    assert "Moves: 1,1,2,2,3" in screen


@pytest.mark.slow
def test_a_forbidden_move_says_why():
    screen = play("renju", "h8\nq\n", "--moves", DOUBLE_THREE)
    assert "+ marks a forbidden point" in screen
    assert "h8 makes two threes" in screen


def test_under_misere_the_other_side_wins():
    assert "O wins! X made the losing line: 1-2-3" in play("3x3:misere", "1\n4\n2\n5\n3\nn\n")


def test_a_player_that_lacks_the_rule_is_told_how_to_claim_it(tmp_path):
    plugin = write_plugin(tmp_path, "bot = Strategy.exact(lambda b: b.legal_moves[0], name='bot')")
    result = tttcli("--plugin", plugin, "verify", "bot", "--shape", "3x3:misere")
    assert result.exit_code == 2
    assert "'bot' does not support 3x3:3:misere" in result.stderr
    assert "rules=[Rule.MISERE]" in result.stderr


def test_a_diagonal_is_called_one():
    screen = play("3x3:3:gravity", "1\n2\n2\n3\n3\n1\n3\nn\n")
    assert "X wins! Winning line: diagonally across columns 1 to 3" in screen
