"""The rule that an SGF or `.psq` file states, and reading its game under that rule."""

import re
from collections.abc import Callable

import attrs

from tttcore._base.errors import InvalidBoardError, RecordError, brief
from tttcore.records._record import Record
from tttcore.rules import Rule, Shape

_OWN_NAMES = {str(rule): rule for rule in Rule}
# The first that fits holds. Numbers are Gomocup's, and people's names are renju's opening rules.
_SPELLINGS = {
    r".*(caro|\bno[nt]\b).*": None,
    r"[24]|.*(renju|\brif\b|soosyrv|yamaguchi|taraguchi|tarannikov|sakata|jonsson).*": Rule.RENJU,
    r"1|.*(standard|exact).*": Rule.EXACT,
    r"connect\W?(four|4)": Rule.GRAVITY,
    r"mis[e\u00e8]re": Rule.MISERE,
    r"0|(gomoku\W*)?(free\W?(style)?|gomoku|fastgame)\W*(gomoku)?\W*[0-9_]*": Rule.FREESTYLE,
}


def rule_of(name: str) -> Rule | None:
    """The rule that a file means by `name`, or None if it is not one of ours."""
    name = " ".join(name.lower().split())[:80] or "0"
    fitting = (rule for spelling, rule in _SPELLINGS.items() if re.fullmatch(spelling, name))
    return _OWN_NAMES.get(name) or next(fitting, None)


def name_of(rule: Rule) -> str:
    """As other programs write it."""
    return "Standard" if rule is Rule.EXACT else str(rule).capitalize()


def read(
    record_on: Callable[[Shape], Record], shape: Shape, name: str, rule: Rule | None
) -> Record:
    """The game under `rule`, or else under the one called `name` if it fits, or else freestyle."""
    stated = rule_of(name)
    if rule or stated is None or stated is Rule.FREESTYLE:
        record = record_on(_under(shape, rule or Rule.FREESTYLE))
        used = record.game.start.shape.rule
        if not name or stated is used:
            return record
        if stated or used is not Rule.FREESTYLE:
            return _noted(record, f"its rule is {stated or brief(name)}, but it is read as {used}")
        return _noted(
            record,
            f"its rule is {brief(name)}, which tttcore does not play: "
            f"here any {shape.k} or more in a row wins",
        )
    try:
        return record_on(_under(shape, stated))
    except RecordError as misfit:
        try:
            record = record_on(shape)
        except RecordError:
            raise misfit from None
        return _noted(record, f"it does not fit its rule, {stated}, so it is read as freestyle")


def _under(shape: Shape, rule: Rule) -> Shape:
    try:
        return shape if shape.rule is rule else attrs.evolve(shape, rule=rule)
    except InvalidBoardError as error:
        raise RecordError(str(error)) from None


def _noted(record: Record, note: str) -> Record:
    return attrs.evolve(record, notes=dict.fromkeys([*record.notes, note]))
