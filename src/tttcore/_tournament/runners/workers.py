"""Running tasks: on this thread, on a pool of our own, or on the caller's executor."""

import contextlib
import os
import queue
import textwrap
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import TypeVar

from tttcore._base.errors import TTTError, check_has_processes
from tttcore._base.numbers import positive
from tttcore._players.faults import fault_in, is_plugin_fault
from tttcore._tournament.runners.tasks import Report, Task

T = TypeVar("T", bound=Task)

_AT_RISK_SECONDS = 2.0


class Workers:
    """Uses `executor`, or else `new_pool(jobs)`. A task whose worker dies goes to `run_again`."""

    def __init__(
        self,
        executor: Executor | None,
        jobs: int,
        new_pool: Callable[[int], contextlib.AbstractContextManager[Executor]],
        run_again: Callable[[Task], Report],
    ) -> None:
        self._executor, self._jobs = executor, positive(jobs, "jobs")
        if executor is not None and self._jobs > 1:
            raise ValueError("pass jobs or an executor, not both")
        if self._jobs > 1:
            check_has_processes("more than one job")
        self._new_pool, self._run_again = new_pool, run_again
        self._own_pool, self._has_own_pool = contextlib.ExitStack(), False
        self._workers_seen = set[object]()
        self._at_risk = set[Future[Report]]()  # under way when a worker died
        self.is_parallel = executor is not None or self._jobs > 1
        self.first_fault: str | None = None
        """What first went wrong with a worker."""

    def run(self, tasks: Iterator[T]) -> Generator[tuple[T, Report], None, None]:
        """Each task as it ends. The next is drawn only when there is room for it.

        A failure changes which tasks follow, so failures are given in the order of their tasks,
        and after all that were under way. Then the result does not depend on who was quickest.
        """
        if not self.is_parallel:
            yield from ((task, task.run()) for task in tasks)
            return
        numbered = enumerate(tasks)
        under_way: dict[Future[Report], tuple[int, T]] = {}
        ended = queue.SimpleQueue[Future[Report]]()
        failed: dict[int, tuple[T, Report]] = {}
        try:
            while True:
                while not failed and len(under_way) < self._room and (one := next(numbered, None)):
                    future = self._submit(one[1])
                    under_way[future] = one
                    future.add_done_callback(ended.put)
                if under_way:
                    future, report = self._next_report(under_way, ended)
                    number, task = under_way.pop(future)
                    if (report := report or self._run_again(task)).failure:
                        failed[number] = task, report
                    else:
                        yield task, report
                elif failed:
                    yield from (failed.pop(number) for number in sorted(failed))
                else:
                    return
        finally:
            # Our own pool is about to be killed, and loky stumbles then on a cancelled future.
            for future in () if self._has_own_pool else under_way:
                future.cancel()

    def close(self) -> None:
        """End our own pool at once. A caller's executor stays as it is."""
        self._own_pool.close()

    @property
    def _room(self) -> int:
        """Two tasks for each worker. An executor does not say how many it has, but they show."""
        expected = self._jobs if self._jobs > 1 else os.cpu_count() or 1
        return 2 * max(expected, len(self._workers_seen))

    def _submit(self, task: Task) -> Future[Report]:
        if self._executor is not None:
            with contextlib.suppress(BrokenExecutor):  # one worker's death can end a whole pool
                return self._executor.submit(Task.run, task)
        self._own_pool.close()
        jobs = self._jobs if self._jobs > 1 else self._room // 2
        self._workers_seen.clear()
        self._executor = self._own_pool.enter_context(self._new_pool(jobs))
        self._has_own_pool = True
        return self._submit(task)

    def _next_report(
        self, under_way: Collection[Future[Report]], ended: queue.SimpleQueue[Future[Report]]
    ) -> tuple[Future[Report], Report | None]:
        """Wait for one of the futures. It has no report if its task was lost with a worker."""
        self._at_risk.intersection_update(under_way)
        future = None
        try:
            # Dask's executor may never settle the future of a result that died with its worker.
            while future not in under_way:
                future = ended.get(timeout=_AT_RISK_SECONDS if self._at_risk else None)
        except queue.Empty:
            return self._at_risk.pop(), None
        assert future is not None
        try:
            report = future.result()
        except BaseException as error:
            if isinstance(error, TTTError) or not is_plugin_fault(error):
                raise
            self.first_fault = self.first_fault or textwrap.shorten(fault_in(error).what, 200)
            self._at_risk.update(under_way)
            return future, None
        self._workers_seen.add(report.worker)
        return future, report
