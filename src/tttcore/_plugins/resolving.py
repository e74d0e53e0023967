"""The way from a player's description, such as `quick=mcts:simulations=200`, to a Strategy."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tttcore._base import formats
from tttcore._base.errors import BadPlayerError, PluginError, brief, check_type
from tttcore._players.faults import is_plugin_fault
from tttcore._players.plugin_function import check_name, is_name_character
from tttcore._players.strategy import Strategy
from tttcore._plugins import loading

if TYPE_CHECKING:
    from tttcore._players.plugin_file import PluginFile

_PROTOCOLS = ("gomocup", "st3p")


class _Description(NamedTuple):
    """`name=target:details`. The details are an engine's command, or else options."""

    name: str | None
    target: str
    details: str


def resolve(
    text: str, strategies: Mapping[str, Strategy], *, trusted: bool, isolated: bool
) -> Strategy:
    check_type(text, str, "a player as a str, such as 'mcts:simulations=200'")
    name, target, details = _parse(text)
    is_engine = target.lower() in _PROTOCOLS and (details or target not in strategies)
    if not trusted and (is_engine or _is_path(target)):
        raise BadPlayerError(f"{brief(text)} is a file or a program, not a registered name")
    if is_engine:
        from tttcore._protocols.engine import engine_strategy

        return engine_strategy(target.lower(), details, name=name)

    options = _options(details)
    if loading.is_source(target):
        if not Path(target).is_file():
            raise BadPlayerError(f"there is no file {brief(target)}")
        name = name or _with_suffix(_name_from(Path(target).stem), options)
        from tttcore._players.plugin_file import PluginFile

        file = PluginFile.read(target)
        load = functools.partial(_from_source, file, name, options)
        if not isolated:
            return load()
        from tttcore._process.python_player import isolate

        return isolate(load, name=name, identity=f"{file.digest} {options}")
    if _is_path(target):
        from tttcore.export import PolicyTable

        # A table goes by its path, so that it can meet the strategy that it was made from.
        short = Path(target).name if Path(target).is_absolute() else target
        strategy = PolicyTable.load(target).as_strategy(name=_name_from(short))
    elif re.search(r"[/\\]", target):
        raise BadPlayerError(
            f"{brief(target)} is no plugin file (.py) or table "
            f"({formats.endings('table', reading=True)}); before an engine, put gomocup: or st3p:"
        )
    else:
        strategy = strategies[target]
    if not (name or options):
        return strategy
    return strategy._with_options(name or _with_suffix(strategy.name, options), options)


def _parse(text: str) -> _Description:
    name = None
    if not _exists(text) and (found := re.fullmatch(r"([^=:/\\]*)=(.*)", text, re.DOTALL)):
        name, text = found[1].strip().lower(), found[2].strip()
        try:
            check_name(name)
        except PluginError as error:
            raise BadPlayerError(str(error)) from None
    if _exists(text):
        return _Description(name, text, "")
    # A drive letter, and any colon in a path that exists, belong to the path.
    for colon in re.finditer(":", text[:4096]):
        if _exists(text[: colon.start()]):
            return _Description(name, text[: colon.start()], text[colon.end() :])
    target, _, details = text.partition(":")
    return _Description(name, target.strip(), details)


def _is_path(text: str) -> bool:
    return loading.is_source(text) or bool(formats.format_of(text, "table", reading=True))


def _exists(text: str) -> bool:
    try:
        return _is_path(text) and Path(text).exists()
    except OSError:  # too long to be a path
        return False


def _options(details: str) -> dict[str, object]:
    options: dict[str, object] = {}
    for item in filter(str.strip, details.split(",")):
        key, equals, value = map(str.strip, item.partition("="))
        if not equals:
            raise BadPlayerError(f"{brief(item)} is not an option: write OPTION=VALUE")
        if key in options:
            raise BadPlayerError(f"the option {brief(key)} is given twice")
        options[key] = value
    return options


def _name_from(text: str) -> str:
    runs = itertools.groupby(unicodedata.normalize("NFC", text).lower(), is_name_character)
    joined = "".join("".join(run) if is_allowed else "-" for is_allowed, run in runs)
    name = "".join(itertools.dropwhile(lambda character: not character.isalnum(), joined))
    name = name.rstrip("-")
    return {"": "player", "human": "human-py"}.get(name, name)


def _with_suffix(name: str, options: Mapping[str, object]) -> str:
    """A name that shows the options, so that two settings of one strategy can meet."""
    return _name_from("-".join([name, *(f"{key}-{value}" for key, value in options.items())]))


def _from_source(file: "PluginFile", name: str, options: Mapping[str, object]) -> Strategy:
    """The one strategy in a plugin file."""
    try:
        offered = loading.offer_of(file.run()).functions
    except BaseException as error:
        if not is_plugin_fault(error):
            raise
        failure = PluginError(f"{file.path} did not load: {loading.reason_for(error)}")
        failure.culprit = name
        raise failure from error
    found = [one for one in offered if isinstance(one, Strategy)]
    if len(found) != 1:
        names = ", ".join(one.name for one in found)
        advice = f" ({names}); load it as a plugin, and name one of them" if found else ""
        failure = PluginError(f"{file.path} offers {len(found)} strategies, not one{advice}")
        failure.culprit = name
        raise failure
    loading.remember_origin(found[0], file.run)
    return found[0]._with_options(name, options)
