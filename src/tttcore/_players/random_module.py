"""Making a bot repeatable that draws from the `random` module instead of `context.rng`."""

import contextlib
import random
from collections.abc import Iterator


@contextlib.contextmanager
def seeded_from(rng: random.Random) -> Iterator[None]:
    """Seed the module with a draw from `rng`, and afterwards give the program its stream back."""
    programs = random.getstate()
    random.seed(int(rng.random() * 2**53))
    try:
        yield
    finally:
        random.setstate(programs)


@contextlib.contextmanager
def seeded_if_used(rng: random.Random) -> Iterator[None]:
    """The same, but slower: `rng` moves on only if the module is used.

    This keeps the seeded games of a bot that imports the module but draws from `rng`.
    """
    before = rng.getstate()
    with seeded_from(rng):
        rng.setstate(before)
        seeded = random.getstate()
        yield
        if random.getstate() != seeded:
            rng.random()
