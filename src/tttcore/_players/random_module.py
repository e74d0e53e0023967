"""Making a bot repeatable that draws from the `random` module instead of `context.rng`."""

import contextlib
import random
from collections.abc import Iterator


@contextlib.contextmanager
def seeded_from(rng: random.Random) -> Iterator[None]:
    """Seed the module from `rng`, and afterwards give the program its own stream back.

    `rng` moves on only if the module was used, so a bot that merely imports it plays as before.
    """
    programs, before = random.getstate(), rng.getstate()
    random.seed(int(rng.random() * 2**53))
    rng.setstate(before)
    seeded = random.getstate()
    try:
        yield
    finally:
        if random.getstate() != seeded:
            rng.random()
        random.setstate(programs)
