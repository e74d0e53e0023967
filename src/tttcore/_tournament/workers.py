"""A run's tasks, and the workers that do them: this thread, or an executor."""

import contextlib
import functools
import os
import queue
import signal
import sys
import textwrap
import threading
import time
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import attrs

from tttcore._base import limits, streams
from tttcore._base.errors import TTTError, check_has_processes
from tttcore._base.numbers import positive
from tttcore._model.odds import Odds
from tttcore._players.connection import Connection, TimeControl
from tttcore._players.faults import Fault, could_not_run, fault_in, is_plugin_fault
from tttcore._players.strategy import Strategy, connect
from tttcore._remote.loader import Loader
from tttcore._remote.pool import ConnectionPool
from tttcore._remote.python_player import in_own_process
from tttcore._tournament.settings import PlayedGame
from tttcore.rules import Shape

if sys.platform == "win32":
    from tttcore._remote.windows_job import die_with
else:
    from tttcore._remote.supervisor import die_with_parent

_AT_RISK_SECONDS = 2.0
_MACHINE = os.urandom(8)  # process ids repeat from one machine to the next


@attrs.define
class Entrant:
    """A player of a run, from which any worker can open a connection."""

    name: str
    strategy: Strategy | Loader | Fault
    """A worker in another process gets a loader, or the reason why there is none."""
    shape: Shape
    time_control: TimeControl | None
    _sent: Loader | Fault | None = None

    def open(self, *, apart: bool = False) -> Connection:
        """Connect to the player. With `apart`, it gets a process of its own."""
        try:
            if isinstance(self.strategy, Fault):
                raise self.strategy
            strategy = self.strategy() if isinstance(self.strategy, Loader) else self.strategy
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
            raise could_not_run(self.name, error) from None
        if apart or self.time_control:
            strategy = in_own_process(strategy, isolated=self.time_control is not None)
        try:
            return connect(strategy, self.shape, self.time_control)
        except Fault as fault:
            fault.culprit = self.name  # a student's strategy was made under another name
            raise

    def __reduce__(self) -> tuple[object, ...]:
        if self._sent is None and isinstance(strategy := self.strategy, Strategy):
            try:
                if self.time_control:  # then the worker must not run any of its code either
                    strategy = in_own_process(strategy, isolated=True)
                self._sent = Loader.of(strategy)
            except Fault as fault:
                self._sent = fault
        return Entrant, (self.name, self._sent or self.strategy, self.shape, self.time_control)


@attrs.define
class Report:
    """What came of a task."""

    games: list[PlayedGame] = attrs.Factory(list)
    odds: Odds | None = None
    refusal: TTTError | None = None
    """Why a player does not take the shape."""
    failure: tuple[str, str] | None = None
    """The name of a player that must drop out, and why."""
    output: dict[str, str] = attrs.Factory(dict)
    """What each player printed."""
    seconds: float = 0.0
    worker: object = None
    """The same for tasks that ran on the same thread."""


class Task(NamedTuple):
    """A call of `work` with a connection to each of `entrants`, borrowed from `pool`."""

    work: Callable[..., Report]
    entrants: tuple[Entrant, ...]
    pool: ConnectionPool

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.entrants)


def _run(task: Task, *, apart: bool = False) -> Report:
    """Do the task here. A fault that its work does not catch makes the culprit drop out."""
    started = limits.now()
    wanted = [(one.name, functools.partial(one.open, apart=apart)) for one in task.entrants]
    output = {}
    try:
        with task.pool.lend(*wanted) as players:
            try:
                report = task.work(*players)
            finally:
                output = {one.name: one.take_output() for one in players}
    except Fault as fault:
        report = Report(failure=(fault.culprit, fault.message))
    report.output = output
    report.seconds = limits.now() - started
    report.worker = _MACHINE, os.getpid(), threading.get_ident()
    return report


class Workers:
    """Uses `executor`, or else `jobs` threads or processes. It runs a dead worker's task again."""

    def __init__(self, executor: Executor | None, jobs: int, *, use_threads: bool) -> None:
        self._executor, self._jobs = executor, positive(jobs, "jobs")
        if executor is not None and self._jobs > 1:
            raise ValueError("pass jobs or an executor, not both")
        if self._jobs > 1:
            check_has_processes("more than one job")
        self._new_executor = ThreadPoolExecutor if use_threads else _WorkerProcesses
        self._own_executor: Executor | None = None
        self._workers_seen = set[object]()
        self._at_risk = set[Future[Report]]()  # under way when a worker died
        self.is_parallel = executor is not None or self._jobs > 1
        self.first_error: str | None = None
        """What first went wrong with a worker."""

    def run(self, tasks: Iterator[Task]) -> Generator[tuple[Task, Report], None, None]:
        """Yields each task with its report. The next is taken only when a worker has room.

        A failure changes which tasks follow, so failures are given in the order of their tasks,
        and after all that were under way. Then the result does not depend on who was quickest.
        """
        if not self.is_parallel:
            yield from ((task, _run(task)) for task in tasks)
            return
        numbered = enumerate(tasks)
        under_way: dict[Future[Report], tuple[int, Task]] = {}
        ended = queue.SimpleQueue[Future[Report]]()
        failed: dict[int, tuple[Task, Report]] = {}
        try:
            while True:
                while not failed and len(under_way) < self._room and (one := next(numbered, None)):
                    future = self._submit(one[1])
                    under_way[future] = one
                    future.add_done_callback(ended.put)
                if under_way:
                    future, report = self._next_report(under_way, ended)
                    number, task = under_way.pop(future)
                    # If the worker died, a process for each player shows which one is to blame.
                    if (report := report or _run(task, apart=True)).failure:
                        failed[number] = task, report
                    else:
                        yield task, report
                elif failed:
                    yield from (failed.pop(number) for number in sorted(failed))
                else:
                    return
        finally:
            # Our own executor is about to be killed, and then loky fails on a cancelled future.
            for future in () if self._own_executor else under_way:
                future.cancel()

    def close(self) -> None:
        """End our own executor at once. A caller's executor stays as it is."""
        if self._own_executor:
            self._own_executor.shutdown(cancel_futures=True)

    @property
    def _room(self) -> int:
        """How many tasks may be under way: two for each worker.

        An executor does not give its number of workers, so we count those that have answered.
        """
        expected = self._jobs if self._jobs > 1 else os.cpu_count() or 1
        return 2 * max(expected, len(self._workers_seen))

    def _submit(self, task: Task) -> Future[Report]:
        if self._executor is not None:
            with contextlib.suppress(BrokenExecutor):  # one worker's death can end a whole executor
                return self._executor.submit(_run, task)
        self.close()
        jobs = self._jobs if self._jobs > 1 else self._room // 2
        self._workers_seen.clear()
        self._executor = self._own_executor = self._new_executor(jobs)
        return self._submit(task)

    def _next_report(
        self, under_way: Collection[Future[Report]], ended: queue.SimpleQueue[Future[Report]]
    ) -> tuple[Future[Report], Report | None]:
        """Wait for one of the futures. It has no report if its task was lost with a worker."""
        self._at_risk.intersection_update(under_way)
        future, patience = None, limits.Limit(_AT_RISK_SECONDS if self._at_risk else None)
        while future not in under_way:
            # Dask's executor may never settle the future of a result that died with its worker.
            if patience.is_reached():
                return self._at_risk.pop(), None
            with contextlib.suppress(queue.Empty):
                future = ended.get(timeout=0.1)  # an endless wait can miss Ctrl-C
        assert future is not None
        try:
            report = future.result()
        except BaseException as error:
            if isinstance(error, TTTError) or not is_plugin_fault(error):
                raise
            self.first_error = self.first_error or textwrap.shorten(fault_in(error).what, 200)
            self._at_risk.update(under_way)
            return future, None
        self._workers_seen.add(report.worker)
        return future, report


class _WorkerProcesses(Executor):
    """A pool that is killed when it shuts down, without waiting for the games in progress."""

    def __init__(self, jobs: int) -> None:
        import loky  # type: ignore[import-untyped]  # slow to load

        self._pool = loky.ProcessPoolExecutor(
            jobs, initializer=_start_worker, initargs=(os.getpid(),)
        )

    def submit(self, fn: Callable[..., object], /, *args: Any, **kwargs: Any) -> Any:
        """Blocks Ctrl-C meanwhile. Workers start now and inherit that, so only we get it."""
        if sys.platform == "win32":
            return self._pool.submit(fn, *args, **kwargs)
        from multiprocessing import resource_tracker  # which Pyodide lacks

        resource_tracker.ensure_running()  # loky would start it below, and that unblocks Ctrl-C
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._pool.submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.shutdown(kill_workers=True)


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
