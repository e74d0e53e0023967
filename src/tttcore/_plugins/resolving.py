"""The way from a player's description, such as `quick=mcts:simulations=200`, to a Strategy.

Files, tables and engines each import what only they need.
"""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tttcore._base import formats
from tttcore._base.descriptions import Description, quoted
from tttcore._base.errors import BadPlayerError, brief
from tttcore._base.names import name_from
from tttcore._base.protocols import PROTOCOLS
from tttcore._players.faults import is_plugin_fault, with_culprit
from tttcore._players.strategy import Strategy
from tttcore._plugins import loading

if TYPE_CHECKING:
    from tttcore._players.plugin_file import PluginFile


def resolve(
    text: str, strategies: Mapping[str, Strategy], *, trusted: bool, isolated: bool
) -> Strategy:
    name, target, details = description = Description.parse(text)
    is_engine = target.lower() in PROTOCOLS and (details or target not in strategies)
    if not trusted and (is_engine or description.file):
        raise BadPlayerError(f"{brief(text)} is a file or a program, not a registered name")
    if is_engine:
        from tttcore._protocols.engine import engine_strategy

        return engine_strategy(target.lower(), details, name=name)
    if formats.is_named(target, "python"):
        if not os.path.isfile(target):  # noqa: PTH113 - a Path raises if it is too long
            raise BadPlayerError(f"there is no file {quoted(target)}")
        return _from_file(target, name, description.options, isolated=isolated)
    if description.file:
        strategy = _from_table(target)
    elif "/" in target or "\\" in target:
        raise BadPlayerError(
            f"{quoted(target)} is no plugin file (.py) or table "
            f"({formats.endings('table', reading=True)}); before an engine, put "
            + " or ".join(f"{protocol}:" for protocol in PROTOCOLS)
        )
    else:
        strategy = strategies[target]
    options = description.options
    if not (name or options):
        return strategy
    return strategy._with_options(name or _name_with_options(strategy.name, options), options)


def _from_table(path: str) -> Strategy:
    from tttcore.export import PolicyTable

    # A table is named by its path, so that it can meet the strategy that it was made from.
    short = Path(path).name if Path(path).is_absolute() else path
    return PolicyTable.load(path).as_strategy(name=name_from(short))


def _from_file(
    path: str, name: str | None, options: Mapping[str, str], *, isolated: bool
) -> Strategy:
    from tttcore._players.plugin_file import PluginFile

    name = name or _name_with_options(name_from(Path(path).stem), options)
    file = PluginFile.read(path)
    load = functools.partial(_only_strategy_in, file, name, options)
    if not isolated:
        return load()
    from tttcore._process.python_player import isolate

    return isolate(load, name=name, fingerprint=f"{file.digest} {options}")


def _name_with_options(name: str, options: Mapping[str, object]) -> str:
    """A name that shows the options, so that two settings of one strategy can meet."""
    return name_from("-".join([name, *(f"{key}-{value}" for key, value in options.items())]))


def _only_strategy_in(file: "PluginFile", name: str, options: Mapping[str, object]) -> Strategy:
    try:
        offered = loading.offer_of(file.run()).functions
    except BaseException as error:
        if not is_plugin_fault(error):
            raise
        why = loading.reason_for(error)
        raise with_culprit(name, f"{file.path} did not load: {why}") from error
    found = [one for one in offered if isinstance(one, Strategy)]
    if len(found) != 1:
        names = ", ".join(one.name for one in found)
        advice = f" ({names}); load it as a plugin, and name one of them" if found else ""
        raise with_culprit(name, f"{file.path} offers {len(found)} strategies, not one{advice}")
    loading.remember_how_to_reload(found[0], file.run)
    return found[0]._with_options(name, options)
