"""A plugin file as a value, which any process can import, even one that cannot see the file."""

import ast
import atexit
import functools
import hashlib
import os
import random
import re
import shutil
import sys
import tempfile
import types
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import attrs

from tttcore._base import files
from tttcore._base.files import FilePath

_PREFIX = "tttcore_plugin_"
_Modules = dict[str, dict[str, bytes]]

# Imports are shared by the whole process, so this record of our changes to them is too.
_added_folders: list[str] = []
_helper_folders = defaultdict[str, set[str]](set)
"""By a helper's name, the folders of the files that were run here and have such a helper."""
_neighbour_sources: dict[str, tuple[str, dict[str, bytes]]] = {}


@attrs.frozen
class PluginFile:
    """The `source` of the file at `path`, and of the `neighbours` that it imports."""

    path: str
    """As it was typed, for messages."""
    full_path: str
    source: bytes
    neighbours: _Modules
    """By the name that is imported: the files of that module or package, by relative path."""
    other_helpers: tuple[bytes, ...]
    """The sources of what it finds through `importlib`, or through a folder that it adds to the
    path. They are not sent to other machines, and only show that the player has changed."""
    helper_names: tuple[str, ...]
    """The names under which it imports its neighbours and its other helpers."""
    imports_random: bool
    """Whether it or a neighbour imports the `random` module."""

    @classmethod
    def read(cls, location: FilePath) -> "PluginFile":
        """Read it, running none of it."""
        path = Path(location)
        source, full_path = path.read_bytes(), path.resolve()
        folder = full_path.parent
        neighbours = _modules_in(folder, [source], _imports)
        sources = [source, *_sources(neighbours)]
        has_random = any("random" in _imports(_parsed(text)) for text in sources)
        beside = _modules_in(folder, [source], _any_imports)
        others = [text for text in _sources(beside) if text not in sources]
        for added in _folders_named(folder, sources):
            found = _modules_in(added, sources, _any_imports)
            others, beside = others + _sources(found), beside | found
        files.sources_in_use.add(os.path.realpath(full_path))
        return cls(
            str(path), str(full_path), source, neighbours, tuple(others), tuple(beside), has_random
        )

    @classmethod
    def of(cls, module_name: object) -> "PluginFile | None":
        """The file behind a module, if `run` made it."""
        if isinstance(module_name, str) and module_name.startswith(_PREFIX):
            return getattr(sys.modules.get(module_name), "__plugin_file__", None)
        return None

    @property
    def module_name(self) -> str:
        """A name of its own, so that `random.py` replaces no other module."""
        return _PREFIX + re.sub("[^a-zA-Z0-9]", lambda one: f"_{ord(one[0]):x}_", self.full_path)

    @property
    def module_names(self) -> list[str]:
        """The name of its own module, and those of its neighbours."""
        return [self.module_name, *self.neighbours]

    @property
    def digest(self) -> str:
        """A digest of its source and its neighbours, which does not depend on their folder."""
        return hashlib.sha256(repr((self.source, self.neighbours)).encode()).hexdigest()

    @property
    def helpers_digest(self) -> str:
        """A digest of `other_helpers`, or nothing if there are none."""
        others = self.other_helpers
        return hashlib.sha256(repr(others).encode()).hexdigest() if others else ""

    @property
    def shares_a_name(self) -> bool:
        """Whether this process has run a file from another folder with a same-named helper."""
        return any(len(_helper_folders[name]) > 1 for name in self.helper_names)

    def run(self) -> types.ModuleType:
        """Import it afresh."""
        module = types.ModuleType(self.module_name)
        module.__file__ = self.full_path
        code = compile(self.source, self.path, "exec")  # not the usual loader, which writes a cache
        folder = self._offer_neighbours()
        vars(module)["__plugin_file__"] = self
        sys.modules[module.__name__] = module  # pickle and dataclasses look it up
        # The current folder, or one that a worker inherited, may hold another bot's helper.py.
        if any(_is_found_elsewhere(name, folder) for name in self.helper_names):
            sys.path.insert(0, folder)
        for name in self.helper_names:
            _helper_folders[name].add(str(Path(self.full_path).parent))
        before = set(own_path())
        try:
            exec(code, vars(module))
        except BaseException:
            sys.modules.pop(module.__name__, None)
            raise
        finally:  # the folders that it added must not reach another file's process
            _added_folders.extend(one for one in own_path() if one not in before)
        return module

    def _offer_neighbours(self) -> str:
        """Put the neighbours' folder last on the path, to hide nothing installed, and return it."""
        folder = self._folder()
        if folder in _added_folders or folder not in sys.path:
            _added_folders[:] = [folder, *(one for one in _added_folders if one != folder)]
            sys.path[:] = [*own_path(), *_added_folders]
        for name, sources in self.neighbours.items():
            origin = getattr(sys.modules.get(name), "__file__", None) or ""
            before = _neighbour_sources.get(name, (folder, sources))
            # The module of this name may be another file's, or an older version of this one's.
            if before != (folder, sources) and origin.startswith(before[0] + os.sep):
                for stale in [one for one in sys.modules if one.partition(".")[0] == name]:
                    del sys.modules[stale]
            _neighbour_sources[name] = folder, sources
        return folder

    def _folder(self) -> str:
        """The file's own folder if the neighbours are there, or else a copy of them."""
        folder = Path(self.full_path).parent
        sources = {name: text for one in self.neighbours.values() for name, text in one.items()}
        if any(_contents(folder / name) != text for name, text in sources.items()):
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            for name, text in sources.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text)
        return str(folder)


def rerunner(module: types.ModuleType) -> Callable[..., dict[str, Any]]:
    """Returns a function that runs the module's file in new globals, and returns its callables.

    Call this right after the import, while the file's helpers are still in `sys.modules`.
    """
    file: PluginFile = module.__plugin_file__
    code = compile(file.source, file.path, "exec")
    helpers = {k: v for k, v in sys.modules.copy().items() if k.split(".")[0] in file.helper_names}

    def rerun(*, has_file_variable: bool = True) -> dict[str, Any]:
        scope = {key: vars(module)[key] for key in ("__name__", "__file__", "__plugin_file__")}
        if not has_file_variable:
            del scope["__file__"]
        # Another file may since have imported its own helpers under the same names.
        displaced = {key: sys.modules[key] for key in helpers if key in sys.modules}
        path, state = sys.path[:], random.getstate()
        sys.modules.update(helpers)
        try:
            exec(code, scope)
        finally:
            sys.modules.update(displaced)
            sys.path[:] = path
            random.setstate(state)  # a `random.seed(0)` in the file must not override our seed
        callables = {name: value for name, value in scope.items() if callable(value)}
        # Its `input` stays disabled. That is added last, so that it is not among the callables.
        scope.setdefault("input", vars(module).get("input", input))
        return callables

    return rerun


def _is_found_elsewhere(name: str, folder: str) -> bool:
    """Whether importing `name` would give a module that is neither in `folder` nor installed."""
    if (spec := PathFinder.find_spec(name)) is None:
        return False
    found = next(iter(spec.submodule_search_locations or [str(spec.origin)]))
    return "-packages" not in found and str(Path(found).parent) != folder


def own_path() -> list[str]:
    """`sys.path`, without the folders that plugin files added."""
    return [one for one in sys.path if isinstance(one, str) and one not in _added_folders]


def _modules_in(
    folder: Path, sources: list[bytes], imports: Callable[[ast.AST], Iterator[str]]
) -> _Modules:
    """The modules in `folder` that `sources` import, directly or through each other."""
    found: _Modules = {}
    wanted = [name for source in sources for name in imports(_parsed(source))]
    for name in wanted:  # the list grows with the imports of each module that is found
        if name in found or name in sys.stdlib_module_names or name == "tttcore":
            continue
        paths = [folder / f"{name}.py", *sorted((folder / name).rglob("*.py"))]
        texts = {path.relative_to(folder).as_posix(): _contents(path) for path in paths}
        found[name] = {path: text for path, text in texts.items() if text is not None}
        for path, text in found[name].items():
            files.sources_in_use.add(os.path.realpath(folder / path))
            wanted += imports(_parsed(text))
    return {name: texts for name, texts in found.items() if texts}


def _sources(modules: _Modules) -> list[bytes]:
    return [text for module in modules.values() for text in module.values()]


def _folders_named(folder: Path, sources: list[bytes]) -> list[Path]:
    """The folders that `sources` may add to the path: the parent, and any that a string names."""
    trees = [_parsed(source) for source in sources if b"sys.path" in source]
    constants = (one for tree in trees for one in ast.walk(tree) if isinstance(one, ast.Constant))
    found = dict.fromkeys([folder, folder.parent] if trees else [])
    for constant in sorted(constants, key=lambda one: (one.lineno, one.col_offset)):
        if isinstance(text := constant.value, str) and re.fullmatch(r"[\w ./\\-]{1,200}", text):
            named = ((base / text.lstrip("/\\")).resolve() for base in found)
            found |= dict.fromkeys(filter(os.path.isdir, named))
    return list(found)[1:]


@functools.lru_cache(maxsize=32)
def _parsed(source: bytes) -> ast.AST:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Pass()  # running it will tell its author


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _any_imports(tree: ast.AST) -> Iterator[str]:
    """As `_imports`, and the modules that calls of `import_module` or `__import__` spell out."""
    yield from _imports(tree)
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(called) | ast.Attribute(attr=called), [ast.Constant(name), *_]):
                package = str(name).partition(".")[0]
                if called in ("import_module", "__import__") and package.isidentifier():
                    yield package


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
