"""Searches on bit masks: perfect play, exact odds, playouts and tree search."""

from typing import NamedTuple

from tttcore._base.builds import prefer_compiled

prefer_compiled(__name__, __path__)


class Opinion(NamedTuple):
    """The best move, and its value to the mover, or None if there was no time to search.

    A value is from -1 to 1, and reaches either end only if the loss or the win is proved.
    """

    index: int  # type: ignore[assignment]
    value: float | None
