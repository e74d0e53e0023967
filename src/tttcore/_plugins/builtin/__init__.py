"""The stock strategies, estimators and adapters.

They register through the same hooks as any plugin, but reach into the private searches for speed.
"""

import importlib
from collections.abc import Iterator
from typing import Any

import attrs

from tttcore._players.adapter import Adapter
from tttcore._players.estimator import Estimator
from tttcore._players.strategy import Source, Strategy, with_source
from tttcore._plugins.builtin import estimators, strategies
from tttcore.hookspecs import hookimpl
from tttcore.rules import Rule
from tttcore.rules._shape import STANDARD, Shape

_CS50_FUNCTIONS = "initial_state player actions result winner terminal utility minimax"
_KAGGLE_CHECKS = "answer_type file_variable imports"


class _ExpertSource(Source):
    """Lets a tournament be resumed that was saved when `expert`'s `nodes` had a default."""

    def fingerprint(self, strategy: Strategy) -> str:
        return super().fingerprint(strategy.with_options(nodes=strategy.options["nodes"] or 10_000))


# Other code needs these five without a registry. A summary is part of a saved fingerprint.
EXPERT = Strategy.sampled(
    strategies.expert,
    name="expert",
    summary="Sees threats; the strongest on large boards",
    rules=Rule,
)
EXPERT = with_source(EXPERT, _ExpertSource())
PERFECT = Strategy.exact(
    strategies.perfect,
    name="perfect",
    summary="Perfect play; small boards, and Connect Four with the kernel",
    supports=strategies.can_be_perfect,
    rules=Rule,
)
RANDOM_PLAY = Estimator.exact(
    estimators.random_play,
    name="random-play",
    summary="Exact odds if both sides move at random",
    rules=Rule,
)
MONTE_CARLO = Estimator.sampled(
    estimators.monte_carlo,
    name="monte-carlo",
    summary="Samples random games, on any board",
    rules=Rule,
)
EXPERT_ODDS = Estimator.sampled(
    estimators.expert,
    name="expert",
    summary="The odds between two strong players, on any board",
    rules=Rule,
)


def is_small(shape: Shape) -> bool:
    """Whether the board has the exact odds of random play, and the levels that suit 3x3."""
    return shape.width * shape.height <= 16


def default_estimator(shape: Shape) -> Estimator:
    return RANDOM_PLAY if is_small(shape) else EXPERT_ODDS


def is_standard(shape: Shape) -> bool:
    return shape == STANDARD


@hookimpl
def ttt_strategies() -> Iterator[Strategy]:
    yield Strategy.exact(
        strategies.easy, name="easy", summary="Gives you the best chance to win", rules=Rule
    )
    yield Strategy.exact(
        strategies.medium, name="medium", summary="Plays any legal move", rules=Rule
    )
    yield Strategy.exact(
        strategies.hard,
        name="hard",
        summary="Wins, blocks, or takes a strong cell; misses forks",
        rules=Rule,
    )
    yield Strategy.exact(
        strategies.unbeatable,
        name="unbeatable",
        summary="Perfect play; only small boards where that is a draw",
        supports=strategies.can_be_unbeatable,
        rules=Rule,
    )
    yield PERFECT
    yield Strategy.exact(
        strategies.rulebook,
        name="rulebook",
        summary="Never loses, by eight rules and no search; 3x3 only",
        supports=is_standard,
    )
    yield Strategy.exact(
        strategies.trapper,
        name="trapper",
        summary="Never loses, and sets the likeliest traps; 3x3 only",
        supports=is_standard,
    )
    yield Strategy.sampled(
        strategies.mcts, name="mcts", summary="Monte Carlo tree search, for any board", rules=Rule
    )
    yield EXPERT


@hookimpl
def ttt_estimators() -> Iterator[Estimator]:
    yield RANDOM_PLAY
    yield Estimator.exact(
        estimators.permutations,
        name="permutations",
        summary="Counts full boards; overstates wins; 3x3 only",
        supports=is_standard,
    )
    yield MONTE_CARLO
    yield EXPERT_ODDS


@attrs.frozen
class _Lazy:
    """A function in an adapter's module, which is not needed at start-up."""

    module: str
    function: str
    leading: tuple[str, ...] = ()  # its first arguments; unlike a partial, it compares by value

    def __call__(self, *arguments: object) -> Any:
        module = importlib.import_module(f"{__name__}.{self.module}")
        return getattr(module, self.function)(*self.leading, *arguments)


@hookimpl
def ttt_adapters() -> Iterator[Adapter]:
    adapt = _Lazy("cs50", "adapt")
    checks = {name: _Lazy("cs50", "check", (name,)) for name in _CS50_FUNCTIONS.split()}
    summary = "The tictactoe.py of CS50 AI"
    cs50 = Adapter(adapt, name="cs50", summary=summary, checks=checks, file_name="tictactoe.py")
    object.__setattr__(cs50, "_explain_play", _Lazy("cs50", "explain_play"))
    yield cs50
    adapt, summary = _Lazy("kaggle", "adapt"), "An agent for Kaggle's ConnectX"
    checks = {name: _Lazy("kaggle", f"check_{name}") for name in _KAGGLE_CHECKS.split()}
    yield Adapter(adapt, name="kaggle", summary=summary, checks=checks, file_name="submission.py")
