"""Randomness and time, as they are passed to a strategy or estimator."""

import contextlib
import random
from collections.abc import Iterator

import attrs

from tttcore._base import limits
from tttcore._base.errors import check_type
from tttcore._base.numbers import as_seconds, as_seed
from tttcore._base.pickling import pickled_in


@pickled_in("tttcore", state=("rng", "_started", "_deciding"))
@attrs.frozen(kw_only=True)
class Context:
    """A random stream, `rng`, that `seed` makes repeatable, and a time budget.

    The stream runs on from one decision to the next. The budget of `seconds` starts again with
    each decision; a strategy that hands its context to another one shares its own budget.
    `clock` is what the player had left for the whole game when this decision began, or None.
    """

    seed: int | None = attrs.field(default=None, converter=as_seed)
    seconds: float | None = attrs.field(default=None, converter=as_seconds)
    clock: float | None = attrs.field(default=None, converter=as_seconds)
    rng: random.Random = attrs.field(init=False, eq=False, repr=False)
    _started: float = attrs.field(init=False, eq=False, repr=False)
    _deciding: bool = attrs.field(init=False, eq=False, repr=False, default=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "rng", random.Random(self.seed))
        object.__setattr__(self, "_started", limits.now())

    @property
    def seconds_left(self) -> float | None:
        """What remains of the time budget for this decision, or None if there is no budget."""
        return (
            None if self.seconds is None else max(0.0, self._started + self.seconds - limits.now())
        )

    def expired(self) -> bool:
        """Whether the time budget is used up. Without one, never."""
        return self.seconds_left == 0


def for_decision(context: Context | None) -> Context:
    """The context for one decision: the same stream, with the clock started now."""
    if context is None:
        return Context()
    check_type(context, Context, "a Context, such as Context(seed=1)")
    if context.seconds is None or context._deciding:
        return context
    return with_budget(context, context.seconds)


def with_budget(context: Context, seconds: float | None, clock: float | None = None) -> Context:
    """A context on the same stream, for one decision that has `seconds` from now."""
    clock = context.clock if clock is None else clock
    started = object.__new__(Context)  # the constructor would seed a stream, only to drop it
    fields = {"seed": context.seed, "seconds": seconds, "clock": clock, "rng": context.rng}
    for name, value in {**fields, "_started": limits.now(), "_deciding": True}.items():
        object.__setattr__(started, name, value)
    return started


@contextlib.contextmanager
def seeded_from(rng: random.Random) -> Iterator[None]:
    """Seed the `random` module with a draw from `rng`, and restore its state afterwards."""
    programs = random.getstate()
    random.seed(int(rng.random() * 2**53))
    try:
        yield
    finally:
        random.setstate(programs)
