"""The reference, as Sphinx builds it, has an entry with text for everything that is public."""

import importlib
import inspect
import re
import subprocess
import sys
from xml.etree import ElementTree

import click
import pytest
from helpers import ROOT

import tttcore
from tttcli._main import main


def public_modules():
    folder = ROOT / "src/tttcore"
    files = [*folder.glob("[a-z]*.py"), *folder.glob("[a-z]*/__init__.py")]
    names = [path.relative_to(folder).parts[0].removesuffix(".py") for path in files]
    return [tttcore, *(importlib.import_module(f"tttcore.{name}") for name in names)]


def members(cls):
    """The class's public members, but for those that have an entry under a public base class."""
    ours = [base for base in cls.__mro__[1:] if base.__module__.startswith("tttcore")]
    private = [base for base in ours if base.__name__ not in tttcore.__all__]
    return {name for one in (cls, *private) for name in vars(one) if not name.startswith("_")}


def public_names():
    for module in public_modules():
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.ismodule(value):
                continue
            home = tttcore if getattr(tttcore, name, None) is value else module
            yield f"{home.__name__}.{name}"
            if inspect.isclass(value):
                yield from (f"{home.__name__}.{name}.{member}" for member in members(value))


def text_of(entry):
    """The entry's own paragraphs, without its members' or the list of its base classes."""
    paragraphs = ("".join(one.itertext()) for one in entry.findall("desc_content/paragraph"))
    return " ".join(one for one in paragraphs if not one.startswith("Bases:"))


def entries(element, key):
    return {key(one.find("desc_signature")): text_of(one) for one in element.iter("desc")}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The two generated pages, as XML."""
    folder = tmp_path_factory.mktemp("reference")
    pages = ("reference/api", "reference/commands")
    settings = [f"-Droot_doc={pages[0]}", f"-Dinclude_patterns={pages[0]}.md,{pages[1]}.md"]
    sphinx = [sys.executable, "-m", "sphinx", "--builder=xml", *settings, ROOT / "docs", folder]
    result = subprocess.run(sphinx, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return [ElementTree.parse(folder / f"{page}.xml").getroot() for page in pages]


def undocumented_names(page):
    found = entries(
        page, lambda signature: f"{signature.get('module')}.{signature.get('fullname')}"
    )
    for name in public_names():
        owner, _, member = name.rpartition(".")
        # A field may be described in its class's text instead of its own.
        in_class = re.search(rf"\b{member}\b", found.get(owner, ""))
        if name not in found or not (found[name] or in_class):
            yield name


def undocumented_commands(page):
    sections = {section.findtext("title"): section for section in page.iter("section")}
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    for name, command in {"tttcli": main, **commands}.items():
        if name not in sections or sections[name].find("paragraph") is None:
            yield name
            continue
        texts = {
            spelling.text: text_of(entry)
            for entry in sections[name].findall("desc")
            for spelling in entry.iter("desc_name")
        }
        for option in command.params:
            if isinstance(option, click.Option) and not (option.help and texts.get(option.opts[0])):
                yield f"{name} {option.opts[0]}"


def test_nothing_is_missing(built):
    # One test, so that parallel workers do not each build the pages.
    api, commands = built
    missing = sorted({*undocumented_names(api), *undocumented_commands(commands)})
    assert not missing, " ".join(missing)
