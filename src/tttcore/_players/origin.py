"""Where a strategy came from: a function, a plugin file, a table or a process of its own."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tttcore._players.plugin_file import PluginFile


class FromFile(NamedTuple):
    """A function in a plugin file that this process has imported."""

    file: "PluginFile"
    samples: int | None = None
    """How often `verify` and `grade` ask it in a position, if the caller does not say."""
    check: Callable[[], object] | None = None
    """For an adapted file, raises AssertionError where the rest of the file is wrong."""


class FromTable(NamedTuple):
    """A `PolicyTable`."""

    table: Any


class FromProcess(NamedTuple):
    """An engine's command, or else a plugin file that is imported only in a child process."""

    is_engine: bool
    fingerprint: str
    """The command, or a digest of the file: text that changes when the player does."""
    new_player: Callable[[], Any]
    """Makes a `ProcessPlayer`, which starts when first used. The plain pickler can send it."""


Origin = FromFile | FromTable | FromProcess | None
"""None is for a function in this program, or in an installed package."""


def origin_of_function(fn: object) -> FromFile | None:
    """A plugin file's module has the file as `__plugin_file__`."""
    scope = getattr(fn, "__globals__", {})
    module = sys.modules.get(getattr(fn, "__module__", ""))
    file = scope.get("__plugin_file__") or getattr(module, "__plugin_file__", None)
    return FromFile(file) if file else None
