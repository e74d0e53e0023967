"""Finding and importing plugins, and calling their hooks. The registry guards each step."""

import functools
import importlib
import inspect
import os
import re
import types
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from typing import Any, NamedTuple

import attrs
import pluggy

from tttcore import hookspecs
from tttcore._base import formats
from tttcore._base.errors import brief
from tttcore._players.adapter import Adapter
from tttcore._players.estimator import Estimator
from tttcore._players.faults import Fault, describe_fault
from tttcore._players.plugin_function import PluginFunction
from tttcore._players.strategy import Strategy

_GROUP = "tttcore"
MARKER = f"{_GROUP}_impl"  # the attribute that `hookimpl` sets
_HOOKS: dict[str, type[Any]] = {
    "ttt_strategies": Strategy,
    "ttt_estimators": Estimator,
    "ttt_adapters": Adapter,
}
_MOST_FUNCTIONS = 10_000  # so that an endless generator is a problem, not a hang

Offering = PluginFunction | Adapter


class Offer(NamedTuple):
    """What a plugin's hooks gave, and the hooks that it defines but forgot to mark."""

    functions: list[Offering]
    unmarked: list[str]


def installed() -> tuple[list[tuple[metadata.EntryPoint, str]], dict[str, str]]:
    """Our entry points with their packages, sorted; and the packages that cannot be read.

    `metadata.entry_points()` would fail as a whole on one malformed file in any package.
    """
    found: dict[str, metadata.EntryPoints] = {}
    unreadable: dict[str, str] = {}
    for distribution in metadata.distributions():
        try:
            if distribution.entry_points.select(group=_GROUP):
                # A package can be on the path twice. Only the first counts, as for imports.
                package = _package_name(distribution)
                first = next(iter(metadata.distributions(name=package)), distribution)
                found[package] = first.entry_points.select(group=_GROUP)
        except Exception as error:
            reason = f"its entry_points.txt is malformed ({describe_fault(error)})"
            unreadable[_package_name(distribution)] = reason
    points = [(point, package) for package, ours in found.items() for point in ours]
    return sorted(points, key=lambda pair: (pair[0].name, pair[1])), unreadable


def _package_name(distribution: metadata.Distribution) -> str:
    try:
        return re.sub("[-_.]+", "-", distribution.name).lower()
    except Exception:
        return "(unnamed)"


def imported(location: str | os.PathLike[str]) -> types.ModuleType:
    """The module with this name, or the one in this `.py` file."""
    if isinstance(location, str) and not formats.is_named(location, "python"):
        return importlib.import_module(location)
    from tttcore._players.plugin_file import PluginFile

    return PluginFile.read(location).run()


def offer_of(plugin: object) -> Offer:
    """Everything that one plugin offers. It has a manager to itself, so it fails alone."""
    manager = pluggy.PluginManager(_GROUP)
    manager.add_hookspecs(hookspecs)
    manager.register(plugin, name="plugin")
    for name in dir(plugin):
        # pluggy overlooks a marked hook that is no plain function, such as one with a cache.
        found = inspect.getattr_static(plugin, name, None)
        is_other = callable(found) and not isinstance(found, types.FunctionType | type)
        is_marked = is_other and isinstance(inspect.getattr_static(found, MARKER, 0), dict)
        if is_marked and manager.parse_hookimpl_opts(plugin, name) is None:
            manager.register(_as_plain_function(name, getattr(plugin, name)), name=f"hook {name}")
    for hook, caller in vars(manager.hook).items():
        if hook not in _HOOKS and not all(impl.optionalhook for impl in caller.get_hookimpls()):
            raise Fault(f"{hook} is not a hook; the hooks are {', '.join(_HOOKS)}")
    unmarked = [
        hook
        for hook in _HOOKS
        if callable(inspect.getattr_static(plugin, hook, None))
        and not getattr(manager.hook, hook).get_hookimpls()
    ]
    functions = [one for hook in _HOOKS for one in _call(getattr(manager.hook, hook))]
    if not functions:
        raise Fault(_why_nothing(plugin, manager, unmarked))
    return Offer(functions, unmarked)


def note_source(strategy: Strategy, plugin: object, load: Callable[[], object]) -> None:
    """Record which plugin offered `strategy`, and how another process can load that again."""
    file = vars(plugin).get("__plugin_file__") if isinstance(plugin, types.ModuleType) else None
    reload = functools.partial(_offered_again, file.run if file else load, strategy.name)
    source = attrs.evolve(strategy._source, offered_by=file, reload=reload)
    object.__setattr__(strategy, "_source", source)  # in place: it stays the plugin's own object


def _offered_again(load: Callable[[], object], name: str) -> Strategy:
    offered = offer_of(load()).functions
    return next(one for one in offered if isinstance(one, Strategy) and one.name == name)


def reason_for(error: BaseException) -> str:
    """Why a plugin did not load."""
    return str(error if isinstance(error, Fault) else describe_fault(error))


def forgotten_marker(hooks: list[str]) -> str:
    return f"{' and '.join(hooks)} is never called: put @tttcore.hookimpl on it, outermost"


def _as_plain_function(hook: str, marked: Any) -> object:
    def call() -> object:
        return marked()

    setattr(call, MARKER, getattr(marked, MARKER))
    return types.SimpleNamespace(**{hook: call})


def _why_nothing(plugin: object, manager: pluggy.PluginManager, unmarked: list[str]) -> str:
    if getattr(plugin, "__file__", "") is None:
        return "it is a folder; name the .py file that has the hooks"
    if unmarked:
        return f"it offers nothing, since {forgotten_marker(unmarked)}"
    hooks = [impl for hook in _HOOKS for impl in getattr(manager.hook, hook).get_hookimpls()]
    if not hooks:
        return "it offers nothing; it needs a hook, such as ttt_strategies, with @tttcore.hookimpl"
    if any(map(_is_wrapper, hooks)):
        return "it offers nothing; a wrapper hook sees only what its own plugin offers"
    return "it offers nothing; its hooks give empty lists"


def _is_wrapper(hook: pluggy.HookImpl) -> bool:
    return hook.wrapper or hook.hookwrapper


def _call(caller: pluggy.HookCaller) -> Iterator[Offering]:
    hook, expected = caller.name, _HOOKS[caller.name]
    wrappers = [_is_wrapper(impl) for impl in caller.get_hookimpls()]
    results = caller()
    results = list(results) if isinstance(results, Iterable) else [results]
    if any(wrappers) and not all(isinstance(one, Iterable) for one in results):
        raise Fault(
            f"the wrapper around {hook} must return what it gets from `yield`: a list of lists"
        )
    # pluggy drops a None, which here means a forgotten `return`.
    for result in results or ([] if any(wrappers) else [None] * len(wrappers)):
        if not isinstance(result, Iterable):
            raise Fault(f"{hook} returned {brief(result)}, not a list of {expected.__name__}")
        for count, item in enumerate(result):
            if not isinstance(item, expected):
                raise Fault(f"{hook} gave {brief(item)}, not of type {expected.__name__}")
            if count == _MOST_FUNCTIONS:
                raise Fault(f"{hook} gave more than {_MOST_FUNCTIONS:,} items")
            yield item
