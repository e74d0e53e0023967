"""A player's description, such as `quick=mcts:simulations=200`, and the strategy for it."""

import functools
import os
import re
from collections.abc import Container, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import attrs

from tttcore._base import formats
from tttcore._base.archives import ARCHIVE_ENDINGS
from tttcore._base.errors import BadPlayerError, brief, check_type
from tttcore._base.text import quoted
from tttcore._players.adapter import Adapter
from tttcore._players.faults import Fault
from tttcore._players.plugin_function import name_from, why_bad_name
from tttcore._players.strategy import Strategy, with_source
from tttcore._remote import PROTOCOLS

if TYPE_CHECKING:
    from tttcore._players.plugin_file import PluginFile

_DRIVE = r"[A-Za-z]:[/\\]"

Process = Literal["this", "apart", "isolated"]
"""Where a Python file is loaded. `_remote/python_player.py` explains the last two."""


class Description(NamedTuple):
    """`name=target:details`. The target is a registered name, a file or a protocol."""

    name: str | None
    target: str
    details: str
    """The command of an engine, or else options."""
    adapter: str | None = None
    """As in `cs50:tictactoe.py`, whose target is the file."""
    function: str | None = None
    """As in `bot.py:choose`."""

    @classmethod
    def parse(cls, text: str) -> "Description":
        check_type(text, str, "a player as a str, such as 'mcts:simulations=200'")
        name = None
        if not _exists(text) and (found := re.fullmatch(r"([^=:/\\]*)=(.*)", text, re.DOTALL)):
            name, text = found[1].strip().lower(), found[2].strip()
            if fault := why_bad_name(name):
                raise BadPlayerError(fault)
        adapter, text = _split_adapter(text)
        end = _end_of_target(text)
        target, details, function = text[:end], text[end + 1 :], None
        target = target if _exists(target) else target.strip()
        is_plain_file = formats.is_named(target, "python") and not adapter
        if is_plain_file and (found := re.match(r"\s*([\w-]+)\s*([:,]|$)", details)):
            function, details = found[1], details[found.end() :]
        return cls(name, target, details, adapter, function)

    @property
    def file(self) -> Path | None:
        """The Python file or saved table that it names."""
        return Path(self.target) if _names_a_file(self.target) else None

    def is_engine(self, registered: Container[str]) -> bool:
        """Whether it names a protocol, and not a `registered` strategy of the same name."""
        is_strategy = self.target in registered and not self.details
        return self.target.lower() in PROTOCOLS and not is_strategy

    def through(self, adapter: str) -> "Description":
        """With `adapter`, if it names a Python file or an archive, and no other way into that."""
        is_bare = _names_code(self.target) and not (self.adapter or self.function)
        return self._replace(adapter=adapter) if is_bare else self

    @property
    def options(self) -> dict[str, str]:
        options: dict[str, str] = {}
        for item in filter(str.strip, self.details.split(",")):
            key, equals, value = map(str.strip, item.partition("="))
            if not equals:
                raise BadPlayerError(f"{brief(item)} is not an option: write OPTION=VALUE")
            if key in options:
                raise BadPlayerError(f"the option {brief(key)} is given twice")
            options[key] = value
        return options


def _split_adapter(text: str) -> tuple[str | None, str]:
    """The adapter before a Python file, if there is one, and the rest of the text."""
    first, _, rest = text.partition(":")
    adapter, path = first.strip().lower(), rest[: _end_of_target(rest)]
    if why_bad_name(adapter) or adapter in PROTOCOLS or re.match(_DRIVE, text):
        return None, text
    is_option = "=" in path and not _exists(path)
    is_one_path = _exists(f"{first}:{path}")
    if is_option or is_one_path or not _names_code(path.strip()):
        return None, text
    return adapter, rest


def _end_of_target(text: str) -> int:
    """The place of the colon before the details, or else the end. A path may hold colons too."""
    after_drive = 2 if re.match(_DRIVE, text) else 0
    colons = [found.start() for found in re.finditer(":", text[:4096])]
    for end in (len(text), *colons):
        if _exists(text[:end]):
            return end
    ends = [end for end in (*colons, len(text)) if end >= after_drive]
    first = ends[0]
    if text[:first].strip().lower() in PROTOCOLS:
        return first
    # A file that is missing, unless it is only the value of an option.
    files = (end for end in ends if _names_a_file(text[:end]) and "=" not in text[first:end])
    return next(files, first)


def _names_code(text: str) -> bool:
    return formats.is_named(text, "python") or text.lower().endswith(ARCHIVE_ENDINGS)


def _names_a_file(text: str) -> bool:
    return _names_code(text) or bool(formats.format_of(text, "table", reading=True))


def _exists(text: str) -> bool:
    return _names_a_file(text) and os.path.exists(text)  # noqa: PTH110 - a Path raises if too long


def resolve(
    description: Description,
    strategies: Mapping[str, Strategy],
    adapters: Mapping[str, Adapter],
    process: Process,
) -> Strategy:
    """The player that is described. Files, tables and engines each import what only they need."""
    name, target = description.name, description.target
    if description.is_engine(strategies):
        from tttcore._remote.engine import engine_strategy

        return engine_strategy(target.lower(), description.details, name=name)
    if _names_code(target):
        if description.adapter not in (None, *adapters) and not os.path.isfile(target):  # noqa: PTH113
            raise BadPlayerError(f"there is no file {quoted(f'{description.adapter}:{target}')}")
        adapter = adapters[description.adapter] if description.adapter else None
        strategy = _from_file(description, adapter, process)
        return with_source(strategy, attrs.evolve(strategy._source, path=target, adapter=adapter))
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
    strategy = PolicyTable.load(path).as_strategy(name=name_from(short))
    return with_source(strategy, attrs.evolve(strategy._source, path=path))


def _from_file(description: Description, adapter: Adapter | None, process: Process) -> Strategy:
    from tttcore._players.plugin_file import PluginFile
    from tttcore._plugins.player_files import strategy_in

    path, function, options = description.target, description.function, description.options
    if not os.path.isfile(path):  # noqa: PTH113 - a Path raises if it is too long
        raise BadPlayerError(f"there is no file {quoted(path)}")
    stem = Path(path).stem.removesuffix(".tar")
    if stem in ("__init__", "__main__"):  # every package has these, so they name nothing
        stem = Path(path).resolve().parent.name
    stem = f"{stem}-{function}" if function else stem
    name = description.name or _name_with_options(name_from(stem), options)
    file = (
        PluginFile.read(path)
        if formats.is_named(path, "python")
        else _unpacked(path, adapter, name)
    )
    way = adapter or function
    load = functools.partial(strategy_in, file, way, name, options)
    if process == "this":
        return load()
    from tttcore._remote.python_player import load_apart, load_isolated

    if process == "apart":
        return load_apart(load, name)
    fingerprint = f"{file.digest} {options} {way or ''}".rstrip()
    return load_isolated(load, name, fingerprint, file.helpers_digest)


def _unpacked(path: str, adapter: Adapter | None, name: str) -> "PluginFile":
    """The adapter's file in an archive. The copy lasts until this process ends."""
    import atexit
    import shutil
    import tempfile

    from tttcore._judging.download.work import NoWorkError, Work, names_to_mark
    from tttcore._players.plugin_file import PluginFile

    if adapter is None:
        raise BadPlayerError(f"an archive needs an adapter, as in {quoted(f'kaggle:{path}')}")
    folder = Path(tempfile.mkdtemp(prefix="tttcore-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        copy, shown = Work.of_archive(path, folder).file_to_mark(names_to_mark(adapter))
    except NoWorkError as error:
        raise Fault(str(error)).blame(name, "").as_error() from None
    return attrs.evolve(PluginFile.read(copy), path=shown)


def _name_with_options(name: str, options: Mapping[str, object]) -> str:
    """A name that shows the options, so that two settings of one strategy can meet."""
    return name_from("-".join([name, *(f"{key}-{value}" for key, value in options.items())]))
