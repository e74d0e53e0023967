"""The optional kernel: the C in this folder, which is compiled on install if it can be."""

import functools
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

_BUILD_ERROR = Path(__file__).with_name("build-error.txt")  # hatch_build.py writes it
_COMPILERS = {
    "win32": "Microsoft's C++ Build Tools",
    "darwin": "Apple's Command Line Tools (xcode-select --install)",
}
_OTHER_COMPILER = "a C compiler and Python's headers (on Debian, gcc and python3-dev)"


def load() -> ModuleType | None:
    """The compiled module, if it can be used."""
    return _loaded()[0]


def why_missing() -> str:
    """Why there is no kernel, and how to get it. Empty if there is one."""
    return _loaded()[1]


@functools.cache
def _loaded() -> tuple[ModuleType | None, str]:
    import sysconfig

    if os.environ.get("TTTCORE_PURE", "") not in ("", "0"):
        return None, "TTTCORE_PURE is set"
    if sysconfig.get_config_var("Py_GIL_DISABLED"):  # another Python's build would crash it
        return None, "a free-threaded Python cannot load it; use a standard one"
    try:
        return importlib.import_module(f"{__name__}._kernel"), ""
    except ModuleNotFoundError:
        why = "it was not compiled"
        if _BUILD_ERROR.exists():
            why += f" ({_BUILD_ERROR.read_text('utf-8')})"
        compiler = _COMPILERS.get(sys.platform, _OTHER_COMPILER)
        return None, f"{why}; install {compiler}, and then install tttcore again"
    except ImportError as error:
        return None, f"it did not load ({error}); install tttcore again"
