"""The strategies and estimators on offer, by name."""

import os
from collections.abc import Callable, Mapping
from typing import TypeVar, final

import attrs

from tttcore import _builtin
from tttcore._base.errors import UnknownNameError, brief
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.pickling import pickled_in
from tttcore._base.pretty import PrintsAsRepr
from tttcore._players.estimator import Estimator
from tttcore._players.plugin_function import (
    PLUGIN_FAULTS,
    BrokenContractError,
    PluginFunction,
    describe_fault,
)
from tttcore._players.strategy import Strategy
from tttcore._plugins import loading

T = TypeVar("T", bound=PluginFunction)


@pickled_in("tttcore")
@attrs.frozen
class Problem:
    """Which `plugin` could not be loaded, from what `source`, and the `reason`."""

    plugin: str
    source: str
    reason: str

    def __str__(self) -> str:
        source = f" ({self.source})" if self.source != self.plugin else ""
        return f"plugin {self.plugin}{source}: {self.reason}"


class _ByName(FrozenMap[str, T]):
    """A read-only mapping that ignores letter case and suggests a near match."""

    def __init__(self, kind: type[T], offerings: "tuple[tuple[PluginFunction, str], ...]") -> None:
        self._kind = kind._kind
        super().__init__({item.name: item for item, _ in offerings if isinstance(item, kind)})

    def __getitem__(self, name: str) -> T:
        key = name.lower() if isinstance(name, str) else ""
        if key not in self._items:
            import difflib

            near = difflib.get_close_matches(key[:100], self._items, n=1)
            guess = f"; did you mean {near[0]!r}?" if near else "."
            raise UnknownNameError(
                f"no {self._kind} is named {brief(name)}{guess} Installed: {', '.join(self)}"
            )
        return self._items[key]


@final
@attrs.frozen(init=False, repr=False, match_args=False)
class Registry(PrintsAsRepr):
    """An immutable set of plugins. Start from `Registry.builtin()` or `Registry.discover()`."""

    problems: tuple[Problem, ...]
    """One entry for each plugin that could not be loaded in full."""
    _offerings: tuple[tuple[PluginFunction, str], ...]

    def __init__(self) -> None:
        self.__attrs_init__((), ())

    @classmethod
    def builtin(cls) -> "Registry":
        """The stock strategies and estimators alone."""
        return cls().with_plugin(_builtin, name="builtin")

    @classmethod
    def discover(cls) -> "Registry":
        """The stock ones, then every installed plugin in order of name."""
        registry = cls.builtin()
        entry_points, unreadable = loading.installed()
        for package, reason in sorted(unreadable.items()):
            registry = registry._with(problem=Problem(package, f"package {package}", reason))
        for point, package in entry_points:
            registry = registry._loaded(point.load, point.name, f"package {package}")
        return registry

    def with_plugin(self, plugin: object, *, name: str | None = None) -> "Registry":
        """A new registry with one more plugin: an object, a module's name or a `.py` file's path.

        A plugin that fails adds to `problems` instead of raising.
        """
        if isinstance(plugin, str | os.PathLike):
            location = os.fspath(plugin)
            return self._loaded(lambda: loading.imported(plugin), name or location, location)
        source = getattr(plugin, "__name__", type(plugin).__name__)
        return self._loaded(lambda: plugin, name or source, source)

    @property
    def strategies(self) -> Mapping[str, Strategy]:
        """By name, in any letter case. A missing name raises `UnknownNameError`."""
        return _ByName(Strategy, self._offerings)

    @property
    def estimators(self) -> Mapping[str, Estimator]:
        """By name, in any letter case. A missing name raises `UnknownNameError`."""
        return _ByName(Estimator, self._offerings)

    def plugin_of(self, offering: Strategy | Estimator) -> str:
        """The name of the plugin that offered this strategy or estimator."""
        for known, plugin in self._offerings:
            if known == offering:
                return plugin
        raise UnknownNameError(f"{offering} is not in this registry")

    def __repr__(self) -> str:
        return (
            f"<Registry: {len(self.strategies)} strategies, {len(self.estimators)} estimators, "
            f"{len(self.problems)} problems>"
        )

    def _loaded(self, load: Callable[[], object], plugin: str, source: str) -> "Registry":
        try:
            offered = loading.offerings_of(load())
        except BrokenContractError as error:
            return self._with(problem=Problem(plugin, source, str(error)))
        except PLUGIN_FAULTS as error:
            return self._with(problem=Problem(plugin, source, describe_fault(error)))

        owners = {(type(known), known.name): owner for known, owner in self._offerings}
        accepted, clashes = [], []
        for offering in offered:
            key = type(offering), offering.name
            if key in owners:
                clashes.append(f"the name of {offering} is already taken by {owners[key]}")
            else:
                owners[key] = plugin
                accepted.append((offering, plugin))
        problem = Problem(plugin, source, "; ".join(clashes)) if clashes else None
        return self._with(*accepted, problem=problem)

    def _with(self, *offerings: tuple[PluginFunction, str], problem: Problem | None) -> "Registry":
        grown = Registry()
        grown.__attrs_init__(
            self.problems + ((problem,) if problem else ()), self._offerings + offerings
        )
        return grown
