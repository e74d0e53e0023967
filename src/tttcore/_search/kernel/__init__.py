"""The optional kernel: the C in this folder, which is compiled on install if it can be."""

import functools
import importlib
import os
from types import ModuleType


@functools.cache
def load() -> ModuleType | None:
    """The compiled module, unless it was not built or `TTTCORE_PURE=1` leaves it out."""
    if os.environ.get("TTTCORE_PURE", "") not in ("", "0"):
        return None
    try:
        return importlib.import_module("tttcore._search.kernel._kernel")
    except ImportError:
        return None
