"""Turns the search's scores into what two strong players would make of a position."""

import math

from tttcore._search.expert.evaluation import SCORE_PER_LOGIT

_MOST_UNFORCED_VALUE = 0.99


def value_of(score: int) -> float:
    """The mover's chance of a win less that of a loss, for a score that is not a forced end."""
    return _MOST_UNFORCED_VALUE * math.tanh(score / SCORE_PER_LOGIT / 2)
