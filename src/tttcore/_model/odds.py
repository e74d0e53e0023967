"""The chances of each outcome."""

import math
from fractions import Fraction
from numbers import Rational

import attrs

from tttcore._base.json_form import json_keys
from tttcore._base.numbers import fraction, positive
from tttcore._base.pickling import pickled_in
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import check_mark

_ROUNDING_MARGIN = 1e-12
# The rounding error of a softmax in float32, which may arrive as Python floats, and in float16.
_FLOAT_TOLERANCE, _HALF_FLOAT_TOLERANCE = Fraction(1, 10**5), Fraction(1, 500)


class _RoundingFlag:
    """Holds `_is_rounded` outside the attrs fields, so that `Odds(**attrs.asdict(odds))` works."""

    __slots__ = ("_is_rounded",)


@json_keys("x", "o", "draw", "overlap", "samples", "margin")
@pickled_in("tttcore", state=("_is_rounded",))
@attrs.frozen(kw_only=True, init=False)
class Odds(_RoundingFlag):
    """The chances that X wins, that O wins, and of a draw: `x + o + draw - overlap == 1`.

    `overlap` is the share that an approximation counts as a win for both sides. `samples` is
    the number of games behind a sampled figure, and None for a computed one. Floats may miss 1
    by their rounding, less than 1e-5, which the largest chance then makes up.

    >>> Odds(x=0.5, o=0.3, draw=0.2).win(Mark.O)
    Fraction(3, 10)
    """

    x: Fraction
    o: Fraction
    draw: Fraction
    overlap: Fraction = Fraction(0)
    samples: int | None = None

    def __init__(
        self,
        *,
        x: Fraction | float,
        o: Fraction | float,
        draw: Fraction | float,
        overlap: Fraction | float = Fraction(0),
        samples: int | None = None,
    ) -> None:
        given = {"x": x, "o": o, "draw": draw, "overlap": overlap}
        chances = {name: fraction(chance) for name, chance in given.items()}
        if not all(isinstance(chance, Fraction | Rational) for chance in given.values()):
            is_half = any(getattr(chance, "itemsize", None) == 2 for chance in given.values())
            chances = _normalized(chances, _HALF_FLOAT_TOLERANCE if is_half else _FLOAT_TOLERANCE)
        for name, chance in chances.items():
            if not 0 <= chance.numerator <= chance.denominator:
                raise ValueError(f"{name} must be from 0 to 1, not {given[name]}")
        if (total := _total(chances)) != 1:
            raise ValueError(
                "x + o + draw - overlap must be exactly 1, or with floats within 1e-5 of "
                f"it, but it is off by {float(total - 1):.3g}"
            )
        samples = None if samples is None else positive(samples, "samples")
        self.__attrs_init__(**chances, samples=samples)

    def win(self, mark: Mark) -> Fraction:
        """The chance that `mark` wins."""
        check_mark(mark)
        return self.x if mark is Mark.X else self.o

    @property
    def margin(self) -> float:
        """The 95% margin of error of each chance, or 0 if the chances are exact.

        It is the margin of a 50% chance, which is the widest, so one figure covers all three.
        Computed chances that were too long to print are rounded, and have a margin of 1e-12.
        """
        if self.samples:
            return 1.96 * 0.5 / math.sqrt(self.samples)
        return _ROUNDING_MARGIN if getattr(self, "_is_rounded", False) else 0.0


def _total(chances: dict[str, Fraction]) -> Fraction:
    return chances["x"] + chances["o"] + chances["draw"] - chances["overlap"]


def _normalized(chances: dict[str, Fraction], tolerance: Fraction) -> dict[str, Fraction]:
    """The chances made valid if that moves each by less than `tolerance`; else as they are."""
    normalized = {name: min(max(one, Fraction(0)), Fraction(1)) for name, one in chances.items()}
    missing = 1 - _total(normalized)
    has_room = [name for name in ("x", "o", "draw") if 0 <= normalized[name] + missing <= 1]
    if has_room:
        normalized[max(has_room, key=normalized.__getitem__)] += missing
    is_close = all(abs(normalized[name] - chances[name]) < tolerance for name in chances)
    return normalized if is_close else chances


def certain(outcome: Outcome) -> Odds:
    winner = outcome.winner
    return Odds(x=int(winner is Mark.X), o=int(winner is Mark.O), draw=int(winner is None))


def odds_from_counts(x: int, o: int, draws: int, *, sampled: bool, rounded: bool = False) -> Odds:
    total = x + o + draws
    odds = Odds(
        x=Fraction(x, total),
        o=Fraction(o, total),
        draw=Fraction(draws, total),
        samples=total if sampled else None,
    )
    object.__setattr__(odds, "_is_rounded", rounded)
    return odds
