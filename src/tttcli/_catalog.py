"""From what the user typed to the strategies, estimators and shape that it means."""

import functools
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import click

from tttcore import (
    Estimator,
    InvalidBoardError,
    Mark,
    PluginError,
    Registry,
    Shape,
    Strategy,
    UnknownNameError,
)

if TYPE_CHECKING:
    from tttcore.export import PolicyTable

T = TypeVar("T", Strategy, Estimator)
_TABLE_ENDINGS = (".yaml", ".yml", ".json")


class PluginChoice(NamedTuple):
    """Which plugins to load. It is all that another process needs to load the same ones."""

    installed: bool
    extra: tuple[str, ...]

    def load(self) -> Registry:
        registry = Registry.discover() if self.installed else Registry.builtin()
        for location in dict.fromkeys(self.extra):
            is_file = location.lower().endswith(".py")
            if is_file and not Path(location).is_file():
                raise click.BadParameter(f"there is no file {location!r}", param_hint="--plugin")
            # Let it import its neighbours, as a script can; last, so that they shadow nothing.
            sys.path.append(str(Path(location).resolve().parent if is_file else Path.cwd()))
            registry = registry.with_plugin(location)
        return registry


class Catalog:
    """The registry, and the saved tables that the command line names."""

    def __init__(self, plugins: PluginChoice) -> None:
        self.plugins = plugins
        self._tables: dict[str, PolicyTable] = {}

    @functools.cached_property
    def registry(self) -> Registry:
        return self.plugins.load()

    def table(self, spec: str) -> "PolicyTable | None":
        """The saved table, if `spec` is the path of one and not a name."""
        if not spec.lower().endswith(_TABLE_ENDINGS):
            return None
        if spec not in self._tables:
            from tttcore.export import PolicyTable

            self._tables[spec] = PolicyTable.load(spec)
        return self._tables[spec]

    def shape(self, chosen: Shape | None, specs: Iterable[str]) -> Shape:
        """The shape that was asked for, or else that of the first table, or else 3x3."""
        return chosen or next((table.shape for table in map(self.table, specs) if table), Shape())

    def marks(self, spec: str, chosen: Mark | None) -> tuple[Mark, ...]:
        """The side that was asked for, or else every side that the strategy plays."""
        table = self.table(spec)
        return (chosen,) if chosen else table.marks if table else tuple(Mark)

    def strategy(self, spec: str, shape: Shape, marks: Iterable[Mark]) -> Strategy:
        """The strategy, checked to be able to play these sides on this shape."""
        table = self.table(spec)
        if table is None:
            strategy = self._named(self.registry.strategies, spec)
        else:
            for mark in set(marks) - set(table.marks):
                raise InvalidBoardError(
                    f"{spec} holds moves only for {mark.opponent}, so it cannot play {mark}"
                )
            strategy = table.as_strategy(name=_name_for(spec))
        return _supporting(strategy, shape, self.registry.strategies)

    def estimator(self, name: str, shape: Shape) -> Estimator:
        estimators = self.registry.estimators
        return _supporting(self._named(estimators, name), shape, estimators)

    def _named(self, offerings: Mapping[str, T], name: str) -> T:
        if name.lower().endswith(".py"):
            raise click.UsageError(
                f"load a file with `tttcli --plugin {name} ...`, then use its name"
            )
        own_problems = [one for one in self.registry.problems if one.plugin in self.plugins.extra]
        try:
            offering = offerings[name]
        except UnknownNameError as error:
            if own_problems:
                raise PluginError(f"{own_problems[0].plugin} did not load, and {error}") from None
            raise
        # Using the installed version where the user meant their new file could prove the wrong one.
        owner = self.registry.plugin_of(offering)
        for problem in own_problems:
            if owner != "builtin" and f"{offering} is already taken" in problem.reason:
                raise click.UsageError(
                    f"both {problem.plugin} and the plugin {owner} offer {offering}; "
                    "rename one, or skip the installed plugins with --no-plugins"
                )
        return offering


def usable(offerings: Mapping[str, T], shape: Shape, warn: Callable[[object], None]) -> list[T]:
    """Those that support the shape. One that fails even to answer costs a warning."""

    def supports(offering: T) -> bool:
        try:
            return offering.supports(shape)
        except PluginError as error:
            warn(error)
            return False

    return [offering for offering in offerings.values() if supports(offering)]


def _supporting(offering: T, shape: Shape, others: Mapping[str, T]) -> T:
    if offering.supports(shape):
        return offering
    scope = f" ({offering.summary})" if offering.summary else ""
    names = ", ".join(other.name for other in usable(others, shape, warn=lambda _: None))
    raise InvalidBoardError(f"{offering} does not support {shape}{scope}. Use one of: {names}")


def _name_for(path: str) -> str:
    """A table goes by its path, so that it can meet the strategy that it was made from."""
    short = Path(path).name if Path(path).is_absolute() else path
    return re.sub("[^a-z0-9_-]+", "-", short.lower()).lstrip("-_")
