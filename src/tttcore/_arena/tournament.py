"""Every strategy against every other, and the ranking that follows."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import attrs

from tttcore._arena.matchup import exact_endings, odds_of, sample, seed_or_random
from tttcore._arena.walk import AnswerCache
from tttcore._base.errors import PluginError, SearchLimitError, TTTError
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.numbers import positive
from tttcore._base.pickling import pickled_in
from tttcore._model.board import EMPTY, Board, check_board
from tttcore._model.odds import Odds
from tttcore._players.plugin_function import check_support
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore.rules import Outcome

if TYPE_CHECKING:
    from concurrent.futures import Executor

DEFAULT_GAMES = 100
_TASKS_PER_PAIR = 10


@pickled_in("tttcore")
@attrs.frozen
class Standing:
    """A strategy's mean `score` against the others (win 1, draw 1/2), and its 95% `margin`."""

    name: str
    score: Fraction
    margin: float


@pickled_in("tttcore")
@attrs.frozen
class Tournament:
    """The `results` by (X's name, O's name), and `failures`: why each absentee dropped out."""

    results: Mapping[tuple[str, str], Odds]
    ranking: tuple[Standing, ...]
    failures: Mapping[str, str]
    seed: int | None
    """The seed that repeats the sampled games; None if there were none."""

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "results", FrozenMap(self.results))
        object.__setattr__(self, "failures", FrozenMap(self.failures))


class _Task(NamedTuple):
    """A whole exact matchup if `games` is None, or else some of the games of a sampled one."""

    x: Strategy
    o: Strategy
    start: Board
    seed: int
    games: range | None


class _Failure(NamedTuple):
    """`name` is None if nothing shows which of the pair is at fault."""

    name: str | None
    reason: str


_Result = Counter[Outcome] | _Failure


def tournament(
    strategies: Iterable[Strategy],
    *,
    start: Board = EMPTY,
    games: int | None = None,
    seed: int | None = None,
    executor: "Executor | None" = None,
    progress: Callable[[int, int], object] | None = None,
) -> Tournament:
    """Play every ordered pair, each strategy against itself too, and rank them.

    Exact pairs are computed and the others play 100 games; with `games`, every pair plays that
    many. The result for a seed is the same with any `executor`. `progress(done, total)` is called
    as the work advances.
    """
    check_board(start)
    players = list(strategies)
    failures = _check_entrants(players, start)
    seed = seed_or_random(seed)
    tasks = list(_tasks([p for p in players if p.name not in failures], start, games, seed))

    endings = defaultdict[tuple[str, str], Counter[Outcome]](Counter)
    sampled = {(task.x.name, task.o.name) for task in tasks if task.games}
    results = _run_here(tasks) if executor is None else _run_on(executor, tasks)
    for done, (task, result) in enumerate(zip(tasks, results, strict=True), start=1):
        pair = task.x.name, task.o.name
        if not isinstance(result, _Failure):
            endings[pair] += result
        elif failures.keys().isdisjoint(pair):
            if result.name is None:
                raise PluginError(result.reason)
            failures[result.name] = result.reason
        if progress:
            progress(done, len(tasks))

    names = [player.name for player in players if player.name not in failures]
    odds = {(x, o): odds_of(endings[x, o], sampled=(x, o) in sampled) for x in names for o in names}
    ranking = sorted((_standing(name, odds) for name in names), key=lambda one: -one.score)
    return Tournament(odds, tuple(ranking), failures, seed if sampled else None)


def _check_entrants(players: list[Strategy], start: Board) -> dict[str, str]:
    """Refuse a bad list of players, and return those that fail even to say what they support."""
    failures = {}
    for player in players:
        check_is_strategy(player)
        try:
            check_support(player, start.shape)
        except PluginError as error:
            failures[player.name] = str(error)
    for name, count in Counter(player.name for player in players).items():
        if count > 1:
            raise ValueError(f"{count} strategies are named {name!r}; names must differ")
    return failures


def _tasks(players: list[Strategy], start: Board, games: int | None, seed: int) -> Iterator[_Task]:
    numbers = range(DEFAULT_GAMES if games is None else positive(games, "games"))
    sampled = []
    # Exact pairs go first: if one is too large, the refusal comes before the long work.
    # Self-play leads each group, because a failure there can have only one culprit.
    for x, o in [*zip(players, players, strict=True), *itertools.permutations(players, 2)]:
        if games is None and x.is_exact and o.is_exact:
            yield _Task(x, o, start, seed, None)
        else:
            sampled.append((x, o))
    for x, o in sampled:
        for first in numbers[:_TASKS_PER_PAIR]:
            yield _Task(x, o, start, seed, numbers[first::_TASKS_PER_PAIR])


def _run(task: _Task, answers: Mapping[str, AnswerCache] | None = None) -> _Result:
    x, o, start, seed, games = task
    try:
        if games is not None:
            return sample(x, o, start, seed, games)
        answers = answers or {player.name: AnswerCache(player) for player in (x, o)}
        return exact_endings(answers[x.name], answers[o.name], start)
    except TTTError as error:
        if error.culprit is None:
            raise
        return _Failure(error.culprit, str(error))


def _run_here(tasks: list[_Task]) -> Iterator[_Result]:
    answers = {task.x.name: AnswerCache(task.x) for task in tasks}
    return (_run(task, answers) for task in tasks)


def _run_on(executor: "Executor", tasks: list[_Task]) -> Iterator[_Result]:
    from concurrent.futures import BrokenExecutor

    futures = [executor.submit(_run, task) for task in tasks]
    try:
        for (x, o, *_), future in zip(tasks, futures, strict=True):
            try:
                yield future.result()
            except (SearchLimitError, BrokenExecutor):
                raise
            except Exception as error:  # it could not be pickled, say, or crashed its worker
                who = str(x) if x is o else f"{x} against {o}"
                yield _Failure(x.name if x is o else None, f"{who} could not run: {error}")
    finally:
        for future in futures:
            future.cancel()


def _standing(name: str, results: Mapping[tuple[str, str], Odds]) -> Standing:
    played = [(x, odds) for (x, o), odds in results.items() if (x == name) != (o == name)]
    if not played:  # alone, it wins as often as it loses
        return Standing(name, Fraction(1, 2), 0.0)
    points = sum((odds.x if x == name else odds.o) + odds.draw / 2 for x, odds in played)
    margin = math.hypot(*(odds.margin for _, odds in played))
    return Standing(name, Fraction(points, len(played)), margin / len(played))
