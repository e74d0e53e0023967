"""The project as a new user gets it: installed by pip in a new environment, and run elsewhere."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import manual
import pytest
from helpers import ROOT

pytestmark = pytest.mark.installs


@pytest.fixture
def run(tmp_path):
    """Runs a command in `work`, beside a copy of the project, with that copy's .venv active."""
    (tmp_path / "work").mkdir()
    shutil.copytree(ROOT / "src", tmp_path / "project/src")
    for name in ("hatch_build.py", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "project")
    programs = f"{tmp_path / 'project/.venv/bin'}:{Path(sys.executable).parent}"

    def run(command, typed=""):
        result = manual.shell(command, tmp_path / "work", programs, typed)
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    return run


def test_the_readme_and_then_the_tutorial(run, tmp_path):
    install_and_play = manual.blocks(ROOT / "README.md", "sh")[0]
    assert "58.5%" in run(f"cd ../project && {install_and_play}", "1\n").stdout
    programs = tmp_path / "project/.venv/bin"
    manual.run_console_examples(ROOT / "docs/guides/first-plugin.md", tmp_path / "work", programs)
    assert "played" in run("tttcli play --x careful --estimator careful").stdout
    assert uses_kernel(run) == bool(shutil.which("cc"))


def test_a_wheel_with_a_good_and_a_broken_plugin(run, tmp_path):
    shutil.copytree(ROOT / "docs/examples/matchbox", tmp_path / "work/matchbox")
    run("python3 -m venv ../project/.venv")
    run("pip wheel -q --no-deps ../project && rm -r ../project/src")
    assert bool(list((tmp_path / "work").glob("*-cp311-abi3-*.whl"))) == bool(shutil.which("cc"))
    run("pip install -q ./tttcore-*.whl")
    run("tttcli new-plugin broken && echo 'import not_there' > broken/src/ttt_broken/__init__.py")
    run("pip install -q ./broken ./matchbox")

    result = run("tttcli play", "computer\nmatchbox\no\n")
    assert "9  matchbox" in result.stdout
    assert "X (matchbox) played" in result.stdout
    assert result.stderr.count("Warning") == 1
    [problem] = json.loads(run("tttcli plugins --json").stdout)["problems"]
    assert (problem["plugin"], problem["source"]) == ("broken", "package ttt-broken")
    assert "matchbox" not in run("tttcli --no-plugins plugins").stdout
    assert uses_kernel(run) == bool(shutil.which("cc"))
    assert "pure Python" in run("TTTCORE_PURE=1 tttcli plugins").stdout


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url(run, tmp_path):
    author = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false"
    run(f"cd ../project && git init -q && git add . && git {author} commit -qm test")
    run("python3 -m venv ../project/.venv")
    run(f"pip install -q git+{(tmp_path / 'project').as_uri()} && rm -r ../project/src")
    assert "played" in run("../project/.venv/bin/tttcli play --x hard").stdout
    assert uses_kernel(run) == bool(shutil.which("cc"))


def uses_kernel(run):
    return json.loads(run("../project/.venv/bin/tttcli plugins --json").stdout)["kernel"]


@pytest.mark.parametrize("setting", ["CC=no-such-compiler", "TTTCORE_PURE=1"])
def test_a_wheel_without_the_kernel_is_for_any_platform(run, tmp_path, setting):
    run(f"{setting} python3 -m pip wheel -q --no-deps ../project")
    [wheel] = (tmp_path / "work").glob("*.whl")
    assert wheel.name.endswith("py3-none-any.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "_kernel" in name]
    run("python3 -m pip install -q --no-deps --target lib ./tttcore-*.whl")
    said = run("PYTHONPATH=lib python3 -m tttcli plugins").stdout
    assert ("install tttcore again" in said, "no-such-compiler" in said) == (True, "CC" in setting)


def test_an_editable_install_keeps_no_earlier_kernel(run, tmp_path):
    stale = tmp_path / "project/src/tttcore/_search/kernel/_kernel.abi3.so"
    stale.write_bytes(b"")
    run("TTTCORE_PURE=1 python3 -m pip install -q --no-deps --target . -e ../project")
    assert not stale.exists()
