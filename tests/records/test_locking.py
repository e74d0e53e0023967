"""Locks, and files that others have open."""

import os
import subprocess
import sys
import threading

from tttcore._base import files

HOLDER = """
import sys
from tttcore._base import files
with files.locked(sys.argv[1]):
    print(flush=True)
    sys.stdin.read()
"""


def is_free(path, **options):
    try:
        with files.locked(path, wait=False, **options):
            return True
    except BlockingIOError as error:
        assert error.filename == os.fspath(path)  # noqa: PT017
        return False


def test_a_lock_is_for_one_path_and_purpose_and_outlasts_a_replace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with files.locked(tmp_path / "a"):
        files.write("a", b"new")
        assert not is_free("a")
        assert is_free("a", purpose="run")
        assert is_free("b")
    assert is_free("a")


def test_a_killed_holder_leaves_no_lock(tmp_path):
    command = [sys.executable, "-c", HOLDER, tmp_path / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert not is_free(tmp_path / "a")
        holder.kill()
    with files.locked(tmp_path / "a"):
        assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_though_it_is_being_read(tmp_path):
    (path := tmp_path / "a").write_bytes(b"old")
    closer = threading.Timer(0.1, files.open_to_read(path).close)
    closer.start()
    files.write(path, b"new")
    closer.join()
    assert path.read_bytes() == b"new"


def test_a_device_is_written_to():
    files.write(os.devnull, b"gone")
    assert not os.path.isfile(os.devnull)  # noqa: PTH113
