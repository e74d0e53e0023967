"""Sending a strategy to another process, with any plugin files that it comes from."""

import functools
import io
import marshal
import pickle
import sys
import types
from collections.abc import Callable
from typing import Any

import attrs
import cloudpickle  # type: ignore[import-untyped]

from tttcore._players.faults import BrokenContractError, describe_fault
from tttcore._players.plugin_file import PluginFile, own_path
from tttcore._players.strategy import Strategy


@attrs.frozen
class Parcel:
    """A pickle, and what must be in place before it is loaded. The plain pickler can send it."""

    _path: tuple[str, ...]
    _files: tuple[PluginFile, ...]
    _data: bytes

    @classmethod
    def of(cls, value: object) -> "Parcel":
        """Pack `value`. One that cannot be pickled is a `BrokenContractError`."""
        pickler = _Pickler(data := io.BytesIO())
        try:
            pickler.dump(value)
        except Exception as error:
            why = f"it cannot be pickled, to go to another process: {describe_fault(error)}"
            raise BrokenContractError(why) from error
        return cls(tuple(own_path()), tuple(pickler.files.values()), data.getvalue())

    def open(self) -> Any:
        known = own_path()
        sys.path[len(known) : len(known)] = [one for one in self._path if one not in sys.path]
        for file in self._files:
            if PluginFile.of(file.module_name) != file:
                file.run()
        return pickle.loads(self._data)


def loader_of(strategy: Strategy) -> Parcel:
    """A parcel with a function that gives `strategy`."""
    try:
        return Parcel.of(functools.partial(_itself, strategy))
    except BrokenContractError:
        # It holds a lock or an open file, say. Its plugin can make another.
        if (origin := strategy._origin) is None:
            raise
        return Parcel.of(functools.partial(_remade, origin, strategy.name, strategy._options))


def _itself(strategy: Strategy) -> Strategy:
    return strategy


def _remade(origin: Callable[[], Strategy], name: str, options: dict[str, Any]) -> Strategy:
    return attrs.evolve(origin(), name=name, options=options)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the plugin files that it meets, whose modules no other process can import by name."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: dict[str, PluginFile] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):  # cloudpickle would drop the name of its file
            return marshal.loads, (marshal.dumps(value),)
        is_module = isinstance(value, types.ModuleType)
        name = value.__name__ if is_module else getattr(value, "__module__", None)
        if file := PluginFile.of(name):
            self.files[file.module_name] = file
        reduced = super().reducer_override(value)
        is_copied = isinstance(value, types.FunctionType) and reduced is not NotImplemented
        if file and is_copied and value.__globals__ is vars(sys.modules[file.module_name]):
            return _sharing_globals(reduced, file.module_name)
        return reduced


def _sharing_globals(reduced: tuple[Any, ...], module: str) -> tuple[Any, ...]:
    """Have a lambda or closure use its module's globals, where cloudpickle would copy them."""
    make, (code, _, *arguments), (attributes, slots), *rest = reduced
    return (
        make,
        (code, _Globals(module), *arguments),
        (attributes, slots | {"__globals__": {}}),
        *rest,
    )


@attrs.frozen
class _Globals:
    module: str

    def __reduce__(self) -> tuple[object, ...]:
        return _globals_of, (self.module,)


def _globals_of(module: str) -> dict[str, Any]:
    return vars(sys.modules[module])
