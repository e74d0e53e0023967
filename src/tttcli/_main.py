"""The `tttcli` command, and how errors become exit statuses."""

import importlib
from typing import Any

import click

from tttcli._catalog import PluginChoice
from tttcli._console import Console
from tttcore import PluginError, SearchLimitError, TTTError

_COMMANDS = ("play", "analyze", "verify", "tournament", "export", "plugins", "new-plugin")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            import difflib

            for near in (
                () if ctx.resilient_parsing else difflib.get_close_matches(cmd_name, _COMMANDS)
            ):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {near!r}?")
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(importlib.import_module(f"tttcli._commands.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)
        except BrokenPipeError:
            raise  # click ends quietly
        except click.NoSuchOption as error:
            if any(error.option_name in option.opts for option in self.params):
                raise click.UsageError(f"{error.option_name} goes before the command") from None
            raise
        except OSError as error:
            Console().error(f"{error.filename}: {error.strerror}" if error.filename else error)
            ctx.exit(2)
        except TTTError as error:
            Console().error(error)
            ctx.exit(1 if isinstance(error, PluginError | SearchLimitError) else 2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--plugin",
    "extra",
    multiple=True,
    metavar="FILE_OR_MODULE",
    help="Also load this .py file or module as a plugin. May be repeated.",
)
@click.option("--no-plugins", is_flag=True, help="Do not load the installed plugins.")
@click.version_option(package_name="tttcore", prog_name="tttcli")
@click.pass_context
def main(ctx: click.Context, extra: tuple[str, ...], no_plugins: bool) -> None:
    """Play tic-tac-toe, and prove, rank and export the strategies that play it."""
    ctx.obj = PluginChoice(installed=not no_plugins, extra=extra)
