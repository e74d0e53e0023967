"""The pools behind `jobs`: of threads, or of processes that end with us."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from tttcore._base import streams

if sys.platform == "win32":
    from tttcore._remote.windows_job import die_with
else:
    from tttcore._remote.supervisor import die_with_parent

T = TypeVar("T")


@contextlib.contextmanager
def worker_threads(jobs: int) -> Iterator[Executor]:
    """A pool that drops the tasks that have not begun, on the way out."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def worker_processes(jobs: int) -> Iterator[Executor]:
    """A pool that is killed on the way out, without waiting for the games in progress."""
    import loky  # type: ignore[import-untyped]  # slow to load

    pool = loky.ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield _DeafToCtrlC(pool)
    finally:
        pool.shutdown(kill_workers=True)


class _DeafToCtrlC(Executor):
    """Workers start during `submit`. They inherit a block on Ctrl-C, which is ours to answer."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if sys.platform == "win32":
            return self._pool.submit(fn, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._pool.submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(owner: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.close(streams.take_output())  # what a strategy prints must not get into a result
    sys.stdout = sys.stderr
    if sys.platform == "win32":
        die_with(owner)
    else:
        die_with_parent()  # on Linux, even if a strategy never lets the thread below run
        threading.Thread(target=_watch, args=(owner,), daemon=True).start()


def _watch(owner: int) -> None:
    while os.getppid() == owner:
        time.sleep(0.2)
    os._exit(1)
