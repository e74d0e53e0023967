"""An exact, fast tic-tac-toe and m,n,k engine with pluggable strategies."""

import importlib as _importlib
import typing as _typing

from tttcore import hookspecs, rules, tactics
from tttcore._analysis import Mistake, MoveValue, Solution, analyze, review, solve
from tttcore._arena.matchup import matchup
from tttcore._arena.play import play_game
from tttcore._arena.tournament import Standing, Tournament, tournament
from tttcore._arena.verify import Verdict, verify
from tttcore._board import Board, positions
from tttcore._context import Context
from tttcore._errors import (
    IllegalMoveError,
    InvalidBoardError,
    NotExactError,
    PluginError,
    SearchLimitError,
    TTTError,
    UnknownNameError,
)
from tttcore._estimator import Estimator
from tttcore._game import Game
from tttcore._odds import Odds
from tttcore._registry import Problem, Registry
from tttcore._strategy import Strategy
from tttcore.hookspecs import hookimpl
from tttcore.rules import Mark, Outcome, Shape

__all__ = [
    "Board",
    "Context",
    "Estimator",
    "Game",
    "IllegalMoveError",
    "InvalidBoardError",
    "Mark",
    "Mistake",
    "MoveValue",
    "NotExactError",
    "Odds",
    "Outcome",
    "PluginError",
    "Problem",
    "Registry",
    "SearchLimitError",
    "Shape",
    "Solution",
    "Standing",
    "Strategy",
    "TTTError",
    "Tournament",
    "UnknownNameError",
    "Verdict",
    "analyze",
    "hookimpl",
    "hookspecs",
    "matchup",
    "play_game",
    "positions",
    "review",
    "rules",
    "solve",
    "tactics",
    "tournament",
    "verify",
]

# Pickles and tracebacks then name the public home of a class, which will never move.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__

if not _typing.TYPE_CHECKING:  # where it would hide every misspelt name

    def __getattr__(name: str) -> object:
        if name in ("export", "testing"):
            return _importlib.import_module(f"{__name__}.{name}")
        if name == "__version__":
            return _importlib.import_module("importlib.metadata").version(__name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
