import itertools
import signal

import hypothesis
import pytest

from tttcore._base import limits
from tttcore._base.builds import why_not_compiled
from tttcore._base.limits import Limit

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, which the processes of a test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

collect_ignore = ["benchmarks"]

# These start a browser, a Dask cluster and Sphinx.
SLOW_FIXTURES = {"tab", "client", "built"}


def pytest_report_header():
    why = why_not_compiled()
    return f"searches: not compiled ({why})" if why else "searches: compiled"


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


@pytest.fixture
def nodes_take_time(monkeypatch):
    """Each 200 nodes cost a look at the clock, which a compiled search seldom takes itself."""
    spend = Limit.spend

    def spend_and_look(limit, nodes=1):
        for _ in range(int(min(nodes, 4096)) // 200):
            limits.now()
        spend(limit, nodes)

    monkeypatch.setattr(Limit, "spend", spend_and_look)
