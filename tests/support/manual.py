"""Runs the examples in a page of the manual."""

import doctest
import os
import re
import subprocess

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def shell(command, folder, programs, typed=""):
    """Run a command line as if the environment with these programs were active."""
    environment = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("PYTHONPATH", None)
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        input=typed,
        capture_output=True,
        text=True,
    )


def run_python_examples(page):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


def run_console_examples(page, folder, programs):
    """A command must print what the page shows or, if it shows nothing, succeed."""
    files = r"<!-- file: (\S+) -->\n```\w+\n(.*?)```"
    for name, content in re.findall(files, page.read_text("utf-8"), re.S):
        (folder / name).write_text(content)
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        result = shell(command, folder, programs)
        printed = f"$ {command}\n{result.stdout}{result.stderr}"
        if shown:
            assert doctest.OutputChecker().check_output(shown, result.stdout, FLAGS), printed
        else:
            assert result.returncode == 0, printed
