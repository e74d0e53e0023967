"""The search behind `expert`. docs/internals/expert.md says how its modules fit together."""

from tttcore._search.expert.decision import best_move, opinion

__all__ = ["best_move", "opinion"]
