import itertools
import random

import pytest

from tttcore import Board, Mark, Outcome, Shape
from tttcore._judging import rule_check
from tttcore._judging.rule_check import _game_taking, every_move, seeded_games
from tttcore.testing import check_rules

CONNECT4 = Shape.parse("connect4")
LINES = Shape().lines
WINS = {"X": Outcome.X_WINS, "O": Outcome.O_WINS}
SEEDS = range(3)


def game(shape=Shape(), lines=None, **changes):  # noqa: B008
    """The arguments for a game whose state is a dict of marks by cell, changed in place."""
    size = shape.width * shape.height

    def turn(marks):
        return Mark.O if len(marks) % 2 else Mark.X

    def play(marks, cell):
        marks[cell] = turn(marks).name

    def outcome(marks):
        for line in lines or shape.lines:
            if (mark := marks.get(line[0])) and all(marks.get(cell) == mark for cell in line):
                return WINS[mark]
        return Outcome.DRAW if len(marks) == size else None

    return {"start": dict, "play": play, "outcome": outcome, "turn": turn, "shape": shape} | changes


def failure(arguments):
    """The moves and the rest of the first line of the message."""
    with pytest.raises(AssertionError) as caught:
        check_rules(**arguments)
    moves, problem = str(caught.value).splitlines()[0].split("[", 1)[1].split("], ", 1)
    return [int(move) for move in moves.split(", ") if move], problem


def draw_first(shape):
    outcome, size = game(shape)["outcome"], shape.width * shape.height
    return game(shape, outcome=lambda marks: Outcome.DRAW if len(marks) == size else outcome(marks))


def last_move_ends_line(marks):
    lines = [line for line in LINES if marks and list(marks)[-1] != line[1]]
    return game(lines=lines)["outcome"](marks)


def changed_outcome(old, new, shape=Shape()):  # noqa: B008
    outcome = game(shape)["outcome"]
    return game(shape, outcome=lambda marks: new if outcome(marks) is old else outcome(marks))


@pytest.mark.parametrize(
    ("arguments", "length", "problem"),
    [
        (game(lines=LINES[:-1]), 5, "outcome returned None, but should return Outcome.X_WINS"),
        (game(lines=[*LINES, (2, 3, 4)]), 5, "outcome returned Outcome.X_WINS, but should"),
        (draw_first(Shape()), 9, "outcome returned Outcome.DRAW, but should return Outcome.X_WINS"),
        (changed_outcome(Outcome.O_WINS, None), 6, "should return Outcome.O_WINS"),
        (changed_outcome(Outcome.DRAW, None), 9, "should return Outcome.DRAW"),
        (game(outcome=last_move_ends_line), 5, "outcome returned None"),
        (game(turn=lambda marks: Mark.X), 1, "turn returned Mark.X, but should return Mark.O"),
        (game(legal_moves=lambda marks: range(1, 10)), 1, "legal_moves returned [1, 2, 3,"),
    ],
)
def test_a_classic_bug_is_shown_by_a_shortest_game(arguments, length, problem):
    moves, found = failure(arguments)
    assert len(moves) == length
    assert problem in found


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "lines",
    [
        [line for line in CONNECT4.lines if line != (7, 13, 19, 25)],
        [line for line in CONNECT4.lines if not (line[1] - line[0] == 6 and line[0] % 7 == 0)],
        [*CONNECT4.lines, *(range(cell, cell + 4) for cell in range(1, 40))],
        [*CONNECT4.lines, (42, 36, 37, 38)],
    ],
    ids=["corner", "edge", "flat wrap", "negative index"],
)
@pytest.mark.slow
def test_connect4_bugs_are_caught_with_any_seed(monkeypatch, seed, lines):
    monkeypatch.setattr(rule_check, "_SEED", seed)
    arguments = game(CONNECT4, lines)
    moves, _ = failure(arguments)
    marks = dict(zip(moves, itertools.cycle("XO")))
    assert arguments["outcome"](marks) != Board.from_moves(moves, shape=CONNECT4).outcome


@pytest.mark.parametrize("shape", [CONNECT4, Shape(5, 5, 4)], ids=str)
@pytest.mark.slow
def test_bugs_on_a_full_board_are_caught(shape):
    for arguments in draw_first(shape), changed_outcome(Outcome.DRAW, None, shape):
        assert len(failure(arguments)[0]) == shape.width * shape.height


def test_a_long_game_is_shrunk(monkeypatch):
    moves = (1, 9, 25, 15, 2, 12, 21, 23, 3, 17, 4)
    monkeypatch.setattr(rule_check, "seeded_games", lambda shape, seed: [moves])
    shape = Shape(5, 5, 4)
    assert failure(game(shape, shape.lines[1:]))[0][::2] == [1, 2, 3, 4]


def test_an_overline_is_tried():
    assert "should return None" in failure(game(Shape.parse("7x7:4:exact")))[1]


@pytest.mark.slow
def test_right_rules_pass():
    check_rules(**game(legal_moves=lambda marks: set(range(1, 10)) - set(marks)))
    check_rules(**game(CONNECT4))


@pytest.mark.parametrize("text", ["4x4:3:misere", "6x6:4:exact", "6x6:5:renju", "12x1:1", "1x1"])
def test_our_own_rules_pass(text):
    shape = Shape.parse(text)
    check_rules(lambda: Board(shape), Board.play, outcome=lambda board: board.outcome, shape=shape)


def test_an_exception_is_reported_with_its_game_and_line():
    moves, problem = failure(
        game(play=lambda marks, cell: marks.update({cell: 1 / (cell - 3)})) | {"turn": None}
    )
    assert moves == [3]
    assert problem.startswith("play raised ZeroDivisionError")
    assert "test_check_rules.py, line " in problem


def test_ctrl_c_passes_through():
    def interrupt(marks):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check_rules(**game(outcome=interrupt))


def test_every_position_of_3x3_is_reached():
    assert len({Board.from_moves(moves) for moves in every_move(Shape())}) == 5478


def test_every_line_of_connect4_wins_a_game():
    boards = (Board.from_moves(moves, shape=CONNECT4) for moves in seeded_games(CONNECT4, 0))
    won = {board.winning_lines[0] for board in boards if len(board.winning_lines) == 1}
    assert won == set(CONNECT4.lines)


@pytest.mark.parametrize("shape", [Shape(15, 15, 5), Shape(10, 9, 4)], ids=str)
@pytest.mark.slow
def test_a_large_board_is_filled_with_a_draw_and_with_a_win(shape):
    full = [moves for moves in seeded_games(shape, 0) if len(moves) == shape.width * shape.height]
    outcomes = {Board.from_moves(moves, shape=shape).outcome for moves in full}
    assert Outcome.DRAW in outcomes
    assert len(outcomes) == 2


@pytest.mark.parametrize("run", [(14, 15, 16, 17, 18), (15, 1, 2, 3, 4)])
def test_a_wrapped_row_is_filled_where_random_play_would_miss_it(run):
    games = seeded_games(Shape(15, 15, 5), 0)
    assert any(set(moves[-1::-2]) == set(run) for moves in games)


def test_a_game_stops_at_a_cell_that_renju_forbids():
    overline = tuple(range(1, 7))
    assert len(_game_taking(overline, Mark.X, Shape.parse("renju"), random.Random(0))) <= 10
