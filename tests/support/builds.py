"""For tests that depend on whether the searches are compiled."""

import builtins
import functools
import os
import subprocess
import sys
import types
from pathlib import Path

import pytest

import tttcore
from tttcore._base.builds import why_not_compiled

PACKAGE = Path(tttcore.__file__).parent
needs_compiled = pytest.mark.skipif(
    bool(why_not_compiled()), reason=f"it needs compiled searches, but {why_not_compiled()}"
)


@functools.cache
def uncompiled(name):
    """A private copy of a module, run from its .py, as are the compiled modules that it imports.

    Compiled classes hide most of their members, and their constants cannot be patched.
    """

    def source_of(name):
        return PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py")

    def import_uncompiled(name, *rest):
        is_compiled = source_of(name).with_suffix(".pxd").exists()
        return uncompiled(name) if is_compiled else builtins.__import__(name, *rest)

    module, path = types.ModuleType(name), source_of(name)
    module.__builtins__ = {**vars(builtins), "__import__": import_uncompiled}
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def printed_by(script, **variables):
    """What a new Python prints, with these variables added to its environment."""
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, env=os.environ | variables, text=True)
