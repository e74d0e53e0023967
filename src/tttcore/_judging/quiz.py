"""`quiz`: asking a strategy once about each of some puzzles."""

import functools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random

import attrs

from tttcore._analysis.puzzles import Puzzle
from tttcore._base.errors import PluginError
from tttcore._base.json_form import json_keys
from tttcore._base.pickling import pickled_in
from tttcore._base.text import counted, plain
from tttcore._judging.answers import Progress, Questions, Task, asking, checked_puzzles
from tttcore._judging.causes import by_cause
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind
from tttcore._players.strategy import Strategy

_Z = 1.96  # for 95%


@json_keys("right", "wrong", "invalid", "share", "interval", "chance", "answers", "reasons")
@pickled_in("tttcore")
@attrs.frozen(repr=False)
class Quiz:
    """The `answers` to some puzzles: for each, the cell that was played, or None if invalid.

    `reasons` says for each puzzle why its answer was invalid, or has None if it was valid.
    """

    _puzzles: tuple[Puzzle, ...] = attrs.field(converter=checked_puzzles)
    answers: tuple[int | None, ...] = attrs.field(converter=tuple[int | None, ...])
    reasons: tuple[str | None, ...] = attrs.field(
        default=(), converter=tuple[str | None, ...], kw_only=True
    )

    def __attrs_post_init__(self) -> None:
        if not self.reasons:  # as in a pickle from before they were kept
            unknown = ("no reason was kept" if one is None else None for one in self.answers)
            object.__setattr__(self, "reasons", tuple(unknown))
        if not len(self._puzzles) == len(self.answers) == len(self.reasons):
            raise ValueError("a quiz needs one answer, and one reason or None, for each puzzle")
        for puzzle, answer in zip(self._puzzles, self.answers, strict=True):
            if answer is not None:
                puzzle.board.play(answer)  # it says why a move is illegal

    @property
    def right(self) -> int:
        """How many answers keep the puzzle's outcome."""
        return len(self.answers) - len(missed(self))

    @property
    def wrong(self) -> int:
        """How many answers are legal, but give away a win or a draw."""
        return len(self.answers) - self.right - self.invalid

    @property
    def invalid(self) -> int:
        """How many answers were illegal, late or an error."""
        return self.answers.count(None)

    @property
    def share(self) -> Fraction:
        """The share of all answers that are right."""
        return Fraction(self.right, len(self.answers))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the `share` that more such puzzles would give."""
        count, right = len(self.answers), self.right
        spread = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
        low, high = ((right + _Z**2 / 2 + side * spread) / (count + _Z**2) for side in (-1, 1))
        return 0.0 if right == 0 else low, 1.0 if right == count else high

    @property
    def chance(self) -> Fraction:
        """The `share` that random moves would get, on average."""
        shares = (Fraction(len(one.moves), len(one.board.legal_moves)) for one in self._puzzles)
        return sum(shares, Fraction(0)) / len(self._puzzles)

    def __repr__(self) -> str:
        counts = f"{self.right} right, {self.wrong} wrong, {self.invalid} invalid"
        return (
            f"<Quiz: {counts}; {_commonest_reason(self)}>" if self.invalid else f"<Quiz: {counts}>"
        )


def _commonest_reason(result: Quiz) -> str:
    [(reason, times)] = Counter(one for one in result.reasons if one is not None).most_common(1)
    return f"{counted(times, 'time')}: {plain(reason)}"


def missed(result: Quiz) -> list[tuple[Puzzle, int | None]]:
    """The puzzles that were not answered rightly, each with its answer."""
    pairs = zip(result._puzzles, result.answers, strict=True)
    return [(puzzle, answer) for puzzle, answer in pairs if answer not in puzzle.moves]


def invalid_by_cause(result: Quiz) -> list[tuple[Board, str, int]]:
    """For each cause of an invalid answer: its first board, the reason there, and its count."""
    pairs = zip(result._puzzles, result.reasons, strict=True)
    invalid = [(puzzle.board, reason) for puzzle, reason in pairs if reason is not None]
    return [(*first, count) for first, count in by_cause(invalid, lambda one: one[1])]


def quiz(
    strategy: Strategy,
    puzzles: Iterable[Puzzle],
    *,
    seconds: float | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Quiz:
    """Ask `strategy` for one move in each of `puzzles`, which must all be of one shape.

    An illegal move or an error counts as invalid, and the quiz goes on. With `seconds`, it runs in
    a process of its own, and a late answer is invalid too. `seed` makes its choices repeatable.
    If no answer at all is valid, it raises `PluginError`.

    >>> first = Strategy.exact(lambda board: board.legal_moves[:1], name="first")
    >>> quiz(first, [Puzzle.of(Board.parse("X../.O./..X")), Puzzle.of(Board().play(1))])
    <Quiz: 1 right, 1 wrong, 0 invalid>
    """
    puzzles = checked_puzzles(puzzles)
    task = Task(puzzles[0].board, seconds=seconds, seed=seed)
    boards = [puzzle.board for puzzle in puzzles if seconds is None]
    with strategy._source.in_batch(boards), asking(strategy, task, progress) as questions:
        result, faults = ask_each(questions, puzzles, task.seed)
    if len(faults) == len(puzzles):
        error = PluginError(f"{strategy} gave no valid answer; {_commonest_reason(result)}")
        error.culprit = strategy.name
        raise error from faults[0].__cause__
    return result


def ask_each(
    questions: Questions, puzzles: Sequence[Puzzle], seed: int | None
) -> tuple[Quiz, list[Fault]]:
    """The result, and the fault behind each invalid answer."""
    player, seeds = questions.player, Random(seed)
    # After a restart, it might load a large model again.
    player.no_restart_after = {*player.no_restart_after, Kind.ILLEGAL_MOVE}
    answers, reasons, faults = list[int | None](), list[str | None](), []

    def move(board: Board) -> int:
        player.new_game()
        return player.move(board, Context(seed=seeds.getrandbits(64)))

    for puzzle in puzzles:
        questions.plan(puzzle.board, 1)
    for puzzle in puzzles:
        try:
            answers.append(questions.ask(puzzle.board, functools.partial(move, puzzle.board)))
            reasons.append(None)
        except Fault as fault:
            answers.append(None)
            reasons.append(str(fault))
            faults.append(fault)
    return Quiz(puzzles, answers, reasons=reasons), faults
