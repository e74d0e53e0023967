"""The games of a tournament, in a temporary database, so that memory does not grow with them."""

import itertools
import marshal
import operator
import sqlite3
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tttcore._judging.causes import cause_of
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore._tournament.result import Forfeit
from tttcore._tournament.settings import Pair, PlayedGame, Settings
from tttcore.records import Record
from tttcore.rules import Outcome

_OUTCOMES = tuple(Outcome)
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE games (
        arrival INTEGER PRIMARY KEY, pair, number, outcome, forfeit, details, digest,
        UNIQUE (pair, number)
    );
    CREATE TABLE listed (game);
"""


class GameStore:
    """Keeps each game once, however often it is added. The database is deleted with the store.

    If it `is_saved`, a file gets the same games in the same order.
    """

    def __init__(self, settings: Settings, pairs: Sequence[Pair], *, is_saved: bool) -> None:
        self._settings, self._pairs, self._is_saved = settings, pairs, is_saved
        self._arrivals = itertools.count(1)
        self._places = {pair: place for place, pair in enumerate(pairs)}
        # A database with no name stays in a cache of 2 MB until it outgrows that.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        weakref.finalize(self, self._database.close)

    def add(self, pair: Pair, game: PlayedGame) -> bool:
        """Add a game, and return whether it is new."""
        details = marshal.dumps((game.moves, game.times, game.reason))
        row = self._places[pair], game.number, _OUTCOMES.index(game.outcome), game.forfeit, details
        query = "INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?, ?)"
        return self._ask(query, next(self._arrivals), *row, hash(game.moves)).rowcount == 1

    def skip(self) -> None:
        """Pass over a record of the file that does not count."""
        next(self._arrivals)

    def has(self, pair: Pair, number: int) -> bool:
        query = "SELECT 1 FROM games WHERE pair = ? AND number = ?"
        return self._ask(query, self._places[pair], number).fetchone() is not None

    def outcomes(self) -> dict[Pair, Counter[Outcome]]:
        counts = defaultdict[Pair, Counter[Outcome]](Counter)
        for place, outcome in self._ask("SELECT pair, outcome FROM games"):
            counts[self._pairs[place]][_OUTCOMES[outcome]] += 1
        return counts

    def distinct(self, pair: Pair) -> int:
        """How many of the pair's games differ in their moves."""
        query = "SELECT COUNT(DISTINCT digest) FROM games WHERE pair = ?"
        return int(self._ask(query, self._places[pair]).fetchone()[0])

    def forfeits(self, pairs: Iterable[Pair]) -> tuple[Forfeit, ...]:
        """Each cause of a forfeit in the games of these pairs, sorted by the player's name."""
        counts, firsts = Counter[tuple[str, ...]](), dict[tuple[str, ...], tuple[str, Board]]()
        query = (
            "SELECT outcome, forfeit, details FROM games"
            " WHERE pair = ? AND forfeit IS NOT NULL ORDER BY number"
        )
        for x, o in pairs:
            for outcome, ending, details in self._ask(query, self._places[x, o]):
                moves, _, reason = marshal.loads(details)
                name = o if _OUTCOMES[outcome] is Outcome.X_WINS else x
                key = name, ending, *cause_of(reason or "")
                counts[key] += 1
                if key not in firsts:
                    firsts[key] = reason, Game(self._settings.start, moves).board
        return tuple(
            Forfeit(key[0], key[1], counts[key], firsts[key][0], board=firsts[key][1])
            for key in sorted(counts, key=lambda key: (key[:2], -counts[key]))
        )

    def records(self, pairs: Iterable[Pair]) -> "Records":
        """Returns the games of these pairs, in order. The store cannot be used afterwards."""
        query = "INSERT INTO listed SELECT arrival FROM games WHERE pair = ? ORDER BY number"
        return Records(self, sum(self._ask(query, self._places[pair]).rowcount for pair in pairs))

    def listed(self, index: int) -> Record:
        query = "SELECT games.* FROM listed JOIN games ON arrival = game WHERE listed.rowid = ?"
        _, place, number, outcome, forfeit, details, _ = self._ask(query, index + 1).fetchone()
        moves, times, reason = marshal.loads(details)
        game = PlayedGame(number, moves, times, _OUTCOMES[outcome], forfeit, reason)
        return self._settings.record(self._pairs[place], game)

    def labels(self) -> Iterator[int]:
        """Each listed game's number, from 1: in the tournament's file if it has one."""
        column = "game" if self._is_saved else "rowid"
        return (label for (label,) in self._ask(f"SELECT {column} FROM listed ORDER BY rowid"))

    def _ask(self, query: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(query, values)
        except sqlite3.OperationalError as error:
            raise OSError(f"cannot keep the games in the temporary folder: {error}") from error


class Records(Sequence[Record]):
    """Games that are read when asked for. They pickle whole, as a tuple."""

    def __init__(self, store: GameStore, count: int) -> None:
        self.store, self._indexes = store, range(count)

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return tuple(map(self.store.listed, self._indexes[index]))
        return self.store.listed(self._indexes[index])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(operator.eq, self, other))

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (list(self),)

    def __repr__(self) -> str:
        return f"<{len(self):,} records>"
