"""Searches on plain integers: perfect play, exact odds, playouts and tree search."""

from typing import NamedTuple


class Opinion(NamedTuple):
    """The best move, and the mover's prospects from -1 to 1: the ends only for a forced result."""

    index: int  # type: ignore[assignment]
    value: float
