import itertools
import signal

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, which the processes of a test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

collect_ignore = ["benchmarks"]

# These start a browser, a Dask cluster and Sphinx.
SLOW_FIXTURES = {"tab", "client", "built"}


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) or item.get_closest_marker("installs"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def ticking_clock(monkeypatch):
    """Each look at the clock takes a millisecond, so a time limit acts alike on any machine."""
    ticks = itertools.count()
    monkeypatch.setattr("tttcore._base.limits.now", lambda: next(ticks) / 1000)
    return ticks
