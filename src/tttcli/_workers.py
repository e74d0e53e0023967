"""A process pool that can be sent any strategy the command line can name."""

import contextlib
import copyreg
import functools
import multiprocessing
import signal
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor

from tttcli._catalog import Catalog, PluginChoice
from tttcore import PluginError, Shape, Strategy


@contextlib.contextmanager
def worker_pool(
    jobs: int, plugins: PluginChoice, shape: Shape, specs: Mapping[str, str]
) -> Iterator[Executor]:
    """`specs` says, by strategy name, what was typed to get that strategy.

    A lambda, or a function from a `--plugin` file, cannot be pickled. So while the pool is open a
    strategy travels as what was typed, and each worker loads the same plugins to look it up.
    """
    copyreg.pickle(Strategy, lambda one: (_look_up, (plugins, shape, specs[one.name])))
    # Spawned everywhere, so that what works on Linux also works on macOS and Windows.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException as error:
        for worker in multiprocessing.active_children():  # do not wait for games in progress
            worker.terminate()
        if isinstance(error, BrokenExecutor):
            raise PluginError("a worker process died; run without --jobs to see why") from None
        raise
    finally:
        pool.shutdown()
        del copyreg.dispatch_table[Strategy]


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    sys.stdout = sys.stderr


_catalog = functools.cache(Catalog)


@functools.cache
def _look_up(plugins: PluginChoice, shape: Shape, spec: str) -> Strategy:
    return _catalog(plugins).strategy(spec, shape, ())
