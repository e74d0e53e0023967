"""An exact, fast tic-tac-toe and m,n,k engine with pluggable strategies."""

import importlib as _importlib
import typing as _typing

from tttcore import hookspecs, rules, tactics
from tttcore._analysis.perfect_play import Mistake, MoveValue, Solution, analyze, review, solve
from tttcore._base.errors import (
    BadPlayerError,
    IllegalMoveError,
    InvalidBoardError,
    NotExactError,
    PluginError,
    SearchLimitError,
    TTTError,
    UnknownNameError,
)
from tttcore._base.json_form import as_json
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._model.generation import positions
from tttcore._model.odds import Odds
from tttcore._play import Match, play_game
from tttcore._players.adapter import Adapter
from tttcore._players.context import Context
from tttcore._players.estimator import Estimator
from tttcore._players.strategy import Strategy
from tttcore._plugins.registry import Problem, Registry
from tttcore.hookspecs import hookimpl
from tttcore.rules import Mark, Outcome, Rule, Shape

__all__ = [
    "Adapter",
    "BadPlayerError",
    "Board",
    "Candidate",
    "Comparison",
    "Context",
    "Estimator",
    "Explanation",
    "Forfeit",
    "Game",
    "Grade",
    "Gradebook",
    "GradedMistake",
    "Hint",
    "IllegalMoveError",
    "InvalidBoardError",
    "Mark",
    "Match",
    "Mistake",
    "MoveValue",
    "NotExactError",
    "Odds",
    "Outcome",
    "PluginError",
    "Postmortem",
    "Problem",
    "Registry",
    "Remark",
    "Rule",
    "SearchLimitError",
    "Shape",
    "SideGrade",
    "Solution",
    "Standing",
    "Strategy",
    "TTTError",
    "Tournament",
    "UnknownNameError",
    "Verdict",
    "analyze",
    "as_json",
    "candidates",
    "compare",
    "estimate",
    "explain",
    "grade",
    "grade_all",
    "hint",
    "hookimpl",
    "hookspecs",
    "matchup",
    "play_game",
    "positions",
    "postmortem",
    "review",
    "rules",
    "serve",
    "solve",
    "tactics",
    "tournament",
    "verify",
]

# Someone who only wants a board should not wait for these, so each is imported on first use.
_ON_DEMAND = {
    "_plugins.advice": ("estimate", "Explanation", "explain", "Hint", "hint"),
    "_analysis.best_moves": ("Candidate", "candidates"),
    "_analysis.postmortem": ("Postmortem", "postmortem", "Remark"),
    "_judging.grade": ("grade",),
    "_judging.grade_result": ("Grade", "GradedMistake", "SideGrade"),
    "_judging.matchup": ("matchup",),
    "_judging.verify": ("Verdict", "verify"),
    "_judging.marking": ("grade_all",),
    "_judging.gradebook": ("Gradebook",),
    "_remote.serving": ("serve",),
    "_tournament.round_robin": ("tournament",),
    "_tournament.compare": ("compare", "Comparison"),
    "_tournament.result": ("Tournament", "Forfeit", "Standing"),
}
_MODULES_ON_DEMAND = ("export", "learn", "records", "testing")

# Tracebacks and pickles then show the name to catch an error by.
for _name in __all__:
    if _name.endswith("Error"):
        globals()[_name].__module__ = __name__

if _typing.TYPE_CHECKING:  # where __getattr__ would hide every misspelt name
    from tttcore._analysis.best_moves import Candidate, candidates
    from tttcore._analysis.postmortem import Postmortem, Remark, postmortem
    from tttcore._judging.grade import grade
    from tttcore._judging.grade_result import Grade, GradedMistake, SideGrade
    from tttcore._judging.gradebook import Gradebook
    from tttcore._judging.marking import grade_all
    from tttcore._judging.matchup import matchup
    from tttcore._judging.verify import Verdict, verify
    from tttcore._plugins.advice import Explanation, Hint, estimate, explain, hint
    from tttcore._remote.serving import serve
    from tttcore._tournament.compare import Comparison, compare
    from tttcore._tournament.result import Forfeit, Standing, Tournament
    from tttcore._tournament.round_robin import tournament
else:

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
