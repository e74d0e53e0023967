"""The chances of each outcome."""

import math
from fractions import Fraction

import attrs

from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.numbers import fraction, positive
from tttcore._base.pickling import pickled_in
from tttcore.rules import Mark, Outcome
from tttcore.rules._marks import check_mark


@pickled_in("tttcore")
@attrs.frozen(kw_only=True)
class Odds:
    """The chances that X wins, that O wins, and of a draw: `x + o + draw - overlap == 1`.

    `overlap` is the share that an approximation counts as a win for both sides. `samples` is
    the number of games behind a sampled figure, and None for a computed one.
    """

    x: Fraction = attrs.field(converter=fraction)
    o: Fraction = attrs.field(converter=fraction)
    draw: Fraction = attrs.field(converter=fraction)
    overlap: Fraction = attrs.field(default=Fraction(0), converter=fraction)
    samples: int | None = None

    def __attrs_post_init__(self) -> None:
        for name in ("x", "o", "draw", "overlap"):
            chance = getattr(self, name)
            if not 0 <= chance.numerator <= chance.denominator:
                raise ValueError(f"{name} must be from 0 to 1, not {chance}")
        total = self.x + self.o + self.draw - self.overlap
        if total != 1:
            raise ValueError(
                f"x + o + draw - overlap must be exactly 1, not {total}; Fractions do not round"
            )
        if self.samples is not None:
            positive(self.samples, "samples")

    def win(self, mark: Mark) -> Fraction:
        """The chance that `mark` wins."""
        check_mark(mark)
        return self.x if mark is Mark.X else self.o

    @property
    def margin(self) -> float:
        """The 95% margin of error of each chance, or 0 if nothing was sampled.

        It is the margin of a 50% chance, which is the widest, so one figure covers all three.
        """
        return 1.96 * 0.5 / math.sqrt(self.samples) if self.samples else 0.0


def certain(outcome: Outcome) -> Odds:
    return Odds(
        x=int(outcome is Outcome.X_WINS),
        o=int(outcome is Outcome.O_WINS),
        draw=int(outcome is Outcome.DRAW),
    )


def odds_from_counts(x: int, o: int, draws: int, *, sampled: bool) -> Odds:
    total = x + o + draws
    return Odds(
        x=Fraction(x, total),
        o=Fraction(o, total),
        draw=Fraction(draws, total),
        samples=total if sampled else None,
    )


as_json.register(
    Odds, lambda odds: fields_as_json(odds, "x", "o", "draw", "overlap", "samples", "margin")
)
