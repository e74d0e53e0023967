"""Exactly five and renju, from both ends of Gomocup."""

import pytest
from engine_helpers import heard, moody, position
from helpers import tttcli, write_plugin

from tttcore import Game, InvalidBoardError, PluginError, Shape
from tttcore._remote.serving import _fallback_move

RENJU = Shape.parse("renju")
H8_FORBIDDEN = "f8 a1 g8 a3 h9 a5 h10 a7"


def board_of(moves):
    return Game.parse(moves, shape=RENJU).board


def served(folder, rules, commands):
    """The replies of a bot that takes the first legal move, and the shapes that it was shown."""
    fn = "lambda board: print(board.shape) or board.legal_moves[:1]"
    source = f"from tttcore import Rule\nbot = Strategy.exact({fn}, name='bot', rules={rules})"
    typed = commands.replace("; ", "\n")
    result = tttcli("serve", write_plugin(folder, source), "--protocol", "gomocup", typed=typed)
    return result.stdout.splitlines(), result.stderr.splitlines()


def test_a_brain_is_told_each_rule_before_start_and_before_its_move(tmp_path):
    engine = moody(tmp_path, "gomocup")
    for shape in ("9x9:exact", "9x9:renju", "9x9"):
        engine.choose(position(shape))
    told = heard(tmp_path, but=("ABOUT", "INFO time", "END")).values()
    assert sorted(", ".join(lines) for lines in told) == [
        "INFO rule 1, START 9, INFO rule 1, BEGIN",
        "INFO rule 4, START 9, INFO rule 4, BEGIN",
        "START 9, INFO rule 0, BEGIN",
    ]


@pytest.mark.parametrize(
    ("protocol", "rule"),
    [("gomocup", "misere"), ("gomocup", "gravity"), ("st3p", "exact"), ("st3p", "renju")],
)
def test_a_rule_that_the_protocol_lacks_is_refused_by_name(tmp_path, protocol, rule):
    with pytest.raises(InvalidBoardError, match=f"9x9:5:{rule} .its rules are freestyle"):
        moody(tmp_path, protocol).choose(position(f"9x9:5:{rule}"))
    assert not heard(tmp_path)


def test_a_forbidden_move_is_a_fault_that_says_why(tmp_path):
    engine = moody(tmp_path, "gomocup", "say=" + b"7,7\n".hex())
    with pytest.raises(PluginError, match="h8 makes two threes"):
        engine.choose(board_of(H8_FORBIDDEN))


def test_a_stone_on_a_forbidden_point_is_just_a_turn(tmp_path):
    engine, board = moody(tmp_path, "gomocup"), board_of("f8 a1 g8 a3 h9 a5 h10 a7 o15")
    board = board.play(engine.choose(board)).play(RENJU.cell("o13"))
    engine.choose(board)
    [lines] = heard(tmp_path).values()
    assert lines[-2:] == ["DONE", "TURN 14,12"]


def test_board_lists_the_stones_in_a_legal_order(tmp_path):
    # In the order of the cells, h8 would come last and make two threes.
    board = board_of("h8 a1 h7 a3 h6 a5 g8 a7 g7 a9 f6 a11")
    moody(tmp_path, "gomocup").choose(board)
    [lines] = heard(tmp_path).values()
    stones = [line.split(",") for line in lines[lines.index("BOARD") + 1 : lines.index("DONE")]]
    assert position("renju", *(15 * int(y) + int(x) + 1 for x, y, _ in stones)) == board


def test_it_serves_the_rule_that_it_is_told(tmp_path):
    commands = "START 9; INFO rule 1; BEGIN; INFO rule 4; TURN 5,5; INFO rule 0; TURN 6,6"
    assert served(tmp_path, "Rule", commands)[1] == ["9x9:5:exact", "9x9:5:renju", "9x9:5"]


def test_the_rule_is_a_bit_mask_in_which_renju_includes_exactly_five(tmp_path):
    assert served(tmp_path, "Rule", "INFO rule 5; START 9; BEGIN") == (
        ["OK", "0,0"],
        ["9x9:5:renju"],
    )


def test_a_strategy_is_served_under_its_own_rules_only(tmp_path):
    commands = "START 9; BEGIN; INFO rule 4; BEGIN; INFO rule 1; START 9"
    ok, freestyle, move, exact = served(tmp_path, "[Rule.RENJU]", commands)[0]
    assert (ok, move) == ("OK", "0,0")
    assert freestyle == "ERROR strategy 'bot' does not support 9x9:5 (its rules are renju)"
    assert exact == "ERROR strategy 'bot' does not support 9x9:5:exact (its rules are renju)"


def test_the_fallback_move_is_no_forbidden_block():
    board = board_of("f8 g7 g8 f6 h9 e5 h10 d4 c3 a15")
    assert _fallback_move(board) in board.legal_moves
