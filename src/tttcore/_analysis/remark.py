"""What a review says about one move."""

from typing import Literal

import attrs

from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._base.text import cell_name, result_for
from tttcore.rules import Mark, Outcome, Shape
from tttcore.rules._marks import win_for
from tttcore.rules._shape import STANDARD


@pickled_in("tttcore")
@attrs.frozen
class Remark:
    """A comment on move `number` of a game (from 1), in which `mark` played `move`.

    `before` and `after` are the outcomes with perfect play on either side of the move, each None
    unless it was proved. `better` is a move to play instead, or None if none was found. It is
    proved to keep `before` if that is known; otherwise it is the opinion of `expert`. `line` is
    the play that punishes the move, from the opponent's reply on. It keeps `after` if that is
    known, and it is short or empty if time ran out. `==` leaves it out.

    `str` gives the comment in one line, without the move itself. It names cells as a board of
    this `shape` is drawn: `5`, or `h8`.
    """

    number: int
    mark: Mark
    move: int
    better: int | None
    before: Outcome | None
    after: Outcome | None
    shape: Shape = STANDARD
    line: tuple[int, ...] = attrs.field(default=(), eq=False, kw_only=True)

    @property
    def kind(self) -> Literal["missed_win", "losing", "doubtful"]:
        """Whether the mover had a proved win, else is now proved lost, else neither."""
        if self.before is win_for(self.mark):
            return "missed_win"
        return "losing" if self.after is win_for(self.mark.opponent) else "doubtful"

    @property
    def proved(self) -> bool:
        """Whether all of it is proved, with no part left to opinion."""
        return self.before is not None and self.after is not None

    def __str__(self) -> str:
        return remark_text(self, cell_name(self.shape, self.better) if self.better else None)


def remark_text(remark: Remark, better: str | None) -> str:
    """The comment in one line, with `better` as the name of the better move."""
    if remark.before is not None and remark.after is not None:
        before = result_for(remark.mark, remark.before)
        after = result_for(remark.mark, remark.after)
        return f"turned a {before} into a {after}; {better} was better"
    if remark.kind == "missed_win":
        return f"missed a forced win at {better} (proved); none was found after this move"
    if remark.kind == "doubtful":
        return f"looks weak; {better} looks better (opinion)"
    if remark.better is None:
        return "loses by force (proved); no better move was found, so it may have been too late"
    return f"loses by force (proved); {better} looks better (opinion)"


@as_json.register
def _remark_as_json(remark: Remark) -> dict[str, object]:
    names = "number", "mark", "move", "kind", "better", "proved", "before", "after", "line"
    return {**fields_as_json(remark, *names), "text": str(remark)}
