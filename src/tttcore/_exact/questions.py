"""Counting the questions that are put to a strategy, to report progress."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from tttcore._model.board import Board
from tttcore._players.faults import Fault, describe_fault
from tttcore._players.strategy import Strategy

T = TypeVar("T")
Progress = Callable[[int, int], object]


class Questions:
    """How often `strategy` has been `asked` in each position, and how often it is going to be."""

    def __init__(self, strategy: Strategy, progress: Progress | None) -> None:
        self.strategy = strategy
        self.asked = Counter[Board]()
        self._planned = Counter[Board]()
        self._progress = progress
        self._done = 0
        self._total = 1  # `finish` is a step too, so that the work never seems over too soon

    def plan(self, board: Board, times: int) -> None:
        """Expect to have asked about `board` this many times in all."""
        if self._progress and (more := times - self._planned[board]) > 0:
            self._planned[board] = times
            self._total += more

    def ask(self, board: Board, question: Callable[[], T]) -> T:
        """The answer to `question`. On Ctrl-C, a note says where the strategy was."""
        try:
            answer = question()
        except KeyboardInterrupt as error:
            # A player in another process is not in the traceback, and gives its place instead.
            place = vars(error).get("_place") or describe_fault(error).place
            error.add_note(str(Fault(f"{self.strategy} was choosing a move on {board}", place)))
            raise
        self.asked[board] += 1
        if self._progress:
            self.plan(board, self.asked[board])
            self._done += 1
            self._progress(self._done, self._total)
        return answer

    def finish(self) -> None:
        if self._progress:
            self._progress(self._total, self._total)
