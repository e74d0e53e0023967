"""Checks the rule functions of a CS50 `tictactoe.py`."""

from types import ModuleType

_FUNCTIONS = ("initial_state", "player", "actions", "result", "winner", "terminal", "utility")


def check(module: ModuleType) -> None:
    if missing := [name for name in _FUNCTIONS if not callable(getattr(module, name, None))]:
        raise AssertionError("\n".join(f"it has no function {name}" for name in missing))
