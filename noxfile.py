"""The project's checks. `nox` runs the usual ones, and `nox -l` lists them all."""

import functools
import sys
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests", "docs"]

REQUIRE_COMPILED = "tests/portable/require_compiled.py"
SEARCH_TESTS = ["-m", "not slow", "tests/search"]


@nox.session
def lint(session):
    """Style, formatting and the layering of imports."""
    session.install("-e", ".", "ruff", "import-linter")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports")


@nox.session
def types(session):
    """Strict mypy, on the source."""
    session.install("-e", ".[dev]")
    session.run("mypy")


@nox.session
def tests(session):
    """The whole suite, which includes the `wheel` session's tests."""
    session.install("-e", ".[dev]")
    session.run("pytest", "-n", "auto", *session.posargs)


@nox.session
def minimums(session):
    """The quick tests, with the oldest version that we allow of each dependency and extra."""
    session.install("-e", ".[dev]", "uv")
    extras = [
        f"--extra={one}" for one in ("cluster", "export", "learn", "openspiel", "testing", "tui")
    ]
    oldest = ["--resolution=lowest-direct", "--upgrade", "--requirements=pyproject.toml", *extras]
    session.run("uv", "pip", "install", *oldest)
    session.run("pytest", *(session.posargs or ["-n", "auto", "-m", "not slow"]))


@nox.session
def sanitize(session):
    """Test the compiled searches under GCC's sanitizers. After `--`, name other tests."""
    checks = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    # Python's integers never overflow, so a C integer that does is a fault.
    flags = {"CC": "gcc", "CFLAGS": f"{checks} -fno-wrapv", "LDFLAGS": checks}
    session.install("--force-reinstall", ".[testing]", "pytest", "pytest-timeout", env=flags)
    runtime = session.run("gcc", "-print-file-name=libasan.so", silent=True, external=True)
    environment = {
        "LD_PRELOAD": runtime.strip(),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python does not free everything at exit
        "PYTHONMALLOC": "malloc",
    }
    session.run("python", REQUIRE_COMPILED, env=environment)
    # A sanitizer ends the process, so its report would be lost if pytest captured it.
    options = "--capture=sys", "--timeout=1800"
    session.run("pytest", *options, *(session.posargs or SEARCH_TESTS), env=environment)


@nox.session
def docs(session):
    """Build the manual in build/docs. Any warning is an error."""
    session.install("-e", ".[docs]")
    session.run("sphinx-build", "--fail-on-warning", "--fresh-env", "docs", "build/docs")


@nox.session
def wheel(session):
    """Build a wheel, install it in a new environment, and play outside the checkout."""
    session.install("-e", ".[dev]")
    session.run("pytest", "-m", "installs")


@nox.session(python=False)
def portable(session):
    """Files, pipes and processes, with the Python that is named after `--`, on any system.

    That Python needs pytest, Hypothesis and this project's dependencies.
    """
    python, *options = session.posargs or [sys.executable]
    tests = ["tests/portable", "tests/remote", *options]
    # Captured, because Python under Wine starts only if its output is a pipe.
    source = {"PYTHONPATH": str(Path("src").resolve())}
    print(session.run(python, "-m", "pytest", "-q", *tests, env=source, silent=True))


@nox.session
def windows_wheel(session):
    """Build the Windows wheel in dist/, on Linux. After `--`, name a Windows python.exe."""
    python, _ = windows_python(session)
    requires = nox.project.load_toml("pyproject.toml")["build-system"]["requires"]
    session.install(*requires, "wheel", "ziglang")
    session.run("python", "-m", "tests.portable.build_windows_wheel", python.parent, "dist")


@nox.session
def wine(session):
    """Test the searches of that wheel under Wine. After `--`, name python.exe and other tests."""
    python, tests = windows_python(session)
    version = nox.project.load_toml("pyproject.toml")["project"]["version"]
    wheel = f"dist/tttcore-{version}-cp311-abi3-win_amd64.whl[testing]"
    packages = Path(session.create_tmp(), "packages").resolve()
    # Python under Wine starts only if its output is a pipe.
    run = functools.partial(session.run, "wine", python, external=True, silent=True, stderr=None)
    release = run("-c", "import platform; print(platform.python_version())").strip()
    target = "--platform=win_amd64", f"--python-version={release}", "--only-binary=:all:"
    # pip judges markers as on Linux, so it must be told that Windows needs colorama.
    needed = wheel, "colorama", "pytest", "pytest-timeout"
    session.install("--upgrade", f"--target={packages}", *target, *needed)
    session.env["PYTHONPATH"] = f"Z:{packages}"  # Wine's name for the root is Z:
    run(REQUIRE_COMPILED)
    print(run("-m", "pytest", "-q", *(tests or SEARCH_TESTS)))


def windows_python(session):
    """The python.exe that is named first after `--`, and the other arguments."""
    if not session.posargs or not Path(session.posargs[0]).is_file():
        session.error("after `--`, give the path of a 64-bit Windows python.exe, 3.11 or later")
    return Path(session.posargs[0]).resolve(), session.posargs[1:]


@nox.session
def bench(session):
    """tttcore beside its peers. After `--`, name sections to run only those."""
    session.install(".[learn,openspiel]", "bitbully", "easyAI", "pgx", "pygame-ce", "sgfmill")
    session.run("python", "tests/benchmarks/run.py", *session.posargs)
