import doctest
import importlib.util
import pkgutil
import re
import shlex
import shutil
import sys
from pathlib import Path

import manual
import pytest
from helpers import ROOT, tttcli

import tttcore

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def pages_with(language):
    # The tutorial installs a package, so test_installs runs it.
    found = [p for p in PAGES if manual.blocks(p, language) and p.name != "first-plugin.md"]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pages_with("pycon")
@pytest.mark.slow
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual.run_python_examples(page)


@pages_with("console")
@pytest.mark.slow
def test_console_examples(page, tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    manual.run_console_examples(page, tmp_path, Path(sys.executable).parent)


@pytest.mark.parametrize(
    "line", manual.blocks(ROOT / "docs/guides/playing.md", "sh")[0].splitlines()
)
def test_ways_to_start_a_game(line):
    assert "Game 1:" in tttcli(*shlex.split(line, comments=True)[1:]).stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            words = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in words]


def test_ci_runs_the_readmes_test_command():
    assert manual.blocks(ROOT / "README.md", "sh")[1].strip() in (ROOT / ".ci/run").read_text()


@pytest.mark.slow
def test_the_examples_in_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=manual.FLAGS)
    names = {name: getattr(tttcore, name) for name in tttcore.__all__}
    for found in pkgutil.walk_packages(tttcore.__path__, "tttcore."):
        if b">>>" in Path(importlib.util.find_spec(found.name).origin).read_bytes():
            module = importlib.import_module(found.name)
            for test in doctest.DocTestFinder().find(module, globs=names | vars(module)):
                runner.run(test)
    assert (runner.failures, runner.tries > 20) == (0, True)
