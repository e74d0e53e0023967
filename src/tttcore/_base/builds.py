"""Finds the compiled form of the modules that have a .pxd, which hatch_build.py makes."""

import functools
import os
import sys

_TOP = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_COMPILED = os.path.join(_TOP, "tttcore", "_compiled")
_COMPILERS = {
    "win32": "Microsoft's C++ Build Tools",
    "darwin": "Apple's Command Line Tools (xcode-select --install)",
}
_OTHER_COMPILER = "a C compiler and Python's headers (on Debian, gcc and python3-dev)"


def prefer_compiled(package: str, path: list[str]) -> None:
    """Put the package's compiled modules first on its `path`, if they can be used."""
    if not why_not_compiled():
        path.insert(0, os.path.join(_COMPILED, *package.split(".")))


@functools.cache
def why_not_compiled() -> str:
    """Why the searches run uncompiled, and how to mend that. It is empty if they are compiled."""
    import zlib

    if os.environ.get("TTTCORE_PURE", "") not in ("", "0"):
        return "TTTCORE_PURE is set"
    if "free-threading" in sys.version:  # another Python's build would crash it
        return "a free-threaded Python cannot load them; use a standard one"
    if not (sources := _read(_COMPILED, "sources.txt").decode().splitlines()):
        error = _read(_COMPILED, "error.txt").decode()
        compiler = _COMPILERS.get(sys.platform, _OTHER_COMPILER)
        return f"{error or 'no build was made'}; install {compiler}, and then tttcore again"
    for checksum, file in map(str.split, sources):
        if zlib.crc32(_read(_TOP, file)) != int(checksum):
            return f"{file} has changed since the build; install tttcore again"
    return ""


def _read(folder: str, name: str) -> bytes:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""
