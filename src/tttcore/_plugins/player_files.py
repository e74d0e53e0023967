"""The strategy in a Python file: by its hooks, by a function's name, or through an adapter."""

import contextlib
import functools
import inspect
import io
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import NoReturn

import attrs

from tttcore._base.errors import brief
from tttcore._model.board import Board
from tttcore._players.adapter import Adapter
from tttcore._players.context import Context
from tttcore._players.faults import Fault, is_plugin_fault
from tttcore._players.plugin_file import PluginFile
from tttcore._players.plugin_function import accepts
from tttcore._players.strategy import Source, Strategy, with_source
from tttcore._plugins import loading
from tttcore.rules import Rule

_SAMPLES = 20


class NoKeyboardError(BaseException):
    """Not an Exception, which a loop that asks again after bad input would catch for ever."""


def _refuse_input(*_: object) -> NoReturn:
    raise NoKeyboardError("it waits for input(), but a bot has no keyboard")


class _NoKeyboard(io.StringIO):
    readline = _refuse_input


def strategy_in(
    file: PluginFile, way: Adapter | str | None, name: str, options: Mapping[str, object]
) -> Strategy:
    """Import `file`. `way` is its adapter, the name of its function, or None to use its hooks."""
    try:
        strategy = _loaded(file, way)
    except BaseException as error:
        if not is_plugin_fault(error):
            raise
        why = loading.reason_for(error)
        if isinstance(error, NoKeyboardError | SystemExit):
            why += '; put the code that runs a game under `if __name__ == "__main__":`'
        raise Fault(f"{file.path} did not load: {why}").blame(name, "").as_error() from error
    reload = functools.partial(_loaded, file, way)
    source = attrs.evolve(strategy._source, offered_by=file, reload=reload)
    # It is renamed first, so that the error for a wrong option names the bot.
    return attrs.evolve(strategy, name=name, source=source)._with_options(name, options)


def _loaded(file: PluginFile, way: Adapter | str | None) -> Strategy:
    keyboard, sys.stdin = sys.stdin, _NoKeyboard()
    try:
        module = file.run()
    finally:
        sys.stdin = keyboard
    if way is None:
        return _only_strategy(module, file)
    strategy = _named(module, file, way) if isinstance(way, str) else _adapted(module, file, way)
    vars(module).setdefault("input", _refuse_input)  # nor may it wait during a move
    return strategy


def _adapted(module: ModuleType, file: PluginFile, adapter: Adapter) -> Strategy:
    strategy: object = adapter._fn(module)
    if not isinstance(strategy, Strategy):
        raise Fault(f"{adapter} returned {brief(strategy)}, not a Strategy")
    checks = {name: functools.partial(check, module) for name, check in adapter._checks.items()}
    samples = None if strategy.is_exact else _SAMPLES
    return with_source(strategy, Source(file=file, samples=samples, checks=checks))


def _named(module: ModuleType, file: PluginFile, name: str) -> Strategy:
    found = getattr(module, name, None)
    if isinstance(found, Strategy):
        return found
    if not callable(found):
        offered = {one.name: one for one in _offered(module)} if _has_hooks(module) else {}
        if name not in offered:
            names = ", ".join([*_player_names(module), *offered]) or "none"
            raise Fault(f"it has no function or strategy {name}; it has {names}")
        return offered[name]
    if not (accepts(found, ("board",)) or _takes_context(found)):
        raise Fault(f"{name} must take the board, or the board and a parameter named context")
    return with_source(_from_function(found), Source(file=file, samples=_SAMPLES))


def _takes_context(function: Callable[..., object]) -> bool:
    """Whether it has a second parameter that is named for a context, unlike `depth`."""
    if not accepts(function, ("board", "context")):
        return False
    with contextlib.suppress(ValueError):  # some built-in callables do not tell
        return not {"context", "ctx", "_"}.isdisjoint(
            list(inspect.signature(function).parameters)[1:2]
        )
    return False


def _from_function(function: Callable[..., int]) -> Strategy:
    takes_context = _takes_context(function)

    @functools.wraps(function)  # so that its options and its line are found
    def choose(board: Board, context: Context, /, **options: object) -> int:
        return function(board, context, **options) if takes_context else function(board, **options)

    return Strategy.sampled(choose, name="function", rules=Rule)


def _only_strategy(module: ModuleType, file: PluginFile) -> Strategy:
    if not _has_hooks(module) and (names := _player_names(module)):
        ways = f"its function, as in {file.path}:{names[-1]}, or its adapter, as in kaggle:"
        ways = "its adapter, as in cs50:" if "minimax" in names else ways
        raise Fault(f"it offers nothing through a hook; name {ways}{file.path}")
    found = _offered(module)
    if len(found) != 1:
        names = [one.name for one in found]
        advice = f" ({', '.join(names)}); name one, as in {file.path}:{names[0]}" if names else ""
        raise Fault(f"it offers {len(found)} strategies, not one{advice}")
    return found[0]


def _offered(module: ModuleType) -> list[Strategy]:
    return [one for one in loading.offer_of(module).functions if isinstance(one, Strategy)]


def _has_hooks(module: ModuleType) -> bool:
    """Whether the module has a hook, even one that is misspelt or unmarked."""
    return any(
        name.startswith("ttt_") or inspect.getattr_static(value, loading.MARKER, None)
        for name, value in vars(module).items()
    )


def _player_names(module: ModuleType) -> list[str]:
    """The names of its strategies, and of the functions that it defines itself."""
    return [
        name
        for name, value in vars(module).items()
        if isinstance(value, Strategy)
        or (inspect.isfunction(value) and value.__module__ == module.__name__)
    ]
