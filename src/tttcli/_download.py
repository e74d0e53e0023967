"""`--class`: the students in a class's download, each with a strategy."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from tttcli._app import App
from tttcore._judging.marking import Entry
from tttcore._judging.submissions import submissions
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
    entries, passed_over = list[Entry](), list[str]()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        shown, folder = download.rstrip("/\\"), Path(scratch).resolve()
        for one in submissions(path, shown, adapter.file_name, folder, passed_over.append):
            strategy = unloadable(name := name_from(one.name), one.problem)
            if one.file:
                given = Description(name, str(one.file), "", adapter.name)
                strategy = resolve(given, registry.strategies, registry.adapters, "isolated")
            entries.append(Entry(one.name, strategy, one.source, one.folder))
        for line in passed_over:
            app.console.warn(line)
        yield ClassWork(entries, f"{len(entries)} students", passed_over)
