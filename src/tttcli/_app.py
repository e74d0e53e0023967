"""What every command is given, and the options that several share."""

import contextlib
import functools
import importlib
import math
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from tttcli._catalog import Catalog, PluginChoice
from tttcli._console import Console
from tttcore import InvalidBoardError, Mark, Shape
from tttcore._base import files

DEFAULT_ESTIMATOR = "random-play"


class App:
    def __init__(self, plugins: PluginChoice) -> None:
        self.console = Console()
        self.catalog = Catalog(plugins)

    def warn_of_problems(self) -> None:
        for problem in self.catalog.registry.problems:
            self.console.warn(problem)

    def check_output(self, path: Path, *inputs: str | Path) -> Path:
        """The path to write to, unless it is unwritable, code in use, or one of `inputs`."""
        if str(path) in ("/dev/stdout", "/dev/fd/1") and self.console.output is not sys.stdout:
            with contextlib.suppress(OSError):  # descriptor 1 now leads to standard error
                return Path(f"/dev/fd/{self.console.output.fileno()}")
        files.check_writable(path)
        if path.is_file():
            modules = [one for one in list(sys.modules.values()) if isinstance(one, ModuleType)]
            code = [*files.sources_in_use, *self.catalog.plugins.extra]
            code += filter(None, (vars(one).get("__file__") for one in modules))
            for sources, what in ((code, "code that is in use"), (inputs, "the command's input")):
                if any(Path(one).exists() and path.samefile(one) for one in sources):
                    raise click.UsageError(f"writing {path} would overwrite {what}")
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


def _shape(_ctx: click.Context, _option: click.Parameter, text: str | None) -> Shape | None:
    try:
        return None if text is None else Shape.parse(text)
    except InvalidBoardError as error:
        raise click.BadParameter(str(error)) from None


def _mark(_ctx: click.Context, _option: click.Parameter, text: str | None) -> Mark | None:
    return Mark(text.upper()) if text else None


def _seconds(_ctx: click.Context, _option: click.Parameter, value: float | None) -> object:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter("it must be a finite number above 0")
    return value


def _complete(kind: str) -> Callable[..., Any]:
    # Imported only for Tab, since every other start would pay for it.
    return lambda *given: getattr(importlib.import_module("tttcli._completion"), kind)(*given)


player_argument = functools.partial(
    click.argument, metavar="PLAYER", shell_complete=_complete("players")
)
player_option = functools.partial(
    click.option, metavar="PLAYER", shell_complete=_complete("players")
)
output_option = functools.partial(
    click.option, type=click.Path(dir_okay=False, readable=False, path_type=Path), metavar="FILE"
)
shape_option = click.option(
    "--shape",
    metavar="WxH[:K]",
    callback=_shape,
    help="Board size and line length. K defaults to the shorter side, at most 5.",
)
mark_option = click.option(
    "--mark",
    type=click.Choice(["x", "o"], case_sensitive=False),
    callback=_mark,
    help="Only this side, instead of both.",
)
seconds_option = functools.partial(
    click.option, "--seconds", type=float, metavar="S", callback=_seconds
)
seed_option = click.option("--seed", type=int, metavar="N", help="Make random choices repeatable.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
estimator_option = click.option(
    "--estimator",
    metavar="NAME",
    default=DEFAULT_ESTIMATOR,
    shell_complete=_complete("estimators"),
    show_default=True,
    help="Where the odds come from.",
)
