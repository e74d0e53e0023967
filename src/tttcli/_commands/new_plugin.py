"""`tttcli new-plugin`."""

import shutil
from importlib import resources
from pathlib import Path
from string import Template

import click

from tttcli._app import App, with_app
from tttcore._base import files
from tttcore._players.plugin_function import why_bad_name

_LONGEST_NAME = 64
_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "plugin.py": "src/$module/__init__.py",
    "test_plugin.py": "tests/test_$module.py",
}


@click.command()
@click.argument("name")
@with_app
def new_plugin(app: App, name: str) -> None:
    """Write a small, installable plugin package in the folder NAME.

    It holds a strategy called NAME, and tests. The folder must not exist yet.
    """
    _check_name(app, name)
    words = {
        "name": name,
        "module": f"ttt_{name.replace('-', '_')}",
        "package": f"ttt-{name}".rstrip("-_"),
    }
    folder = Path(name)
    try:
        folder.mkdir()
    except FileExistsError:
        raise click.UsageError(f"{name} already exists, and nothing is overwritten") from None
    try:
        for template, place in _FILES.items():
            text = (resources.files("tttcli") / "_template" / f"{template}.txt").read_text("utf-8")
            path = folder / Template(place).substitute(words)
            path.parent.mkdir(parents=True, exist_ok=True)
            files.write(path, Template(text).substitute(words).encode())
    except OSError:
        shutil.rmtree(folder)
        raise
    app.console.say(
        f"Wrote {name}/. The strategy is in {name}/src/{words['module']}/__init__.py. Next:\n\n"
        f'  pip install -e "./{name}[test]"\n'
        f"  pytest {name}\n"
        f"  tttcli verify {name}\n"
        f"  tttcli tournament {name} hard trapper\n"
        f"  tttcli play --o {name}"
    )


def _check_name(app: App, name: str) -> None:
    if why := why_bad_name(name):
        raise click.BadParameter(why, param_hint="NAME")
    if not name.isascii():
        raise click.BadParameter("a package's name is in ASCII", param_hint="NAME")
    if len(name) > _LONGEST_NAME:
        raise click.BadParameter(f"it is over {_LONGEST_NAME} characters", param_hint="NAME")
    if name == "builtin":
        raise click.BadParameter("builtin is the name of the stock plugin", param_hint="NAME")
    if name in app.lookup.registry.strategies or name in app.lookup.registry.estimators:
        raise click.BadParameter(f"{name} is already installed", param_hint="NAME")
