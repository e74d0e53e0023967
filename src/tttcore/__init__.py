"""An exact, fast tic-tac-toe and m,n,k engine with pluggable strategies."""

import importlib as _importlib
import typing as _typing

from tttcore import hookspecs as hookspecs
from tttcore import rules as rules
from tttcore import tactics as tactics
from tttcore._analysis.perfect_play import Mistake as Mistake
from tttcore._analysis.perfect_play import MoveValue as MoveValue
from tttcore._analysis.perfect_play import Solution as Solution
from tttcore._analysis.perfect_play import analyze as analyze
from tttcore._analysis.perfect_play import review as review
from tttcore._analysis.perfect_play import solve as solve
from tttcore._base.errors import BadPlayerError as BadPlayerError
from tttcore._base.errors import IllegalMoveError as IllegalMoveError
from tttcore._base.errors import InvalidBoardError as InvalidBoardError
from tttcore._base.errors import NotExactError as NotExactError
from tttcore._base.errors import PluginError as PluginError
from tttcore._base.errors import SearchLimitError as SearchLimitError
from tttcore._base.errors import TTTError as TTTError
from tttcore._base.errors import UnknownNameError as UnknownNameError
from tttcore._base.json_form import as_json as as_json
from tttcore._model.board import Board as Board
from tttcore._model.game import Game as Game
from tttcore._model.generation import positions as positions
from tttcore._model.odds import Odds as Odds
from tttcore._play import Match as Match
from tttcore._play import play_game as play_game
from tttcore._players.adapter import Adapter as Adapter
from tttcore._players.context import Context as Context
from tttcore._players.estimator import Estimator as Estimator
from tttcore._players.strategy import Strategy as Strategy
from tttcore._plugins.registry import Problem as Problem
from tttcore._plugins.registry import Registry as Registry
from tttcore.hookspecs import hookimpl as hookimpl
from tttcore.rules import Mark as Mark
from tttcore.rules import Outcome as Outcome
from tttcore.rules import Rule as Rule
from tttcore.rules import Shape as Shape

# Someone who only wants a board should not wait for these, so each is imported on first use.
_ON_DEMAND = {
    "_plugins.advice": ("estimate", "Explanation", "explain", "Hint", "hint"),
    "_analysis.best_moves": ("Candidate", "candidates"),
    "_analysis.postmortem": ("Postmortem", "postmortem", "Remark"),
    "_analysis.puzzles": ("Puzzle", "puzzles"),
    "_judging.grade": ("grade",),
    "_judging.grade_result": ("Grade", "GradedMistake", "SideGrade"),
    "_judging.matchup": ("matchup",),
    "_judging.verify": ("Verdict", "verify"),
    "_judging.marking": ("grade_all",),
    "_judging.gradebook": ("Gradebook", "GradebookRow"),
    "_judging.quiz": ("Quiz", "quiz"),
    "_remote.serving": ("serve",),
    "_tournament.round_robin": ("tournament",),
    "_tournament.compare": ("compare", "Comparison"),
    "_tournament.result": ("Tournament", "Forfeit", "Standing"),
}
_MODULES_ON_DEMAND = ("export", "learn", "records", "testing")

# Type checkers take `X as X` to mean that X is public. They must not see `__getattr__`, which
# would make them accept any misspelt name.
if _typing.TYPE_CHECKING:
    from tttcore._analysis.best_moves import Candidate as Candidate
    from tttcore._analysis.best_moves import candidates as candidates
    from tttcore._analysis.postmortem import Postmortem as Postmortem
    from tttcore._analysis.postmortem import Remark as Remark
    from tttcore._analysis.postmortem import postmortem as postmortem
    from tttcore._analysis.puzzles import Puzzle as Puzzle
    from tttcore._analysis.puzzles import puzzles as puzzles
    from tttcore._judging.grade import grade as grade
    from tttcore._judging.grade_result import Grade as Grade
    from tttcore._judging.grade_result import GradedMistake as GradedMistake
    from tttcore._judging.grade_result import SideGrade as SideGrade
    from tttcore._judging.gradebook import Gradebook as Gradebook
    from tttcore._judging.gradebook import GradebookRow as GradebookRow
    from tttcore._judging.marking import grade_all as grade_all
    from tttcore._judging.matchup import matchup as matchup
    from tttcore._judging.quiz import Quiz as Quiz
    from tttcore._judging.quiz import quiz as quiz
    from tttcore._judging.verify import Verdict as Verdict
    from tttcore._judging.verify import verify as verify
    from tttcore._plugins.advice import Explanation as Explanation
    from tttcore._plugins.advice import Hint as Hint
    from tttcore._plugins.advice import estimate as estimate
    from tttcore._plugins.advice import explain as explain
    from tttcore._plugins.advice import hint as hint
    from tttcore._remote.serving import serve as serve
    from tttcore._tournament.compare import Comparison as Comparison
    from tttcore._tournament.compare import compare as compare
    from tttcore._tournament.result import Forfeit as Forfeit
    from tttcore._tournament.result import Standing as Standing
    from tttcore._tournament.result import Tournament as Tournament
    from tttcore._tournament.round_robin import tournament as tournament
else:
    __all__ = sorted(
        [name for name in globals() if not name.startswith("_")]
        + [name for names in _ON_DEMAND.values() for name in names]
    )

    # Tracebacks and pickles then show an error under its public name.
    for _name in __all__:
        if _name.endswith("Error"):
            globals()[_name].__module__ = __name__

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
