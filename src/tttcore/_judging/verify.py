"""The proof that a strategy never loses, or the shortest game in which it does."""

from collections import Counter
from collections.abc import Callable, Collection

import attrs

from tttcore._analysis.postmortem import postmortem
from tttcore._base.json_form import as_json, fields_as_json
from tttcore._base.pickling import pickled_in
from tttcore._judging.answers import Answers, Task, answers_to, asking
from tttcore._judging.walk import every_move, walk
from tttcore._model.board import EMPTY, Board
from tttcore._model.game import Game
from tttcore._players.connection import Weights
from tttcore._players.strategy import Strategy
from tttcore.rules import Mark
from tttcore.rules._marks import win_for


@pickled_in("tttcore")
@attrs.frozen
class Verdict:
    """What `verify` found. It is true if the strategy never loses.

    `counterexample` is a shortest game that the strategy loses, or None. `games` and `positions`
    count the finished games and the positions that were examined. `samples` is the most that a
    sampled strategy was asked in one position. It is None for an exact strategy, and only then is
    a true verdict a proof.
    """

    counterexample: Game | None
    games: int
    positions: int
    samples: int | None = attrs.field(default=None, kw_only=True)

    @property
    def unbeatable(self) -> bool:
        """Whether no lost game was found."""
        return self.counterexample is None

    def __bool__(self) -> bool:
        # Otherwise `assert verify(bot)` would pass for a beaten strategy.
        return self.unbeatable


def verify(
    strategy: Strategy,
    *,
    mark: Mark | None = None,
    start: Board = EMPTY,
    samples: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Verdict:
    """Prove that `strategy` never loses from `start`, or find a shortest lost game.

    Every move that it might play is tried against every reply, as `mark` or else as each side. Too
    many positions raise `SearchLimitError`.

    A sampled strategy is asked up to `samples` times in each position, and every move that it was
    seen to play is tried. A loss is then real, but no loss is no proof. Adapted files and plain
    functions get 20 by default; any other raises `NotExactError` without `samples`. The questions
    are the same in every run, unless `seed` changes.

    With `seconds`, the strategy runs in its own process and has that long for each answer. A hang
    or a crash is a `PluginError`. `progress(done, total)` is called as the work advances, and
    `total` may grow.

    >>> verify(Strategy.exact(lambda board: board.legal_moves, name="any")).counterexample.moves
    (1, 2, 4, 3, 7)
    """
    with asking(strategy, Task(start, mark, samples, seconds, seed), progress) as questions:
        answers = answers_to(questions, ", or measure it with `tournament --games N`")
        return combined(verdicts_of(answers, mark).values())


def verdicts_of(answers: Answers, mark: Mark | None) -> dict[Mark, Verdict]:
    """A verdict for `mark`, or else for each side."""

    def verify_side(side: Mark) -> Verdict:
        return answers.settled(lambda: _verify_side(answers, side))

    # What one side shows may call for more questions to the other.
    sides = answers.settled(
        lambda: {side: verify_side(side) for side in ([mark] if mark else Mark)}
    )
    return {side: attrs.evolve(one, samples=answers.samples) for side, one in sides.items()}


def combined(sides: Collection[Verdict]) -> Verdict:
    """The verdict on all of these sides together."""
    losses = [side.counterexample for side in sides if side.counterexample]
    return Verdict(
        counterexample=min(losses, key=lambda game: len(game.moves), default=None),
        games=sum(side.games for side in sides),
        positions=sum(side.positions for side in sides),
        samples=max((side.samples for side in sides if side.samples is not None), default=None),
    )


def _verify_side(answers: Answers, mark: Mark) -> Verdict:
    def moves(board: Board) -> Weights:
        return answers(board) if board.turn is mark else every_move(board)

    start = answers.start
    paths = Counter({start: 1})
    routes: dict[Board, tuple[int, ...]] = {start: ()}
    games, lost = 0, None
    for steps in walk(start, moves, has_time_limit=answers.has_time_limit):
        for board, weights, following in steps:
            games += paths[board] * board.is_over
            if lost is None and board.outcome is win_for(mark.opponent):
                lost = Game(start, routes[board])
            for move, after in zip(weights, following, strict=True):
                paths[after] += paths[board]
                routes.setdefault(after, (*routes[board], move))
        if lost:
            break
        if steps[0].board.turn is not mark:
            answers.expect(after for step in steps for after in step.following if not after.is_over)
    if lost is None:
        answers.look_for_variation(mark)
    return Verdict(lost, games, len(paths))


@as_json.register
def _verdict_as_json(verdict: Verdict) -> dict[str, object]:
    game = verdict.counterexample
    review = None if game is None else postmortem(game, seconds=0)  # 3x3 needs no search
    counts = fields_as_json(verdict, "unbeatable", "games", "positions")
    return {**counts, "counterexample": as_json(review), "samples": verdict.samples}
