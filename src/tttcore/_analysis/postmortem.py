"""Reviewing as much of a game as time allows. Late positions are easiest, so they go first."""

import attrs

from tttcore._analysis.perfect_play import DEFAULT_SECONDS, Mistake
from tttcore._analysis.prover import Prover
from tttcore._analysis.remark import Remark
from tttcore._analysis.reviewer import Reviewer
from tttcore._base.errors import check_type
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import Limit
from tttcore._base.pickling import pickled_in
from tttcore._model.game import Game

_WORKING_SHARE = 0.97
"""The share of the time that the review takes. The rest is for freeing the tables."""
_STUDY_SHARE = 0.9  # the rest is for the remarks' lines
_MOST_LINE_SECONDS = 1.0


@pickled_in("tttcore")
@attrs.frozen
class Postmortem:
    """What `postmortem` found in a `game`.

    `mistakes` are the moves proved to give away a win or a draw, in order. The first `unreviewed`
    moves may hold more, since there was no time to settle them all. `remarks` has at most one
    entry for a move, in order: each mistake, and whatever rests partly on opinion. `lost_at` is the
    remark on the move after which the game was lost, or None if no move lost it.

    `scores` has X's expected score on each of `game.boards`: exact where that was solved, and
    otherwise `expert`'s opinion. A position that there was no time for repeats the score of the one
    before, or 0.5. `==` leaves the scores out.
    """

    game: Game
    mistakes: tuple[Mistake, ...]
    unreviewed: int
    remarks: tuple[Remark, ...]
    lost_at: Remark | None
    scores: tuple[float, ...] = attrs.field(default=(), eq=False, kw_only=True)


def postmortem(game: Game, *, seconds: float | None = DEFAULT_SECONDS) -> Postmortem:
    """Review `game` from its end backwards, for at most `seconds`. It never raises for time.

    It returns as soon as every position is solved. On a large board the first moves never are, so
    there it takes all its time.

    >>> lost_at = postmortem(Game(moves=[1, 5, 9, 3, 7, 4, 8])).lost_at
    >>> lost_at.number, lost_at.proved, str(lost_at)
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
    remarks = list(filter(None, map(reviewer.remark, range(played))))
    for n, remark in reversed(list(enumerate(remarks))):
        allowed = min(limit.seconds_left / (n + 1), _MOST_LINE_SECONDS)
        line = prover.line(boards[remark.number], remark.after, allowed)
        remarks[n] = attrs.evolve(remark, line=line)
    mistakes = tuple(
        Mistake(one.number, boards[one.number - 1], one.move, one.better, one.before, one.after)
        for one in remarks
        if one.better and one.before and one.after
    )
    unreviewed = max((n + 1 for n in range(played) if not {n, n + 1} <= solved.keys()), default=0)
    winner = solved[played].outcome.winner if played in solved else None
    # Of the moves that handed the winner the game, the last is the one that stuck.
    losing = [one for one in remarks if winner and one.after and one.after.winner is winner]
    lost_at = losing[-1] if losing else None
    return Postmortem(game, mistakes, unreviewed, tuple(remarks), lost_at, scores=reviewer.scores())


@as_json.register
def _postmortem_as_json(found: Postmortem) -> dict[str, object]:
    return {
        **as_json(found.game),
        "mistakes": None if found.unreviewed else as_json(found.mistakes),
        **fields_as_json(found, "unreviewed", "remarks", "lost_at", "scores"),
    }
