"""Marking one submission, in a process of its own."""

import contextlib
from collections.abc import Iterator

import attrs

from tttcore._analysis.perfect_play import solve
from tttcore._base.errors import SearchLimitError, TTTError
from tttcore._exact.answers import Answers
from tttcore._exact.asking import asking
from tttcore._exact.grade import grade_of
from tttcore._exact.grade_result import Grade
from tttcore._exact.questions import Progress
from tttcore._exact.verify import Verdict, verdict_of
from tttcore._grading.row import Row
from tttcore._model.board import Board
from tttcore._players.faults import BrokenContractError, NoEntryError, is_caused_by
from tttcore._players.strategy import Strategy
from tttcore._process.player_pool import PlayerPool
from tttcore._process.stand_in import StandIn, new_player_for, stand_in
from tttcore.rules import Mark

_SOLVING_SECONDS = 5
_LEAST_CHECK_SECONDS = 30  # a check makes thousands of calls, so one move's time is too little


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

    def run(self, pool: PlayerPool) -> Row:
        with self._noting_problems(), self._child(pool) as child:
            with (
                self._noting_problems(),
                asking(
                    self._strategy,
                    self._start,
                    samples=self._samples,
                    seconds=self._seconds,
                    seed=self._seed,
                    progress=self._progress,
                    child=child,
                ) as answers,
            ):
                self._measure(answers)
            try:
                child.check_file(self._seconds and max(self._seconds, _LEAST_CHECK_SECONDS))
            except AssertionError as error:
                self._problems += str(error).splitlines() or ["it fails its adapter's check"]
        return Row(self._strategy.name, self._grade, self._verdict, tuple(self._problems))

    @contextlib.contextmanager
    def _child(self, pool: PlayerPool) -> Iterator[StandIn]:
        """The process is borrowed from `pool`, which can end it at any time, even as it loads."""
        with (
            pool.lend({self._strategy.name: new_player_for(self._strategy)}) as (player,),
            stand_in(self._strategy, self._start.shape, self._seconds, player) as child,
        ):
            yield child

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
            except TTTError as error:
                errors.append(error)
                continue
            played.append(side)
            if verdict.counterexample:
                losses[len(verdict.counterexample.moves)] = verdict
        self._verdict = losses[min(losses)] if losses else None
        for failure in errors:
            if not (played and is_caused_by(failure, NoEntryError)):  # a table of one side
                raise failure
        return played[0] if len(played) == 1 else None

    @contextlib.contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except (TTTError, BrokenContractError) as error:
            self._problems.append(" ".join(str(error).splitlines()))
