"""The strategies, estimators and adapters on offer, by name."""

import enum
import functools
import math
import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeVar, final

import attrs

from tttcore._base.builds import why_not_compiled
from tttcore._base.errors import BadPlayerError, UnknownNameError, brief
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json, json_keys
from tttcore._base.pickling import pickled_in
from tttcore._base.text import PrintsAsRepr
from tttcore._players.adapter import Adapter
from tttcore._players.estimator import Estimator
from tttcore._players.faults import Fault, is_plugin_fault
from tttcore._players.strategy import Strategy
from tttcore._plugins import builtin, loading
from tttcore._plugins.descriptions import Description, Process, resolve

T = TypeVar("T", bound=loading.Offering)
_Owned = tuple[tuple[loading.Offering, str], ...]
"""Each strategy, estimator and adapter, with the name of its plugin."""

_BUILTIN = "builtin"


@json_keys("plugin", "source", "reason", "kind")
@pickled_in("tttcore")
@attrs.frozen
class Problem:
    """A `plugin` that did not load in full. `source` is where it came from, and `reason` is why.

    `kind` is `"error"` if its code raised, `"contract"` if its hooks are wrong, `"package"` if a
    package's entry points are unreadable, or `"name-taken"`. If names were taken, `left_out`
    lists the strategies and estimators that were skipped, such as `("strategy", "bot")`.
    """

    plugin: str
    source: str
    reason: str
    kind: str = attrs.field(default="error", kw_only=True)
    left_out: tuple[tuple[str, str], ...] = attrs.field(default=(), kw_only=True)

    def __str__(self) -> str:
        source = f" ({self.source})" if self.source != self.plugin else ""
        return f"plugin {self.plugin}{source}: {self.reason}"


class _ByName(FrozenMap[str, T]):
    """A read-only mapping that ignores letter case and suggests a near match."""

    def __init__(self, kind: type[T], owned: _Owned) -> None:
        self._kind = kind._kind
        super().__init__({item.name: item for item, _ in owned if isinstance(item, kind)})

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
    _owned: _Owned

    def __init__(self) -> None:
        self.__attrs_init__((), ())

    @classmethod
    def builtin(cls) -> "Registry":
        """The stock strategies, estimators and adapters alone."""
        return cls().with_plugin(builtin, name=_BUILTIN)

    @classmethod
    def discover(cls) -> "Registry":
        """The stock ones, then every installed plugin in order of name."""
        registry = cls.builtin()
        entry_points, unreadable = loading.installed()
        for package, reason in sorted(unreadable.items()):
            problem = Problem(package, f"package {package}", reason, kind="package")
            registry = registry._with(registry._owned, problem)
        for point, package in entry_points:
            registry = registry._loaded(point.load, point.name, f"package {package}")
        return registry

    def with_plugin(self, plugin: object, *, name: str | None = None) -> "Registry":
        """A new registry with one more plugin: an object, a module's name or a `.py` file's path.

        `name` is what `plugin_of` and `problems` call it. A plugin that fails adds to `problems`
        instead of raising.
        """
        if isinstance(plugin, str | os.PathLike):
            location = os.fspath(plugin)
            load = functools.partial(loading.imported, plugin)
            return self._loaded(load, name or location, location)
        source = getattr(plugin, "__name__", type(plugin).__name__)
        return self._loaded(lambda: plugin, name or source, source, reloads=False)

    @property
    def strategies(self) -> Mapping[str, Strategy]:
        """By name, in any letter case. A missing name raises `UnknownNameError`."""
        return _ByName(Strategy, self._owned)

    @property
    def estimators(self) -> Mapping[str, Estimator]:
        """By name, in any letter case. A missing name raises `UnknownNameError`."""
        return _ByName(Estimator, self._owned)

    @property
    def adapters(self) -> Mapping[str, Adapter]:
        """By name, in any letter case. A missing name raises `UnknownNameError`."""
        return _ByName(Adapter, self._owned)

    def resolve(self, text: str, *, trusted: bool = False, isolated: bool = False) -> Strategy:
        """The player that `text` describes, as on the command line.

        That is a registered name. `:OPTION=VALUE,...` may follow it, and `NAME=` may lead it.

        With `trusted=True` it may also be a saved table, a plugin file, `FILE.py:FUNCTION`,
        `ADAPTER:FILE.py`, `gomocup:COMMAND` or `st3p:COMMAND`. These read files and run code, so
        never trust a stranger's text. With `isolated`, a plugin file is imported only in a
        process of its own, and the result is a sampled strategy that asks that process.

        >>> quick = Registry.builtin().resolve("quick=mcts:simulations=200")
        >>> quick.name, quick.options
        ('quick', {'simulations': 200})
        """
        description = Description.parse(text)
        if not trusted and (description.file or description.is_engine(self.strategies)):
            raise BadPlayerError(
                f"{brief(text)} is a file or a program, not a registered name; "
                "if the text is your own, pass trusted=True"
            )
        process: Process = "isolated" if isolated else "this"
        return resolve(description, self.strategies, self.adapters, process)

    def plugin_of(self, offering: Strategy | Estimator | Adapter) -> str:
        """The name of the plugin that offered this strategy, estimator or adapter."""
        for known, plugin in self._owned:
            if known == offering:
                return plugin
        for known, plugin in self._owned:  # it may have been given other options, or another name
            if isinstance(offering, Strategy | Estimator) and known._fn is offering._fn:
                return plugin
        raise UnknownNameError(f"{offering} is not in this registry")

    def __repr__(self) -> str:
        return (
            f"<Registry: {len(self.strategies)} strategies, {len(self.estimators)} estimators, "
            f"{len(self.problems)} problems>"
        )

    def _loaded(
        self, load: Callable[[], object], plugin: str, source: str, *, reloads: bool = True
    ) -> "Registry":
        if plugin == _BUILTIN and self._owned:  # it must not pass for the stock plugin
            plugin = f"{plugin} ({source})"
        problem = functools.partial(Problem, plugin, source)
        try:
            offer = loading.offer_of(loaded := load())
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
            kind = "contract" if isinstance(error, Fault) else "error"
            return self._with(self._owned, problem(loading.reason_for(error), kind=kind))

        owned = {(one._kind, one.name): (one, owner) for one, owner in self._owned}
        clashes, problems = [], []
        for function in offer.functions:
            key = function._kind, function.name
            if key not in owned:
                owned[key] = function, plugin
                if reloads and isinstance(function, Strategy):
                    loading.note_source(function, loaded, load)
            else:
                clashes.append(key)
        if clashes:
            reason = "; ".join(
                f"the name of {owned[key][0]} is already taken by {owned[key][1]}"
                for key in clashes
            )
            problems.append(problem(reason, kind="name-taken", left_out=tuple(clashes)))
        if offer.unmarked:
            problems.append(problem(loading.forgotten_marker(offer.unmarked), kind="contract"))
        return self._with(tuple(owned.values()), *problems)

    def _with(self, owned: _Owned, *problems: Problem) -> "Registry":
        grown = Registry()
        grown.__attrs_init__(self.problems + problems, owned)
        return grown


@as_json.register
def _registry_as_json(registry: Registry) -> dict[str, object]:
    def entry(function: Strategy | Estimator) -> dict[str, object]:
        return {
            "name": function.name,
            "summary": function.summary,
            "exact": function.is_exact,
            "plugin": registry.plugin_of(function),
        }

    def options(strategy: Strategy) -> dict[str, object]:
        return {name: _option_as_json(value) for name, value in strategy.options.items()}

    return {
        "strategies": [
            entry(one) | {"options": options(one)} for one in registry.strategies.values()
        ],
        "estimators": [entry(one) for one in registry.estimators.values()],
        "adapters": [
            {"name": one.name, "summary": one.summary, "plugin": registry.plugin_of(one)}
            for one in registry.adapters.values()
        ],
        "problems": as_json(registry.problems),
        "kernel": not why_not_compiled(),
    }


def _option_as_json(value: object) -> object:
    """An option's value for JSON: itself if JSON has such values, else as it would be typed."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Fraction | os.PathLike):
        return str(value)
    is_finite = isinstance(value, float) and math.isfinite(value)
    return value if is_finite or isinstance(value, str | int | None) else brief(value)


for _kind in (Strategy, Estimator, Adapter):
    as_json.register(_kind, lambda function: function.name)
