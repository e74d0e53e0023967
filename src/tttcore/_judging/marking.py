"""`grade_all`: marking many submissions, each in a process of its own."""

import contextlib
import functools
import itertools
import math
import os
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import attrs

from tttcore._analysis.perfect_play import solve
from tttcore._analysis.puzzles import Puzzle
from tttcore._base.errors import SearchLimitError, TTTError, check_has_processes, check_type
from tttcore._base.numbers import positive
from tttcore._base.text import counted
from tttcore._judging.answers import (
    Answers,
    Progress,
    Questions,
    Task,
    answers_to,
    timed_connection,
)
from tttcore._judging.causes import by_cause, reports_same_error
from tttcore._judging.grade import grade_of
from tttcore._judging.grade_result import Grade
from tttcore._judging.gradebook import PUZZLES, STOPPED, Gradebook, GradebookRow, earned
from tttcore._judging.quiz import Quiz, ask_each, missed
from tttcore._judging.verify import Verdict, combined, verdicts_of
from tttcore._model.board import EMPTY, Board
from tttcore._model.game import Game
from tttcore._players.adapter import NOT_CHECKED, Adapter
from tttcore._players.connection import Connection
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy, checked_players
from tttcore._remote import deadline
from tttcore._remote.connection import ChildConnection
from tttcore._remote.pool import ConnectionPool
from tttcore._remote.python_player import PythonConnection
from tttcore.rules import Mark

_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait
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
    points: Mapping[str, float] | None = None,
) -> Gradebook:
    """Verify and grade each of `strategies`, and run its adapter's checks of the rest of its file.

    Each runs in a process of its own, `jobs` at once but no more than there are cores. One that
    does not load, crashes or hangs gets a row that says why and where, with whatever else could be
    found: its checks are still run, and a loss as either side is kept.

    `start`, `mark`, `samples`, `seconds` and `seed` are as for `verify`. Without `seconds`, a move
    may take 60, but the strategy is told of no budget. After three late answers it is not asked
    again. Each check has as long as a move, and at least 30 seconds. If `start` cannot be solved
    in 5 seconds, the rows have verdicts and no grades.

    A right check earns 1 point, unless `points` gives its name another weight. The weight named
    "puzzles", also 1 by default, is multiplied by the share of puzzles that were right.

    With `puzzles`, each strategy takes a `quiz` on them, in place of `verify` and `grade`, and
    `start` is not used.

    `progress(done, total)` counts the strategies, or the questions put to a single one.

    After Ctrl-C, the `KeyboardInterrupt` has the `result` so far. It is empty if no strategy was
    finished, and otherwise the rows of the unfinished ones say so, and have None for `points`.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> (row,) = grade_all([first], start=Board().play(5)).rows
    >>> row.name, row.verdict.unbeatable, row.problems
    ('first', False, ())
    """
    entries = [Entry(one.name, one, one._source.path) for one in checked_players(strategies)]
    weights = checked_points({} if points is None else points, entries, puzzles is not None)
    task = Task(start, mark, samples, seconds, seed, puzzles, weights)
    return mark_all(entries, task, jobs, progress)


class Entry(NamedTuple):
    """A strategy to mark, with the `name` and `source` for its row.

    A student's file is a temporary copy in `folder`, and is `expected` to suit the class's adapter.
    If they have no file to mark, `why_no_file` says so.
    """

    name: str
    strategy: Strategy
    source: str | None
    folder: Path | None = None
    id: str | None = None
    is_late: bool | None = None
    expected: Adapter | None = None
    why_no_file: str = ""

    @property
    def adapter(self) -> Adapter | None:
        return self.strategy._source.adapter or self.expected

    @property
    def check_names(self) -> list[str]:
        return list(self.adapter._checks) if self.adapter else []

    def without_folder(self, text: str) -> str:
        return text.replace(f"{self.folder}{os.sep}", "") if self.folder else text


def checked_points(
    points: Mapping[str, float], entries: Iterable[Entry], has_puzzles: bool
) -> dict[str, float]:
    """Returns the weights, if each is a number from 0 up and names something that is marked."""
    check_type(points, Mapping, "points by name, such as {'winner': 2}")
    known = dict.fromkeys(name for entry in entries for name in entry.check_names)
    names = [*known, *[PUZZLES] * has_puzzles]
    for name, weight in points.items():
        if name not in names:
            choices = f"choose from {', '.join(names)}" if names else "it has no checks or puzzles"
            raise ValueError(f"nothing called {name!r} earns points in this run; {choices}")
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= weight < math.inf:
            raise ValueError(f"the points for {name} must be a number from 0 up, not {weight!r}")
    return {name: float(weight) for name, weight in points.items()}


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
        made = Gradebook(tuple(rows.get(one.name) or _stopped_row(one) for one in of))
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


def _stopped_row(entry: Entry) -> GradebookRow:
    return GradebookRow(
        entry.name,
        problems=[STOPPED],
        source=entry.source,
        checks=dict.fromkeys(entry.check_names, f"{NOT_CHECKED}the run was stopped"),
        id=entry.id,
        is_late=entry.is_late,
    )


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
        self._errors: list[str] = []
        self._faults: list[Fault] = []
        self._findings: dict[str, list[str]] = {}
        """The problems of each check that was made. A right one has none."""
        why = entry.why_no_file or "the file did not load"
        self._unchecked = dict.fromkeys(entry.check_names, NOT_CHECKED + why)

    def run(self, pool: ConnectionPool) -> GradebookRow:
        """The connection is borrowed from `pool`, which can end it at any time."""
        entry, task = self._entry, self._task
        connect = functools.partial(timed_connection, entry.strategy, task, isolated=True)
        with (
            self._noting_problems(),
            pool.lend((entry.name, connect)) as [player],
            contextlib.closing(player),
        ):
            assert isinstance(player, ChildConnection)
            player.limits_late_answers = True
            if isinstance(player, PythonConnection):
                player.is_submission = True  # an engine always has a time limit
                # The checks read notes of its play, which a new process would not have.
                player.no_restart_after = {Kind.ERROR, Kind.ILLEGAL_MOVE}
            player.new_game()
            with self._noting_problems():
                self._ask(Questions(player, task, self._progress))
            self._run_checks(player)
        return self._row()

    def _ask(self, questions: Questions) -> None:
        task = self._task
        if task.puzzles is None:
            self._measure(answers_to(questions))
        else:
            self._quiz, self._faults = ask_each(questions, task.puzzles, task.seed or 0)
        questions.finish()

    def _run_checks(self, player: Connection) -> None:
        """After a check that hangs, the rest are not run: they may call the same function."""
        seconds = max(self._task.seconds or deadline.SUBMISSION_SECONDS, _LEAST_CHECK_SECONDS)
        names = self._entry.check_names
        for name in names:
            del self._unchecked[name]
            try:
                lines = player.check(seconds, name)
            except Fault as fault:
                self._findings[name] = [_in_one_line(fault)]
                if fault.kind is Kind.TIME:
                    hung = f"{NOT_CHECKED}the check of {name} hung before it"
                    self._unchecked |= dict.fromkeys(names[names.index(name) + 1 :], hung)
                    return
            else:
                if lines and lines[0].startswith(NOT_CHECKED):
                    self._unchecked[name] = " ".join(lines)
                else:
                    self._findings[name] = lines

    def _row(self) -> GradebookRow:
        entry, task, tidy = self._entry, self._task, self._entry.without_folder
        problems = self._problems()  # this completes the findings
        checks: dict[str, str | None] = dict.fromkeys(entry.check_names)
        wrong = {name: "\n".join(dict.fromkeys(one)) for name, one in self._findings.items() if one}
        checks |= {name: tidy(text) for name, text in (self._unchecked | wrong).items()}
        if quiz := self._quiz:
            quiz = attrs.evolve(quiz, reasons=[one and tidy(one) for one in quiz.reasons])
        row = GradebookRow(
            entry.name,
            self._grade,
            self._verdict,
            tuple(map(tidy, problems)),
            source=entry.source,
            checks=checks,
            quiz=quiz,
            id=entry.id,
            is_late=entry.is_late,
            points=earned(checks, quiz, task.points),
        )
        worth = (task.points.get(name, 1) for name in [*checks, *[PUZZLES] * bool(task.puzzles)])
        object.__setattr__(row, "_most_points", math.fsum(worth))
        object.__setattr__(row, "_failed_on", self._faults[0].board if self._faults else None)
        return row

    def _explain(
        self, mistakes: list[tuple[Board, int, int]], lost: Game | None, faults: list[Fault]
    ) -> Mapping[str, list[str]]:
        """Returns these in the course's terms, under the names of the checks that judge play."""
        explain = self._entry.adapter and self._entry.adapter._explain_play
        return explain(mistakes, lost, faults) if explain else {}

    def _problems(self) -> list[str]:
        """Returns each cause of a fault, and then whatever else is wrong."""
        problems: dict[str, str] = {}  # by the wording that the checks have, so that none repeats
        for fault, count in by_cause(self._faults):
            wording = self._report_fault(fault, problems)
            lead = f"{counted(count, 'invalid answer')}; the first: " if self._quiz else ""
            problems[wording] = lead + wording
        self._report_play()
        for line in itertools.chain(self._errors, *self._findings.values()):
            problems.setdefault(line, line)
        return list(problems.values())

    def _report_fault(self, fault: Fault, used: Container[str]) -> str:
        """Add a fault to the checks that judge play, and return its wording.

        That is the wording of a check that met the same error, or else the course's, or else ours.
        """
        explained = {name: one[0] for name, one in self._explain([], None, [fault]).items() if one}
        found = itertools.chain(*self._findings.values())
        same = [one for one in found if one not in used and reports_same_error(one, str(fault))]
        wording, *_ = *same, *explained.values(), _in_one_line(fault)
        for name in explained:
            self._findings.setdefault(name, []).append(wording)
        return wording

    def _report_play(self) -> None:
        """A check that judges play is right only if all of the play was judged, and was right."""
        lost = None if self._verdict is None else self._verdict.counterexample
        for name, lines in self._explain(self._mistakes(), lost, []).items():
            self._findings.setdefault(name, []).extend(lines)
            if name in self._entry.check_names and self._grade is None:
                why = "only puzzles were asked" if self._quiz else "its play could not be graded"
                self._unchecked.setdefault(name, NOT_CHECKED + why)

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
        if played:  # a table may hold only one side
            errors = [one for one in errors if getattr(one, "kind", None) is not Kind.NO_ENTRY]
        if errors:
            for failure in errors[:-1]:
                self._note(failure)
            raise errors[-1]
        return played[0] if len(played) == 1 else None

    @contextlib.contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except (TTTError, Fault) as error:
            self._note(error)

    def _note(self, error: TTTError | Fault) -> None:
        if isinstance(error, Fault):
            self._faults.append(error)
        else:
            self._errors.append(_in_one_line(error))


def _in_one_line(error: TTTError | Fault) -> str:
    return " ".join((error.message if isinstance(error, Fault) else str(error)).splitlines())
