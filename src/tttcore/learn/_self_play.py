"""Games of a network against itself, by tree search, as arrays to train it on."""

from __future__ import annotations  # or `help` would spell out ArrayLike

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tttcore._base.errors import brief, check_type
from tttcore._base.limits import Limit
from tttcore._base.numbers import as_seed, positive
from tttcore._model.board import Board, position_of
from tttcore._search.mcts import TreeSearch
from tttcore._search.state import state_of
from tttcore.learn._arrays import Observations, action_count, action_mask, as_array, encode
from tttcore.rules import Shape
from tttcore.rules._marks import points
from tttcore.rules._shape import check_shape

Floats = NDArray[np.float32]
Samples = tuple[Observations, Floats, Floats]
Network = Callable[[Observations], tuple[ArrayLike, ArrayLike]]

_NOISE_SHARE, _NOISE_TOTAL = 0.25, 10  # Dirichlet noise, whose parameters add up to the second


def self_play(
    network: Network, shape: Shape, *, games: int, simulations: int = 100, seed: int | None = None
) -> Samples:
    """Play `games` on `shape` all at once, and return `(observations, policies, values)`.

    `network(observations)` gets one batch from all the games at each step, and returns
    `(logits, values)`: a row for each position with a number for each action, and the mover's value
    from -1 to 1. Each move has `simulations` of `search.mcts`, with noise at the root. The first
    width + height moves are drawn by their visits, and later ones are the best.

    The result has a row for each move played: the position, each action's share of the visits, and
    the game's result for the mover, which is 1, 0 or -1. Where a proof decides the move, that
    move has the whole share.

    >>> def blank(seen): return np.zeros((len(seen), 9)), np.zeros(len(seen))
    >>> observations, policies, values = self_play(blank, Shape(), games=2, seed=1)
    >>> observations.shape[1:], policies.shape[1:], len(values) == len(policies)
    ((3, 3, 2), (9,), True)
    """
    check_type(network, Callable, "a function of observations")  # type: ignore[arg-type]
    rng, simulations = Random(as_seed(seed)), positive(simulations, "simulations")
    boards, actions = [Board(shape)] * positive(games, "games"), action_count(shape)
    played: list[tuple[int, Board, Floats]] = []
    for ply in range(shape.width * shape.height):
        going = {game: board for game, board in enumerate(boards) if not board.is_over}
        if not going:
            break
        trees = _searched(network, list(going.values()), simulations, rng)
        for (game, board), tree in zip(going.items(), trees, strict=True):
            visits, [best, *_] = tree.visits(), tree.line()
            if tree.is_decided() or visits[best] < max(visits.values()):
                visits = {best: 1}  # a proof overrules the visits
            if ply < shape.width + shape.height:
                [best] = rng.choices(list(visits), list(visits.values()))
            policy = np.zeros(actions, np.float32)
            policy[[index % actions for index in visits]] = list(visits.values())
            played.append((game, board, policy / policy.sum()))
            boards[game] = board.play(best + 1)
    outcomes: list[Any] = [board.outcome for board in boards]
    return (
        np.array([encode(board) for _, board, _ in played]),
        np.array([policy for _, _, policy in played]),
        np.array([points(outcomes[game], board.turn) for game, board, _ in played], np.float32),
    )


def _searched(
    network: Network, boards: list[Board], simulations: int, rng: Random
) -> list[TreeSearch]:
    trees = [TreeSearch(state_of(position_of(one)), rng, Limit(), simulations) for one in boards]
    shape, waiting, is_root = boards[0].shape, trees, True
    while waiting := [tree for tree in waiting if tree.next_leaf()]:
        seen = np.empty((len(waiting), shape.height, shape.width, 2), np.int8)
        for row, tree in enumerate(waiting):
            tree.state.encode(seen, row)
        logits, values = _checked(network(seen), len(seen), action_count(shape))
        if is_root:
            logits = np.where([action_mask(board) for board in boards], logits, -np.inf)
        priors = np.exp(logits - logits.max(axis=1, keepdims=True), order="C")
        if is_root:
            noise = np.random.default_rng(rng.getrandbits(64))
            for prior, legal in zip(priors, np.isfinite(logits), strict=True):
                extra = noise.dirichlet([_NOISE_TOTAL / legal.sum()] * legal.sum())
                prior[legal] += extra * prior.sum() * _NOISE_SHARE / (1 - _NOISE_SHARE)
        for tree, prior, value in zip(waiting, priors.view(np.uint8), values.tolist(), strict=True):
            tree.expand(prior, value)
        is_root = False
    return trees


def _checked(answer: Any, count: int, actions: int) -> tuple[NDArray[Any], NDArray[Any]]:
    if not (isinstance(answer, tuple | list) and len(answer) == 2):
        raise TypeError(f"the network must return (logits, values), not {brief(answer)}")
    logits, values = (as_array(one).astype(np.float64) for one in answer)
    if logits.shape != (count, actions) or values.shape not in ((count,), (count, 1)):
        raise ValueError(
            f"the network returned the shapes {logits.shape} and {values.shape}, but "
            f"{(count, actions)} and {(count,)} were due: logits for each action, and a value"
        )
    if not np.isfinite(logits.max(axis=1)).all():
        raise ValueError("the network must return finite logits, but a row's highest is not")
    if len(wrong := values[~(abs(values) <= 1)]):
        raise ValueError(f"the network must return values from -1 to 1, not {wrong[0]}")
    return np.maximum(logits, -1e30), values.ravel()


def augment(
    observations: ArrayLike, policies: ArrayLike, values: ArrayLike, shape: Shape
) -> Samples:
    """`observations`, `policies` and `values` with every rotation and reflection of `shape`.

    >>> [len(one) for one in augment([encode(Board())], [[1 / 9] * 9], [0], Shape())]
    [8, 8, 8]
    """
    check_shape(shape)
    seen, policies, values = np.asarray(observations), np.asarray(policies), np.atleast_1d(values)
    count, actions = len(values), action_count(shape)
    due = (count, shape.height, shape.width, 2), (count, actions)
    if (seen.shape, policies.shape) != due:
        raise ValueError(f"expected the shapes {due}, not {(seen.shape, policies.shape)}")
    orders = np.argsort(shape.symmetries)  # for each cell, the index of the one that goes there
    cells = seen.reshape(count, orders.shape[1], 2)
    return (
        np.concatenate([cells[:, order].reshape(seen.shape) for order in orders]),
        np.concatenate([policies[:, order[:actions] % actions] for order in orders]),
        np.concatenate([values] * len(orders)),
    )
