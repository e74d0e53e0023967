"""Finding and importing plugins, and calling their hooks. The registry guards each step."""

import importlib
import os
import re
import sys
import types
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import pluggy

from tttcore import hookspecs
from tttcore._base.errors import brief
from tttcore._players.estimator import Estimator
from tttcore._players.plugin_function import (
    PLUGIN_FAULTS,
    BrokenContractError,
    PluginFunction,
    describe_fault,
)
from tttcore._players.strategy import Strategy

_GROUP = "tttcore"
_HOOKS = {"ttt_strategies": Strategy, "ttt_estimators": Estimator}
_MOST_OFFERINGS = 10_000  # so that an endless generator is a problem, not a hang


def installed() -> tuple[list[tuple[metadata.EntryPoint, str]], dict[str, str]]:
    """Our entry points with their packages, sorted; and the packages that cannot be read.

    `metadata.entry_points()` would fail as a whole on one malformed file in any package.
    """
    found: dict[str, metadata.EntryPoints] = {}
    unreadable: dict[str, str] = {}
    for distribution in metadata.distributions():
        try:
            if ours := distribution.entry_points.select(group=_GROUP):
                # A package can be on the path twice; imports find the first.
                found.setdefault(_package_name(distribution), ours)
        except PLUGIN_FAULTS as error:
            reason = f"its entry_points.txt is malformed ({describe_fault(error)})"
            unreadable[_package_name(distribution)] = reason
    points = [(point, package) for package, ours in found.items() for point in ours]
    return sorted(points, key=lambda pair: (pair[0].name, pair[1])), unreadable


def _package_name(distribution: metadata.Distribution) -> str:
    try:
        return re.sub("[-_.]+", "-", distribution.name).lower()
    except PLUGIN_FAULTS:
        return "(unnamed)"


def imported(location: str | os.PathLike[str]) -> types.ModuleType:
    """The module with this name, or the one in this `.py` file."""
    if isinstance(location, str) and not location.lower().endswith(".py"):
        return importlib.import_module(location)
    path = Path(location)
    # A name of its own, so that `random.py` replaces no other module.
    module = types.ModuleType("tttcore_plugin_" + re.sub(r"\W", "_", str(path.resolve())))
    module.__file__ = str(path.resolve())
    code = compile(path.read_bytes(), path, "exec")  # not the usual loader, which writes a cache
    sys.modules[module.__name__] = module  # pickle and dataclasses look it up
    exec(code, module.__dict__)
    return module


def offerings_of(plugin: object) -> list[PluginFunction]:
    """Everything that one plugin offers. It has a manager to itself, so it fails alone."""
    manager = pluggy.PluginManager(_GROUP)
    manager.add_hookspecs(hookspecs)
    manager.register(plugin, name="plugin")
    for hook, caller in vars(manager.hook).items():
        if hook not in _HOOKS and not all(impl.optionalhook for impl in caller.get_hookimpls()):
            raise BrokenContractError(f"{hook} is not a hook; the hooks are {' and '.join(_HOOKS)}")
    offerings = [offering for hook in _HOOKS for offering in _call(manager, hook)]
    if not offerings:
        if getattr(plugin, "__file__", "") is None:
            raise BrokenContractError("it is a folder; name the .py file that has the hooks")
        raise BrokenContractError("it offers nothing; is @tttcore.hookimpl on its hooks?")
    return offerings


def _call(manager: pluggy.PluginManager, hook: str) -> Iterator[PluginFunction]:
    expected = _HOOKS[hook]
    caller = getattr(manager.hook, hook)
    # pluggy drops a None, which here means a forgotten `return`.
    for result in caller() or [None] * len(caller.get_hookimpls()):
        if not isinstance(result, Iterable):
            raise BrokenContractError(
                f"{hook} returned {brief(result)}, not a list of {expected.__name__}"
            )
        for count, item in enumerate(result):
            if not isinstance(item, expected):
                raise BrokenContractError(
                    f"{hook} gave {brief(item)}, not of type {expected.__name__}"
                )
            if count == _MOST_OFFERINGS:
                raise BrokenContractError(f"{hook} gave more than {_MOST_OFFERINGS:,} items")
            yield item
