"""Adapters for PettingZoo, Gymnasium and OpenSpiel. Each loads its library when called."""

from typing import TYPE_CHECKING, Any

from tttcore._base.errors import needs_extra
from tttcore._players.context import Context
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD, Shape

if TYPE_CHECKING:
    from tttcore.learn._gymnasium import OpponentEnv
    from tttcore.learn._pettingzoo import TwoPlayerEnv


def pettingzoo_env(shape: Shape = STANDARD, *, render_mode: str | None = None) -> "TwoPlayerEnv":
    """A PettingZoo AEC environment on `shape`, with the interface of PettingZoo's tic-tac-toe.

    With `render_mode="ansi"`, `render()` returns the board as text; "human" prints each move.
    """
    with needs_extra("learn", "pettingzoo"):
        import pettingzoo  # noqa: F401
    from tttcore.learn._pettingzoo import TwoPlayerEnv

    return TwoPlayerEnv(shape, render_mode)


def gymnasium_env(
    opponent: Strategy,
    shape: Shape = STANDARD,
    *,
    mark: Mark | None = None,
    render_mode: str | None = None,
) -> "OpponentEnv":
    """A Gymnasium environment on `shape`, in which a step is your move and `opponent`'s reply.

    You play `mark`, or else a side that is drawn for each episode. With `render_mode="ansi"`,
    `render()` returns the board as text; "human" prints each step.
    """
    with needs_extra("learn", "gymnasium"):
        import gymnasium  # noqa: F401
    from tttcore.learn._gymnasium import OpponentEnv

    return OpponentEnv(opponent, shape, mark, render_mode)


def openspiel_bot(
    strategy: Strategy, game: Any, *, seed: int | None = None, seconds: float | None = None
) -> Any:
    """`strategy` as a `pyspiel.Bot` for either side of `game`.

    `game` is OpenSpiel's `tic_tac_toe`, `mnk`, `gomoku` or `connect_four`, loaded or as text.
    `seed` makes the bot's choices repeatable, and `seconds` is its budget for each move.
    """
    with needs_extra("openspiel", "pyspiel"):
        import pyspiel  # noqa: F401
    from tttcore.learn._openspiel import StrategyBot

    return StrategyBot(strategy, game, Context(seed=seed, seconds=seconds))


def openspiel_policy(strategy: Strategy, game: Any) -> Any:
    """An exact `strategy` as an `open_spiel.python.policy.Policy` for both sides of `game`.

    `game` is as for `openspiel_bot`. A sampled strategy raises `NotExactError`.
    """
    with needs_extra("openspiel", "pyspiel"):
        import pyspiel  # noqa: F401
    from tttcore.learn._openspiel import StrategyPolicy

    return StrategyPolicy(strategy, game)


def from_openspiel(bot_or_policy: Any, game: Any, *, name: str) -> Strategy:
    """An OpenSpiel bot or policy as a strategy called `name`, for the shape of `game`.

    A policy gives an exact strategy, and a bot a sampled one. Some bots are made for one player
    number: give those as a pair, X's bot and then O's.
    """
    with needs_extra("openspiel", "pyspiel"):
        import pyspiel  # noqa: F401
    from tttcore.learn._openspiel import strategy_from

    return strategy_from(bot_or_policy, game, name)
