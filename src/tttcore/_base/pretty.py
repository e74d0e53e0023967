"""Keeping pretty-printers away from private fields."""

from typing import Any


class PrintsAsRepr:
    """Hypothesis and IPython take attrs classes apart field by field unless told otherwise."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))
