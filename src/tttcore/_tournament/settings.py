"""A tournament's settings, which decide each of its games, and those games as plain data."""

import functools
import hashlib
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from tttcore._base.errors import BadPlayerError, InvalidBoardError, brief, check_type
from tttcore._base.files import FilePath
from tttcore._base.numbers import as_seconds, positive
from tttcore._judging.matchup import game_seed, seed_or_random
from tttcore._model.board import Board, check_board
from tttcore._model.game import Game
from tttcore._players.connection import Clock, TimeControl, clock_text
from tttcore._players.strategy import Strategy
from tttcore._tournament.openings import FreshOpenings, random_openings, read_openings
from tttcore.records import Record
from tttcore.records._record import Ending
from tttcore.rules import Outcome

_DEFAULT_GAMES = 100
_UNLIMITED_GAMES = 10**12
"""A comparison stores this as `games`, so that it can be resumed with another length."""
DIFFERENCES = {
    "games": "another number of games",
    "seconds": "another time limit",
    "clock": "another clock",
    "time_factors": "other time factors",
    "seed": "another seed",
    "openings": "other openings",
}
"""The `Settings.tags` that must match when a run is resumed, and how to say that they do not."""
Pair = tuple[str, str]
Openings = FilePath | int | Iterable[Game]


class ScheduledGame(NamedTuple):
    """One of a pair's games, as yet unplayed. The first has the `number` 0."""

    number: int
    seed: int
    opening: tuple[int, ...]


class PlayedGame(NamedTuple):
    """One of a pair's games. It has only what differs between records, and is quicker to make."""

    number: int
    moves: tuple[int, ...]
    times: tuple[float | None, ...]
    outcome: Outcome
    forfeit: Ending | None = None
    reason: str = ""


class Settings:
    """What a caller's arguments mean, checked.

    Each ordered pair plays `games`. Exact pairs are computed instead, unless `samples_all`.
    """

    def __init__(
        self,
        players: Sequence[Strategy],
        start: Board,
        games: int | None,
        seed: int | None,
        openings: Openings | None,
        seconds: float | None,
        clock: Clock | None,
        time_factors: Mapping[str, float] | None,
        *,
        gauntlet: str | None = None,
        is_comparison: bool = False,
    ) -> None:
        check_board(start)
        self.start, self.seed = start, seed_or_random(seed)
        self.seconds, self.clock = as_seconds(seconds), _checked_clock(clock)
        self.is_timed = self.seconds is not None or self.clock is not None
        """Whether there is a time control. The manual calls such a run refereed."""
        factors = {_named(name, players): float(f) for name, f in (time_factors or {}).items()}
        if factors and not (self.is_timed and all(0 < f < math.inf for f in factors.values())):
            raise ValueError("time_factors must be numbers above 0, and need seconds or a clock")
        self.time_factors = factors
        self.openings = () if openings is None else _openings(openings, start, self.seed)
        self._fresh_openings = FreshOpenings(start, self.seed) if is_comparison else None
        usual = len(self.openings) or _DEFAULT_GAMES
        count = usual if games is None else positive(games, "games")
        self.games = _UNLIMITED_GAMES if is_comparison else count
        self.samples_all = games is not None or self.is_timed or bool(self.openings)
        self._fingerprints = {
            one.name: f"{one.name} {one._source.fingerprint(one)}" for one in players
        }
        self.versions = {name: self.digest_of([name]) for name in self._fingerprints}
        helpers = {one.name: one._source.helpers_digest() for one in players}
        self.helpers = {name: _digest(text) for name, text in helpers.items() if text}
        """By name, a digest of any helper files that the player's fingerprint leaves out."""
        self.gauntlet = None if gauntlet is None else _named(gauntlet, players)

    def time_control(self, name: str) -> TimeControl | None:
        factor, seconds = self.time_factors.get(name, 1), self.seconds
        clock = self.clock and (factor * self.clock[0], factor * self.clock[1])
        return TimeControl(seconds and factor * seconds, clock) if self.is_timed else None

    def among(self, pairs: Iterable[Pair]) -> list[Pair]:
        """The pairs that are to be played. In a gauntlet, those of its player with another."""
        return [pair for pair in pairs if self.gauntlet is None or pair.count(self.gauntlet) == 1]

    def opening(self, number: int) -> tuple[int, ...]:
        if self.openings:
            return self.openings[number % len(self.openings)]
        return self._fresh_openings.get(number) if self._fresh_openings else ()

    def scheduled(self, pair: Pair, number: int) -> ScheduledGame:
        return ScheduledGame(number, game_seed(self.seed, *pair, number), self.opening(number))

    def digest_of(self, names: Iterable[str]) -> str:
        """Short text that changes when any of these players does."""
        return _digest(tuple(sorted(self._fingerprints[name] for name in names)))

    @functools.cached_property
    def tags(self) -> dict[str, str]:
        """What each record keeps of the settings, to tell this tournament's file from others."""
        games = f"{self.games} of {'every pair' if self.samples_all else 'sampled pairs'}"
        factors = sorted(self.time_factors.items())
        tags = {
            "players": self.digest_of(self.versions),
            "versions": versions_text(self.versions),
            "helpers": versions_text(self.helpers),
            "games": "a comparison" if self.games == _UNLIMITED_GAMES else games,
            "seconds": "" if self.seconds is None else repr(self.seconds),
            "clock": clock_text(self.clock) if self.clock else "",
            "time_factors": " ".join(f"{name}={factor:g}" for name, factor in factors),
            "seed": str(self.seed),
            "openings": _digest(self.openings) if self.openings else "",
        }
        return {name: text for name, text in tags.items() if text}

    def record(self, pair: Pair, played: PlayedGame) -> Record:
        scheduled = self.scheduled(pair, played.number)
        tags = self.tags | {"game": str(played.number + 1)}
        if scheduled.opening:
            tags["opening"] = str(len(scheduled.opening))
        return Record(
            Game(self.start, played.moves),
            *pair,
            outcome=played.outcome,
            ending=played.forfeit,
            reason=played.reason,
            times=played.times,
            seed=scheduled.seed,
            tags=tags,
        )


def versions_text(versions: dict[str, str]) -> str:
    """A student's name may hold a space or `=`, which are escaped as in a URL."""
    words = {name: re.sub("[ =%]", lambda found: quote(found[0]), name) for name in versions}
    return " ".join(f"{words[name]}={versions[name]}" for name in sorted(versions))


def versions_in(record: Record, tag: str = "versions") -> dict[str, str]:
    """The players' versions, or those of their "helpers", in a record. Older files have none."""
    entries = (entry.partition("=") for entry in record.tags.get(tag, "").split())
    return {unquote(name): version for name, _, version in entries}


def _checked_clock(clock: Clock | None) -> Clock | None:
    match clock:
        case None:
            return None
        case (total, increment) if 0 < total < math.inf and 0 <= increment < math.inf:
            return as_seconds(total) or 0.0, as_seconds(increment) or 0.0
    raise ValueError(f"clock must be (seconds, increment), such as (60, 1), not {brief(clock)}")


def _named(name: str, players: Sequence[Strategy]) -> str:
    names = [player.name for player in players]
    found = name if name in names else str(name).lower()  # only a student's name has capitals
    if found not in names:
        raise BadPlayerError(f"no player is named {brief(name)}; they are {', '.join(names)}")
    return found


def _openings(given: Openings, start: Board, seed: int) -> tuple[tuple[int, ...], ...]:
    if isinstance(given, str | os.PathLike):
        games = read_openings(given, start)
    elif isinstance(given, Iterable):
        games = tuple(given)
    else:
        games = random_openings(given, start, seed=seed)
    if not games:
        raise ValueError("openings is empty; give at least one, or None")
    for number, game in enumerate(games, start=1):
        check_type(game, Game, "each opening as a Game, such as Game(moves=[5, 1])")
        if game.start != start:
            raise InvalidBoardError(f"opening {number} begins at {game.start}, not at {start}")
        if game.board.is_over:
            raise InvalidBoardError(f"opening {number} ends the game")
    return tuple(game.moves for game in games)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
