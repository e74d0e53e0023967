"""The project as a new user gets it: installed by pip in a new environment, and run elsewhere.

Compiling is slow, so only the README's command does it.
"""

import json
import shlex
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import manual
import pytest
from helpers import ROOT

pytestmark = pytest.mark.installs

COMPILED = "src/tttcore/_compiled"


@pytest.fixture
def run(tmp_path):
    """Runs a command in `work`, beside a copy of the project, with that copy's .venv active."""
    (tmp_path / "work").mkdir()
    shutil.copytree(ROOT / "src", tmp_path / "project/src")
    # What an editable install built must get into no package.
    (tmp_path / "project" / COMPILED).mkdir(exist_ok=True)
    (tmp_path / "project" / COMPILED / "stale.abi3.so").touch()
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

    [metadata] = tmp_path.glob("project/.venv/lib/*/site-packages/tttcore-*.dist-info/WHEEL")
    assert ("Tag: cp311-abi3-" in metadata.read_text()) == bool(shutil.which("cc"))
    if shutil.which("cc"):
        run(f"python {shlex.quote(str(ROOT / 'tests/portable/require_compiled.py'))}")
    assert "not compiled: TTTCORE_PURE" in run("TTTCORE_PURE=1 tttcli plugins").stdout


def test_a_wheel_with_a_good_and_a_broken_plugin(run, tmp_path):
    shutil.copytree(ROOT / "docs/examples/matchbox", tmp_path / "work/matchbox")
    run("python3 -m venv ../project/.venv")
    run("TTTCORE_PURE=1 pip wheel -q --no-deps ../project && rm -r ../project/src")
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


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_git_url_without_a_compiler(run, tmp_path):
    author = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false"
    run(f"cd ../project && git init -q && git add . && git {author} commit -qm test")
    run("python3 -m venv ../project/.venv")
    url = (tmp_path / "project").as_uri()
    run(f"CC=no-such-compiler pip install -q git+{url} && rm -r ../project/src")
    result = run("tttcli play --shape 7x7:5 --x expert:nodes=50 --o human", "q\n")
    assert "played" in result.stdout
    assert "no-such-compiler" in result.stderr


def test_a_wheel_built_without_pythons_headers_is_for_any_platform(run, tmp_path):
    # This compiler is never told where the headers are.
    (tmp_path / "work/cc").write_text("""#!/bin/sh
for word; do shift; case $word in -I*) ;; *) set -- "$@" "$word";; esac; done
exec cc "$@"
""")
    run('chmod +x cc && CC="$PWD/cc" python3 -m pip wheel -q --no-deps ../project')
    [wheel] = (tmp_path / "work").glob("*.whl")
    assert wheel.name.endswith("py3-none-any.whl")
    built = [name for name in zipfile.ZipFile(wheel).namelist() if "_compiled/" in name]
    assert built == ["tttcore/_compiled/error.txt"]
    run("python3 -m pip install -q --no-deps --target lib ./tttcore-*.whl")
    assert "and then tttcore again" in run("PYTHONPATH=lib python3 -m tttcli plugins").stdout


def test_an_sdist_has_the_sources_and_nothing_built(run, tmp_path):
    (tmp_path / "project/.gitignore").write_text("")
    run("cd ../project && python3 -m hatchling build --target sdist")
    [sdist] = tmp_path.glob("project/dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    sources = [ROOT / "hatch_build.py", *ROOT.glob("src/**/*.py"), *ROOT.glob("src/**/*.pxd")]
    assert names >= {path.relative_to(ROOT).as_posix() for path in sources}
    assert not [name for name in names if name.startswith(COMPILED)]


def test_an_editable_install_keeps_no_earlier_build(run, tmp_path):
    run("TTTCORE_PURE=1 python3 -m pip install -q --no-deps --target . -e ../project")
    assert not list((tmp_path / "project" / COMPILED).iterdir())
