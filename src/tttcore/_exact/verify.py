"""The proof that a strategy never loses, or the shortest game in which it does."""

from collections import Counter

import attrs

from tttcore._analysis.postmortem import postmortem
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.limits import LOSS_REVIEW_SECONDS
from tttcore._base.pickling import pickled_in
from tttcore._exact.walk import REPEATED_QUESTIONS, AnswerCache, every_move, walk
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.game import Game
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, check_exact
from tttcore.rules import Mark
from tttcore.rules._marks import check_mark, win_for


@pickled_in("tttcore")
@attrs.frozen
class Verdict:
    """What `verify` found. It is true if the strategy never loses.

    `counterexample` is a shortest game that the strategy loses, or None. `games` and `positions`
    count the finished games and the positions that were examined.
    """

    counterexample: Game | None
    games: int
    positions: int

    @property
    def unbeatable(self) -> bool:
        """Whether no game is lost."""
        return self.counterexample is None

    def __bool__(self) -> bool:
        # Otherwise `assert verify(bot)` would pass for a beaten strategy.
        return self.unbeatable


def verify(strategy: Strategy, *, mark: Mark | None = None, start: Board = EMPTY) -> Verdict:
    """Prove that an exact `strategy` never loses from `start`, or find a shortest lost game.

    Every move that it might play is tried against every reply, as `mark` or else as each side. A
    sampled strategy raises `NotExactError`, and too many positions raise `SearchLimitError`.

    >>> verify(Strategy.exact(lambda board: board.legal_moves, name="any")).counterexample.moves
    (1, 2, 4, 3, 7)
    """
    check_board(start)
    if mark is not None:
        check_mark(mark)
    check_exact(strategy, ", so nothing can be proved; measure it with `tournament --games N`")
    check_support(strategy, start.shape)
    sides = [_verify_side(strategy, side, start) for side in ([mark] if mark else Mark)]
    losses = [side.counterexample for side in sides if side.counterexample]
    return Verdict(
        counterexample=min(losses, key=lambda game: len(game.moves), default=None),
        games=sum(side.games for side in sides),
        positions=sum(side.positions for side in sides),
    )


def _verify_side(strategy: Strategy, mark: Mark, start: Board) -> Verdict:
    answers = AnswerCache(strategy)
    paths = Counter({start: 1})
    routes: dict[Board, tuple[int, ...]] = {start: ()}
    games, lost = 0, None
    for steps in walk(start, lambda board: (answers if board.turn is mark else every_move)(board)):
        for board, weights, following in steps:
            games += paths[board] * board.is_over
            if lost is None and board.outcome is win_for(mark.opponent):
                lost = Game(start, routes[board])
            for move, after in zip(weights, following, strict=True):
                paths[after] += paths[board]
                routes.setdefault(after, (*routes[board], move))
        if lost:
            break
    answers.check(at_least=REPEATED_QUESTIONS)
    return Verdict(lost, games, len(paths))


@as_json.register
def _verdict_as_json(verdict: Verdict) -> dict[str, object]:
    game = verdict.counterexample
    review = None if game is None else postmortem(game, seconds=LOSS_REVIEW_SECONDS)
    counts = fields_as_json(verdict, "unbeatable", "games", "positions")
    return {**counts, "counterexample": as_json(review)}
