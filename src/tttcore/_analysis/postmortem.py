"""The review of a game: where it turned, and what can be proved about its moves."""

from collections.abc import Sequence
from typing import Literal

import attrs

from tttcore._analysis.perfect_play import DEFAULT_SECONDS, Mistake
from tttcore._analysis.reviewer import Reviewer, for_mark
from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.drawing import result_for
from tttcore._model.game import Game
from tttcore._model.labels import Labels
from tttcore.rules import Mark, Outcome, Shape
from tttcore.rules._marks import win_for
from tttcore.rules._shape import STANDARD
from tttcore.tactics import winning_moves

_STUDY_SHARE, _LINES_SHARE = 0.87, 0.75  # of what is left; freeing the tables takes time too
# A move gets a remark if its side's score falls by this much:
_BLUNDER = 0.4  # always
_LEAST_FALL = 0.03  # if it is the loser's worst move
_MISSED_WIN_FALL = 0.015  # if it had a proved win; an unproved win scores 0.99
_BEHIND = 0.3  # the side that ends with no higher a score is the loser


@pickled_in("tttcore")
@attrs.frozen
class Remark:
    """A comment on move `number` of a game (from 1), in which `mark` played `move`.

    `before` and `after` are the outcomes with perfect play on either side of the move, each None
    unless it was proved. `better` is a move to play instead, or None if none was found. It is
    proved to keep `before` if that is known; otherwise it is the opinion of `expert`. `line` is
    the play that punishes the move, from the opponent's reply on. It keeps `after` if that is
    known, and it is short or empty if time ran out. `better_line` is the same for the play that
    follows `better`, and keeps `before`. `fall` is how far the move lowered its side's score, where
    that rests on opinion.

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
    line: tuple[int, ...] = attrs.field(default=(), kw_only=True)
    better_line: tuple[int, ...] = attrs.field(default=(), kw_only=True)
    fall: float | None = attrs.field(default=None, kw_only=True)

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
        return remark_text(self, Labels.of(self.shape).name(self.better) if self.better else None)


def remark_text(remark: Remark, better: str | None) -> str:
    """The comment in one line, with `better` as the name of the better move."""
    if remark.before is not None and remark.after is remark.before:
        return f"still wins, but {better} would have won at once"
    if remark.before is not None and remark.after is not None:
        before = result_for(remark.mark, remark.before)
        after = result_for(remark.mark, remark.after)
        return f"turned a {before} into a {after}; {better} was better"
    if remark.kind == "missed_win":
        return f"missed a forced win at {better} (proved); none was found after this move"
    if remark.kind == "doubtful":
        seems = "like a blunder" if (remark.fall or 0) >= _BLUNDER else "weak"
        return f"looks {seems}; {better} looks better (opinion)"
    if remark.better is None:
        return "loses by force (proved); no better move was found in the time allowed"
    return f"loses by force (proved); {better} looks better (opinion)"


@as_json.register
def _remark_as_json(remark: Remark) -> dict[str, object]:
    names = "number", "mark", "move", "kind", "better", "proved", "before", "after", "line", "fall"
    return {**fields_as_json(remark, *names, "better_line"), "text": str(remark)}


@pickled_in("tttcore")
@attrs.frozen
class Postmortem:
    """What `postmortem` found in a `game`.

    `mistakes` are the moves proved to give away a win or a draw, in order. The first `unreviewed`
    moves may hold more, since there was no time to settle them all. `remarks` has at most one
    entry for a move, in order: each mistake, each missed win in one, and whatever rests partly on
    opinion. `lost_at` is the remark on the move after which the game is proved lost, or None if no
    move lost it. If its side seemed lost already and had nothing better, it is not in `remarks`.

    `scores` has X's expected score on each of `game.boards`: exact where that was solved, and
    otherwise `expert`'s opinion. It is None where there was no time.
    """

    game: Game
    mistakes: tuple[Mistake, ...]
    unreviewed: int
    remarks: tuple[Remark, ...]
    lost_at: Remark | None
    scores: tuple[float | None, ...] = attrs.field(default=(), kw_only=True)

    @property
    def turning_point(self) -> Remark | None:
        """The remark on the move that did the loser most harm, or None if there is none.

        Harm is a fall below an even score that the opponent never gave back. The loser of an
        unfinished game is the side that is far behind at its end.
        """
        if not self.scores:
            return self.lost_at
        loser, scores = _loser(self.scores), self.scores
        found = [one for one in reversed(self.remarks) if one.mark is loser and _is_harmful(one)]
        return max(found, key=lambda one: _harm(scores, one.number - 1, one.mark), default=None)

    def _restore_gaps(self, gaps: frozenset[int]) -> None:
        """A pickle of 0.1.0 has a stand-in for each unknown score, and lists those as `_gaps`."""
        scores = (None if n in gaps else one for n, one in enumerate(self.scores))
        object.__setattr__(self, "scores", tuple(scores))

    _gaps = property(fset=_restore_gaps)


def was_lost_before(review: Postmortem) -> bool:
    """Whether a remark before `lost_at` proves the same loss, which the winner then let slip."""
    last, remarks = review.lost_at, review.remarks
    return any(last and one.number < last.number and one.after is last.after for one in remarks)


def _is_harmful(remark: Remark) -> bool:
    """False only for a missed win in one that still wins."""
    return not remark.proved or remark.after is not remark.before


def _harm(scores: Sequence[float | None], n: int, mark: Mark) -> float:
    """How far move `n + 1` left the score of `mark` below 0.5, less what was later made up."""
    later = [for_mark(one, mark) for one in scores[n + 1 :] if one is not None]
    before = 0.5 if (score := scores[n]) is None else for_mark(score, mark)
    return min(before, 0.5) - max(later, default=0.5)


def _loser(scores: Sequence[float | None]) -> Mark | None:
    last = 0.5 if scores[-1] is None else scores[-1]
    return next((mark for mark in Mark if for_mark(last, mark) <= _BEHIND), None)


def postmortem(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> Postmortem:
    """Review `game` for at most `seconds`. It never raises for time.

    It returns as soon as every position is solved. On a large board the first moves never are, so
    there it takes all its time.

    >>> remark = postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8])).turning_point
    >>> remark.number, remark.proved, str(remark)
    (4, True, 'turned a draw into a loss; 2 was better')
    """
    check_type(game, Game, "a Game, such as Game(moves=[1, 5, 9])")
    limit, reviewer = Limit(seconds), Reviewer(game)
    reviewer.study(limit.part(_STUDY_SHARE))
    solved, boards, played = reviewer.solutions, game.boards, len(game.moves)
    scores, falls = reviewer.scores(), reviewer.falls()
    # A game that was lost little by little has no large fall, so its worst move gets a remark too.
    losers_turns = [n for n in falls if boards[n].turn is _loser(scores)]
    worst = max(losers_turns, key=lambda n: _harm(scores, n, boards[n].turn), default=-1)
    found = (_remark(game, reviewer, n, falls.get(n), is_worst=n == worst) for n in range(played))
    remarks, for_lines = list(filter(None, found)), limit.part(_LINES_SHARE)
    for place, one in reversed(list(enumerate(remarks))):
        if _is_harmful(one):
            part = Limit(min(for_lines.seconds_left / (place + 1), 1))
            line = reviewer.assessor.line(boards[one.number], one.after, part.part(1 / 2))
            other = boards[one.number - 1].play(one.better) if one.better else None
            better_line = reviewer.assessor.line(other, one.before, part) if other else ()
            remarks[place] = attrs.evolve(one, line=line, better_line=better_line)
    mistakes = tuple(
        Mistake(one.number, boards[one.number - 1], one.move, one.better, one.before, one.after)
        for one in remarks
        if one.better and one.before and one.after and one.after is not one.before
    )
    unreviewed = max((n + 1 for n in range(played) if not {n, n + 1} <= solved.keys()), default=0)
    winner, lost_at = solved[played].outcome.winner if played in solved else None, None
    for one in filter(_is_harmful, remarks.copy()) if winner else ():
        if one.mark is winner:  # it may have let the win slip
            lost_at = None
        elif one.after is win_for(one.mark.opponent) and lost_at and not one.before:
            remarks.remove(one)  # nothing shows that the game was not lost already
        elif one.after is win_for(one.mark.opponent):
            lost_at = one
    # A losing move with no better one is dropped, unless there was no time to look for one.
    kept = tuple(one for one in remarks if one.better or one.number - 1 not in falls)
    return Postmortem(game, mistakes, unreviewed, kept, lost_at, scores=tuple(scores))


def _remark(
    game: Game, reviewer: Reviewer, n: int, fall: float | None, *, is_worst: bool
) -> Remark | None:
    """The remark on the move made after `n` moves, or None if no fault was found with it."""
    board, move = game.boards[n], game.moves[n]
    before, after = reviewer.outcome(n), reviewer.outcome(n + 1)
    better: int | None
    if before and (wins := winning_moves(board, board.turn)):
        better, is_notable = wins[0], move not in wins
    elif before:
        better = reviewer.solutions[n].move
        seems_missed = before is win_for(board.turn) and (fall is None or fall > _MISSED_WIN_FALL)
        is_notable = move != better and (after is not before if after else seems_missed)
    else:
        other = reviewer.alternatives[n] if (fall or 0) >= _LEAST_FALL else None
        better = other.move if other else None
        is_lost = after is win_for(board.turn.opponent)
        is_notable = is_lost or (fall or 0) >= (_LEAST_FALL if is_worst else _BLUNDER)
    fall = None if before and after else fall
    remark = Remark(n + 1, board.turn, move, better, before, after, board.shape, fall=fall)
    return remark if is_notable else None


@as_json.register
def _postmortem_as_json(found: Postmortem) -> dict[str, object]:
    return {
        **as_json(found.game),
        "mistakes": None if found.unreviewed else as_json(found.mistakes),
        **fields_as_json(found, "unreviewed", "remarks", "lost_at", "scores", "turning_point"),
    }
