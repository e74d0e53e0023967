"""The ways in to other libraries. Each loads its library only when it is called."""

from typing import TYPE_CHECKING, Any

from tttcore._players.context import Context
from tttcore._players.strategy import Strategy
from tttcore.learn._extras import require
from tttcore.rules import Mark
from tttcore.rules._shape import STANDARD, Shape

if TYPE_CHECKING:
    from tttcore.learn._gymnasium import OpponentEnv
    from tttcore.learn._pettingzoo import TwoPlayerEnv


def pettingzoo_env(shape: Shape = STANDARD, *, render_mode: str | None = None) -> "TwoPlayerEnv":
    """A PettingZoo AEC environment on `shape`, with the interface of PettingZoo's tic-tac-toe.

    With `render_mode="ansi"`, `render()` returns the board as text; "human" prints each move.
    """
    require("pettingzoo", extra="learn")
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
    require("gymnasium", extra="learn")
    from tttcore.learn._gymnasium import OpponentEnv

    return OpponentEnv(opponent, shape, mark, render_mode)


def openspiel_bot(
    strategy: Strategy, game: Any, *, seed: int | None = None, seconds: float | None = None
) -> Any:
    """`strategy` as a `pyspiel.Bot` for either side of `game`.

    `game` is OpenSpiel's `tic_tac_toe`, `mnk` or `gomoku`, loaded or as text. `seed` makes the
    bot's choices repeatable, and `seconds` is its budget for each move.
    """
    require("pyspiel", extra="openspiel")
    from tttcore.learn._openspiel import StrategyBot

    return StrategyBot(strategy, game, Context(seed=seed, seconds=seconds))


def openspiel_policy(strategy: Strategy, game: Any) -> Any:
    """An exact `strategy` as an `open_spiel.python.policy.Policy` for both sides of `game`."""
    require("pyspiel", extra="openspiel")
    from tttcore.learn._openspiel import StrategyPolicy

    return StrategyPolicy(strategy, game)


def from_openspiel(bot_or_policy: Any, game: Any, *, name: str) -> Strategy:
    """A strategy called `name`, on the shape of `game`: exact for a policy, sampled for a bot.

    Some bots are made for one player number. Give those as a pair, X's bot and then O's.
    """
    require("pyspiel", extra="openspiel")
    from tttcore.learn._openspiel import strategy_from

    return strategy_from(bot_or_policy, game, name)
