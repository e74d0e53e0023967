"""An adapter: what makes a strategy of a file that was written to somebody else's interface."""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import ClassVar, final

import attrs

from tttcore._base.frozen_map import FrozenMap
from tttcore._base.text import PrintsAsRepr
from tttcore._players.plugin_function import BadDefinitionError, accepts, check_name_and_summary
from tttcore._players.strategy import Strategy

NOT_CHECKED = "not checked: "
"""A check that cannot be made raises `AssertionError` with this, followed by the reason."""


@final
@attrs.frozen(repr=False, match_args=False)
class Adapter(PrintsAsRepr):
    """Lets a Python file that was written to somebody else's interface play, as `NAME:FILE.py`.

    `fn(module)` is given the imported file, and returns a `Strategy`. `checks` maps names, such as
    "winner", to functions of the module. Each raises `AssertionError` where the rest of the file is
    wrong, with one problem to a line, and gets a column in the marks. A check that could not be
    made raises `AssertionError("not checked: <reason>")`, in one line. That earns no points, and is
    not counted as a problem. `file_name` is the file that students hand in.

    `name` is in lower case, and `summary` is a line for menus.
    """

    _kind: ClassVar[str] = "adapter"

    _fn: Callable[[ModuleType], Strategy]
    name: str = attrs.field(kw_only=True)
    summary: str = attrs.field(default="", kw_only=True)
    _checks: Mapping[str, Callable[[ModuleType], object]] = attrs.field(
        default={}, kw_only=True, hash=False
    )
    file_name: str | None = attrs.field(default=None, kw_only=True)
    _explain_play: Callable[..., Mapping[str, list[str]]] | None = attrs.field(
        default=None, init=False
    )
    """For a built-in: restates a player's bad moves in its course's terms, under a check's name."""

    def __attrs_post_init__(self) -> None:
        check_name_and_summary(self, self.name, self.summary)
        if not accepts(self._fn, ("module",)):
            raise BadDefinitionError(f"{self}: fn must be a function of (module)")
        if not isinstance(self._checks, Mapping) or not all(
            name and isinstance(name, str) and accepts(one, ("module",))
            for name, one in self._checks.items()
        ):
            raise BadDefinitionError(f"{self}: checks must map names to functions of (module)")
        object.__setattr__(self, "_checks", FrozenMap(self._checks))
        if not isinstance(self.file_name, str | None):
            raise BadDefinitionError(f"{self}: file_name must be a str, such as 'bot.py'")

    def __str__(self) -> str:
        return f"{self._kind} {self.name!r}"

    def __repr__(self) -> str:
        return f"<{self}>"
