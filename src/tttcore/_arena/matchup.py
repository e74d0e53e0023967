"""The odds of one strategy against another: computed exactly, or sampled."""

import math
import random
from collections import Counter
from collections.abc import Iterable

from tttcore._arena.match import play_game
from tttcore._arena.walk import AnswerCache, walk
from tttcore._base.numbers import positive
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.odds import Odds, odds_from_counts
from tttcore._players.strategy import Strategy, check_exact, check_is_strategy
from tttcore.rules import Mark, Outcome


def matchup(
    x: Strategy,
    o: Strategy,
    *,
    start: Board = EMPTY,
    games: int | None = None,
    seed: int | None = None,
) -> Odds:
    """The odds of `x` against `o`: exact, or with `games` the shares of that many seeded games."""
    check_is_strategy(x)
    check_is_strategy(o)
    check_board(start)
    if games is not None:
        numbers = range(positive(games, "games"))
        return odds_of(sample(x, o, start, seed_or_random(seed), numbers), sampled=True)
    for strategy in (x, o):
        check_exact(strategy, "; pass games= to sample the matchup")
    return odds_of(exact_endings(AnswerCache(x), AnswerCache(o), start), sampled=False)


def exact_endings(x: AnswerCache, o: AnswerCache, start: Board) -> Counter[Outcome]:
    """Whole numbers in the exact proportion of the three outcomes."""
    endings = Counter[Outcome]()
    shares = {start: 1}
    for steps in walk(
        start,
        lambda board: (x if board.turn is Mark.X else o)(board),
        advice="; sample instead, with --games N or games=N",
    ):
        # Scaling everything by a common multiple keeps the next ply's shares whole.
        scale = math.lcm(*(sum(step.weights.values()) for step in steps if step.weights))
        next_shares: dict[Board, int] = {}
        for board, weights, following in steps:
            if board.outcome is not None:
                endings[board.outcome] += shares[board]
                continue
            unit = shares[board] * scale // sum(weights.values())
            for weight, after in zip(weights.values(), following, strict=True):
                next_shares[after] = next_shares.get(after, 0) + unit * weight
        shares = next_shares
        for outcome in endings:
            endings[outcome] *= scale
    x.check()
    o.check()
    return endings


def sample(
    x: Strategy, o: Strategy, start: Board, seed: int, numbers: Iterable[int]
) -> Counter[Outcome]:
    """The outcomes of these games. Each has its own seed, so they can be played anywhere."""
    seeds = (random.Random(f"{seed} {x.name} {o.name} {n}").getrandbits(64) for n in numbers)
    games = (play_game(x, o, start=start, seed=game_seed) for game_seed in seeds)
    return Counter(filter(None, (game.board.outcome for game in games)))


def odds_of(endings: Counter[Outcome], *, sampled: bool) -> Odds:
    counts = endings[Outcome.X_WINS], endings[Outcome.O_WINS], endings[Outcome.DRAW]
    return odds_from_counts(*counts, sampled=sampled)


def seed_or_random(seed: int | None) -> int:
    return random.SystemRandom().getrandbits(32) if seed is None else seed
