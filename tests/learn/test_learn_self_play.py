"""`self_play`, `augment`, and a policy's one batch in `quiz`."""

import numpy as np
import pytest

from tttcore import Board, Rule, Shape, learn, puzzles, quiz

NAMES = ["3x3", "5x3:3:exact", "4x3:3:misere", "5x4:3:gravity", "7x7:5:renju"]
under_every_rule = pytest.mark.parametrize("shape", list(map(Shape.parse, NAMES)), ids=NAMES)


def action_count(shape):
    return shape.width * (1 if shape.rule is Rule.GRAVITY else shape.height)


def legal_actions(board):
    return {(move - 1) % action_count(board.shape): move for move in board.legal_moves}


def blank(shape, batches=None):
    def network(seen):
        if batches is not None:
            batches.append(seen)
        return np.zeros((len(seen), action_count(shape))), np.zeros(len(seen))

    return network


def board_of(observation, shape):
    mine, theirs = observation.reshape(-1, 2).T
    marks = "XO" if mine.sum() == theirs.sum() else "OX"
    cells = np.where(mine, marks[0], np.where(theirs, marks[1], "."))
    return Board.parse("/".join(map("".join, cells.reshape(shape.height, -1))), shape=shape)


@under_every_rule
@pytest.mark.parametrize("seed", range(3))
def test_the_rows_are_a_legal_game_and_its_result(shape, seed):
    batches = []
    seen, policies, values = learn.self_play(
        blank(shape, batches), shape, games=1, simulations=8, seed=seed
    )
    assert (seen.dtype, policies.dtype, values.dtype) == (np.int8, np.float32, np.float32)
    assert policies.sum(axis=1) == pytest.approx(1)
    boards = [board_of(one, shape) for one in seen]
    assert boards[0] == Board(shape)
    for ply, (board, policy) in enumerate(zip(boards, policies, strict=True)):
        tried = [board.play(legal_actions(board)[action]) for action in np.flatnonzero(policy)]
        if board != boards[-1]:
            assert boards[ply + 1] in tried
    ends = [one.outcome.winner for one in tried if one.is_over]
    assert values[-1] in [{None: 0, boards[-1].turn: 1}.get(winner, -1) for winner in ends]
    assert (values[1:] == -values[:-1]).all()
    assert not any(board_of(one, shape).is_over for [one] in batches)


def test_each_step_is_one_batch_from_all_the_games():
    shape, batches = Shape.parse("connect4"), []
    seen, _, values = learn.self_play(blank(shape, batches), shape, games=6, simulations=9, seed=1)
    plies = seen.sum(axis=(1, 2, 3))
    assert [len(batch) for batch in batches[:30]] == [6] * 30
    assert len(batches) <= (1 + 9) * (plies.max() + 1)
    # Each game's rows have its own result, so X's add up to the opposite of O's.
    assert values[plies == 0].tolist() == (-values[plies == 1]).tolist()
    assert len({one.tobytes() for one in seen[plies == 4]}) > 3


def test_a_seed_repeats_the_games():
    first, again, other = (
        learn.self_play(blank(Shape()), Shape(), games=4, simulations=9, seed=seed)
        for seed in (1, 1, 2)
    )
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first[0], other[0])


def test_the_search_follows_the_logits_with_noise_at_the_root():
    def network(seen):
        return np.tile([0, 9, 0, 0, 0, 0, -np.inf], (len(seen), 1)), np.zeros((len(seen), 1))

    _, policies, _ = learn.self_play(network, Shape.parse("connect4"), games=8, seed=1)
    assert (policies[:8, 1] > 0.7).all()
    assert (policies[:8, 1] < 0.9).all()
    assert len({one.tobytes() for one in policies[:8]}) > 4


def test_the_search_follows_the_values():
    def network(seen):
        corner = seen[:, -1, -1]
        return np.zeros((len(seen), 7)), 0.8 * (corner[:, 0] - corner[:, 1])

    _, policies, _ = learn.self_play(network, Shape.parse("connect4"), games=3, seed=1)
    assert policies[:3].argmax(axis=1).tolist() == [6] * 3


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (np.zeros((2, 9)), TypeError, r"must return \(logits, values\)"),
        ((np.zeros((2, 8)), [0, 0]), ValueError, r"\(2, 8\) and \(2,\), but \(2, 9\)"),
        ((np.zeros((2, 9)), [0]), ValueError, r"\(2, 9\) and \(1,\), but"),
        ((np.full((2, 9), np.nan), [0, 0]), ValueError, "finite logits"),
        ((np.zeros((2, 9)), [0, 2]), ValueError, "from -1 to 1"),
        ((np.zeros((2, 9)), [0, np.nan]), ValueError, "from -1 to 1"),
    ],
)
def test_a_wrong_answer_is_named(answer, error, message):
    with pytest.raises(error, match=message):
        learn.self_play(lambda _: answer, Shape(), games=2)


def test_an_authors_error_keeps_its_traceback():
    def mine(_):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        learn.self_play(mine, Shape(), games=1)
    assert caught.traceback[-1].name == "mine"


@under_every_rule
def test_augment_agrees_with_transformed_boards(shape):
    samples = learn.self_play(blank(shape), shape, games=1, simulations=8, seed=1)
    augmented, actions = zip(*learn.augment(*samples, shape), strict=True), action_count(shape)
    for symmetry in shape.symmetries:
        for observation, policy, value in zip(*samples, strict=True):
            board = board_of(observation, shape)
            new_observation, new_policy, new_value = next(augmented)
            assert np.array_equal(new_observation, learn.encode(board.transformed(symmetry)))
            assert new_value == value
            for action, move in legal_actions(board).items():
                assert new_policy[(symmetry[move - 1] - 1) % actions] == policy[action]
    assert next(augmented, None) is None


def test_augment_names_arrays_of_another_shape():
    with pytest.raises(ValueError, match=r"expected the shapes \(\(1, 3, 4, 2\), \(1, 12\)\)"):
        learn.augment([learn.encode(Board())], [[0] * 9], [0], Shape(4, 3, 3))


def test_a_quiz_asks_a_policy_once_and_keeps_no_old_answers():
    found, sizes, scores = puzzles(count=6, seed=1), [], np.arange(9)

    def policy(seen):
        sizes.append(len(seen))
        return np.tile(scores, (len(seen), 1))

    strategy = learn.as_strategy(policy, name="last", greedy=True)
    assert quiz(strategy, found).answers == tuple(one.board.legal_moves[-1] for one in found)
    assert sizes == [6]
    scores *= -1
    assert strategy.choose(found[0].board) == found[0].board.legal_moves[0]


def test_a_quiz_takes_a_policy_that_answers_only_one_position_at_a_time():
    found = puzzles(count=5, seed=1)
    strategy = learn.as_strategy(lambda _: [range(9)], name="last", greedy=True)
    assert quiz(strategy, found).answers == tuple(one.board.legal_moves[-1] for one in found)
