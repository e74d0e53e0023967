"""What the steps of reading hand to each other."""

import attrs

from tttcore.rules import Mark


@attrs.define
class Sheet:
    """The `lines` that are left, and what was learnt from the text taken off them."""

    lines: list[str]
    width: int | None = None
    """The width of the shape that the caller expects."""
    ks: set[int] = attrs.Factory(set)
    """Each k that is stated, after a last colon or in words."""
    mentioned: set[int] = attrs.Factory(set)
    """Each length of line that the prose speaks of, as the rule or not."""
    any_size: bool = False
    """Whether `:k`, or the caller, rules out the forms that only make sense on 3x3."""
    movers: set[Mark] = attrs.Factory(set)
    """The sides that the prose says are to move."""
    columns: int | None = None
    rows: int | None = None
    """How many columns and rows have labels."""
    is_drawing: bool = False
    """Whether labels, rules or brackets vouch for the size, which in bare rows may be a slip."""
    has_stones: bool = False
    """Whether `b` is known to be black, not blank."""
