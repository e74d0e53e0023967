"""Getting ready to ask a strategy: in which process, and how often."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tttcore._base.numbers import as_seconds, as_seed, positive
from tttcore._exact.answers import Answers, ExactAnswers, SampledAnswers
from tttcore._exact.questions import Progress, Questions
from tttcore._model.board import Board, check_board
from tttcore._players.origin import FromProcess
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import (
    Strategy,
    check_exact,
    check_is_strategy,
    origin_of,
    usual_samples,
)

if TYPE_CHECKING:
    from tttcore._process.stand_in import StandIn


@contextlib.contextmanager
def asking(
    strategy: Strategy,
    start: Board,
    *,
    samples: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
    child: "StandIn | None" = None,
    advice: str = "",
) -> Iterator[Answers]:
    """The answers for `grade_of` and `verdict_of`.

    The options are those of `verify`. `child` is a stand-in that is already running, and `advice`
    ends the message that refuses a sampled strategy.
    """
    check_is_strategy(strategy)
    check_board(start)
    samples = None if samples is None else positive(samples, "samples")
    seconds, seed = as_seconds(seconds), as_seed(seed)
    origin = origin_of(strategy)
    is_isolated = isinstance(origin, FromProcess) and not origin.is_engine
    with contextlib.ExitStack() as stack:
        if child is None and (is_isolated or seconds is not None):
            from tttcore._process.stand_in import stand_in

            child = stack.enter_context(stand_in(strategy, start.shape, seconds))
        samples = samples or (child.samples if child else usual_samples(strategy))
        strategy = child.strategy if child else strategy
        if samples is None:
            check_exact(strategy, f". Ask it repeatedly, with --samples N or samples=N{advice}")
        check_support(strategy, start.shape)
        questions = Questions(strategy, progress)
        if samples is None or strategy.is_exact:
            yield ExactAnswers(questions, start, is_timed=seconds is None)
        else:
            yield SampledAnswers(questions, start, most=samples, seconds=seconds, seed=seed)
        questions.finish()
