"""`grade_all`: marking many submissions, each in a process of its own."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

import attrs

from tttcore._analysis.perfect_play import solve
from tttcore._analysis.puzzles import Puzzle
from tttcore._base.errors import SearchLimitError, TTTError, check_has_processes
from tttcore._base.numbers import as_seconds, as_seed, positive
from tttcore._base.text import counted
from tttcore._judging.answers import Answers, Progress, Questions, answers_to, timed_connection
from tttcore._judging.grade import grade_of
from tttcore._judging.grade_result import Grade
from tttcore._judging.gradebook import Gradebook, GradebookRow
from tttcore._judging.quiz import Quiz, ask_each, checked_puzzles, missed
from tttcore._judging.verify import Verdict, combined, verdicts_of
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._players.connection import Connection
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
    puzzles: Sequence[Puzzle] | None = None,
) -> Gradebook:
    """Verify and grade each of `strategies`, and run its adapter's checks of the rest of its file.

    Each runs in a process of its own, `jobs` at once but no more than there are cores. One that
    does not load, crashes or hangs gets a row that says why and where, with whatever else could be
    found: its checks are still run, and a loss as either side is kept.

    `start`, `mark`, `samples`, `seconds` and `seed` are as for `verify`. Each check also has
    `seconds`, or 30 if that is more; without them, a hang lasts for ever. If `start` cannot be
    solved in 5 seconds, the rows have verdicts and no grades.

    With `puzzles`, each strategy takes a `quiz` on them, in place of `verify` and `grade`, and
    `start` is not used.

    `progress(done, total)` counts the strategies, or the questions put to a single one.

    After Ctrl-C, the `KeyboardInterrupt` has the `result` so far. It is empty if no strategy was
    finished, and otherwise the rows of the unfinished ones say so.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> (row,) = grade_all([first], start=Board().play(5)).rows
    >>> row.name, row.verdict.unbeatable, row.problems
    ('first', False, ())
    """
    entries = [Entry(one.name, one, one._source.path) for one in checked_players(strategies)]
    task = Task(start, mark, samples, seconds, seed, puzzles)
    return mark_all(entries, task, jobs, progress)


class Entry(NamedTuple):
    """A strategy to mark, with the `name` and `source` for its row.

    If its file is a temporary copy, the path of that `folder` is left out of its problems.
    """

    name: str
    strategy: Strategy
    source: str | None
    folder: Path | None = None
    id: str | None = None
    is_late: bool | None = None


@attrs.define
class Task:
    """What every entry is marked on. The fields are arguments of `grade_all`."""

    start: Board
    mark: Mark | None
    samples: int | None
    seconds: float | None
    seed: int | None
    puzzles: Sequence[Puzzle] | None

    def __attrs_post_init__(self) -> None:
        check_board(self.start)
        if self.mark is not None:
            check_mark(self.mark)
        self.samples = None if self.samples is None else positive(self.samples, "samples")
        self.seconds, self.seed = as_seconds(self.seconds), as_seed(self.seed)
        if self.puzzles is not None:
            if self.mark or self.samples:
                raise ValueError("puzzles are asked once each, so they take no mark or samples")
            self.puzzles = checked_puzzles(self.puzzles)
            self.start = Board(self.puzzles[0].board.shape)


def mark_all(
    entries: Sequence[Entry],
    task: Task,
    jobs: int,
    progress: Progress | None,
    on_row: Callable[[GradebookRow], object] = lambda _: None,
) -> Gradebook:
    """As `grade_all`. The entries' names must differ. `on_row` is given each finished row."""
    check_has_processes("grade_all")
    jobs, is_alone = positive(jobs, "jobs"), len(entries) == 1
    markings = [Marking(one, task, progress if is_alone else None) for one in entries]
    rows: dict[str, GradebookRow] = {}

    def book(of: Sequence[Entry]) -> Gradebook:
        stopped = (GradebookRow(one.name, problems=_STOPPED, source=one.source) for one in of)
        made = Gradebook(tuple(rows.get(row.name, row) for row in stopped))
        object.__setattr__(made, "_shape", task.start.shape)
        object.__setattr__(made, "_mark", task.mark)
        return made

    try:
        with (
            ThreadPoolExecutor(jobs) as threads,
            # This is closed first, which frees the threads.
            contextlib.closing(ConnectionPool(shares_cores=True)) as pool,
        ):
            # Ctrl-C reaches only this thread, so only here can it say where a player was.
            for row in (
                (one.run(pool) for one in markings)
                if jobs == 1 or is_alone
                else _as_they_finish({threads.submit(one.run, pool) for one in markings})
            ):
                rows[row.name] = row
                on_row(row)
                if progress and not is_alone:
                    progress(len(rows), len(entries))
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["result"] = book(entries if rows else ())
        raise
    return book(entries)


def _as_they_finish(waiting: set[Future[GradebookRow]]) -> Iterator[GradebookRow]:
    while waiting:
        finished, waiting = wait(waiting, _WAKE_SECONDS, FIRST_COMPLETED)
        yield from (one.result() for one in finished)


class Marking:
    """Gathers one entry's row step by step, so that a fault loses nothing found before it.

    After `run`, `sides` has a verdict for each side that could be verified.
    """

    def __init__(self, entry: Entry, task: Task, progress: Progress | None) -> None:
        self._entry, self._task, self._progress = entry, task, progress
        self._grade: Grade | None = None
        self._verdict: Verdict | None = None
        self.sides: dict[Mark, Verdict] = {}
        self._quiz: Quiz | None = None
        self._problems: list[str] = []
        self._faults: list[Fault] = []
        self._checks: dict[str, list[str]] = {}

    def run(self, pool: ConnectionPool) -> GradebookRow:
        """The connection is borrowed from `pool`, which can end it at any time."""
        entry, task = self._entry, self._task
        connect = functools.partial(
            timed_connection, entry.strategy, task.start.shape, task.seconds, isolated=True
        )
        with (
            self._noting_problems(),
            pool.lend((entry.name, connect)) as [player],
            contextlib.closing(player),
        ):
            player.new_game()
            with self._noting_problems():
                self._ask(Questions(player, self._progress))
            self._run_checks(player)
        return self._row()

    def _ask(self, questions: Questions) -> None:
        task = self._task
        if task.puzzles is None:
            self._measure(answers_to(questions, task.start, task.samples, task.seconds, task.seed))
            questions.finish()
            return
        self._quiz, faults = ask_each(questions, task.puzzles, task.seed or 0)
        if faults:
            self._faults.append(faults[0])
            invalid = counted(len(faults), "invalid answer")
            self._problems.append(f"{invalid}; the first: {_in_one_line(faults[0])}")

    def _run_checks(self, player: Connection) -> None:
        """After a check that hangs, the rest are not run: they may call the same function."""
        seconds = self._task.seconds and max(self._task.seconds, _LEAST_CHECK_SECONDS)
        adapter = self._entry.strategy._source.adapter
        for name in adapter._checks if adapter else ():
            try:
                self._checks[name] = player.check(seconds, name)
            except Fault as fault:
                self._checks[name] = [_in_one_line(fault)]
                if fault.kind is Kind.TIME:
                    raise
            self._problems += self._checks[name]

    def _row(self) -> GradebookRow:
        name, strategy, source, folder, *_ = self._entry
        checks = dict(self._checks)
        if explain := strategy._source.adapter and strategy._source.adapter._explain_play:
            lost = None if self._verdict is None else self._verdict.counterexample
            for key, lines in explain(self._mistakes(), lost, self._faults).items():
                if lines:
                    checks[key] = [*checks.get(key, ()), *lines]

        def tidy(text: str) -> str:
            return text.replace(f"{folder}{os.sep}", "") if folder else text

        if quiz := self._quiz:
            quiz = attrs.evolve(quiz, reasons=[one and tidy(one) for one in quiz.reasons])
        row = GradebookRow(
            name,
            self._grade,
            self._verdict,
            tuple(dict.fromkeys(map(tidy, self._problems))),
            source=source,
            checks={key: tidy("\n".join(lines)) or None for key, lines in checks.items()},
            quiz=quiz,
        )
        object.__setattr__(row, "_failed_on", self._faults[0].board if self._faults else None)
        return row

    def _mistakes(self) -> list[tuple[Board, int, int]]:
        """Its worst or first few mistakes: the board, the move and a better move."""
        if self._grade:
            return [(one.board, one.move, one.better) for one in self._grade.costliest()]
        wrong = missed(self._quiz) if self._quiz else []
        return [(puzzle.board, move, puzzle.moves[0]) for puzzle, move in wrong if move][:3]

    def _measure(self, answers: Answers) -> None:
        """Verify before grading, which may crash in a position that no game reaches."""
        mark = self._verify_each_side(answers)
        self._judge(answers, mark)
        try:
            solve(self._task.start, seconds=_SOLVING_SECONDS)
        except SearchLimitError:
            return  # a grade is measured against perfect play, which is out of reach here
        self._grade = grade_of(answers, mark)
        self._judge(answers, mark)  # grading may have shown more of its moves

    def _judge(self, answers: Answers, mark: Mark | None) -> None:
        self.sides = verdicts_of(answers, mark)
        self._verdict = combined(self.sides.values())

    def _verify_each_side(self, answers: Answers) -> Mark | None:
        """Keep one side's loss even if the other fails. Returns the side, if it plays only one."""
        errors = []
        for side in [self._task.mark] if self._task.mark else Mark:
            try:
                self.sides |= verdicts_of(answers, side)
            except (TTTError, Fault) as error:
                errors.append(error)
        played = list(self.sides)
        if losses := [verdict for verdict in self.sides.values() if not verdict.unbeatable]:
            self._verdict = combined(losses)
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
            self._problems.append(_in_one_line(error))
            if isinstance(error, Fault):
                self._faults.append(error)


def _in_one_line(error: TTTError | Fault) -> str:
    return " ".join((error.message if isinstance(error, Fault) else str(error)).splitlines())
