"""`tttcli convert`."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from tttcli._app import App, with_app
from tttcli._console import Console
from tttcli._options import output_format, output_option, shape_option
from tttcore import Shape
from tttcore._base import files, formats
from tttcore._base.text import counted, plain
from tttcore.records import Record, RecordError, save, scan


@click.command()
@click.argument(
    "sources",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@output_option(
    "-o",
    "--output",
    required=True,
    help=f"The file to write. Its ending picks the format: {formats.endings('games')}",
)
@shape_option
@with_app
def convert(app: App, sources: tuple[Path, ...], output: Path, shape: Shape | None) -> int:
    """Join and convert files of games, or make a replay page.

    Each FILE is .jsonl, .sgf or .psq. A game that cannot be read is named and left out, and the
    exit status is then 2. If the output replaces a file of games, the old one is kept with the
    ending .N.bak. --shape is for files that do not say how long a line must be.
    """
    target = output_format(output, "games")
    app.check_output(output, *(() if target.is_readable else sources), contents="games")
    reader = _Reader(app.console, shape)
    backup = _backed_up(output, app.console) if target.is_readable else contextlib.nullcontext()
    with files.locked(output), backup:  # a game that is saved meanwhile waits, and is added after
        save(reader.games(sources, output), output)
    if target.name == "psq" and reader.has_extras:
        app.console.warn("a .psq file does not keep comments, reasons, seeds or tags")
    left_out = f"; {reader.faults:,} left out" if reader.faults else ""
    app.console.say(f"Wrote {plain(str(output))}: {counted(reader.count, 'game')}{left_out}.")
    return 2 if reader.faults else 0


class _Reader:
    """Yields the readable games of several files, and reports the others."""

    def __init__(self, console: Console, shape: Shape | None) -> None:
        self._console, self._shape = console, shape
        self.count = self.faults = 0
        self.has_extras = False
        self._cut_short: list[RecordError] = []
        self._notes = Counter[str]()
        self._first_noted: dict[str, str] = {}

    def games(self, sources: tuple[Path, ...], output: Path) -> Iterator[Record]:
        """An error raised here stops `save`, which then leaves the output as it was."""
        for source in sources:
            faults = self.faults
            try:
                yield from self._games_in(source)
            except (RecordError, OSError) as error:
                self._skip(f"{source}: {error.strerror}" if isinstance(error, OSError) else error)
            if self.faults > faults and _is_same(source, output):
                self._warn()
                raise RecordError(
                    f"{output} is left as it is, since what cannot be read in it would be lost; "
                    "write to another file"
                )
        self._warn()
        if not self.count:
            raise RecordError("there is no game to write")

    def _games_in(self, source: Path) -> Iterator[Record]:
        for number, game in enumerate(scan(source, self._shape), start=1):
            if isinstance(game, Record):
                for note in game.notes:
                    self._notes[note] += 1
                    self._first_noted.setdefault(note, f"{source}, game {number}")
                self.count += 1
                extras = game.comments or game.reason or game.tags.keys() - {"rule"}
                self.has_extras |= bool(extras) or game.seed is not None
                yield game
            elif game.is_cut_short:
                self._cut_short.append(game)
            else:
                self._skip(game)

    def _warn(self) -> None:
        for note, count in self._notes.items():
            more = f" and {count - 1:,} more" if count > 1 else ""
            self._console.warn(f"{self._first_noted[note]}{more}: {note}")
        for error in self._cut_short:
            self._console.warn(error)

    def _skip(self, fault: object) -> None:
        self._console.error(fault)
        self.faults += 1


def _is_same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


@contextlib.contextmanager
def _backed_up(path: Path, console: Console) -> Iterator[None]:
    """Keep a copy of a file that is about to be replaced, unless it turns out only to grow."""
    if not (path.is_file() and (before := path.read_bytes())):
        yield
        return
    backup = Path(files.keep_copy(path))
    try:
        yield
    finally:
        if path.read_bytes().startswith(before):
            backup.unlink()
        else:
            console.warn(f"what {path} held before is kept in {backup}")
