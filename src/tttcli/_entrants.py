"""The players of a tournament or a gradebook, from what was typed, each with a name of its own."""

import contextlib
import itertools
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from tttcli._app import App
from tttcli._lookup import those_supporting
from tttcore import PluginError, Shape, Strategy
from tttcore._players.plugin_function import name_from
from tttcore._plugins.descriptions import Description
from tttcore._remote.strategy import unloadable


def entrants(app: App, descriptions: Sequence[str], shape: Shape) -> list[Strategy]:
    """The players. One whose file did not load is among them, and drops out when it starts."""
    lookup = app.lookup
    if not descriptions:
        able = those_supporting(lookup.registry.strategies, shape, app.console.warn)
        return list(map(lookup.moved_out, able)) if lookup.process == "apart" else able
    entries: list[tuple[str, Strategy | PluginError]] = []
    for text in descriptions:
        try:
            player = lookup.player(text)
        except PluginError as error:
            if error.culprit is None:
                raise
            entries.append((error.culprit, error))
            continue
        with contextlib.suppress(PluginError):  # it drops out when the tournament asks again
            player = lookup.entrant(text, shape)
        entries.append((player.name, player))

    players = []
    with app.folder.entered():
        files = [_file_in(lookup.description(text)) for text in descriptions]
    names = _distinct([name for name, _ in entries], files)
    for name, (_, entry) in zip(names, entries, strict=True):
        if isinstance(entry, PluginError):
            players.append(unloadable(name, str(entry)))
        else:
            players.append(entry if entry.name == name else entry.with_options(name=name))
    return players


def _distinct(names: list[str], files: list[Path | None]) -> list[str]:
    """Make the names unique, by adding their folders to files that share a name."""
    for (name, _), count in Counter(zip(names, files, strict=True)).items():
        if count > 1:
            raise click.UsageError(f"two of the strategies are named {name}; use NAME=PLAYER")
    shared = {name for name, count in Counter(names).items() if count > 1}
    longer = {
        place: _longer_names(name, file)
        for place, (name, file) in enumerate(zip(names, files, strict=True))
        if file and name in shared
    }
    distinct, clashing = list(names), list(longer)
    while clashing:
        for place in clashing:
            distinct[place] = next(longer[place])
        clashing = [place for place in longer if distinct.count(distinct[place]) > 1]
    return distinct


def _longer_names(name: str, file: Path) -> Iterator[str]:
    """`ann-bot` for ann/bot.py, then `2b-ann-bot`; if no folder helps, a code for the path."""
    longer = name
    for folder in file.parents[:-1]:
        longer = name_from(f"{folder.name}-{longer}")
        yield longer
    yield from (f"{name}-{zlib.crc32(bytes(file), salt):08x}" for salt in itertools.count())


def _file_in(description: Description) -> Path | None:
    """The file that gives a player its name, if one does."""
    file = None if description.name else description.file
    return file and file.parent.resolve() / file.name
