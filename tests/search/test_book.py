"""The opening book, and the Connect Four answers that rest on it and on the solver."""

import itertools
import random
import sys
from collections import Counter

import pytest
from builds import needs_compiled
from helpers import ROOT, STRATEGIES, tttcli

import tttcore
from tttcore import Board, Context, Game, Outcome, Shape
from tttcore._base.builds import why_not_compiled
from tttcore._model.board import position_of
from tttcore._search.gravity import book
from tttcore._search.gravity.null_window import bitboard_of

CONNECT4 = Shape.parse("connect4")


def after(columns):
    return Game.parse(columns, shape=CONNECT4).board


def winning_moves(board, mine, taken):
    return board.legal_moves(taken) & board.threats(mine, taken)


@pytest.fixture(scope="module")
def make_book():
    sys.path.append(str(ROOT / "tests/tuning"))
    import make_book

    sys.path.pop()
    return make_book


@needs_compiled
@pytest.mark.slow
def test_the_results_after_eight_moves_have_the_known_counts(make_book):
    board, layers = make_book.BOARD, list(itertools.islice(make_book.layers(), 9))
    assert [len(one[0]) for one in layers] == [1, 4, 25, 121, 568, 2144, 8231, 27109, 91295]
    results, quiet = Counter(), Counter()
    for mine, taken in zip(*(one.tolist() for one in layers[8]), strict=True):
        value = book.value_of(board, mine, taken)
        results[sign := (value > 0) - (value < 0)] += 1
        quiet[sign] += not any(winning_moves(board, one, taken) for one in (mine, mine ^ taken))
    assert (results, quiet) == ({1: 62373, 0: 7344, -1: 21578}, {1: 44473, 0: 6449, -1: 16635})
    assert book.PATH.stat().st_size < 1_500_000


@pytest.mark.parametrize("moves", book.STORED_MOVES[:-1])
def test_a_stored_value_follows_from_those_after_it(make_book, moves):
    board, rng = make_book.BOARD, random.Random(moves)
    for mine, taken in (make_book.quiet_position(rng, moves) for _ in range(30)):
        following = filter(None, (board.legal_moves(taken) & one for one in board.columns))
        best = max(-book.value_of(board, mine ^ taken, taken | move) for move in following)
        assert book.value_of(board, mine, taken) == best


@needs_compiled
@pytest.mark.slow
def test_our_solver_agrees_with_the_book(make_book):
    assert make_book.wrong_values(30) == 0


def test_ten_moves_need_no_search():
    assert len(tttcore.analyze(after("4445336612"), seconds=0)) == 7


def test_the_empty_board_needs_no_time():
    values = list(tttcore.analyze(Board(CONNECT4), seconds=0).values())
    assert "".join(str(one.outcome.winner or "-") for one in values) == "OO-X-OO"
    assert values[3].plies == 41


def test_all_advice_on_the_opening_is_proved():
    lost = after("4453")
    assert [one.score for one in tttcore.candidates(lost, count=7, seconds=0.05)] == [0] * 7
    assert tttcore.hint(Board(CONNECT4)) == tttcore.Hint(39, Outcome.X_WINS)
    assert STRATEGIES["expert"].choose(Board(CONNECT4), Context(seed=3)) == 39
    assert tttcore.Registry.builtin().estimators["expert"].estimate(after("3")).draw == 1
    review = tttcore.postmortem(Game.parse("4453", shape=CONNECT4), seconds=0.2)
    assert (review.scores, review.unreviewed) == ((1, 1, 1, 0, 0), 0)


@needs_compiled
@pytest.mark.slow
def test_a_whole_game_is_proved_throughout():
    game = tttcore.play_game(STRATEGIES["hard"], STRATEGIES["perfect"], start=after("2"), seed=1)
    review = tttcore.postmortem(Game(Board(CONNECT4), (37, *game.moves)))
    assert (game.board.outcome, review.unreviewed, review.lost_at.number) == (Outcome.O_WINS, 0, 1)


@pytest.mark.parametrize("shape", ["4x3:3", "4x4:3", "5x4:3:gravity", "3x3:misere"])
def test_perfect_gets_the_result_of_perfect_play(shape):
    start, perfect = Board(Shape.parse(shape)), STRATEGIES["perfect"]
    game = tttcore.play_game(perfect, perfect, start=start, seed=1)
    value = tttcore.analyze(start)[game.moves[0]]
    assert (game.board.outcome, len(game.moves)) == (tttcore.solve(start).outcome, value.plies)


def test_perfect_is_offered_only_where_unbeatable_is_not():
    assert STRATEGIES["perfect"].supports(CONNECT4) == (not why_not_compiled())
    assert not STRATEGIES["perfect"].supports(Shape.parse("15x15"))
    small, won = (tttcli("play", "--shape", one, typed="2\n").stdout for one in ("3x3", "4x3:3"))
    assert ("  perfect" in small, "4  perfect" in won) == (False, True)
    assert "play against perfect" in tttcli("play", "--shape", "4x3:3", "--o", "unbeatable").stderr


@needs_compiled
@pytest.mark.parametrize("columns", ["4453623322461", "445362332246117"])
def test_a_proved_line_is_as_long_as_perfect_play(columns):
    board = after(columns)
    values = tttcore.analyze(board)
    for one in tttcore.candidates(board, count=7, seconds=None):
        assert len(one.line) == values[one.move].plies or one.outcome.winner is None


def test_a_position_that_no_game_reaches_is_not_in_the_book():
    rows = "......./...X.../...O.../...X.../...X.../...O..."
    position = position_of(Board.parse(rows, shape=CONNECT4))
    board = bitboard_of(position.grid)
    assert book.value_of(board, *board.masks_of(position)) is None


@needs_compiled
def test_a_draw_at_the_books_last_move_is_solved_with_a_move_that_holds():
    board = after("54445343")
    solution = tttcore.solve(board)
    assert solution.outcome is tttcore.solve(board.play(solution.move)).outcome is Outcome.DRAW
