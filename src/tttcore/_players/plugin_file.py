"""A plugin file as a value, which any process can import, even one that cannot see the file."""

import ast
import atexit
import hashlib
import itertools
import os
import re
import shutil
import sys
import tempfile
import types
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path

import attrs

from tttcore._base import files
from tttcore._base.errors import BadPlayerError
from tttcore._base.files import FilePath

_PREFIX = "tttcore_plugin_"

# Imports belong to the whole process, and so must the account of what we did to them.
_added_folders: list[str] = []
_neighbour_sources: dict[str, tuple[str, dict[str, bytes]]] = {}


@attrs.frozen
class PluginFile:
    """The `source` of the file at `path`, and of the `neighbours` that it imports."""

    path: str
    """As it was typed, for messages."""
    full_path: str
    source: bytes
    neighbours: dict[str, dict[str, bytes]]
    """By the name that is imported: the files of that module or package, by relative path."""
    late_imports: frozenset[str]
    """What it or a neighbour imports inside a function."""
    imports_random: bool
    """Whether it or a neighbour imports the `random` module."""

    @classmethod
    def read(cls, location: FilePath) -> "PluginFile":
        """Read it, running none of it."""
        path = Path(location)
        source, full_path = path.read_bytes(), path.resolve()
        neighbours = _neighbours(source, full_path.parent)
        beside = (full_path.parent / name for one in neighbours.values() for name in one)
        files.sources_in_use.update(map(os.path.realpath, (full_path, *beside)))
        sources = [source, *(text for one in neighbours.values() for text in one.values())]
        trees = [_parsed(text) for text in sources]
        has_random = any("random" in _imports(tree) for tree in trees)
        return cls(str(path), str(full_path), source, neighbours, _late_imports(trees), has_random)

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
        """Its own, and its neighbours'."""
        return [self.module_name, *self.neighbours]

    @property
    def digest(self) -> str:
        """Changes with the code, and not with where it lies."""
        return hashlib.sha256(repr((self.source, self.neighbours)).encode()).hexdigest()

    def run(self) -> types.ModuleType:
        """Import it afresh."""
        module = types.ModuleType(self.module_name)
        module.__file__ = self.full_path
        code = compile(self.source, self.path, "exec")  # not the usual loader, which writes a cache
        folder = self._offer_neighbours()
        vars(module)["__plugin_file__"] = self
        sys.modules[module.__name__] = module  # pickle and dataclasses look it up
        # The current folder, or one that a worker inherited, may hold another bot's helper.py.
        if is_shadowed := any(_is_found_elsewhere(name, folder) for name in self.neighbours):
            sys.path.insert(0, folder)
        try:
            exec(code, vars(module))
        except BaseException:
            sys.modules.pop(module.__name__, None)
            raise
        finally:
            if is_shadowed:
                sys.path.remove(folder)
        return module

    def _offer_neighbours(self) -> str:
        """Put their folder on the path, and return it. It is last, to hide nothing installed."""
        folder = self._folder()
        if folder in _added_folders or folder not in sys.path:
            _added_folders[:] = [folder, *(one for one in _added_folders if one != folder)]
            sys.path[:] = [*own_path(), *_added_folders]
        for name, sources in self.neighbours.items():
            origin = getattr(sys.modules.get(name), "__file__", None) or ""
            before = _neighbour_sources.get(name, (folder, sources))
            # Two students may each have a helper.py, and a worker may hold yesterday's.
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


def check_can_share_a_process(plugins: Iterable[PluginFile]) -> None:
    """Refuse two files that each have a helper.py, say, if one imports it only when it plays.

    By then the name may stand for the other's.
    """
    for one, other in itertools.permutations(plugins, 2):
        for name, sources in one.neighbours.items():
            if other.neighbours.get(name, sources) != sources and name in one.late_imports:
                raise BadPlayerError(
                    f"{one.path} imports {name} inside a function, and {other.path} has another "
                    f"{name}; import it at the top, or give each a process with a time limit"
                )


def _is_found_elsewhere(name: str, folder: str) -> bool:
    """Whether importing `name` would give a file that is neither in `folder` nor installed."""
    spec = PathFinder.find_spec(name)
    if spec is None or spec.origin is None or "-packages" in spec.origin:
        return False
    return folder not in map(str, Path(spec.origin).parents[: 2 if spec.parent else 1])


def _late_imports(trees: list[ast.AST]) -> frozenset[str]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    return frozenset(name for function in functions for name in _imports(function))


def own_path() -> list[str]:
    """`sys.path`, without the folders that plugin files added."""
    return [one for one in sys.path if isinstance(one, str) and one not in _added_folders]


def _neighbours(source: bytes, folder: Path) -> dict[str, dict[str, bytes]]:
    found: dict[str, dict[str, bytes]] = {}
    wanted = list(_imports(_parsed(source)))
    for name in wanted:  # it grows as neighbours import theirs
        if name in found or name in sys.stdlib_module_names or name == "tttcore":
            continue
        paths = [folder / f"{name}.py", *sorted((folder / name).rglob("*.py"))]
        texts = {path.relative_to(folder).as_posix(): _contents(path) for path in paths}
        found[name] = {path: text for path, text in texts.items() if text is not None}
        for text in found[name].values():
            wanted += _imports(_parsed(text))
    return {name: sources for name, sources in found.items() if sources}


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


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None
