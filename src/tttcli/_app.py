"""The `App` that every command is given: its console, and its way to find players."""

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from tttcli._console import Console
from tttcli._lookup import Lookup, PluginOptions, StartFolder
from tttcore import Mark, Shape, Strategy
from tttcore._base import files, formats
from tttcore._base.builds import why_not_compiled
from tttcore._model.labels import is_lettered


class App:
    def __init__(self, plugins: PluginOptions) -> None:
        self.console = Console()
        self.folder = StartFolder()
        self.lookup = Lookup(plugins, self.folder)

    def warn_of_problems(self) -> None:
        for problem in self.lookup.registry.problems:
            self.console.warn(problem)

    def warn_if_slow(self, shape: Shape) -> None:
        if is_lettered(shape) and (why := why_not_compiled()):
            self.console.warn(f"the searches are not compiled, so they are slow and weak: {why}")

    def load_player(
        self, player: str, shape: Shape | None, mark: Mark | None
    ) -> tuple[Strategy, Shape, tuple[Mark, ...]]:
        """The strategy, shape and sides that PLAYER, `--shape` and `--mark` ask for."""
        self.warn_of_problems()
        shape = self.lookup.shape(shape, [player])
        marks = (mark,) if mark else self.lookup.marks(player)
        return self.lookup.strategy(player, shape, marks), shape, marks

    def check_output(self, path: Path, *inputs: str | Path, contents: formats.Contents) -> Path:
        """Return the path at which to write `contents`.

        Refuse one that is unwritable, loaded code, one of the `inputs`, or a file of another kind.
        """
        if str(path) in ("/dev/stdout", "/dev/fd/1") and self.console.output is not sys.stdout:
            with contextlib.suppress(OSError):  # descriptor 1 now leads to standard error
                return Path(f"/dev/fd/{self.console.output.fileno()}")
        path = self.folder.locate(path)
        files.check_writable(path)
        if path.is_file():
            modules = [one for one in list(sys.modules.values()) if isinstance(one, ModuleType)]
            code = [*files.sources_in_use, *self.lookup.plugins.extra]
            code += filter(None, (vars(one).get("__file__") for one in modules))
            for sources, what in ((code, "code that is in use"), (inputs, "the command's input")):
                if any(
                    one.exists() and path.samefile(one) for one in map(self.folder.locate, sources)
                ):
                    raise click.UsageError(f"writing {path} would overwrite {what}")
        formats.check_replaceable(path, contents)
        return path


def with_app(command: Callable[..., int | None]) -> Callable[..., None]:
    """Pass an App as the first argument, and exit with the status that the command returns."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        ctx = click.get_current_context()
        app = App(ctx.obj)
        app.console.take_over_output()
        # A plugin's print() must not end up inside a result, least of all inside JSON.
        with contextlib.redirect_stdout(sys.stderr):
            ctx.exit(command(app, **options) or 0)

    return run
