"""The file that gets each game as it ends, and from which a tournament is resumed."""

import os
from collections.abc import Container, Iterator

from tttcore._base import files, formats
from tttcore._base.files import FilePath
from tttcore._tournament.settings import Pair, PlayedGame, Settings
from tttcore.records import Record, RecordError, _journal

_DIFFERENCES = {
    "players": "other players, or their options or code have changed",
    "games": "another number of games",
    "seconds": "another time limit",
    "seed": "another seed",
    "openings": "other openings",
}


class SaveFile:
    """Checked before any game is played. Nothing that it holds is ever replaced."""

    def __init__(self, path: FilePath, *, resume: bool) -> None:
        self._name = os.fspath(path)
        self._path = os.path.abspath(path)  # noqa: PTH100 - a strategy may change the folder
        if not formats.is_named(path, "jsonl"):
            raise self._refusal("cannot take games one at a time: its name must end in .jsonl")
        files.check_writable(path)
        first = next(self._records(), None)
        if first and not resume:
            raise self._refusal("already has games: resume its tournament, or name a new file")
        seed = first.tags.get("seed", "") if first else ""
        self.seed = int(seed) if seed.removeprefix("-").isdecimal() else None
        """The seed of the games in it."""

    def games(
        self, settings: Settings, pairs: Container[Pair]
    ) -> Iterator[tuple[Pair, PlayedGame]]:
        """The games in it. One that was played with other settings is a `RecordError`."""
        for place, record in enumerate(self._records(), start=1):
            if why := _difference(record, settings, pairs):
                raise self._refusal(f"is from a different tournament: game {place} has {why}")
            assert record.outcome is not None
            forfeit = None if record.game.board.is_over else record.ending
            number, moves = int(record.tags["game"]) - 1, record.game.moves
            played = PlayedGame(number, moves, record.times, record.outcome, forfeit, record.reason)
            yield (record.x, record.o), played

    def add(self, record: Record) -> None:
        _journal.append(self._path, record)

    def _records(self) -> Iterator[Record]:
        if os.path.exists(self._name):  # noqa: PTH110
            yield from _journal.stream(self._name)

    def _refusal(self, why: str) -> Exception:
        return RecordError(f"{self._name} {why}")


def _difference(record: Record, settings: Settings, pairs: Container[Pair]) -> str | None:
    number = record.tags.get("game", "")
    if not number.isdecimal() or record.outcome is None:
        return "no place in a tournament"
    if record.game.start != settings.start:
        return "another shape or start"
    for tag, difference in _DIFFERENCES.items():
        if record.tags.get(tag) != settings.tags.get(tag):
            is_told = tag in ("games", "seconds", "seed")
            return difference + (f" ({record.tags.get(tag, 'none')})" if is_told else "")
    if (record.x, record.o) not in pairs or not 1 <= int(number) <= settings.games:
        return "no place in this one"
    return None
