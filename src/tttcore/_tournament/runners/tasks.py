"""A piece of a tournament's work, which can run in any process, and its report."""

import abc
import os
import threading

import attrs

from tttcore._base import limits
from tttcore._base.errors import TTTError
from tttcore._model.odds import Odds
from tttcore._tournament.settings import Pair, PlayedGame

_MACHINE = os.urandom(8)  # process ids repeat from one machine to the next


@attrs.define
class Report:
    """What came of a task."""

    games: list[PlayedGame] = attrs.Factory(list)
    odds: Odds | None = None
    refusal: TTTError | None = None
    """Why it could not be done: a pair is too large, or a player does not start."""
    failure: tuple[str, str] | None = None
    """The name of a player that must drop out, and why."""
    output: dict[str, str] = attrs.Factory(dict)
    """What each player printed."""
    seconds: float = 0.0
    worker: object = None
    """The same for tasks that ran on the same thread."""


@attrs.frozen
class Task(abc.ABC):
    """Work for one `pair` of players."""

    pair: Pair

    def run(self) -> Report:
        started = limits.now()
        try:
            report = self._do()
        except TTTError as error:
            if error.culprit is None:
                raise
            report = Report(failure=(error.culprit, str(error)))
        report.seconds = limits.now() - started
        report.worker = _MACHINE, os.getpid(), threading.get_ident()
        return report

    @abc.abstractmethod
    def _do(self) -> Report: ...
