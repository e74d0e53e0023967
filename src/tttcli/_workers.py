"""Worker processes that can be sent any strategy the command line can name."""

import contextlib
import copyreg
import functools
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from typing import Any, TypeVar

from tttcli._catalog import Catalog, PluginChoice
from tttcore import PluginError, Shape, Strategy

T = TypeVar("T")


@contextlib.contextmanager
def worker_pool(
    jobs: int, plugins: PluginChoice, shape: Shape, specs: Mapping[str, str]
) -> Iterator[Executor]:
    """`specs` says, by strategy name, what was typed to get that strategy.

    A lambda, or a function from a `--plugin` file, cannot be pickled. So while the pool is open a
    strategy travels as what was typed, and each worker loads the same plugins to look it up.
    """
    copyreg.pickle(Strategy, lambda one: (_look_up, (plugins, shape, specs[one.name])))
    workers = _Workers(jobs)
    try:
        yield workers
    finally:
        workers.stop()
        del copyreg.dispatch_table[Strategy]


class _Workers(Executor):
    """Each thread minds one process. In one shared pool, a crash would lose every task."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._processes: dict[int, ProcessPoolExecutor] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._threads.submit(self._run, functools.partial(fn, *args, **kwargs))

    def stop(self) -> None:
        """End at once, without waiting for the games in progress."""
        with self._lock:
            self._stopped = True
            for process in multiprocessing.active_children():
                process.terminate()
        self._threads.shutdown(cancel_futures=True)
        for pool in self._processes.values():
            pool.shutdown()

    def _run(self, call: Callable[[], T]) -> T:
        thread = threading.get_ident()
        try:
            with self._lock:
                if self._stopped:
                    raise PluginError("the workers have been stopped")
                if thread not in self._processes:
                    self._processes[thread] = _new_process()
                future = self._processes[thread].submit(call)
            return future.result()
        except BrokenExecutor:
            self._processes.pop(thread).shutdown()
            raise PluginError("its worker process died") from None


def _new_process() -> ProcessPoolExecutor:
    # Spawned everywhere, so that what works on Linux also works on macOS and Windows.
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker)
    if sys.platform != "win32":  # the worker inherits this, so Ctrl-C cannot hit it while it starts
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    return pool


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    sys.stdout = sys.stderr


_catalog = functools.cache(Catalog)


@functools.cache
def _look_up(plugins: PluginChoice, shape: Shape, spec: str) -> Strategy:
    return _catalog(plugins).strategy(spec, shape, ())
