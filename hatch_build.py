"""Compiles each module that has a .pxd. Without a C compiler, the same files run uncompiled."""

import ast
import contextlib
import functools
import os
import shutil
import sysconfig
import tempfile
import zlib
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

SOURCE = Path(__file__).with_name("src")
COMPILED = "tttcore/_compiled"  # `_base/builds.py` looks there
STAND_INS = "tttcore._base.intrinsics", "tttcore._search.gravity.node"
"""These modules are not compiled. They do in Python what their .pxd gets from C."""
DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "annotation_typing": False,  # the annotations are for mypy, and the .pxd has the C types
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
}
# What `_base/intrinsics.py` does in Python, in each compiler's own words.
HEADER = """
#include <string.h>
#ifdef _MSC_VER
#include <intrin.h>
#define bit_count(x) ((int)__popcnt64(x))
static int bit_length(unsigned long long x) {
    unsigned long top;
    return _BitScanReverse64(&top, x) ? top + 1 : 0;
}
#define prefetch(array, index) ((void)0)
#else
#define bit_count __builtin_popcountll
static inline int bit_length(unsigned long long x) { return x ? 64 - __builtin_clzll(x) : 0; }
#define prefetch(array, index) __builtin_prefetch((array) + (index))
#endif
typedef short *__restrict Shorts;
#define bit(place) (1ULL << (place))
#define copy_within(a, to, start, count) memcpy((a) + (to), (a) + (start), (count) * sizeof *(a))
static inline void *address_of(PyObject *block) {
    Py_buffer view;
    if (PyObject_GetBuffer(block, &view, PyBUF_SIMPLE)) return NULL;
    void *address = view.buf;
    PyBuffer_Release(&view);
    return address;
}
/* To add a line to a traceback, Cython runs Python code and ignores its errors, even Ctrl-C. */
static inline PyObject *eval_keeping_ctrl_c(PyObject *code, PyObject *globals, PyObject *locals) {
    PyObject *result = PyEval_EvalCode(code, globals, locals);
    if (result || !PyErr_ExceptionMatches(PyExc_KeyboardInterrupt)) return result;
    PyErr_Clear();
    result = PyEval_EvalCode(code, globals, locals);
    PyErr_SetInterrupt();
    return result;
}
#define PyEval_EvalCode eval_keeping_ctrl_c
"""


class CompileHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.TemporaryDirectory()
        built = Path(self.folder.name, COMPILED)
        built.mkdir(parents=True)
        if os.environ.get("TTTCORE_PURE", "") in ("", "0"):
            try:
                check_compiler(Path(self.folder.name, "check"))
                compile_modules(Path(self.folder.name), built)
            # A slip in our own source is Cython's error, which must fail the build.
            except (CCompilerError, ExecError, PlatformError, OSError) as error:
                self.app.display_warning(f"The searches were not compiled, so are slow: {error}")
                shutil.rmtree(built)
                built.mkdir()
                # pip hides the warning, so the reason is kept for `tttcli plugins`.
                (built / "error.txt").write_text(str(error), "utf-8")
            else:
                # Hatchling's tag follows ARCHFLAGS and the deployment target on macOS.
                platform = self.build_config.builder.get_best_matching_tag().split("-")[-1]
                build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
        if version == "editable":
            shutil.rmtree(SOURCE / COMPILED, ignore_errors=True)
            shutil.copytree(built, SOURCE / COMPILED)
        else:
            build_data["force_include"][str(built)] = COMPILED

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()


class BuildExt(build_ext):
    def build_extension(self, extension):
        if self.compiler.compiler_type != "msvc":
            extension.extra_compile_args = gcc_flags(sysconfig.get_platform())
        super().build_extension(extension)


def gcc_flags(platform):
    # A fused multiply-add rounds differently, so a seed would give other games on some machines.
    flags = ["-O3", "-g0", "-ffp-contract=off"]
    return flags + ["-mpopcnt"] * platform.endswith(("x86_64", "amd64"))


def check_compiler(scratch):
    """Fail at once without a compiler or Python's headers, and not after all of Cython's work."""
    scratch.mkdir()
    (scratch / "check.c").write_text(
        "#include <Python.h>\nPyMODINIT_FUNC PyInit_check(void) { return 0; }\n"
    )
    build([Extension("check", [str(scratch / "check.c")])], scratch, scratch, BuildExt)


def build(extensions, scratch, built, command_class):
    command = command_class(Distribution({"ext_modules": extensions}))
    command.build_lib, command.build_temp = str(built), str(scratch / "objects")
    command.parallel = os.cpu_count()
    command.ensure_finalized()
    command.run()


def compile_modules(scratch, built, command_class=BuildExt):
    """Write the extension modules in `built`, with the checksums of the sources they came from."""
    from Cython.Build import cythonize

    (scratch / "intrinsics.h").write_text(HEADER)
    extensions, sources = [], set()
    for declarations in sorted(SOURCE.rglob("*.pxd")):
        path = declarations.relative_to(SOURCE).with_suffix(".py")
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        for package in path.parents[:-1]:
            (scratch / package / "__init__.py").touch()
        shutil.copy2(declarations, scratch / path.parent)
        sources.add(declarations)
        if (name := ".".join(path.with_suffix("").parts)) not in STAND_INS:
            (scratch / path).write_bytes(prepared(SOURCE / path, sources))
            limited = {"py_limited_api": True, "define_macros": [("Py_LIMITED_API", "0x030B0000")]}
            extensions.append(Extension(name, [str(scratch / path)], [str(scratch)], **limited))

    modules = cythonize(
        extensions, include_path=[str(scratch)], compiler_directives=DIRECTIVES, quiet=True
    )
    build(modules, scratch, built, command_class)
    sums = (
        f"{zlib.crc32(one.read_bytes())} {one.relative_to(SOURCE).as_posix()}\n"
        for one in sorted(sources)
    )
    (built / "sources.txt").write_text("".join(sums))


def prepared(path, sources):
    """The module as Cython gets it, line for line. `sources` gains the files that this reads.

    It imports no stand-in, and its functions have their constants written out, since Cython would
    otherwise keep each as a Python object.
    """
    lines, tree = path.read_bytes().splitlines(), parsed(path)
    constants = constants_of(path, sources)
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    names = {one for body in functions for one in ast.walk(body) if isinstance(one, ast.Name)}
    for name in sorted(names, key=lambda name: -name.col_offset):
        if name.id in constants:
            line, value = lines[name.lineno - 1], f"({constants[name.id]})".encode()
            lines[name.lineno - 1] = line[: name.col_offset] + value + line[name.end_col_offset :]
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module in STAND_INS:
            lines[node.lineno - 1 : node.end_lineno] = [b""] * (node.end_lineno - node.lineno + 1)
            lines[node.lineno - 1] = b"from cython import address, compiled, gil, nogil"
    return b"\n".join([*lines, b""])


def constants_of(path, sources):
    """The module's own and imported constants that are floats, or integers that fit a C int."""
    sources.add(path)
    found = {}
    for node in parsed(path).body:
        if isinstance(node, ast.Assign):
            with contextlib.suppress(NameError):  # it is more than arithmetic on constants
                exec(ast.unparse(node), {"__builtins__": {"range": range}}, found)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("tttcore."):
            names = [one.name for one in node.names if one.name.isupper()]
            module = SOURCE.joinpath(*node.module.split("."))
            file = module / "__init__.py" if module.is_dir() else module.with_suffix(".py")
            theirs = constants_of(file, sources) if names else {}
            found |= {name: theirs[name] for name in names if name in theirs}
    return {
        name: value
        for name, value in found.items()
        if name.isupper() and (type(value) is float or (type(value) is int and abs(value) < 2**31))
    }


@functools.cache
def parsed(path):
    return ast.parse(path.read_bytes())
