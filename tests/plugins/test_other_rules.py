"""Tactics, players and odds beyond freestyle, against plain calculations on `Board`."""

import functools
from fractions import Fraction
from random import Random

import pytest
from builds import uncompiled

from tttcore import (
    Board,
    Context,
    InvalidBoardError,
    Mark,
    Outcome,
    Registry,
    SearchLimitError,
    Shape,
    estimate,
    explain,
    hint,
    verify,
)
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.guided_mcts import tree_search
from tttcore._search.mcts import TreeSearch
from tttcore._search.state import State
from tttcore.rules._grid import indexes
from tttcore.tactics import fork_moves, winning_moves

STRATEGIES, ESTIMATORS = Registry.builtin().strategies, Registry.builtin().estimators
SMALL = ["3x3:misere", "4x3:3:misere", "5x3:3:exact", "4x4:3:gravity", "6x6:5:renju"]
TWO_THREES = [111, 1, 112, 15, 83, 211, 98, 225]  # X to move, and 113 is forbidden


def boards(shape, free, count=12):
    """Unfinished positions of random games, with this many free cells."""
    rng, found = Random(1), []
    while len(found) < count:
        board = Board(Shape.parse(shape))
        while not board.is_over and board.cells.count(None) > free:
            board = board.play(rng.choice(board.legal_moves))
        found += [] if board.is_over else [board]
    return found


def tree_opinion(position, rng, limit):
    return tree_search(position, rng, limit, None, indexes(position.moves)).opinion()


def late_boards(shape):
    return boards(shape, 6, 6) + boards(shape, 5, 6)


def result(board, mark):
    winner = board.outcome.winner
    return 0 if winner is None else 1 if winner is mark else -1


@functools.cache
def value(board):
    if board.is_over:
        return result(board, board.turn)
    return max(-value(board.play(move)) for move in board.legal_moves)


@functools.cache
def chance(board, outcome):
    if board.is_over:
        return Fraction(board.outcome is outcome)
    chances = [chance(board.play(move), outcome) for move in board.legal_moves]
    return sum(chances) / len(chances)


def wins(board):
    after = {move: board.play(move) for move in board.legal_moves}
    return tuple(m for m, one in after.items() if one.is_over and result(one, board.turn) > 0)


def loses_at_once_or_to_the_reply(board, move):
    after = board.play(move)
    return result(after, board.turn) < 0 if after.is_over else bool(wins(after))


@pytest.mark.parametrize("shape", SMALL)
def test_winning_moves_are_those_that_win(shape):
    for board in late_boards(shape):
        assert winning_moves(board, board.turn) == wins(board)


def test_tactics_follow_the_rule():
    misere = Board.parse("XX./OO./...:misere")
    assert winning_moves(misere, Mark.X) == winning_moves(misere, Mark.O) == ()
    assert fork_moves(Board.parse("X../.O./..X:misere"), Mark.X) == ()
    assert winning_moves(Board.parse("XX.X./OO.../O....:3:exact"), Mark.X) == ()
    gravity = Board.parse("...../.OO../.XX..:3:gravity")
    assert winning_moves(gravity, Mark.X) == (11, 14)
    assert winning_moves(gravity, Mark.O) == ()
    assert fork_moves(Board.parse("...../..O../..X..:3:gravity"), Mark.X) == (12, 14)


@pytest.mark.parametrize("shape", SMALL)
def test_odds_are_those_of_random_legal_moves(shape):
    for board in late_boards(shape):
        odds = ESTIMATORS["random-play"].estimate(board)
        assert (odds.x, odds.o) == (chance(board, Outcome.X_WINS), chance(board, Outcome.O_WINS))
    board = boards(shape, 7, 1)[0]
    odds = ESTIMATORS["monte-carlo"].estimate(board, Context(seed=1))
    assert odds.x == pytest.approx(chance(board, Outcome.X_WINS), abs=0.02)
    assert odds.o == pytest.approx(chance(board, Outcome.O_WINS), abs=0.02)


@pytest.mark.parametrize(("shape", "why"), [("4x4:misere", "20,000"), ("connect4", "16 free")])
def test_exact_odds_give_way_to_sampled_ones(shape, why):
    board = Board(Shape.parse(shape))
    with pytest.raises(SearchLimitError, match=why):
        ESTIMATORS["random-play"].estimate(board)
    assert estimate(board, ESTIMATORS["random-play"])[1].name == "monte-carlo"


@pytest.mark.parametrize("shape", SMALL)
def test_the_tree_search_proves_late_positions(shape):
    for board in late_boards(shape):
        state = State(board.shape)
        state.load(position_of(board))
        search = TreeSearch(state, Random(1), Limit(nodes=20_000), None)
        search.run(indexes(position_of(board).moves))
        index, found = search.opinion()
        assert found == value(board) == -value(board.play(index + 1))
        guided = tree_opinion(position_of(board), Random(1), Limit(nodes=20_000))
        assert -value(board.play(guided.index + 1)) == value(board)


@pytest.mark.parametrize("shape", SMALL)
def test_hard_and_a_search_with_no_time_see_one_move_ahead(shape):
    for board in late_boards(shape):
        safe = [m for m in board.legal_moves if not loses_at_once_or_to_the_reply(board, m)]
        good = set(wins(board) or safe or board.legal_moves)
        assert set(STRATEGIES["hard"].distribution(board)) <= good
        for limit in Limit(nodes=0), Limit(0):
            assert tree_opinion(position_of(board), Random(1), limit).index + 1 in good


def test_the_tree_search_is_repeatable():
    position = position_of(Board(Shape.parse("connect4")))
    first, second = (tree_opinion(position, Random(3), Limit(nodes=500)) for _ in range(2))
    assert first == second
    assert -1 < first.value < 1


@pytest.mark.parametrize("shape", ["5x4:3:exact", "7x7:5:renju"])
def test_open_lines_are_those_that_would_win(shape):
    source = uncompiled("tttcore._search.line_weights")
    for board in boards(shape, 12, 30):
        state = source.State(board.shape)
        state.load(position_of(board))
        lines = source.LineWeights(state)
        lines.weigh()
        gaps = lines.cell_gaps[state.side :: 2]
        assert tuple(move for move, gap in enumerate(gaps, start=1) if gap == 1) == wins(board)


@pytest.mark.parametrize("player", ["easy", "hard", "mcts"])
def test_play_goes_on_after_a_row_that_is_too_long(player):
    board = Board.parse("XXXX./O...O/...../O....:3:exact")
    assert STRATEGIES[player].choose(board, Context(seed=1)) in board.legal_moves


def test_random_games_leave_out_forbidden_points():
    board = next(one for one in boards("6x6:5:renju", 2, 150) if len(one.legal_moves) == 1)
    odds = ESTIMATORS["monte-carlo"].estimate(board, Context(seed=1))
    assert (odds.x, odds.o) == (chance(board, Outcome.X_WINS), chance(board, Outcome.O_WINS))


def test_mcts_leaves_a_forbidden_fork():
    exact, renju = (
        Board.from_moves(TWO_THREES, shape=Shape.parse(name)) for name in ("15x15:exact", "renju")
    )
    mcts = STRATEGIES["mcts"].with_options(simulations=300)
    assert mcts.choose(exact, Context(seed=1)) == 113
    assert mcts.choose(renju, Context(seed=1)) != 113


@pytest.mark.parametrize("shape", SMALL)
@pytest.mark.parametrize("player", ["easy", "medium:skill=0.5", "hard", "mcts:simulations=30"])
def test_a_player_finishes_a_game(shape, player):
    strategy, board = Registry.builtin().resolve(player), boards(shape, 11, 1)[0]
    while not board.is_over:
        move = strategy.choose(board, Context(seed=1))
        assert move in board.legal_moves
        board = board.play(move)


def test_under_misere_easy_makes_a_line_and_hard_keeps_safe_cells():
    board = Board.parse("XX../..../..../O..O:3:misere")
    assert list(STRATEGIES["easy"].distribution(board)) == [3]
    for move in STRATEGIES["hard"].distribution(board):
        after = board.play(move).play(9 if move == 7 else 7)
        assert [m for m in after.legal_moves if after.play(m).is_over] == [3]


@pytest.mark.parametrize("shape", ["3x3:misere", "3x3:exact", "3x3:gravity"])
def test_unbeatable_never_loses_a_drawn_board(shape):
    start = next(board for board in boards(shape, 7) if value(board) == 0)
    assert verify(STRATEGIES["unbeatable"], start=start).counterexample is None


@pytest.mark.parametrize(
    "shape", ["4x3:3:misere", "4x3:3:gravity", "20x1:4:gravity", "connect4", "renju"]
)
def test_unbeatable_refuses_won_and_large_boards(shape):
    assert not STRATEGIES["unbeatable"].supports(Shape.parse(shape))


def test_those_for_freestyle_alone_refuse_by_name():
    board = Board(Shape.parse("3x3:misere"))
    for ask in (
        STRATEGIES["rulebook"].choose,
        STRATEGIES["trapper"].choose,
        ESTIMATORS["permutations"].estimate,
    ):
        with pytest.raises(InvalidBoardError, match="misere"):
            ask(board)


@pytest.mark.parametrize("shape", SMALL)
def test_hint_and_explain_follow_the_rule(shape):
    board = boards(shape, 6, 1)[0]
    assert -value(board.play(hint(board, seconds=30).move)) == value(board)
    found = explain(board)
    assert found.is_complete
    for move, odds in found.odds.items():
        assert odds.x == chance(board.play(move), Outcome.X_WINS)


@pytest.mark.parametrize("shape", ["7x7:4:misere", "8x7:4:gravity", "15x15:exact", "renju"])
def test_hint_falls_back_on_a_large_board(shape):
    board = Board(Shape.parse(shape))
    found = hint(board, seconds=0.01, seed=1)
    assert found.outcome is None
    assert found.move in board.legal_moves
