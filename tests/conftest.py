import itertools

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

collect_ignore = ["benchmarks"]


@pytest.fixture
def ticking_clock(monkeypatch):
    """Each look at the clock takes a millisecond, so a time limit acts alike on any machine."""
    ticks = itertools.count()
    monkeypatch.setattr("tttcore._base.limits.now", lambda: next(ticks) / 1000)
    return ticks
