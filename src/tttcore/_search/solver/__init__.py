"""The exact solver. docs/internals/solver.md says how its modules fit together."""

from tttcore._search.solver.scheduler import Solver

__all__ = ["Solver"]
