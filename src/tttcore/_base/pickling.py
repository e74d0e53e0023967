"""Pickles that name a class by its public home, which never moves, and outlive new fields.

Setting `__module__` on the class would name it rightly too, but hide its source from `inspect`.
"""

import enum
import functools
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

from tttcore._base.frozen_map import FrozenMap

C = TypeVar("C", bound=type)


class PublicName:
    """Stands in a pickle for the class or method at `path`, such as `tttcore:Board.parse`."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __call__(self, /, *arguments: object, **keywords: object) -> object:
        return pkgutil.resolve_name(self._path)(*arguments, **keywords)

    def __reduce__(self) -> tuple[object, ...]:
        return pkgutil.resolve_name, (self._path,)


def pickled_in(module: str, *, state: tuple[str, ...] = ()) -> Callable[[C], C]:
    """Pickle an enum, or a frozen attrs class, as a call of its constructor in `module`.

    A field that is added later needs a default, which older pickles then get. `state` names any
    fields to store that the constructor does not take.
    """

    def decorate(cls: Any) -> Any:
        def reduce(self: Any, _protocol: int) -> tuple[object, ...]:
            is_subclass = type(self) is not cls
            make: Any = type(self) if is_subclass else PublicName(f"{module}:{cls.__name__}")
            if isinstance(self, enum.Enum):
                return make, (self.value,)
            stored = {name: getattr(self, name) for name in state if hasattr(self, name)}
            stored |= getattr(self, "__dict__", {})
            return functools.partial(make, **_arguments(self)), (), stored or None

        cls.__reduce_ex__ = reduce
        if not issubclass(cls, enum.Enum):
            cls.__setstate__ = _restore
        return cls

    return decorate


def _arguments(value: Any) -> dict[str, object]:
    fields = attrs.fields(type(value))
    given = {field.alias: getattr(value, field.name) for field in fields if field.init}
    return {key: dict(one) if isinstance(one, FrozenMap) else one for key, one in given.items()}


def _restore(value: Any, state: dict[str, object]) -> None:
    """Set stored fields. Release 0.1.0 stored all of them so, and lacks those added since."""
    for name, stored in state.items():
        object.__setattr__(value, name, stored)
    for field in attrs.fields(type(value)):
        if not hasattr(value, field.name):
            object.__setattr__(value, field.name, field.default)
