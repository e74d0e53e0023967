"""Searches on bit masks: perfect play, exact odds, playouts and tree search."""

from typing import NamedTuple

from tttcore._base.builds import prefer_compiled

prefer_compiled(__name__, __path__)


class Opinion(NamedTuple):
    """The best move, and its value to the mover: -1 is a forced loss, and 1 a forced win."""

    index: int  # type: ignore[assignment]
    value: float
    is_draw: bool = False
    """Whether a value of 0 is a proved draw, and not just an even position."""
