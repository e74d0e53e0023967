"""`--class`: the students in a class's download, each with a strategy."""

import tempfile
from pathlib import Path

import click

from tttcli._app import App
from tttcore import Shape
from tttcore._base.text import plain
from tttcore._judging.download import Download, read_download
from tttcore._judging.marking import Entry
from tttcore._players.plugin_function import name_from
from tttcore._plugins.descriptions import Description, resolve
from tttcore._remote.pool import cores
from tttcore._remote.strategy import unloadable

class_option = click.option(
    "--class",
    "download",
    metavar="FOLDER_OR_ZIP",
    type=click.Path(),
    help="Take each student in this download. It needs --as, and uses every core by default.",
)


def class_jobs(jobs: int) -> int:
    """A class uses every core, unless `--jobs` was given."""
    source = click.get_current_context().get_parameter_source("jobs")
    return cores() if source is click.ParameterSource.DEFAULT else jobs


def read_class(
    app: App, download: str, adapter_name: str | None, shape: Shape | None
) -> tuple[list[Entry], Download]:
    """The students' work, copied to a folder that lasts as long as the command."""
    if not adapter_name:
        raise click.UsageError("--class needs --as, such as --as cs50")
    if adapter_name == "kaggle" and not shape:
        raise click.UsageError("a class of Kaggle agents needs its board, such as --shape connect4")
    registry = app.lookup.registry
    adapter, path = registry.adapters[adapter_name], app.folder.locate(download)
    temporary = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    scratch = Path(click.get_current_context().with_resource(temporary)).resolve()
    found = read_download(path, download.rstrip("/\\"), adapter, scratch)
    app.console.say_to_stderr(found.summary)
    for line in found.passed_over:
        app.console.warn(f"passed over {line}")
    entries = []
    for one in found.submissions:
        name = name_from(one.name)
        strategy, why = unloadable(name, one.problem), one.problem.partition("; ")[0]
        if one.file:
            given = Description(name, str(one.file), "", adapter.name)
            strategy = resolve(given, registry.strategies, registry.adapters, "isolated")
        # The rules for a name serve the registry, which these strategies never enter.
        object.__setattr__(strategy, "name", plain(one.name))
        entries.append(
            Entry(one.name, strategy, one.source, one.folder, one.id, one.is_late, adapter, why)
        )
    return entries, found
