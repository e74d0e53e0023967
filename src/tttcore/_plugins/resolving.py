"""The way from a player's description, such as `quick=mcts:simulations=200`, to a Strategy.

Files, tables and engines each import what only they need.
"""

import functools
import os
from collections.abc import Mapping
from pathlib import Path

from tttcore._base import formats
from tttcore._base.descriptions import Description, quoted
from tttcore._base.errors import BadPlayerError, brief
from tttcore._base.names import name_from
from tttcore._base.protocols import PROTOCOLS
from tttcore._players.adapter import Adapter
from tttcore._players.strategy import Strategy


def resolve(
    text: str,
    strategies: Mapping[str, Strategy],
    adapters: Mapping[str, Adapter],
    *,
    trusted: bool,
    isolated: bool,
) -> Strategy:
    description = Description.parse(text)
    name, target, details = description.name, description.target, description.details
    is_engine = target.lower() in PROTOCOLS and (details or target not in strategies)
    if not trusted and (is_engine or description.file):
        raise BadPlayerError(f"{brief(text)} is a file or a program, not a registered name")
    if is_engine:
        from tttcore._protocols.engine import engine_strategy

        return engine_strategy(target.lower(), details, name=name)
    if formats.is_named(target, "python"):
        if description.adapter not in (None, *adapters) and not os.path.isfile(target):  # noqa: PTH113
            raise BadPlayerError(f"there is no file {quoted(f'{description.adapter}:{target}')}")
        adapter = adapters[description.adapter] if description.adapter else None
        return _from_file(description, adapter, isolated=isolated)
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


def _from_file(description: Description, adapter: Adapter | None, *, isolated: bool) -> Strategy:
    from tttcore._players.plugin_file import PluginFile
    from tttcore._plugins.player_files import strategy_in

    path, function, options = description.target, description.function, description.options
    if not os.path.isfile(path):  # noqa: PTH113 - a Path raises if it is too long
        raise BadPlayerError(f"there is no file {quoted(path)}")
    stem = f"{Path(path).stem}-{function}" if function else Path(path).stem
    name = description.name or _name_with_options(name_from(stem), options)
    file, way = PluginFile.read(path), adapter or function
    load = functools.partial(strategy_in, file, way, name, options)
    if not isolated:
        return load()
    from tttcore._process.python_player import isolate

    return isolate(load, name=name, fingerprint=f"{file.digest} {options} {way or ''}".rstrip())


def _name_with_options(name: str, options: Mapping[str, object]) -> str:
    """A name that shows the options, so that two settings of one strategy can meet."""
    return name_from("-".join([name, *(f"{key}-{value}" for key, value in options.items())]))
