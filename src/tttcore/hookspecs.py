"""The hooks through which a plugin offers strategies, estimators and adapters.

A plugin is a module or object that implements any of them, marked with `@tttcore.hookimpl`.
A package announces it under the entry-point group `tttcore`.
"""

from collections.abc import Iterable

import pluggy

from tttcore._players.adapter import Adapter
from tttcore._players.estimator import Estimator
from tttcore._players.strategy import Strategy

__all__ = ["ttt_adapters", "ttt_estimators", "ttt_strategies"]

_hookspec = pluggy.HookspecMarker("tttcore")
hookimpl = pluggy.HookimplMarker("tttcore")


@_hookspec
def ttt_strategies() -> Iterable[Strategy]:  # type: ignore[empty-body]
    """Return or yield the plugin's strategies."""


@_hookspec
def ttt_estimators() -> Iterable[Estimator]:  # type: ignore[empty-body]
    """Return or yield the plugin's estimators."""


@_hookspec
def ttt_adapters() -> Iterable[Adapter]:  # type: ignore[empty-body]
    """Return or yield the plugin's adapters."""
