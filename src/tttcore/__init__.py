"""An exact, fast tic-tac-toe and m,n,k engine with pluggable strategies."""

import importlib as _importlib
import typing as _typing

# `name as name` tells type checkers that a name is public.
# ruff: noqa: I001 - sorting would give each of them a statement of its own
from tttcore import hookspecs as hookspecs, rules as rules, tactics as tactics
from tttcore._analysis.perfect_play import (
    Mistake as Mistake,
    MoveValue as MoveValue,
    Solution as Solution,
    analyze as analyze,
    review as review,
    solve as solve,
)
from tttcore._base.errors import (
    BadPlayerError as BadPlayerError,
    IllegalMoveError as IllegalMoveError,
    InvalidBoardError as InvalidBoardError,
    NotExactError as NotExactError,
    PluginError as PluginError,
    SearchLimitError as SearchLimitError,
    TTTError as TTTError,
    UnknownNameError as UnknownNameError,
)
from tttcore._base.json_form import as_json as as_json
from tttcore._model.board import Board as Board
from tttcore._model.game import Game as Game
from tttcore._model.odds import Odds as Odds
from tttcore._model.reachable import positions as positions
from tttcore._play.match import Match as Match, play_game as play_game
from tttcore._players.context import Context as Context
from tttcore._players.estimator import Estimator as Estimator
from tttcore._players.strategy import Strategy as Strategy
from tttcore._plugins.registry import Problem as Problem, Registry as Registry
from tttcore.hookspecs import hookimpl as hookimpl
from tttcore.rules import Mark as Mark, Outcome as Outcome, Shape as Shape

# Someone who only wants a board should not wait for these, so each is imported on first use.
_ON_DEMAND = {
    "_advice.estimate": ("estimate",),
    "_advice.explanation": ("Explanation", "explain"),
    "_advice.hint": ("Hint", "hint"),
    "_analysis.postmortem": ("Postmortem", "postmortem"),
    "_analysis.remark": ("Remark",),
    "_exact.grade": ("grade",),
    "_exact.grade_result": ("Grade", "GradedMistake", "SideGrade"),
    "_exact.matchup": ("matchup",),
    "_tournament.api": ("tournament",),
    "_tournament.result": ("Tournament",),
    "_tournament.result_rows": ("Forfeit", "Standing"),
    "_exact.verify": ("Verdict", "verify"),
    "_protocols.serve": ("serve",),
}
_MODULES_ON_DEMAND = ("export", "learn", "records", "testing")

if _typing.TYPE_CHECKING:  # where __getattr__ would hide every misspelt name
    from tttcore._advice.estimate import estimate as estimate
    from tttcore._advice.explanation import Explanation as Explanation, explain as explain
    from tttcore._advice.hint import Hint as Hint, hint as hint
    from tttcore._analysis.postmortem import Postmortem as Postmortem, postmortem as postmortem
    from tttcore._analysis.remark import Remark as Remark
    from tttcore._exact.grade import grade as grade
    from tttcore._exact.grade_result import (
        Grade as Grade,
        GradedMistake as GradedMistake,
        SideGrade as SideGrade,
    )
    from tttcore._exact.matchup import matchup as matchup
    from tttcore._exact.verify import Verdict as Verdict, verify as verify
    from tttcore._protocols.serve import serve as serve
    from tttcore._tournament.api import tournament as tournament
    from tttcore._tournament.result import Tournament as Tournament
    from tttcore._tournament.result_rows import Forfeit as Forfeit, Standing as Standing
else:
    __all__ = sorted(
        {name for name in globals() if name[0] != "_" and name not in _MODULES_ON_DEMAND}
        | {name for names in _ON_DEMAND.values() for name in names}
    )

    def __getattr__(name: str) -> object:
        for module, names in _ON_DEMAND.items():
            if name in names:
                found = getattr(_importlib.import_module(f"{__name__}.{module}"), name)
                return globals().setdefault(name, found)
        if name in _MODULES_ON_DEMAND:
            return _importlib.import_module(f"{__name__}.{name}")
        if name == "__version__":
            return _importlib.import_module("importlib.metadata").version(__name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


# Tracebacks and pickles then show the name to catch an error by.
for _name in dir():
    if _name.endswith("Error"):
        globals()[_name].__module__ = __name__
