"""A policy on arrays as a strategy."""

import contextlib
import functools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tttcore._base.errors import brief
from tttcore._model.board import Board
from tttcore._players.faults import Fault
from tttcore._players.strategy import Strategy, with_source
from tttcore.learn._arrays import Observations, action_count, actions_of, as_array, encode
from tttcore.rules import Rule
from tttcore.rules._shape import Shape, check_shape

Policy = Callable[[Observations], ArrayLike]


def as_strategy(
    policy: Policy,
    *,
    name: str,
    greedy: bool = False,
    shape: Shape | None = None,
    summary: str = "",
) -> Strategy:
    """An exact strategy called `name`, which can be played, graded, proved and exported.

    `policy(observations)` takes (positions, height, width, 2) and returns a row of weights for
    each position, one for each action. Those of illegal actions are ignored. The others are
    relative chances; or, if `greedy`, any scores, and it plays the highest, ties included. With
    `shape`, the strategy supports only that one, and its rule; without, any shape under
    `Rule.FREESTYLE`. `summary` describes it in lists.

    >>> leftmost = as_strategy(lambda seen: [[2, 0, 0, 1, 0, 0, 1, 0, 0]], name="leftmost")
    >>> leftmost.distribution(Board.parse("X../.../..."))
    {4: Fraction(1, 2), 7: Fraction(1, 2)}
    """
    if not callable(policy):
        raise TypeError(f"expected a function from observations to weights, not {brief(policy)}")
    if shape is not None:
        check_shape(shape)
    batched = _Batched(policy)
    strategy = Strategy.exact(
        functools.partial(_highest if greedy else _weighted, batched),
        name=name,
        summary=summary,
        supports=None if shape is None else functools.partial(operator.eq, shape),
        rules=[Rule.FREESTYLE if shape is None else shape.rule],
    )
    return with_source(strategy, attrs.evolve(strategy._source, in_batch=batched.in_batch))


class _Batched:
    """A policy that can be asked about many boards before they come up."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._rows = policy, dict[Board, Any]()

    @contextlib.contextmanager
    def in_batch(self, boards: list[Board]) -> Iterator[None]:
        # If this fails, each board is asked alone, and gets its own error.
        with contextlib.suppress(Exception):
            if boards:
                rows = _as_array(self._policy(np.array([encode(board) for board in boards])))
                self._rows = dict(zip(boards, rows[:, np.newaxis], strict=True))
        try:
            yield
        finally:
            self._rows = {}

    def answer(self, board: Board) -> Any:
        return self._rows[board] if board in self._rows else self._policy(encode(board)[np.newaxis])


def _highest(policy: _Batched, board: Board) -> list[int]:
    scores = _scores(policy, board)
    highest = max(scores.values())
    return [move for move, score in scores.items() if score == highest]


def _weighted(policy: _Batched, board: Board) -> dict[int, float]:
    weights = _scores(policy, board)
    for move, weight in weights.items():
        if not 0 <= weight < math.inf:
            raise Fault(
                f"its policy gave action {actions_of(board)[move]} the weight {weight!s}, "
                "but a weight is finite and not negative; "
                "for values or logits, pass greedy=True or take a softmax"
            )
    if not any(weights.values()):
        raise Fault(
            "its policy gave every legal action the weight 0; "
            "leave out the taken cells before a softmax, or pass greedy=True"
        )
    return weights


def _scores(policy: _Batched, board: Board) -> dict[int, Any]:
    """What the policy makes of each legal move, as Python's own numbers."""
    answer = policy.answer(board)
    rows, due = _as_array(answer), (1, action_count(board.shape))
    if rows.shape != due:
        given = f"the shape {rows.shape}" if rows.ndim else brief(answer)
        raise Fault(
            f"its policy returned {given}, but the shape {due} was due: "
            "a row for each position, and a column for each action"
        )
    if rows.dtype.kind not in "biufO":
        raise Fault(f"its policy returned {rows.dtype.name} values, not real numbers")
    # A float32 stays one, to count as it is written: as a Python float, 0.1 would be 0.10000000149.
    row = rows[0] if rows.dtype == np.float32 or rows.dtype == np.float16 else rows[0].tolist()
    actions = actions_of(board)
    for action in actions.values():
        if row[action] != row[action]:
            raise Fault(f"its policy gave action {action} the weight NaN")
    return {move: row[action] for move, action in actions.items()}


def _as_array(answer: Any) -> NDArray[Any]:
    if isinstance(answer, tuple) and len(answer) > 1:  # as from a network with a value head
        raise Fault(
            f"its policy returned a tuple of {len(answer)}, but one array was due: "
            "return only the part that has a number for each action"
        )
    return as_array(answer)
