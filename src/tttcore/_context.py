"""Randomness and time, as they are passed to a strategy or estimator."""

import copy
import random
import time

import attrs

from tttcore._errors import check_type
from tttcore._numbers import check_seconds


@attrs.frozen(kw_only=True)
class Context:
    """A random stream and a time budget.

    The stream runs on from one decision to the next. The budget of `seconds` starts again with
    each decision; a strategy that hands its context to another one shares its own budget.
    """

    seed: int | None = None
    seconds: float | None = None
    rng: random.Random = attrs.field(init=False, eq=False, repr=False)
    _started: float = attrs.field(init=False, eq=False, repr=False, factory=time.perf_counter)
    _deciding: bool = attrs.field(init=False, eq=False, repr=False, default=False)

    def __attrs_post_init__(self) -> None:
        check_seconds(self.seconds)
        object.__setattr__(self, "rng", random.Random(self.seed))

    def expired(self) -> bool:
        """Whether the time budget is used up. Without one, never."""
        return has_used(self, 1)


def has_used(context: Context, share: float) -> bool:
    """Whether this share of the time budget is gone."""
    budget = context.seconds
    return budget is not None and time.perf_counter() - context._started >= share * budget


def for_decision(context: Context | None) -> Context:
    """The context for one decision: the same stream, with the clock started now."""
    if context is None:
        return Context()
    check_type(context, Context, "a Context, such as Context(seed=1)")
    if context.seconds is None or context._deciding:
        return context
    started = copy.copy(context)
    object.__setattr__(started, "_started", time.perf_counter())
    object.__setattr__(started, "_deciding", True)
    return started
