"""`grade_all`, which checks its arguments and shares the submissions among threads."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from tttcore._base.errors import check_has_processes
from tttcore._base.numbers import as_seconds, positive
from tttcore._grading.gradebook import Gradebook
from tttcore._grading.marking import Marking
from tttcore._grading.row import Row
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._players.strategy import Strategy
from tttcore._process.player_pool import PlayerPool
from tttcore._tournament.settings import checked_players
from tttcore.rules import Mark
from tttcore.rules._marks import check_mark

_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait
_STOPPED = ("not graded: the run was stopped",)


def grade_all(
    strategies: Iterable[Strategy],
    *,
    start: Board = EMPTY,
    mark: Mark | None = None,
    samples: int | None = None,
    seconds: float | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], object] | None = None,
    seed: int | None = None,
) -> Gradebook:
    """Verify and grade each of `strategies`, and run its adapter's check of the rest of its file.

    Each runs in a process of its own, `jobs` at once but no more than there are cores. One that
    does not load, crashes or hangs gets a row that says why and where, with whatever else could be
    found: its check is still run, and a loss as either side is kept.

    `start`, `mark`, `samples`, `seconds` and `seed` are as for `verify`. A file's check also has
    `seconds`, or 30 if that is more; without them, a hang lasts for ever. If `start` cannot be
    solved in 5 seconds, the rows have verdicts and no grades.

    `progress(done, total)` counts the strategies, or the questions put to a single one.

    After Ctrl-C, the `KeyboardInterrupt` has the `result` so far. It is empty if no strategy was
    finished, and otherwise the rows of the unfinished ones say so.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> (row,) = grade_all([first], start=Board().play(5)).rows
    >>> row.name, row.verdict.unbeatable, row.problems
    ('first', False, ())
    """
    players = checked_players(strategies)
    check_board(start)
    if mark is not None:
        check_mark(mark)
    samples = None if samples is None else positive(samples, "samples")
    check_has_processes("grade_all")
    jobs, seconds = positive(jobs, "jobs"), as_seconds(seconds)
    is_alone = len(players) == 1
    markings = [
        Marking(one, start, mark, samples, seconds, seed, progress if is_alone else None)
        for one in players
    ]
    rows: dict[str, Row] = {}
    try:
        with (
            ThreadPoolExecutor(jobs) as threads,
            contextlib.closing(PlayerPool()) as pool,  # closed first, which frees the threads
        ):
            # Ctrl-C reaches only this thread, so only here can it say where a player was.
            batches = (
                ([one.run(pool)] for one in markings)
                if jobs == 1 or is_alone
                else _as_they_finish({threads.submit(one.run, pool) for one in markings})
            )
            for finished in batches:
                rows |= {row.name: row for row in finished}
                if progress and not is_alone:
                    progress(len(rows), len(players))
    except KeyboardInterrupt as interrupt:
        so_far = (rows.get(one.name, Row(one.name, problems=_STOPPED)) for one in players)
        vars(interrupt)["result"] = Gradebook(tuple(so_far) if rows else ())
        raise
    return Gradebook(tuple(rows[one.name] for one in players))


def _as_they_finish(waiting: set[Future[Row]]) -> Iterator[list[Row]]:
    while waiting:
        finished, waiting = wait(waiting, _WAKE_SECONDS, FIRST_COMPLETED)
        yield [one.result() for one in finished]
