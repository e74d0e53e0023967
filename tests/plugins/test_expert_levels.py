"""`expert:level=N`."""

import pytest
from builds import needs_compiled

from tttcore import Board, Context, Game, Mark, Registry, Shape, TTTError, play_game

resolve = Registry.builtin().resolve
GOMOKU = Shape.parse("gomoku")


def answers(level, board, count=60):
    player = resolve(f"expert:level={level}")
    return [player.choose(board, Context(seed=seed)) for seed in range(count)]


@pytest.mark.parametrize("level", [0, 9, 1.5])
def test_there_are_eight(level):
    with pytest.raises(TTTError, match="from 1 to 8"):
        resolve(f"expert:level={level}")


@pytest.mark.parametrize(
    "shape", ["3x3", "3x3:misere", "6x6:4:misere", "7x7:6", "8x8:exact", "5x4:3:gravity", "1x1"]
)
@needs_compiled
def test_levels_play_every_shape_and_rule(shape):
    x, o = resolve("expert:level=1"), resolve("expert:level=5")
    assert play_game(x, o, start=Board(Shape.parse(shape)), seed=1).board.is_over


def test_low_levels_seldom_overlook_a_four_and_never_their_own_win():
    game = Game.parse("h8 g8 i8 h9 j8 i10 k8", shape=GOMOKU)
    blocks = [answers(level, game.board, 200).count(GOMOKU.cell("l8")) for level in (1, 6)]
    assert 180 < blocks[0] < blocks[1] == 200
    assert set(answers(1, game.play(1).board)) == {GOMOKU.cell("l8")}


@needs_compiled
def test_level_1_finds_no_long_forced_win():
    moves = "c8d9f9c11d13f8g7e11d11d12g10e13b10g9f10h10e7e12e10"  # O wins by a run of fours
    board, defender = Game.parse(moves, shape=GOMOKU).board, resolve("expert:level=6")

    def wins(level):
        attacker = resolve(f"expert:level={level}")
        games = (play_game(defender, attacker, start=board, seed=seed) for seed in range(10))
        return sum(game.board.outcome.winner is Mark.O for game in games)

    assert (wins(1), wins(6)) == (0, 10)
    assert set(answers(1, board)).isdisjoint(answers(6, board))


@needs_compiled
def test_a_low_level_stays_near_the_action():
    points = map(GOMOKU.point, answers(1, Game.parse("d4 e5 d5", shape=GOMOKU).board))
    assert all(point[0] <= "h" and int(point[1:]) <= 8 for point in points)


def test_under_misere_no_level_makes_a_line_that_it_can_avoid():
    board = Game.parse("1 9 2 8", shape=Shape.parse("3x3:misere")).board
    assert board.turn is Mark.X
    assert 3 not in answers(1, board)


@pytest.mark.parametrize("shape", ["gomoku", "renju", "connect4"])
@needs_compiled
def test_a_seed_repeats_a_game(shape):
    def game():
        x, o = resolve("expert:level=2"), resolve("expert:level=5")
        return play_game(x, o, start=Board(Shape.parse(shape)), seed=3)

    assert game() == game()


def test_seconds_and_nodes_cap_a_level():
    board = Game.parse("h8 i9 j8 g7 h9 h7", shape=GOMOKU).board
    capped = resolve("expert:level=8").choose(board, Context(seed=1, seconds=0))
    assert capped == resolve("expert").choose(board, Context(seed=1, seconds=0))
    few = [
        resolve(f"expert:{one}nodes=30").choose(board, Context(seed=1)) for one in ("level=8,", "")
    ]
    assert few[0] == few[1]


def test_level_1_takes_a_win_even_where_another_cell_has_more_lines():
    moves = "a1 o1 a2 o3 a3 o5 a4 o7 h7 o9 h6 o11 h5 m1 g8 o13 f8 o15 e8 m3 i7 m5 j6 m7 k5 m9"
    game = Game.parse(moves, shape=GOMOKU)
    assert set(answers(1, game.board)) == {GOMOKU.cell("a5")}
