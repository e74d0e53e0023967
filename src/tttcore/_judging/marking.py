"""`grade_all`: marking many submissions, each in a process of its own."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import attrs

from tttcore._analysis.perfect_play import solve
from tttcore._base.errors import SearchLimitError, TTTError, check_has_processes
from tttcore._base.numbers import as_seconds, positive
from tttcore._judging.answers import Answers, Progress, Questions, answers_to, timed_connection
from tttcore._judging.grade import grade_of
from tttcore._judging.grade_result import Grade
from tttcore._judging.gradebook import Gradebook, Row
from tttcore._judging.verify import Verdict, verdict_of
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy, checked_players
from tttcore._remote.pool import ConnectionPool
from tttcore.rules import Mark
from tttcore.rules._marks import check_mark

_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait
_STOPPED = ("not graded: the run was stopped",)
_SOLVING_SECONDS = 5
_LEAST_CHECK_SECONDS = 30  # a check makes thousands of calls, so one move's time is too little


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
            contextlib.closing(
                ConnectionPool(shares_cores=True)
            ) as pool,  # closed first, which frees the threads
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


@attrs.define
class Marking:
    """Gathers one strategy's row step by step, so that a fault loses nothing found before it."""

    _strategy: Strategy
    _start: Board
    _mark: Mark | None
    _samples: int | None
    _seconds: float | None
    _seed: int | None
    _progress: Progress | None
    _grade: Grade | None = attrs.field(init=False, default=None)
    _verdict: Verdict | None = attrs.field(init=False, default=None)
    _problems: list[str] = attrs.field(init=False, factory=list)

    def run(self, pool: ConnectionPool) -> Row:
        """The connection is borrowed from `pool`, which can end it at any time."""
        name, shape, seconds = self._strategy.name, self._start.shape, self._seconds
        connect = functools.partial(timed_connection, self._strategy, shape, seconds, isolated=True)
        with (
            self._noting_problems(),
            pool.lend((name, connect)) as [player],
            contextlib.closing(player),
        ):
            player.new_game()
            with self._noting_problems():
                questions = Questions(player, self._progress)
                self._measure(
                    answers_to(questions, self._start, self._samples, seconds, self._seed)
                )
                questions.finish()
            allowed = None if seconds is None else max(seconds, _LEAST_CHECK_SECONDS)
            self._problems += player.check(allowed)
        return Row(name, self._grade, self._verdict, tuple(self._problems))

    def _measure(self, answers: Answers) -> None:
        """Verify before grading, which may crash in a position that no game reaches."""
        mark = self._verify_each_side(answers)
        self._verdict = verdict_of(answers, mark)
        try:
            solve(self._start, seconds=_SOLVING_SECONDS)
        except SearchLimitError:
            return  # a grade is measured against perfect play, which is out of reach here
        self._grade = grade_of(answers, mark)
        self._verdict = verdict_of(answers, mark)  # grading may have shown more of its moves

    def _verify_each_side(self, answers: Answers) -> Mark | None:
        """Keep one side's loss even if the other fails. Returns the side, if it plays only one."""
        played, errors, losses = [], [], {}
        for side in [self._mark] if self._mark else Mark:
            try:
                verdict = verdict_of(answers, side)
            except (TTTError, Fault) as error:
                errors.append(error)
                continue
            played.append(side)
            if verdict.counterexample:
                losses[len(verdict.counterexample.moves)] = verdict
        self._verdict = losses[min(losses)] if losses else None
        for failure in errors:
            is_table_of_one_side = isinstance(failure, Fault) and failure.kind is Kind.NO_ENTRY
            if not (played and is_table_of_one_side):
                raise failure
        return played[0] if len(played) == 1 else None

    @contextlib.contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except (TTTError, Fault) as error:
            message = error.message if isinstance(error, Fault) else str(error)
            self._problems.append(" ".join(message.splitlines()))
