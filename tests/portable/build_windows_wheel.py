"""Builds the Windows wheel on Linux, with Zig's C compiler. `nox -s windows_wheel` runs this.

The arguments are the folder of a Windows Python, for its headers, and a folder for the wheel.
The first run takes some minutes, because Zig then builds its C library for Windows.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.build import build_wheel
from setuptools.command.build_ext import build_ext

import hatch_build


def zig_command(python):
    class ZigBuildExt(build_ext):
        def build_extension(self, extension):
            module = Path(self.build_lib, *extension.name.split(".")).with_suffix(".pyd")
            module.parent.mkdir(parents=True, exist_ok=True)
            run_module(
                *("ziglang", "cc", "-target", "x86_64-windows-gnu", "-shared", "-s"),
                *hatch_build.gcc_flags("win-amd64"),
                "-DMS_WIN64",  # Python's headers define it only for Microsoft's compiler
                *(f"-D{name}={value}" for name, value in extension.define_macros),
                *(f"-I{folder}" for folder in [*extension.include_dirs, python / "include"]),
                *extension.sources,
                python / "libs/python3.lib",
                f"-Wl,--out-implib,{Path(self.build_temp).with_name(extension.name)}.lib",
                *("-o", module),
            )

    return ZigBuildExt


def run_module(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True)


def main(python, destination):
    """Add the compiled modules to a wheel that has none, and give it the tag for Windows."""
    os.environ["TTTCORE_PURE"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        run_module("wheel", "unpack", scratch / build_wheel(folder), "--dest", scratch / "wheel")
        [metadata] = scratch.glob("wheel/*/*.dist-info/WHEEL")
        contents = metadata.parents[1]
        hatch_build.compile_modules(scratch, contents / hatch_build.COMPILED, zig_command(python))
        text = metadata.read_text().replace("py3-none-any", "cp311-abi3-win_amd64")
        metadata.write_text(text.replace("Root-Is-Purelib: true", "Root-Is-Purelib: false"))
        destination.mkdir(exist_ok=True)
        run_module("wheel", "pack", contents, "--dest-dir", destination)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
