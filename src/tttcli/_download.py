"""`--class`: the students in a class's download, each with a strategy."""

import contextlib
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from tttcli._app import App
from tttcore._judging.download import Submission, read_download
from tttcore._judging.marking import Entry
from tttcore._players.plugin_function import name_from
from tttcore._plugins.descriptions import Description, resolve
from tttcore._remote.strategy import unloadable

class_option = click.option(
    "--class",
    "download",
    metavar="FOLDER_OR_ZIP",
    type=click.Path(),
    help="Take each student in this download. It needs --as, and uses every core by default.",
)


class ClassWork(NamedTuple):
    entries: list[Entry]
    summary: str
    """Such as "Canvas download, 12 students"."""
    passed_over: list[str]
    """Each entry that went to no student, with why."""


@contextlib.contextmanager
def class_work(app: App, download: str, adapter_name: str) -> Iterator[ClassWork]:
    """The students' work, copied to a temporary folder. It says what it found."""
    registry = app.lookup.registry
    adapter, path = registry.adapters[adapter_name], app.folder.locate(download)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = read_download(path, download.rstrip("/\\"), adapter, Path(scratch).resolve())
        app.console.say_to_stderr(found.summary)
        for line in found.passed_over:
            app.console.warn(f"passed over {line}")
        entries = []
        for one, name in zip(found.submissions, _player_names(found.submissions), strict=True):
            strategy = unloadable(name, one.problem)
            if one.file:
                given = Description(name, str(one.file), "", adapter.name)
                strategy = resolve(given, registry.strategies, registry.adapters, "isolated")
            entries.append(Entry(one.name, strategy, one.source, one.folder, one.id, one.is_late))
        yield ClassWork(entries, found.summary, found.passed_over)


def _player_names(submissions: list[Submission]) -> list[str]:
    """A distinct name for each student's strategy, which allows fewer characters than theirs."""
    names = [name_from(one.name) for one in submissions]
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name}-{zlib.crc32(ascii(one.name).encode()):08x}"
        for name, one in zip(names, submissions, strict=True)
    ]
