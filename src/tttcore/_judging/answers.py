"""What a strategy plays in each position: as an exact one says, or as a sampled one is seen to."""

import abc
import contextlib
import functools
import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import attrs

from tttcore._analysis.puzzles import Puzzle
from tttcore._base.errors import SearchLimitError, check_type
from tttcore._base.numbers import as_seconds, as_seed, positive
from tttcore._judging.walk import REPEATED_QUESTIONS, AnswerCache, every_move, walk
from tttcore._model.board import Board, check_board, position_of
from tttcore._play import kept_apart
from tttcore._players.connection import Connection, TimeControl, Weights
from tttcore._players.context import Context
from tttcore._players.faults import Fault, describe_fault
from tttcore._players.strategy import Strategy, check_is_strategy, connect, not_exact
from tttcore.rules import Mark
from tttcore.rules._marks import check_mark

T = TypeVar("T")
Progress = Callable[[int, int], object]
_FIRST_SAMPLES = 2
_LATER_MOVES = 2  # the stage after each side has made its first move
# Asked twice in so many positions, a bot hides one odd move in 200 about once in 20,000 runs.
_FEWEST_POSITIONS = 1000
_MOST_POSITIONS_LISTED = 6000


@attrs.define
class Task:
    """What a strategy is judged on. The fields are arguments of `grade_all`, once checked."""

    start: Board
    mark: Mark | None = None
    samples: int | None = None
    seconds: float | None = None
    seed: int | None = None
    puzzles: Sequence[Puzzle] | None = None
    points: Mapping[str, float] = attrs.Factory(dict)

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


def checked_puzzles(puzzles: Iterable[Puzzle]) -> tuple[Puzzle, ...]:
    given = tuple(puzzles)
    for one in given:
        check_type(one, Puzzle, "a Puzzle, from puzzles() or Puzzle.of")
    if len({one.board.shape for one in given}) != 1:
        raise ValueError("a quiz needs one or more puzzles, all of the same shape")
    return given


class Questions:
    """Counts how often `player` has been `asked` in each position, and reports progress."""

    def __init__(self, player: Connection, task: Task, progress: Progress | None) -> None:
        self.player, self.task = player, task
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
        except Fault as fault:
            fault.board = board
            raise
        except KeyboardInterrupt as error:
            place = self.player.interrupted_at or describe_fault(error).place
            error.add_note(str(Fault(f"{self.player} was choosing a move on {board}", place=place)))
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


class Answers(abc.ABC):
    """One set of a strategy's answers in the games from `start`, which many walks may share.

    `has_time_limit` says whether a walk's time limit applies: not if each answer has `seconds`.
    """

    def __init__(self, questions: Questions) -> None:
        self._questions, self.start = questions, questions.task.start
        self.has_time_limit = questions.task.seconds is None

    @abc.abstractmethod
    def __call__(self, board: Board) -> Weights: ...

    @abc.abstractmethod
    def settled(self, work: Callable[[], T]) -> T:
        """Runs `work`, and runs it again if the strategy has to be asked more often."""

    def look_for_variation(self, mark: Mark) -> None:  # noqa: B027 - only a sampled one needs it
        """Ask in further positions, if this side's own games are too few to show a rare move."""

    @property
    def samples(self) -> int | None:
        """The most that a sampled strategy has been asked in one position."""
        return None

    def expect(self, boards: Iterable[Board]) -> None:
        """Count these positions as work to come."""
        for board in boards:
            self._questions.plan(board, self._times_to_ask(board))

    def _times_to_ask(self, board: Board) -> int:
        return _FIRST_SAMPLES


class ExactAnswers(Answers):
    def __init__(self, questions: Questions) -> None:
        super().__init__(questions)
        self._cache = AnswerCache(questions.player, self._ask)

    def __call__(self, board: Board) -> Weights:
        return self._cache(board)

    def settled(self, work: Callable[[], T]) -> T:
        result = work()
        self._cache.check(at_least=REPEATED_QUESTIONS)
        return result

    def _ask(self, board: Board) -> Weights:
        return self._questions.ask(board, lambda: self._questions.player.weights(board))


class SampledAnswers(Answers):
    """Counts the moves that it plays: twice in each position, or `most` times if it varies.

    If only a side's first move varies, only that move is asked more often.
    """

    def __init__(self, questions: Questions, most: int) -> None:
        super().__init__(questions)
        self._most = most
        self._seen = defaultdict[Board, Counter[int]](Counter)
        self._varied_stages: set[int] = set()

    def __call__(self, board: Board) -> Weights:
        seen = self._seen[board]
        while (count := seen.total()) < self._times_to_ask(board):
            choose = functools.partial(
                self._questions.player.move, board, self._context(board, count)
            )
            seen[self._questions.ask(board, choose)] += 1
            if len(seen) > 1:
                self._varied_stages.add(self._stage(board))
        return dict(sorted(seen.items()))

    def settled(self, work: Callable[[], T]) -> T:
        while True:
            varied_before = len(self._varied_stages)
            result = work()
            if len(self._varied_stages) == varied_before:
                return result

    def look_for_variation(self, mark: Mark) -> None:
        if sum(board.turn is mark for board in self._questions.asked) >= _FEWEST_POSITIONS:
            return
        steps = itertools.chain.from_iterable(walk(self.start, every_move))
        boards = []
        with contextlib.suppress(SearchLimitError):
            for step in itertools.islice(steps, _MOST_POSITIONS_LISTED):
                if step.weights and step.board.turn is mark:
                    boards.append(step.board)
        latest = boards[-_FEWEST_POSITIONS:]  # a search is quickest in these
        self.expect(latest)
        # Its own games never reach these positions, so a fault in one does not count.
        with contextlib.suppress(Fault, SearchLimitError):
            for board in latest:
                if self._varies_everywhere or self._most < _FIRST_SAMPLES:
                    break
                self(board)

    @property
    def samples(self) -> int:
        return max(self._questions.asked.values(), default=0)

    @property
    def _varies_everywhere(self) -> bool:
        return _LATER_MOVES in self._varied_stages

    def _times_to_ask(self, board: Board) -> int:
        varies = self._varies_everywhere or self._stage(board) in self._varied_stages
        return self._most if varies else min(self._most, _FIRST_SAMPLES)

    def _stage(self, board: Board) -> int:
        """0 or 1 for a side's first move, and `_LATER_MOVES` for any other."""
        return min(
            _LATER_MOVES, (position_of(self.start).free ^ position_of(board).free).bit_count()
        )

    def _context(self, board: Board, count: int) -> Context:
        """Each question has its own seed, so that the order of asking does not matter."""
        task = self._questions.task
        digest = hashlib.blake2b(f"{task.seed or 0} {board} {count}".encode(), digest_size=8)
        return Context(seed=int.from_bytes(digest.digest()), seconds=task.seconds)


@contextlib.contextmanager
def asking(strategy: Strategy, task: Task, progress: Progress | None) -> Iterator[Questions]:
    """Connect to `strategy`, in a process of its own if the task has `seconds`."""
    check_is_strategy(strategy)
    try:
        player = timed_connection(strategy, task, isolated=task.seconds is not None)
        with contextlib.closing(player):
            player.new_game()
            questions = Questions(player, task, progress)
            yield questions
            questions.finish()
    except Fault as fault:
        raise fault.as_error() from fault.__cause__


def timed_connection(strategy: Strategy, task: Task, *, isolated: bool) -> Connection:
    """A connection with the task's time for each answer. `isolated` gives it a limited process."""
    [strategy] = kept_apart([strategy], isolated=isolated)
    if isolated:
        from tttcore._remote.python_player import in_own_process  # slow to load

        strategy = in_own_process(strategy, isolated=True)
    time_control = None if task.seconds is None else TimeControl(task.seconds)
    return connect(strategy, task.start.shape, time_control)


def answers_to(questions: Questions, advice: str = "") -> Answers:
    """`advice` ends the message that refuses a sampled strategy."""
    player = questions.player
    if player.is_exact:
        return ExactAnswers(questions)
    if (samples := questions.task.samples or player.samples) is None:
        raise not_exact(player, f". Ask it repeatedly, with --samples N or samples=N{advice}")
    return SampledAnswers(questions, samples)
