"""What `grade` finds."""

from collections.abc import Mapping
from fractions import Fraction

import attrs

from tttcore._analysis.perfect_play import Mistake
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._model.board import Board
from tttcore.rules import Mark, Outcome

_MISTAKES_IN_JSON = 100
_LONGEST_DENOMINATOR_SHOWN = 10**12


@pickled_in("tttcore")
@attrs.frozen
class GradedMistake(Mistake):
    """A position in which a strategy may give away a win or a draw. `move` gives away the most.

    `chance` is how often it goes wrong there. `cost` is the points (win 1, loss -1) that it
    expects to drop there, times the chance that an opponent can lead it there.
    """

    chance: float
    cost: float


def _count(mistakes: tuple[GradedMistake, ...]) -> str:
    return f"<{len(mistakes)}>"


def _short(value: Fraction | None) -> str:
    """A fraction's repr, shortened if need be: float weights give thousands of digits."""
    if value is None or value.denominator < _LONGEST_DENOMINATOR_SHOWN:
        return repr(value)
    return f"<about {float(value)}>"


@pickled_in("tttcore")
@attrs.frozen(kw_only=True)
class SideGrade:
    """The part of a `Grade` for one side, with `exploitability`, `optimal_share` and `mistakes`.

    `outcome` is the result of perfect play from the start. `positions` is the number of this
    side's turns that were examined.
    """

    outcome: Outcome
    exploitability: Fraction = attrs.field(repr=_short)
    optimal_share: Fraction | None = attrs.field(repr=_short)
    positions: int
    mistakes: tuple[GradedMistake, ...] = attrs.field(repr=_count)


@pickled_in("tttcore")
@attrs.frozen(kw_only=True)
class Grade:
    """What `grade` found, for all the sides played together. `sides` has each one's `SideGrade`."""

    exploitability: Fraction = attrs.field(repr=_short)
    """What the best reply gains over the game's value (win 1, loss -1), as a mean of the sides."""
    optimal_share: Fraction | None = attrs.field(repr=_short)
    """Over all unfinished positions, the chance that its move keeps the outcome.

    None for a table that does not hold them all, or if there are too many to ask about.
    """
    mistakes: tuple[GradedMistake, ...] = attrs.field(repr=_count)
    """One for each position in which it may go wrong, the costliest first."""
    sides: Mapping[Mark, SideGrade] = attrs.field(converter=FrozenMap[Mark, SideGrade], repr=False)
    samples: int | None = None
    """The most that a sampled strategy was asked in one position. None if it is exact."""

    def costliest(self, count: int = 3) -> tuple[GradedMistake, ...]:
        """The first `count` mistakes that are not rotations or reflections of each other."""
        found: dict[Board, GradedMistake] = {}
        for mistake in self.mistakes:
            if len(found) == count:
                break
            found.setdefault(mistake.board.canonical(), mistake)
        return tuple(found.values())


@as_json.register
def _mistake_as_json(mistake: GradedMistake) -> dict[str, object]:
    return {**as_json.dispatch(Mistake)(mistake), **fields_as_json(mistake, "chance", "cost")}


@as_json.register
def _side_as_json(side: SideGrade) -> dict[str, object]:
    measures = fields_as_json(side, "outcome", "exploitability", "optimal_share", "positions")
    return {**measures, "mistake_count": len(side.mistakes)}


@as_json.register
def _grade_as_json(grade: Grade) -> dict[str, object]:
    return {
        **fields_as_json(grade, "exploitability", "optimal_share"),
        "sides": [{"mark": str(mark), **as_json(side)} for mark, side in grade.sides.items()],
        "mistake_count": len(grade.mistakes),
        "mistakes": as_json(grade.mistakes[:_MISTAKES_IN_JSON]),
        "samples": grade.samples,
    }
