"""The file that gets each game as it ends, and from which a tournament is resumed."""

import contextlib
import os
from collections.abc import Collection, Container, Iterable, Iterator

import attrs

from tttcore._base import files, formats
from tttcore._base.files import FilePath
from tttcore._base.text import plain
from tttcore._model.game import Game
from tttcore._tournament.settings import (
    DIFFERENCES,
    Pair,
    PlayedGame,
    Settings,
    versions_in,
    versions_text,
)
from tttcore.records import Record, RecordError, _files

_OUT = "out"  # in place of the version of a player that has dropped out


class SaveFile:
    """The file is checked before any game is played, and is only ever added to."""

    def __init__(self, path: FilePath, *, resume: bool) -> None:
        self._name = os.fspath(path)
        self._path = os.path.abspath(path)  # noqa: PTH100 - a strategy may change the folder
        if not formats.is_named(path, "jsonl"):
            raise self._refusal("cannot take games one at a time: its name must end in .jsonl")
        files.check_writable(path)
        first = next(self._records(self._name), None)
        if first and not resume:
            raise self._refusal("already has games: resume them (--resume), or name a new file")
        seed = first.tags.get("seed", "") if first else ""
        self.seed = int(seed) if seed.removeprefix("-").isdecimal() else None
        """The seed of the games in it."""
        self._has_games = first is not None
        self._marked = set[str]()  # the players that the last record has as dropped out
        self._last_out: dict[str, int] = {}  # by name, the last record that has it so
        for place, record in enumerate(self._records(self._name), start=1):
            self._marked = {name for name, one in versions_in(record).items() if one == _OUT}
            self._last_out |= dict.fromkeys(self._marked, place)

    def games(
        self, settings: Settings, pairs: Container[Pair], admitted: Iterable[str]
    ) -> Iterator[tuple[Pair, PlayedGame] | None]:
        """Each record's game, or None if it does not count. Other settings are a `RecordError`."""
        # Older files have one digest for all players, without the files that did not load.
        digests = settings.digest_of(settings.versions), settings.digest_of(admitted)
        for place, record in enumerate(self._records(self._path), start=1):
            dropped = {name for name, last in self._last_out.items() if place <= last}
            is_game = "dropped" not in record.tags and dropped.isdisjoint((record.x, record.o))
            why = _other_settings(record, settings, is_game=is_game)
            why = why or _other_players(record, settings, dropped, digests)
            if is_game and not why and not _has_place(record, settings, pairs):
                why = "no place in this one"
            if why:
                raise self._refusal(f"is from a different tournament: game {place} has {why}")
            yield ((record.x, record.o), _played(record)) if is_game else None

    def add(self, record: Record, failures: Iterable[str]) -> None:
        """Add a game, marking the players that have dropped out by now."""
        versions = versions_in(record)
        self._marked = {*failures, *(self._last_out.keys() - versions.keys())}
        if self._marked:
            text = versions_text(versions | dict.fromkeys(self._marked, _OUT))
            record = attrs.evolve(record, tags={**record.tags, "versions": text})
        _files.append_to_jsonl(self._path, record)
        self._has_games = True

    def add_dropouts(self, settings: Settings, failures: Collection[str]) -> None:
        """If players have dropped out since the last game, say so in a record with no moves."""
        if self._has_games and (names := sorted(set(failures) - self._marked)):
            tags = settings.tags | {"dropped": " ".join(names)}
            self.add(Record(Game(settings.start), tags=tags), failures)

    def _records(self, path: str) -> Iterator[Record]:
        if os.path.exists(path):  # noqa: PTH110
            yield from _files.stream_jsonl(path)

    def _refusal(self, why: str) -> Exception:
        return RecordError(f"{self._name} {why}")


@contextlib.contextmanager
def save_file_at(save: FilePath | None, *, resume: bool) -> Iterator[SaveFile | None]:
    """Open the run's file, if it has one. On the way out, restore the current folder.

    If another run has the file, that is a `BlockingIOError`.
    """
    if resume and save is None:
        raise ValueError("resume needs save, the file of the games played so far")
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(FileNotFoundError):  # the current folder has been deleted
            stack.enter_context(contextlib.chdir("."))  # back to it, if a strategy leaves it
        if save is not None:
            stack.enter_context(files.locked(save, wait=False, purpose="tournament"))
        yield None if save is None else SaveFile(save, resume=resume)


def _other_settings(record: Record, settings: Settings, *, is_game: bool) -> str | None:
    if is_game and (not record.tags.get("game", "").isdecimal() or record.outcome is None):
        return "no place in a tournament"
    if record.game.start != settings.start:
        return "another shape or start"
    for tag, difference in DIFFERENCES.items():
        if record.tags.get(tag) != settings.tags.get(tag):
            return difference + ("" if tag == "openings" else f" ({record.tags.get(tag, 'none')})")
    return None


def _other_players(
    record: Record, settings: Settings, dropped: set[str], digests: Container[str | None]
) -> str | None:
    """How the record's players differ from today's. Those that have `dropped` out may differ."""
    why = "other players, or their options or code have changed"
    if not (versions := versions_in(record)):
        return None if dropped or record.tags.get("players") in digests else why
    changed = {name for name, _ in versions.items() ^ settings.versions.items()}
    changed |= {
        name for name, _ in versions_in(record, "helpers").items() - settings.helpers.items()
    }
    changed -= dropped
    return f"{why}: {plain(', '.join(sorted(changed)))}" if changed else None


def _has_place(record: Record, settings: Settings, pairs: Container[Pair]) -> bool:
    return (record.x, record.o) in pairs and 1 <= int(record.tags["game"]) <= settings.games


def _played(record: Record) -> PlayedGame:
    assert record.outcome is not None
    forfeit = None if record.game.board.is_over else record.ending
    number, moves = int(record.tags["game"]) - 1, record.game.moves
    return PlayedGame(number, moves, record.times, record.outcome, forfeit, record.reason)
