"""The project's checks. `nox` runs the usual ones, and `nox -l` lists them all."""

import sys
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests", "docs"]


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
    """Compile the kernel strictly, and test it under GCC's address and undefined sanitizers."""
    checks = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    flags = {"CC": "gcc", "CFLAGS": f"-O1 -g -Wall -Wextra -Werror {checks}", "LDFLAGS": checks}
    session.install("--force-reinstall", ".[testing]", "pytest", "pytest-timeout", env=flags)
    runtime = session.run("gcc", "-print-file-name=libasan.so", silent=True, external=True)
    environment = {
        "LD_PRELOAD": runtime.strip(),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python does not free everything at exit
        "PYTHONMALLOC": "malloc",
        "CI": "true",  # so that a kernel which did not build is a failure
        "KERNEL_POSITIONS": "400",
    }
    tests = "tests/search/test_kernel.py", "tests/search/test_gravity_search.py"
    # The sanitizers make Python itself many times slower.
    session.run("pytest", "--timeout=1800", *tests, env=environment)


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
def bench(session):
    """tttcore beside its peers. After `--`, name sections to run only those."""
    session.install(".[learn,openspiel]", "bitbully", "easyAI", "pgx", "pygame-ce", "sgfmill")
    session.run("python", "tests/benchmarks/run.py", *session.posargs)
