"""Compiles the optional kernel into a wheel. Without a compiler, the wheel is pure."""

import os
import shutil
import sysconfig
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "tttcore/_search/kernel"
BUILD_ERROR = "build-error.txt"


class KernelHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.TemporaryDirectory()
        sources = Path(self.root, "src", PACKAGE)
        if version == "editable":  # an earlier build must not outlive the sources that it came from
            for stale in [*sources.glob("_kernel.*"), *sources.glob(BUILD_ERROR)]:
                stale.unlink()
        if os.environ.get("TTTCORE_PURE", "") not in ("", "0"):
            return
        try:
            built = compile_kernel(sources, self.folder.name)
        except Exception as error:  # each system has its own way to lack a compiler
            # pip hides the warning, so the reason is also kept for `tttcli plugins`.
            self.app.display_warning(f"The kernel was not built, so searches are slower: {error}")
            built = Path(self.folder.name, BUILD_ERROR)
            built.write_text(str(error), "utf-8")
        else:
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
        if version == "editable":
            shutil.copy(built, sources)
        else:
            build_data["force_include"][str(built)] = f"{PACKAGE}/{built.name}"

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()


def compile_kernel(sources, folder):
    """Build it in `folder` with the compiler that setuptools finds, and return its path."""
    from setuptools import Distribution, Extension

    kernel = Extension("_kernel", sorted(map(str, sources.glob("*.c"))), py_limited_api=True)
    command = Distribution({"ext_modules": [kernel]}).get_command_obj("build_ext")
    command.build_lib = command.build_temp = folder
    command.ensure_finalized()
    command.run()
    return Path(command.get_ext_fullpath("_kernel"))
