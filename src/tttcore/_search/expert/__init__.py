"""The search behind `expert`. docs/internals/expert.md says how its modules fit together."""

from tttcore._search.expert.decision import best_move, opinion
from tttcore._search.opinion import Opinion

__all__ = ["Opinion", "best_move", "opinion"]
