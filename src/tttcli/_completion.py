"""Shell completion for players, estimators and adapters."""

import contextlib
import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from tttcli._lookup import PluginOptions, StartFolder
from tttcore import Registry
from tttcore._base import formats, streams
from tttcore._players.plugin_function import HUMAN


def players(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Offer names, adapters, tables and Python files. If no name fits, the shell offers files."""
    human = [HUMAN] if parameter.name in ("x", "o") else []
    registry = _registry(ctx)
    prefixes = [f"{adapter}:" for adapter in registry.adapters]
    for prefix in filter(typed.startswith, prefixes):
        return [CompletionItem(prefix + path) for path in _python_paths(typed.removeprefix(prefix))]
    if not (names := _starting_with(typed, [*human, *registry.strategies, *prefixes])):
        return [CompletionItem(typed, type="file")]
    # A shell drops the names if it is also asked to complete files, so we list the files.
    paths = (
        path.name
        for path in sorted(Path().iterdir())
        if path.suffix == ".py" or formats.format_of(path, "table", reading=True)
    )
    return names + _starting_with(typed, paths)


def estimators(ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _starting_with(typed, _registry(ctx).estimators)


def adapters(ctx: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _starting_with(typed, _registry(ctx).adapters)


def _python_paths(typed: str) -> Iterator[str]:
    """The folders and Python files that start with `typed`."""
    for path in sorted(glob.glob(glob.escape(typed) + "*")):  # noqa: PTH207 - kept as typed
        if Path(path).is_dir():
            yield path + os.sep
        elif formats.is_named(path, "python"):
            yield path


def _starting_with(typed: str, words: Iterable[str]) -> list[CompletionItem]:
    return [CompletionItem(word) for word in words if word.startswith(typed)]


def _registry(ctx: click.Context) -> Registry:
    given = ctx.find_root().params
    choice = PluginOptions(not given.get("no_plugins"), given.get("extra") or ())
    with _silenced(), contextlib.suppress(click.BadParameter):
        return choice.load(StartFolder())
    return Registry.builtin()


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Discard standard output, since the shell would offer whatever a plugin prints."""
    with os.fdopen(os.dup(1), "wb") as real, Path(os.devnull).open("w") as nowhere:
        streams.discard(1)
        try:
            with contextlib.redirect_stdout(nowhere):
                yield
        finally:
            os.dup2(real.fileno(), 1)
