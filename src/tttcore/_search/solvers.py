"""What every solver offers, and which one a rule gets. See docs/internals/solver.md."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from tttcore._base.limits import Limit
from tttcore._search import minimax
from tttcore.rules._grid import Grid
from tttcore.rules._position import Position
from tttcore.rules._rule import Rule
from tttcore.rules._shape import Shape

if TYPE_CHECKING:
    from tttcore._search.budget import Budget

_MOST_FREE_CELLS, _MOST_FREE_CELLS_UNDER_GRAVITY = 36, 42


class Solver(Protocol):
    """Solves unfinished positions of one shape, sharing tables and a limit between them.

    A *sign* is 1, 0 or -1 as the mover wins, draws or loses. A move's *signed plies* are +n for a
    win n plies away, -n for a loss, and 0 for a draw.
    """

    budget: "Budget"
    """Its `limit` may be replaced between questions."""

    def solve(self, position: Position) -> tuple[int, int]:
        """The sign, and the index of a move that keeps it."""

    def proved_plies(self, position: Position) -> Iterator[tuple[int, int]]:
        """Each legal index with its signed plies, the easy ones first."""


def is_within_reach(position: Position) -> bool:
    """Whether so few cells are free that the solver is worth trying before any opinion."""
    is_gravity = position.grid.shape.rule is Rule.GRAVITY
    most = _MOST_FREE_CELLS_UNDER_GRAVITY if is_gravity else _MOST_FREE_CELLS
    return position.free.bit_count() <= most


def solver_for(grid: Grid, limit: Limit) -> Solver:
    """The fastest solver whose reasoning holds under the grid's rule. Only that one is loaded."""
    shape = grid.shape
    if grid.size <= minimax.MOST_CELLS:
        return minimax.Minimax()
    # An exact line cannot be too long if no longer one fits, and marks cannot fall in one row.
    is_exact_free = shape.rule is Rule.EXACT and max(shape.width, shape.height) == shape.k
    if grid.is_freestyle or is_exact_free or (shape.rule is Rule.GRAVITY and shape.height == 1):
        from tttcore._search.solver import Solver

        return Solver(grid, limit)
    if has_bitboard(shape):
        from tttcore._search.gravity.solver import GravitySolver

        return GravitySolver(grid, limit)
    if shape.rule in (Rule.EXACT, Rule.RENJU):
        from tttcore._search.threat_solver import ThreatSolver

        return ThreatSolver(grid, limit)
    from tttcore._search.general_solver import GeneralSolver

    return GeneralSolver(grid, limit)


def has_bitboard(shape: Shape) -> bool:
    """Whether the game is four in a row under gravity, and its bitboard fits in 64 bits."""
    return shape.rule is Rule.GRAVITY and shape.k == 4 and shape.width * (shape.height + 1) <= 64
