"""The built-in strategies."""

import itertools
import time

import naive
import pytest
from helpers import STRATEGIES, UNFINISHED, late_positions
from hypothesis import given, settings

import tttcore
from tttcore import Board, Context, InvalidBoardError, Mark, Outcome, Shape, tactics
from tttcore.testing import check_strategy

GOMOKU = Shape(15, 15, 5)


def accepted(name, position):
    board = Board.parse(position) if isinstance(position, str) else position
    return list(STRATEGIES[name].distribution(board))


def liking(board, value):
    outcome, plies = value
    return 0 if outcome == "draw" else (100 - plies) * (1 if outcome[0] == str(board.turn) else -1)


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.slow
def test_the_contract(name):
    check_strategy(STRATEGIES[name])


@pytest.mark.parametrize("name", ["unbeatable", "rulebook", "trapper"])
@pytest.mark.parametrize("mark", Mark)
def test_never_loses_over_every_tie_break_and_reply(name, mark):
    layer, outcomes = {Board()}, set()
    while layer:
        outcomes |= {board.outcome for board in layer if board.is_over}
        layer = {
            board.play(move)
            for board in layer
            if not board.is_over
            for move in (accepted(name, board) if board.turn is mark else board.legal_moves)
        }
    assert {outcome.winner for outcome in outcomes} == {mark, None}


def test_unbeatable_and_easy_follow_their_definitions_everywhere():
    for board in UNFINISHED:
        cells = naive.text_of(board)
        likings = {m: liking(board, v) for m, v in naive.move_values(cells, board.shape).items()}
        assert accepted("unbeatable", board) == [
            move for move in likings if likings[move] == max(likings.values())
        ]
        gifts = {
            move: naive.random_play(naive.put(cells, move), board.shape)[board.turn is Mark.X]
            for move in likings
            if likings[move] == min(likings.values())
        }
        assert accepted("easy", board) == [m for m in gifts if gifts[m] == max(gifts.values())]


@pytest.mark.parametrize(
    ("name", "position", "moves"),
    [
        ("unbeatable", "X../.O./..X", [2, 4, 6, 8]),
        ("unbeatable", "XXO/OX./O..", [8, 9]),
        ("unbeatable", "XO./.X./...", [9]),
        ("medium", "XX./OO./...", [3, 6, 7, 8, 9]),
        ("hard", "XX./OO./...", [3]),
        ("hard", "XX./.O./...", [3]),
        ("hard", ".X./.../...", [1, 3, 5, 7, 9]),
        ("hard", "XOX/.X./OXO", [4, 6]),
        ("rulebook", "XX./OO./...", [3]),
        ("rulebook", "XX./.O./...", [3]),
        ("rulebook", "XO./.X./..O", [4, 7]),
        ("rulebook", "X../.O./..X", [2, 4, 6, 8]),
        ("rulebook", ".../.../...", [5]),
        ("rulebook", "O../.X./...", [9]),
        ("rulebook", ".../.X./...", [1, 3, 7, 9]),
        ("rulebook", "XOX/.X./OXO", [4, 6]),
        ("hard", "...../...../...../...../.....:4", [13]),
    ],
)
def test_known_moves(name, position, moves):
    assert accepted(name, position) == moves


def test_easy_passes_up_a_win_on_a_large_board():
    board = Board.from_moves([1, 16, 2, 17, 3, 18, 4, 19], shape=GOMOKU)
    assert not {5, 20} & set(accepted("easy", board))


@pytest.mark.parametrize(
    ("text", "supported"),
    [("3x3", True), ("4x4", True), ("5x4", True), ("5x5", True), ("4x3", False), ("5x5:4", False)],
)
def test_unbeatable_supports_only_shapes_where_it_is(text, supported):
    assert STRATEGIES["unbeatable"].supports(Shape.parse(text)) == supported


def test_unbeatable_holds_4x4():
    start, players = Board(Shape(4, 4, 4)), [STRATEGIES["unbeatable"], STRATEGIES["mcts"]]
    assert tttcore.matchup(*players, start=start, games=3, seed=0).o == 0
    assert tttcore.matchup(*players[::-1], start=start, games=3, seed=0).x == 0


def test_an_unsupported_shape_is_refused():
    with pytest.raises(InvalidBoardError, match=r"'rulebook' does not support 15x15:5 .*3x3 only"):
        STRATEGIES["rulebook"].choose(Board(GOMOKU))


@settings(max_examples=60)
@given(late_positions(most_free=14))
def test_mcts_takes_a_win_or_else_blocks(board):
    for after in itertools.islice(tttcore.positions(board), 6):
        wins, blocks = (tactics.winning_moves(after, m) for m in (after.turn, after.turn.opponent))
        if wins or blocks:
            assert STRATEGIES["mcts"].choose(after, Context(seconds=0)) in (wins or blocks)


def test_mcts_wins_by_a_run_of_forcing_moves():
    # X has no fork, but a four along row 8 at 113 also makes an open three down column 8.
    x, o = [110, 111, 112, 128, 143], [109, 1, 15, 211, 225]
    board = Board.from_moves(itertools.chain(*zip(x, o, strict=True)), shape=GOMOKU)
    assert not tactics.fork_moves(board, Mark.X)
    while not board.is_over:
        board = board.play(STRATEGIES["mcts"].choose(board, Context(seconds=0)))
        if not board.is_over:
            board = board.play(tactics.winning_moves(board, Mark.X)[0])  # O never has a choice
    assert board.outcome is Outcome.X_WINS


def test_mcts_stops_an_open_three():
    board = Board.from_moves([112, 1, 113, 15, 114], shape=GOMOKU)
    assert STRATEGIES["mcts"].choose(board, Context(seed=0)) in (111, 115)


def test_mcts_stops_when_its_time_is_up(monkeypatch):
    ticks = itertools.count(time.perf_counter())
    first = next(ticks)
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks))
    STRATEGIES["mcts"].choose(Board(GOMOKU), Context(seconds=50))
    assert 40 <= next(ticks) - first <= 50


def test_a_seed_gives_the_same_game_on_every_machine():
    medium, mcts = STRATEGIES["medium"], STRATEGIES["mcts"]
    assert tttcore.play_game(medium, medium, seed=7).moves == (5, 2, 9, 6, 8, 4, 3, 7, 1)
    game = tttcore.play_game(mcts, medium, start=Board(Shape(6, 6, 4)), seed=7)
    assert game.moves == (15, 6, 16, 25, 14, 28, 13)
