"""The review of a game: where it turned, and what can be proved about its moves."""

import itertools
from collections.abc import Sequence
from typing import Literal

import attrs

from tttcore._analysis.perfect_play import DEFAULT_SECONDS, Mistake
from tttcore._analysis.prover import Prover
from tttcore._analysis.reviewer import Reviewer, for_mark
from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.drawing import cell_name, result_for
from tttcore._model.game import Game
from tttcore.rules import Mark, Outcome, Shape
from tttcore.rules._marks import win_for
from tttcore.rules._shape import STANDARD

_WORKING_SHARE = 0.97
"""The share of the time that the review takes. The rest is for freeing the tables."""
_STUDY_SHARE = 0.9  # the rest is for the remarks' lines
_MOST_LINE_SECONDS = 1.0
_LARGE_FALL = 0.25
"""A move that lowers its side's expected score by this much gets a remark."""
_LEAST_FALL = 0.03
"""A better move is offered only for a fall of this much."""
_UNPROVED_WIN = 0.015  # an unproved win scores 0.99, so a fall of 0.01 is no missed win
_BEHIND = 0.25  # in an unfinished game, a side with this score is the loser


@pickled_in("tttcore")
@attrs.frozen
class Remark:
    """A comment on move `number` of a game (from 1), in which `mark` played `move`.

    `before` and `after` are the outcomes with perfect play on either side of the move, each None
    unless it was proved. `better` is a move to play instead, or None if none was found. It is
    proved to keep `before` if that is known; otherwise it is the opinion of `expert`. `line` is
    the play that punishes the move, from the opponent's reply on. It keeps `after` if that is
    known, and it is short or empty if time ran out.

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
        return "loses by force (proved); no better move was found in the time allowed"
    return f"loses by force (proved); {better} looks better (opinion)"


@as_json.register
def _remark_as_json(remark: Remark) -> dict[str, object]:
    names = "number", "mark", "move", "kind", "better", "proved", "before", "after", "line"
    return {**fields_as_json(remark, *names), "text": str(remark)}


@pickled_in("tttcore", state=("_gaps",))
@attrs.frozen
class Postmortem:
    """What `postmortem` found in a `game`.

    `mistakes` are the moves proved to give away a win or a draw, in order. The first `unreviewed`
    moves may hold more, since there was no time to settle them all. `remarks` has at most one
    entry for a move, in order: each mistake, and whatever rests partly on opinion. `lost_at` is the
    remark on the move after which the game is proved lost, or None if no move lost it. If its side
    seemed lost already and had nothing better, it is left out of `remarks`.

    `scores` has X's expected score on each of `game.boards`: exact where that was solved, and
    otherwise `expert`'s opinion. A position that there was no time for repeats the score of the one
    before, or 0.5.
    """

    game: Game
    mistakes: tuple[Mistake, ...]
    unreviewed: int
    remarks: tuple[Remark, ...]
    lost_at: Remark | None
    scores: tuple[float, ...] = attrs.field(default=(), kw_only=True)
    _gaps: frozenset[int] = attrs.field(default=frozenset(), init=False, repr=False)
    """The positions that there was no time for."""

    @property
    def turning_point(self) -> Remark | None:
        """The remark on the move that did the loser most harm, or None if there is none.

        Harm is a fall below an even score that the opponent never gave back. The loser of an
        unfinished game is the side that is far behind at its end.
        """
        if not self.scores:
            return self.lost_at
        loser, scores = _loser(self.scores[-1]), self.scores
        return max(
            (one for one in reversed(self.remarks) if one.mark is loser),
            key=lambda one: _harm(scores, one.number - 1, one.mark),
            default=None,
        )


def _harm(scores: Sequence[float], n: int, mark: Mark) -> float:
    """How far below even the move in position `n` took the score of `mark`, for good."""
    best_later = max(for_mark(later, mark) for later in scores[n + 1 :])
    return min(for_mark(scores[n], mark), 0.5) - best_later


def _loser(last_score: float) -> Mark | None:
    return next((mark for mark in Mark if for_mark(last_score, mark) <= _BEHIND), None)


def known_scores(review: Postmortem) -> list[float | None]:
    """The scores for a graph, with None for each position that there was no time for."""
    return [None if n in review._gaps else score for n, score in enumerate(review.scores)]


def postmortem(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> Postmortem:
    """Review `game` for at most `seconds`. It never raises for time.

    It returns as soon as every position is solved. On a large board the first moves never are, so
    there it takes all its time.

    >>> remark = postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8])).turning_point
    >>> remark.number, remark.proved, str(remark)
    (4, True, 'turned a draw into a loss; 2 was better')
    """
    check_type(game, Game, "a Game, such as Game(moves=[1, 5, 9])")
    limit = Limit(seconds)
    limit.seconds *= _WORKING_SHARE
    prover = Prover(game.start)
    prover.allow(_STUDY_SHARE * limit.seconds_left)  # this is the reviewer's limit
    reviewer = Reviewer(game, prover)
    reviewer.study()
    solved, boards, played = reviewer.solutions, game.boards, len(game.moves)
    known, falls = reviewer.scores(), reviewer.falls()
    _, *scores = itertools.accumulate(
        known, lambda last, one: last if one is None else one, initial=0.5
    )
    # A game that was lost little by little has no large fall, so its worst move gets a remark too.
    losers_turns = [n for n in falls if boards[n].turn is _loser(scores[-1])]
    worst = max(losers_turns, key=lambda n: _harm(scores, n, boards[n].turn), default=None)
    found = (_remark(game, reviewer, n, falls.get(n), is_worst=n == worst) for n in range(played))
    remarks = list(filter(None, found))
    for place, remark in reversed(list(enumerate(remarks))):
        allowed = min(limit.seconds_left / (place + 1), _MOST_LINE_SECONDS)
        line = prover.line(boards[remark.number], remark.after, allowed)
        remarks[place] = attrs.evolve(remark, line=line)
    mistakes = tuple(
        Mistake(one.number, boards[one.number - 1], one.move, one.better, one.before, one.after)
        for one in remarks
        if one.better and one.before and one.after
    )
    unreviewed = max((n + 1 for n in range(played) if not {n, n + 1} <= solved.keys()), default=0)
    winner = solved[played].outcome.winner if played in solved else None
    # The winner may have let earlier wins slip, so the last losing move is the decisive one.
    losing = [one for one in remarks if winner and one.after and one.after.winner is winner]
    lost_at = losing[-1] if losing else None
    # A losing move with no better one is dropped, unless there was no time to look for one.
    kept = tuple(one for one in remarks if one.better or one.number - 1 not in falls)
    review = Postmortem(game, mistakes, unreviewed, kept, lost_at, scores=tuple(scores))
    object.__setattr__(review, "_gaps", frozenset(n for n, one in enumerate(known) if one is None))
    return review


def _remark(
    game: Game, reviewer: Reviewer, n: int, fall: float | None, *, is_worst: bool = False
) -> Remark | None:
    """The remark on the move made after `n` moves, or None if no fault was found with it."""
    board, move = game.boards[n], game.moves[n]
    before, after = reviewer.outcome(n), reviewer.outcome(n + 1)
    if before:
        better = reviewer.solutions[n].move
        seems_missed = before is win_for(board.turn) and (fall is None or fall > _UNPROVED_WIN)
        is_notable = move != better and (after is not before if after else seems_missed)
    else:
        better = reviewer.alternatives[n].move if (fall or 0) >= _LEAST_FALL else None
        is_large = (fall or 0) >= (_LEAST_FALL if is_worst else _LARGE_FALL)
        is_notable = is_large or after is win_for(board.turn.opponent)
    remark = Remark(n + 1, board.turn, move, better, before, after, board.shape)
    return remark if is_notable else None


@as_json.register
def _postmortem_as_json(found: Postmortem) -> dict[str, object]:
    return {
        **as_json(found.game),
        "mistakes": None if found.unreviewed else as_json(found.mistakes),
        **fields_as_json(found, "unreviewed", "remarks", "lost_at", "scores", "turning_point"),
    }
