"""Callers' numbers, checked and made exact."""

import math
import operator
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, SupportsIndex, cast

from tttcore._base.errors import brief

_UNPRINTABLE = 10**4300
_REAL_TYPES = float, Real, Decimal  # float is a Real too, but far quicker to recognise


def as_int(value: object) -> int | None:
    """The value as an int, or None. NumPy's integers count; `True` and `5.0` do not."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def positive(value: object, name: str) -> int:
    """The argument called `name` as a count of at least 1."""
    number = as_int(value)
    if number is None or number < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {brief(value)}")
    return number


def fraction(value: Fraction | float) -> Fraction:
    """The value as a Fraction. A float counts as it is written: 0.1 is 1/10."""
    return value if type(value) is Fraction else Fraction(*ratio(value))


def ratio(value: Fraction | float) -> tuple[int, int]:
    """The numerator and denominator of `fraction(value)`, which are quicker to get."""
    number: object = value
    if type(number) is int:
        return number, 1
    if not isinstance(number, float) and isinstance(number, Rational):
        return int(number.numerator), int(number.denominator)
    if isinstance(number, _REAL_TYPES) and math.isfinite(number):
        return Decimal(str(number)).as_integer_ratio()
    raise ValueError(f"{brief(value)} is not a finite number")


def is_printable(number: int) -> bool:
    """Whether the number is within Python's default limit on the digits that `str` writes."""
    return number < _UNPRINTABLE


def as_seconds(seconds: float | None) -> float | None:
    """A time limit, given as any kind of real number, as a float. None is no limit."""
    if seconds is None or (type(seconds) is float and seconds >= 0):
        return seconds
    if isinstance(seconds, Real | Decimal):
        try:
            duration = float(seconds)
        except OverflowError:
            duration = math.inf if seconds > 0 else -math.inf
        if duration >= 0:
            return duration
    raise ValueError(f"seconds must be a number of at least 0, or None, not {brief(seconds)}")


def as_seed(seed: int | None) -> int | None:
    """The seed in a form that `random.Random` takes, which NumPy's numbers are not."""
    given: Any = seed
    if isinstance(given, Real | Decimal) and not isinstance(given, int | float):
        number = fraction(cast("float", given))
        given = number.numerator if number.denominator == 1 else float(number)
    return cast("int | None", given)


def score(wins: Fraction, draws: Fraction) -> Fraction:
    """The score from the shares of wins and draws: a win counts 1, a draw 1/2 and a loss 0."""
    return wins + draws / 2
