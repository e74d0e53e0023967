"""`verify` and `grade` for bots that show one move at a time."""

import functools
import pickle
from collections import Counter

import pytest

import tttcore
from tttcore import Board, Mark, NotExactError, Strategy, grade, verify
from tttcore._judging.answers import Task, answers_to, asking
from tttcore._judging.grade import grade_of
from tttcore._judging.verify import verdicts_of

LATE = Board.parse("X../.O./...")


@functools.cache
def best(board):
    return tttcore.solve(board).move


def counted(choose):
    """A strategy, and how often it has been asked in each position."""
    calls = Counter()

    def fn(board, context):
        calls[board] += 1
        return choose(board, context.rng)

    return Strategy.sampled(fn, name="bot"), calls


def anywhere(board, rng):
    return rng.choice(board.legal_moves)


def test_a_steady_bot_is_asked_twice_for_a_grade_and_both_verdicts():
    bot, calls = counted(lambda board, _: best(board))
    with asking(bot, Task(Board(), samples=20), None) as questions:
        answers = answers_to(questions)
        result = grade_of(answers, None)
        verdicts = [verdicts_of(answers, mark)[mark] for mark in Mark]
    assert Counter(calls.values()) == {2: 4520}
    assert (result.exploitability, result.optimal_share, result.samples) == (0, 1, 2)
    assert [(one.unbeatable, one.samples) for one in verdicts] == [(True, 2)] * 2


def test_a_random_first_move_is_asked_more_only_there():
    bot, calls = counted(lambda b, rng: anywhere(b, rng) if b == Board() else best(b))
    verdict = verify(bot, samples=20)
    assert (verdict.unbeatable, verdict.samples) == (True, 20)
    assert calls.pop(Board()) == 20
    assert set(calls.values()) == {2}


def test_later_variation_is_asked_more_everywhere():
    bot, calls = counted(lambda b, rng: anywhere(b, rng) if len(b.legal_moves) == 2 else best(b))
    assert grade(bot, start=LATE, samples=7).samples == 7
    assert set(calls.values()) == {7}


@pytest.mark.parametrize("seed", range(5))
def test_one_blunder_in_200_moves_is_found_and_real(seed):
    played = set()

    def choose(board, rng):
        move = anywhere(board, rng) if rng.random() < 1 / 200 else best(board)
        played.add((board, move))
        return move

    game = verify(counted(choose)[0], samples=20, seed=seed).counterexample
    board, loser = game.start, game.board.outcome.winner.opponent
    for move in game.moves:
        assert board.turn is not loser or (board, move) in played
        board = board.play(move)


def test_variation_outside_its_own_games_raises_the_count():
    bot, calls = counted(lambda b, rng: anywhere(b, rng) if str(b).startswith("O") else best(b))
    assert best(Board()) == 1
    assert verify(bot, mark=Mark.X, samples=5).samples == 5
    assert calls[Board()] == 5


def test_a_crash_outside_its_own_games_does_not_spoil_a_verdict():
    bot, _ = counted(lambda board, _: 0 if str(board).startswith("O") else best(board))
    assert verify(bot, mark=Mark.X, samples=5)


def test_the_weights_are_the_counts():
    start = Board.parse("XX./OO./...")
    moves = iter([3, 9, 3, 3])
    bot, _ = counted(lambda board, _: next(moves) if board == start else best(board))
    [mistake] = grade(bot, mark=Mark.X, start=start, samples=4).mistakes
    assert (mistake.move, mistake.chance) == (9, 0.25)


def test_the_seed_alone_decides_the_result():
    bot, _ = counted(anywhere)
    first, again, other = (grade(bot, start=LATE, samples=3, seed=seed) for seed in (None, None, 1))
    assert first == again != other
    assert pickle.loads(pickle.dumps(first)).samples == tttcore.as_json(first)["samples"] == 3


@pytest.mark.parametrize("examine", [verify, grade])
def test_samples_are_needed_checked_and_ignored_if_exact(examine):
    bot, _ = counted(anywhere)
    with pytest.raises(NotExactError, match="samples=N"):
        examine(bot)
    with pytest.raises(ValueError, match="samples must be"):
        examine(bot, samples=0)
    assert examine(bot, start=LATE, samples=1).samples == 1
    exact = Strategy.exact(lambda board: [best(board)], name="exact")
    assert examine(exact, start=LATE, samples=5).samples is None


@pytest.mark.parametrize("examine", [verify, grade])
def test_progress_rises_and_is_complete_only_at_the_end(examine):
    (bot, calls), reports = counted(anywhere), []
    examine(bot, start=LATE, samples=3, progress=lambda *report: reports.append(report))
    *during, last = reports
    assert [done for done, _ in during] == list(range(1, calls.total() + 1))
    assert all(done < total for done, total in during)
    assert last[0] == last[1]


def test_ctrl_c_says_where_the_bot_was():
    def stuck(board):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        verify(Strategy.exact(stuck, name="stuck"), start=LATE)
    place = f"{__file__}, line {stuck.__code__.co_firstlineno + 1}"
    assert caught.value.__notes__ == [f"strategy 'stuck' was choosing a move on {LATE} ({place})"]
