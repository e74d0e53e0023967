"""Sending a strategy to another process, with any plugin files that it comes from."""

import contextlib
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

from tttcore._players.faults import Fault, describe_fault
from tttcore._players.plugin_file import PluginFile, own_path
from tttcore._players.strategy import Source, Strategy

_FUNCTION_STATE = (*functools.WRAPPER_ASSIGNMENTS, "__defaults__", "__kwdefaults__", "__dict__")


@attrs.frozen
class Loader:
    """Calling it gives a strategy, in any process. The standard pickler can send it."""

    _path: tuple[str, ...]
    _files: tuple[PluginFile, ...]
    _pickled_function: bytes

    @classmethod
    def calling(cls, load: Callable[[], Strategy]) -> "Loader":
        """A loader that runs `load`. If that cannot be pickled, it is a `Fault`."""
        pickler = _Pickler(data := io.BytesIO())
        try:
            pickler.dump(load)
        except Exception as error:
            why = f"it cannot be pickled, to go to another process: {describe_fault(error)}"
            raise Fault(why) from error
        return cls(tuple(own_path()), tuple(pickler.files.values()), data.getvalue())

    @classmethod
    def of(cls, strategy: Strategy, *, afresh: bool = False) -> "Loader":
        """A loader of a copy of `strategy`.

        If it cannot be copied, or with `afresh`, the loader gets a new one from its plugin.
        """
        reload, name, options = strategy._source.reload, strategy.name, strategy._options
        if reload is None:
            return cls.calling(lambda: strategy)
        if not afresh:
            with contextlib.suppress(Fault):  # it holds a lock or an open file, say
                return cls.calling(lambda: strategy)
        return cls.calling(lambda: attrs.evolve(reload(), name=name, options=options))

    def __call__(self) -> Strategy:
        known = own_path()
        sys.path[len(known) : len(known)] = [one for one in self._path if one not in sys.path]
        for file in self._files:
            if PluginFile.of(file.module_name) != file:
                file.run()
        strategy: Strategy = pickle.loads(self._pickled_function)()
        return strategy


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the plugin files that it meets, whose modules no other process can import by name."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: dict[str, PluginFile] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):  # cloudpickle would drop the name of its file
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, Source) and (offering := value.offered_by):
            self.files[offering.module_name] = offering
        is_module = isinstance(value, types.ModuleType)
        name = value.__name__ if is_module else getattr(value, "__module__", None)
        if file := PluginFile.of(name):
            self.files[file.module_name] = file
        reduced = super().reducer_override(value)
        is_copied = isinstance(value, types.FunctionType) and reduced is not NotImplemented
        if file and is_copied and value.__globals__ is vars(sys.modules[file.module_name]):
            # cloudpickle would give a lambda or closure a copy of its module's globals.
            state = {name: getattr(value, name) for name in _FUNCTION_STATE}, value.__closure__
            return _new_function, (value.__code__, file.module_name), state, None, None, _fill
        return reduced


def _new_function(code: types.CodeType, module: str) -> types.FunctionType:
    """A function with an empty closure, which is filled later because it may hold the function."""
    closure = tuple(types.CellType() for _ in code.co_freevars)
    return types.FunctionType(code, vars(sys.modules[module]), closure=closure)


def _fill(function: types.FunctionType, state: tuple[dict[str, Any], Any]) -> None:
    attributes, closure = state
    for name, value in attributes.items():
        setattr(function, name, value)
    for cell, original in zip(function.__closure__ or (), closure or (), strict=True):
        with contextlib.suppress(ValueError):  # the variable has no value yet
            cell.cell_contents = original.cell_contents
