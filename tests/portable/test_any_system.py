"""The console's pipes and printed commands, which differ between Windows and other systems."""

import os
import subprocess
import sys

import pytest
from helpers import tttcli, write_plugin


@pytest.mark.parametrize("arguments", [["verify", "rulebook"], ["--help"]])
def test_a_closed_pipe_ends_it_silently(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "tttcli", "--no-plugins", *arguments]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_the_command_to_continue_is_quoted_for_this_systems_shell(tmp_path):
    path = write_plugin(tmp_path, "bot = Strategy.exact(list, name='bot')", "a & b.py")
    output = tttcli("--plugin", path, "play", "--x", "human", "--o", "hard", typed="5\nq\n").stdout
    quoted = f'"{path}"' if sys.platform == "win32" else f"'{path}'"
    assert f"--plugin {quoted} play" in output.partition("To continue this game:")[2]
