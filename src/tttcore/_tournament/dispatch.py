"""Running tasks: here, on a pool of our own, or on the caller's executor."""

import contextlib
import functools
import os
import queue
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from typing import Any

import attrs

from tttcore._base.errors import PluginError, TTTError
from tttcore._base.numbers import positive
from tttcore._players.faults import BrokenContractError, describe_fault, is_plugin_fault
from tttcore._players.strategy import Strategy
from tttcore._process.player import Hosted
from tttcore._tournament import process_pool as pool
from tttcore._tournament.players import Entrant, could_not_run
from tttcore._tournament.tasks import Computation, Report, Task


class Dispatcher:
    """No task is lost with its worker: it is done again here, where a crash shows its culprit."""

    def __init__(self, executor: Executor | None, jobs: int, *, is_refereed: bool) -> None:
        self._jobs, self._is_refereed = positive(jobs, "jobs"), is_refereed
        if executor is not None and self._jobs > 1:
            raise ValueError("pass jobs or an executor, not both")
        self._send = None if executor is None else _sender(executor)
        self._own, self._is_own = contextlib.ExitStack(), False
        self._workers = set[object]()
        self.is_parallel = executor is not None or self._jobs > 1
        self.mishap: str | None = None
        """What first went wrong with a worker."""

    def run(self, tasks: Iterator[Task]) -> Generator[tuple[Task, Report], None, None]:
        """Each task as it ends. The next is drawn only when there is room for it.

        A failure changes which tasks follow, so failures are given in the order of their tasks,
        and after all that were under way. Then the result does not depend on who was quickest.
        """
        if not self.is_parallel:
            yield from ((task, task.run()) for task in tasks)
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
                    number, task = under_way.pop(future := ended.get())
                    report = self._report(task, future)
                    if report.failure:
                        failed[number] = task, report
                    else:
                        yield task, report
                elif failed:
                    yield from (failed.pop(number) for number in sorted(failed))
                else:
                    return
        finally:
            # Our own pool is about to be killed, and loky stumbles then on a cancelled future.
            for future in () if self._is_own else under_way:
                future.cancel()

    def close(self) -> None:
        """End our own pool at once. A caller's executor stays as it is."""
        self._own.close()

    @property
    def _room(self) -> int:
        """Two tasks for each worker. An executor does not say how many it has, but they show."""
        expected = self._jobs if self._jobs > 1 else os.cpu_count() or 1
        return 2 * max(expected, len(self._workers))

    def _submit(self, task: Task) -> Future[Report]:
        if self._send is not None:
            with contextlib.suppress(BrokenExecutor):  # one worker's death can end a whole pool
                return self._send(task)
        self._own.close()
        jobs = self._jobs if self._jobs > 1 else self._room // 2
        self._workers.clear()
        self._is_own = True
        if self._is_refereed:  # the players have processes already, which threads can mind
            threads = ThreadPoolExecutor(jobs)
            self._own.callback(threads.shutdown, cancel_futures=True)
            self._send = _sender(threads)
        else:
            self._send = _sender(self._own.enter_context(pool.processes(jobs)))
        return self._submit(task)

    def _report(self, task: Task, future: Future[Report]) -> Report:
        try:
            report = future.result()
        except BaseException as error:
            if isinstance(error, TTTError) or not is_plugin_fault(error):
                raise
            self.mishap = self.mishap or describe_fault(error).partition(". ")[0][:200]
            return task.run() if self._is_refereed else _run_isolated(task)
        self._workers.add(report.worker)
        return report


def _sender(executor: Any) -> Callable[[Task], Future[Report]]:
    if type(executor).__module__.partition(".")[0] != "distributed":
        return functools.partial(executor.submit, _run)
    # Dask's executor leaves a future unsettled for ever if its result dies with a worker, and the
    # next attempt fails. The futures of the client behind it do not, and do all that we need.
    client, options = getattr(executor, "_client", executor), getattr(executor, "_kwargs", {})
    return functools.partial(client.submit, _run, **options | {"pure": False})


def _run(task: Task) -> Report:
    return task.run()


def _run_isolated(task: Task) -> Report:
    """Run it here, with each player in a process of its own."""
    from tttcore._process.python_player import Isolated
    from tttcore._process.serialization import loader_of

    if os.name != "posix":
        x, o = task.pair
        raise PluginError(f"a worker died while {x} played {o}")
    stand_ins = []
    with contextlib.ExitStack() as stack:
        for entrant in task.players:
            player = entrant.form
            assert isinstance(player, Strategy)
            if not isinstance(player._fn, Hosted):
                try:
                    host = Isolated(loader_of(player), memory=None)
                except BrokenContractError as error:
                    return Report(failure=(player.name, str(could_not_run(player.name, error))))
                stack.callback(host.close)
                if isinstance(task, Computation):
                    player = Strategy.exact(host.weights, name=player.name)
                else:
                    player = Strategy.sampled(host, name=player.name)
            stand_ins.append(Entrant(player.name, player))
        return attrs.evolve(task, players=tuple(stand_ins)).run()
