"""The odds of one strategy against another: computed exactly, or sampled."""

import math
import random
from collections import Counter
from collections.abc import Iterable

from tttcore._base.numbers import as_seconds, as_seed, is_printable, positive
from tttcore._judging.walk import AnswerCache, walk
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.odds import Odds, odds_from_counts
from tttcore._play import kept_apart, play_game
from tttcore._players.faults import Fault
from tttcore._players.strategy import LocalConnection, Strategy, check_exact, check_is_strategy
from tttcore.rules import Mark, Outcome

_Shares = tuple[int, int, int, int]
"""Whole numbers in the proportion of X's wins, O's wins and draws, and then their sum."""

_CERTAIN = {Outcome.X_WINS: (1, 0, 0, 1), Outcome.O_WINS: (0, 1, 0, 1), Outcome.DRAW: (0, 0, 1, 1)}
# One rounding a ply at the first scale and one at the second stay within `Odds.margin`.
_WORKING_SCALE, _FINAL_SCALE = 10**20, 10**13


def matchup(
    x: Strategy,
    o: Strategy,
    *,
    start: Board = EMPTY,
    games: int | None = None,
    seed: int | None = None,
    seconds: float | None = None,
) -> Odds:
    """The odds when `x` plays `o` from `start`. They are computed exactly unless `games` is given.

    With `games`, that many are played: `seed` makes them repeatable, and `seconds` is the budget
    of each move. Without it, a sampled strategy raises `NotExactError`.

    >>> anywhere = Strategy.exact(lambda board: board.legal_moves, name="anywhere")
    >>> matchup(anywhere, anywhere).x
    Fraction(737, 1260)
    """
    check_is_strategy(x)
    check_is_strategy(o)
    check_board(start)
    seconds = as_seconds(seconds)
    if games is not None:
        numbers, seed = range(positive(games, "games")), seed_or_random(seed)
        seeds = (game_seed(seed, x.name, o.name, number) for number in numbers)
        played = (play_game(x, o, start=start, seed=one, seconds=seconds) for one in seeds)
        return sampled_odds(Counter(filter(None, (game.board.outcome for game in played))))
    for strategy in (x, o):
        check_exact(strategy, "; pass games= to sample the matchup")
    # The strategies own any processes, so that a later matchup reuses them.
    first, second = (LocalConnection(one, start.shape) for one in kept_apart([x, o]))
    try:
        first.new_game()
        second.new_game()
        return exact_odds(AnswerCache(first), AnswerCache(second), start)
    except Fault as fault:
        raise fault.as_error() from fault.__cause__


def exact_odds(x: AnswerCache, o: AnswerCache, start: Board) -> Odds:
    """The odds, worked back from the ends of the games; rounded if they grow too long to print."""
    layers = list(
        walk(
            start,
            lambda board: (x if board.turn is Mark.X else o)(board),
            advice="; sample instead, with --games N or games=N",
        )
    )
    x.check()
    o.check()
    # Boards are keyed by identity, which is quicker to hash. `walk` makes each board only once.
    known: dict[int, _Shares] = {}
    is_rounded = False
    for steps in reversed(layers):
        later, known = known, {}
        for board, weights, following in steps:
            if board.outcome is not None:
                shares = _CERTAIN[board.outcome]
            else:
                shares = _weighted_mean(weights.values(), [later[id(after)] for after in following])
                if not is_printable(shares[-1]):
                    shares, is_rounded = _rounded(shares, _WORKING_SCALE), True
            known[id(board)] = shares
    shares = _rounded(known[id(start)], _FINAL_SCALE) if is_rounded else known[id(start)]
    return odds_from_counts(*shares[:3], sampled=False, rounded=is_rounded)


def _weighted_mean(weights: Iterable[int], parts: list[_Shares]) -> _Shares:
    """The mean of `parts`, in lowest terms."""
    if parts.count(parts[0]) == len(parts):
        return parts[0]
    common = math.lcm(*[part[-1] for part in parts])
    x = o = draws = 0
    for weight, (part_x, part_o, part_draws, total) in zip(weights, parts, strict=True):
        unit = weight * (common // total)
        x, o, draws = x + unit * part_x, o + unit * part_o, draws + unit * part_draws
    divisor = math.gcd(x, o, draws)
    return x // divisor, o // divisor, draws // divisor, (x + o + draws) // divisor


def _rounded(shares: _Shares, scale: int) -> _Shares:
    """The shares to within 3 / scale, rounded up so that only the impossible has a chance of 0."""
    x, o, draws = (-(-share * scale // shares[-1]) for share in shares[:3])
    return x, o, draws, x + o + draws


def game_seed(seed: int, x: str, o: str, number: int) -> int:
    """Each game has its own seed, so that it can be played anywhere."""
    return random.Random(f"{seed} {x} {o} {number}").getrandbits(64)


def sampled_odds(endings: Counter[Outcome]) -> Odds:
    counts = endings[Outcome.X_WINS], endings[Outcome.O_WINS], endings[Outcome.DRAW]
    return odds_from_counts(*counts, sampled=True)


def seed_or_random(seed: int | None) -> int:
    given = as_seed(seed)
    return random.SystemRandom().getrandbits(32) if given is None else given
