"""The static evaluation and the priors: what the side to move's network says, without search."""

from tttcore._base.intrinsics import bit_count
from tttcore._search.expert.network import Network
from tttcore._search.line_weights import LineWeights
from tttcore._search.pattern_state import PatternState
from tttcore.rules._lanes import O, X

_MOST_POINTS = 20_000  # far from those of a forced win


class Evaluation:
    """Call `load` after each `load` of the state."""

    def __init__(self, state: PatternState) -> None:
        self._state, self._for_x, self._for_o = state, Network(state, X), Network(state, O)
        if state.k > 5:
            self._lines = LineWeights(state)

    def load(self) -> None:
        self._for_x.load()
        self._for_o.load()

    def points(self) -> int:
        side = self._state.side
        points = self._for_x.points() if side == X else self._for_o.points()
        if self._state.k > 5:  # patterns ignore a long line's first marks, so those count here
            points += self._progress(side) - self._progress(1 - side)
        return min(max(points, -_MOST_POINTS), _MOST_POINTS)

    def prepare_priors(self) -> None:
        if self._state.side == X:
            self._for_x.prepare_priors()
        else:
            self._for_o.prepare_priors()

    def prior(self, cell: int) -> int:
        """A logit: the higher, the likelier the move is to be best. It needs `prepare_priors`."""
        return self._for_x.prior(cell) if self._state.side == X else self._for_o.prior(cell)

    def _progress(self, side: int) -> int:
        total = 0
        for number in range(self._lines.count):
            gap = self._lines.gap(side, number)
            marks = self._state.k - bit_count(gap) if gap else 0
            total += marks * marks * marks
        return total
