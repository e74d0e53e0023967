"""What a player's search makes of a position."""

from typing import NamedTuple


class Opinion(NamedTuple):
    """The best move, and the mover's prospects from -1 to 1: the ends only for a forced result."""

    index: int  # type: ignore[assignment]
    value: float
