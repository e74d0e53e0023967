"""The `tttcli` command, and how errors become exit statuses."""

import contextlib
import importlib
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any

import click

from tttcli._console import Console, discard_output
from tttcli._lookup import PluginOptions
from tttcore import PluginError, SearchLimitError, TTTError
from tttcore._base.limits import Limit
from tttcore._base.streams import is_closed_pipe
from tttcore._base.text import plain

INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE
_REPEAT_SECONDS = 0.5

_COMMANDS = (
    *("play", "analyze", "convert"),
    *("verify", "grade", "tournament", "compare", "serve", "export"),
    *("plugins", "new-plugin"),
)


class _Commands(click.Group):
    """Imports a command only when it is needed, which keeps the first prompt quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(importlib.import_module(f"tttcli._commands.{name}"), name)
        return command

    def main(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return super().main(*arguments, **keywords)
        except OSError as error:  # not even a usage message could be written
            sys.exit(_status_after(error))

    def make_context(self, *arguments: Any, **keywords: Any) -> click.Context:
        with _exit_statuses():  # --help and --version print from here
            return super().make_context(*arguments, **keywords)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_statuses(), _signals_like_ctrl_c():
            try:
                return super().invoke(ctx)
            except click.NoSuchCommand as error:
                raise click.NoSuchCommand(error.command_name, None, _COMMANDS, ctx) from None
            except click.NoSuchOption as error:
                if any(error.option_name in option.opts for option in self.params):
                    raise click.UsageError(f"{error.option_name} goes before the command") from None
                raise


@contextlib.contextmanager
def _exit_statuses() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        with contextlib.suppress(OSError):
            for note in getattr(interrupt, "__notes__", ()):  # where a player was
                Console().say_to_stderr(plain(note))
        raise click.exceptions.Exit(INTERRUPTED) from None
    except OSError as error:
        if is_closed_pipe(error):
            raise click.exceptions.Exit(_status_after(error)) from None
        message = f"{error.filename}: {error.strerror}" if error.filename else error
        raise _failure(message, _status_after(error)) from None
    except TTTError as error:
        status = 1 if isinstance(error, PluginError | SearchLimitError) else 2
        raise _failure(error, status) from None


def _failure(message: object, status: int) -> click.exceptions.Exit:
    try:
        Console().error(message)
    except OSError as error:  # which may be all that made a plugin's print() fail
        status = _status_after(error)
    return click.exceptions.Exit(status)


def _status_after(error: OSError) -> int:
    """The exit status after an I/O error. It is never 1, which means "can be beaten"."""
    discard_output()
    return CLOSED_PIPE if is_closed_pipe(error) else 2


@contextlib.contextmanager
def _signals_like_ctrl_c() -> Iterator[None]:
    """SIGTERM and SIGHUP interrupt too, so that reports are written and temporary folders go.

    None interrupts twice at once: `timeout` sends two, which would cost the report.
    """
    if threading.current_thread() is not threading.main_thread():  # no other may set a handler
        yield
        return
    quiet = Limit(0)

    def interrupt(*_: object) -> None:
        nonlocal quiet
        if quiet.is_reached():
            quiet = Limit(_REPEAT_SECONDS)
            raise KeyboardInterrupt

    with contextlib.ExitStack() as restore:
        restore.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, interrupt))
        # Under `nohup` it is ignored, and stays so.
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            restore.callback(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, interrupt))
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        yield


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--plugin",
    "extra",
    multiple=True,
    type=click.Path(readable=False),  # for completion; it may be a module's name instead
    metavar="FILE_OR_MODULE",
    help="Also load this .py file or module as a plugin. May be repeated.",
)
@click.option("--no-plugins", is_flag=True, help="Do not load the installed plugins.")
@click.version_option(package_name="tttcore", prog_name="tttcli")
@click.pass_context
def main(ctx: click.Context, extra: tuple[str, ...], no_plugins: bool) -> None:
    """Play tic-tac-toe, and prove, rank and export the strategies that play it.

    \b
    Wherever a command takes a PLAYER, that is one of these:
      hard                    a strategy that `tttcli plugins` lists
      bot.py                  a plugin file
      bot.py:choose           a function in a file, from a Board to a move
      cs50:tictactoe.py       a file, through an adapter that `tttcli plugins` lists
      table.json              a table that `tttcli export` saved
      gomocup:COMMAND         an engine; st3p:COMMAND is the other protocol
      mcts:simulations=200    a strategy or plugin file, with options
      NAME=PLAYER             any of these, under another name

    The exit status is 0 for success, 1 if a player fails or a search reaches its limit, 2 for bad
    input, 130 after Ctrl-C, and 141 if the output's pipe is closed.
    """
    ctx.obj = PluginOptions(installed=not no_plugins, extra=extra)
