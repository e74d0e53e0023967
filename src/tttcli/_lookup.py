"""Finding the players and estimators that the command line names, and checking that they fit."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import attrs
import click

import tttcore
from tttcore import (
    Estimator,
    InvalidBoardError,
    Mark,
    PluginError,
    Registry,
    Rule,
    Shape,
    Strategy,
    UnknownNameError,
)
from tttcore._base import formats
from tttcore._base.builds import why_not_compiled
from tttcore._players.strategy import with_source
from tttcore._plugins import loading
from tttcore._plugins.builtin import PERFECT, default_estimator
from tttcore._plugins.descriptions import Description, Process, resolve

T = TypeVar("T", Strategy, Estimator)

_TRIAL_STATUS = 73  # any status that a plugin is unlikely to choose
_TRIAL = f"""
import pickle, sys
sys.path[:], data = pickle.load(sys.stdin.buffer)
plugins, folder = pickle.loads(data)
try:
    plugins.load(folder)
finally:
    sys.exit({_TRIAL_STATUS})
"""


class StartFolder:
    """The folder that typed paths start from, even after a plugin has called `os.chdir`."""

    def __init__(self) -> None:
        self._folder = _current()

    def locate(self, path: str | Path) -> Path:
        """A path that leads now where `path` did at the start. It stays short if it can."""
        return Path(path) if _current() == self._folder else self._folder / path

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """Make it the current folder for a while. A plugin may rely on the one that it chose."""
        left = _current()
        os.chdir(self._folder)
        try:
            yield
        finally:
            if _current() == self._folder:
                os.chdir(left)


def _current() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:  # it has been deleted
        return Path()


class PluginOptions(NamedTuple):
    """Whether to load the `installed` plugins, and which `extra` files and modules."""

    installed: bool
    extra: tuple[str, ...]

    def load(self, folder: StartFolder) -> Registry:
        registry = Registry.discover() if self.installed else Registry.builtin()
        for location in dict.fromkeys(self.extra):
            with folder.entered():
                if not location.lower().endswith(".py"):
                    sys.path.append(str(Path.cwd()))  # last, so that nothing is shadowed
                elif not Path(location).is_file():
                    raise click.BadParameter(
                        f"there is no file {location!r}", param_hint="--plugin"
                    )
                registry = registry.with_plugin(location)
        return registry

    def try_elsewhere(self, folder: StartFolder) -> None:
        """Load the plugins in another process, and fail if one ends it or sets its status."""
        points = loading.installed()[0] if self.installed else []
        if not (names := [*self.extra, *(point.name for point, _ in points)]):
            return
        import pickle
        import subprocess

        request = pickle.dumps((sys.path, pickle.dumps((self, folder))))
        command = [sys.executable, "-P", "-c", _TRIAL]
        status = subprocess.run(command, input=request, capture_output=True, check=False).returncode
        if status != _TRIAL_STATUS:
            raise PluginError(
                f"loading the plugins ({', '.join(names)}) ends the process, with status {status}"
            )


class Lookup:
    """Reads each description and loads each player once. Set `process` before the first."""

    def __init__(self, plugins: PluginOptions, folder: StartFolder) -> None:
        self.plugins, self._folder = plugins, folder
        self.process: Process = "this"
        self._is_guarded = False
        self._descriptions: dict[str, Description] = {}
        self._players: dict[str, Strategy] = {}

    @functools.cached_property
    def registry(self) -> Registry:
        return self.plugins.load(self._folder)

    def guard(self, *, isolated: bool) -> None:
        """Keep other people's code from ending this process, whose status is a result.

        Their players get processes of their own. Call it before the registry is loaded.
        """
        self.plugins.try_elsewhere(self._folder)
        self.process, self._is_guarded = "isolated" if isolated else "apart", True

    def description(self, text: str) -> Description:
        if text not in self._descriptions:
            with self._folder.entered():
                self._descriptions[text] = Description.parse(text)
        return self._descriptions[text]

    def adapt(self, texts: Iterable[str], adapter: str | None) -> None:
        """Have the Python files among `texts` read through `adapter`, unless they name a way in."""
        if adapter is not None:
            name = self.registry.adapters[adapter].name
            self._descriptions |= {text: self.description(text).through(name) for text in texts}

    def keep_files_apart(self, texts: Iterable[str]) -> None:
        """If two Python files are going to meet, load each only in a process of its own."""
        targets = {self.description(text).target for text in texts}
        if sum(formats.is_named(one, "python") for one in targets) > 1:
            self.process = "apart"

    def player(self, text: str) -> Strategy:
        """The strategy that `text` describes, with no check of its shape or side."""
        if text not in self._players:
            given, registry = self.description(text), self.registry
            with self._folder.entered():
                self._players[text] = self._look_up(
                    lambda: resolve(given, registry.strategies, registry.adapters, self.process),
                    given.target,
                )
        return self._players[text]

    def table(self, text: str) -> "tttcore.export.PolicyTable | None":
        """The saved table, if `text` is the path of one."""
        if not formats.format_of(self.description(text).target, "table", reading=True):
            return None
        return tttcore.export.PolicyTable.of(self.player(text))

    def shape(self, chosen: Shape | None, descriptions: Iterable[str]) -> Shape:
        """The shape that was asked for, or else that of the first table, or else 3x3."""
        shapes = (table.shape for table in map(self.table, descriptions) if table)
        return chosen or next(shapes, Shape())

    def marks(self, text: str) -> tuple[Mark, ...]:
        """The sides that the player can play. A table may hold only one."""
        table = self.table(text)
        return table.marks if table else tuple(Mark)

    def strategy(self, text: str, shape: Shape, marks: Iterable[Mark]) -> Strategy:
        """The strategy, checked to be able to play these sides on this shape."""
        for mark in set(marks) - set(self.marks(text)):
            raise InvalidBoardError(
                f"{text} holds moves only for {mark.opponent}, so it cannot play {mark}"
            )
        others = self.registry.strategies
        if not self._is_guarded:
            return _require_support(self.player(text), shape, others)
        # Not even a plugin's `supports` may be called here.
        built_in = {name: one for name, one in others.items() if not one._source.reload}
        return _require_support(self.moved_out(self.player(text)), shape, built_in)

    def moved_out(self, player: Strategy) -> Strategy:
        """The player, in a process of its own if it is a plugin's."""
        if not (source := player._source).reload:
            return player
        from tttcore._remote.python_player import reloaded

        moved = reloaded(player, self.process == "isolated")
        # A saved tournament must still know it.
        version: Any = {"identity": source.fingerprint(player), "helpers": source.helpers_digest()}
        return with_source(moved, attrs.evolve(moved._source, **version))

    def entrant(self, text: str, shape: Shape) -> Strategy:
        """A player for both sides. If it gets a process, it is asked about the shape there."""
        player = self.player(text)
        has_process = self.process == "isolated" or player._source.is_remote
        return player if has_process and not self.table(text) else self.strategy(text, shape, Mark)

    def estimator(self, name: str | None, shape: Shape) -> Estimator:
        if name is None:
            return default_estimator(shape)
        estimators = self.registry.estimators
        return _require_support(self._look_up(lambda: estimators[name], name), shape, estimators)

    def _look_up(self, find: Callable[[], T], name: str) -> T:
        """Call `find`, but fail if the user may have meant a `--plugin` that did not load."""
        problems = [one for one in self.registry.problems if one.plugin in self.plugins.extra]
        try:
            found = find()
        except UnknownNameError as error:
            if problems:
                raise PluginError(f"{problems[0].plugin} did not load, and {error}") from None
            raise
        kind = type(found).__name__.lower()
        known = self.registry.strategies if kind == "strategy" else self.registry.estimators
        name = name.lower()
        for problem in problems:
            # Otherwise the user could verify the installed version, thinking it was the new file.
            if (kind, name) in problem.left_out and (
                owner := self.registry.plugin_of(known[name])
            ) != "builtin":
                raise click.UsageError(
                    f"both {problem.plugin} and the plugin {owner} offer {known[name]}; "
                    "rename one, or skip the installed plugins with --no-plugins"
                )
        return found


def those_supporting(
    named: Mapping[str, T], shape: Shape, warn: Callable[[object], None]
) -> list[T]:
    """The entries to offer on this shape. One that raises is left out, with a warning."""

    def supports(one: T) -> bool:
        try:
            return one.supports(shape)
        except PluginError as error:
            warn(error)
            return False

    able = list(filter(supports, named.values()))
    has_unbeatable = any(one.name == "unbeatable" for one in able)  # it plays as `perfect` does
    return [one for one in able if not (has_unbeatable and one is PERFECT)]


def _require_support(wanted: T, shape: Shape, others: Mapping[str, T]) -> T:
    if wanted.supports(shape):
        return wanted
    scope = f" ({wanted.summary})" if wanted.summary else ""
    names = ", ".join(other.name for other in those_supporting(others, shape, warn=lambda _: None))
    message = f"{wanted} does not support {shape}{scope}. "
    if wanted.name == "unbeatable" and others.get("perfect") is PERFECT and PERFECT.supports(shape):
        message += "One side can force a win here, so play against perfect instead. "
    if wanted is PERFECT and shape == Shape.parse("connect4"):
        message += f"It needs the compiled searches, but {why_not_compiled()}. "
    size = shape.width, shape.height, shape.k
    variants = [Shape(*size, rule=rule) for rule in Rule if rule is not Rule.RENJU]
    if rules := ", ".join(str(one.rule) for one in variants if wanted.supports(one)):
        message += f"It plays this board under {rules}, but not under {shape.rule} "
        message += f"(a plugin of your own claims that rule with rules=[{shape.rule!r}]). "
    raise InvalidBoardError(f"{message}Use one of: {names}")
