"""An exact, fast tic-tac-toe and m,n,k engine with pluggable strategies."""

import importlib as _importlib

import lazy_loader as _lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so that someone who
# only wants a board waits for nothing else.
_load, __dir__, _names = _lazy_loader.attach_stub(__name__, __file__)

# `from tttcore import *` must work without the extras, and not load what few programs need.
__all__ = sorted({*_names} - {"export", "learn", "records", "search", "testing"})


def __getattr__(name: str) -> object:
    if name == "__version__":
        return _importlib.import_module("importlib.metadata").version(__name__)
    return globals().setdefault(name, _load(name))
