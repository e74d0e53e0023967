"""The child process: its deadline, its log, and that it never outlives its owner."""

import contextlib
import gc
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from bots import survivors

from tttcore._players.faults import Fault
from tttcore._remote import deadline
from tttcore._remote.child import MAX_LINE, Child

pytestmark = pytest.mark.slow

ECHO = "import sys\nfor line in sys.stdin: print(line.strip().upper(), flush=True)"
SLEEP = "[sys.executable, '-c', 'import time; time.sleep(60)']"
STUBBORN = f"""
import os, signal, subprocess, sys
for number in (signal.SIGTERM, signal.SIGINT, getattr(signal, "SIGHUP", signal.SIGINT)):
    signal.signal(number, signal.SIG_IGN)
near = subprocess.Popen({SLEEP})
far = subprocess.Popen({SLEEP}, start_new_session=True)
supervisor = os.getppid() if os.name == "posix" else os.getpid()
print(os.getpid(), supervisor, near.pid, far.pid, flush=True)
sum(range(10**11))
"""
not_on_macos = pytest.mark.skipif(sys.platform == "darwin", reason="a new session escapes there")
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux offers it")


def started(code, **options):
    child = Child([sys.executable, "-S", "-Xutf8", "-c", code], **options)
    child.start(30)
    return child


def test_it_talks_and_restarts():
    child = started(ECHO)
    for _ in range(2):
        child.send("é\n".encode())
        assert child.read_line() == "É"
        child.stop()
        assert not child.is_running
        with pytest.raises(Fault, match="not running"):
            child.read_line()
        child.start(30)


def test_every_kind_of_line_end():
    child = started(r"import os; os.write(1, b'a\r\n\nb\rc\n\xff\n'); input()")
    assert [child.read_line() for _ in range(4)] == ["a", "b", "c", "\ufffd"]


@pytest.mark.parametrize(
    "code",
    ["input()", "while True: print('noise')", "import os\nwhile True: os.write(2, b'x' * 999)"],
)
def test_no_output_puts_off_the_deadline(code):
    child = started(code)
    child.allow(0.1)
    with pytest.raises(Fault, match=r"within 0\.1 s"):
        list(iter(child.read_line, None))
    assert not child.is_running
    assert len(str(child.log)) < 5000


def test_a_child_that_does_not_read_cannot_block_us():
    child = started("import time; time.sleep(60)")
    child.allow(0.1)
    child.send(b"x" * 10**6)
    with pytest.raises(Fault, match="no answer"):
        child.read_line()


def test_an_answer_that_came_in_time_counts_though_we_look_late():
    child = started(r"import os; os.write(1, b'a\n'); input()")
    child.has_line(30)
    child.allow(0)
    assert child.read_line() == "a"


def test_waiting_for_a_processor_does_not_count(monkeypatch):
    child = started("import time; input(); time.sleep(0.4); print('done')")
    monkeypatch.setattr(deadline, "seconds_queued", lambda pid: {0: time.perf_counter()})
    child.allow(0.3)
    child.send(b"go\n")
    assert child.read_line() == "done"


def time_until_late(monkeypatch, queued, pause=0):
    """On a clock that moves a millisecond between looks, and by `pause` after the 100th."""
    now = [0.0]
    monkeypatch.setattr("tttcore._base.limits.now", lambda: now[0])
    monkeypatch.setattr(deadline, "seconds_queued", lambda pid: {0: queued * now[0], 1: 0})
    one_second = deadline.Deadline(0, 1)
    for looks in range(100_000):
        now[0] += 0.001 + pause * (looks == 100)
        if not one_second.seconds_left:
            break
    return now[0]


@pytest.mark.parametrize(
    ("queued", "pause", "expected"), [(0, 0, 1), (0.5, 0, 2), (1, 0, 21), (0, 60, 61), (0, 0.1, 1)]
)
def test_a_deadline_stretches_only_so_far(monkeypatch, queued, pause, expected):
    assert time_until_late(monkeypatch, queued, pause) == pytest.approx(expected, abs=0.05)


@linux_only
@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="it is not told")
def test_the_wait_for_a_processor_is_measured_in_a_thread_behind_a_wrapper():
    spin = (
        "import os, threading; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); "
        "threading.Thread(target=sum, args=[range(10**12)]).start()"
    )
    wrapper = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {spin!r}])"
    rivals, limit = [started(wrapper) for _ in range(3)], time.monotonic() + 30
    queued = 0
    while queued < 1 and time.monotonic() < limit:
        time.sleep(0.02)
        queued = max(deadline.seconds_queued(rivals[0].pid).values())
    assert 1 <= queued < 31


@linux_only
def test_being_suspended_with_the_child_costs_it_no_time():
    think = (
        "import time; print('ready', flush=True); [time.sleep(0.01) for _ in range(9)]; print(1)"
    )
    script = (
        "import sys; from tttcore._remote.child import Child\n"
        f"child = Child([sys.executable, '-c', 'input();' + {think!r}]); child.start(30)\n"
        "child.send(b'\\n'); child.read_line(); child.allow(0.5); print(child.pid, flush=True)\n"
        "print(child.read_line())"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as owner:
        pids = owner.pid, int(owner.stdout.readline())
        for number, pause in ((signal.SIGSTOP, 1), (signal.SIGCONT, 0)):
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)
            time.sleep(pause)
        assert owner.stdout.read() == b"1\n"


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("import os; os._exit(3)", "ended with status 3"),
        pytest.param("import ctypes; ctypes.string_at(0)", "signal 11", marks=posix_only),
        (f"print('x' * {MAX_LINE + 1}); input()", "a line of more than"),
        (f"import subprocess, sys; subprocess.Popen({SLEEP})", "ended with status 0"),
    ],
)
def test_how_it_ended_is_told(code, complaint):
    with pytest.raises(Fault, match=complaint):
        started(code).read_line()


def test_a_missing_program_is_named():
    with pytest.raises(FileNotFoundError, match="no-such-engine"):
        Child(["no-such-engine"]).start()


@linux_only
def test_memory_is_capped_and_last_words_are_kept():
    child = started("bytearray(2**28); print('had it')", memory=2**27)
    with pytest.raises(Fault):
        child.read_line()
    assert "MemoryError" in child.log.take()
    assert child.log.take() == ""


def test_it_outlives_the_thread_that_started_it():
    child = Child([sys.executable, "-c", ECHO])
    thread = threading.Thread(target=child.start, args=(30,))
    thread.start()
    thread.join()
    time.sleep(0.3)
    child.send(b"a\n")
    assert child.read_line() == "A"


@not_on_macos
def test_dropping_it_ends_all_that_it_started():
    child = started(STUBBORN)
    pids = list(map(int, child.read_line().split()))
    assert pids[0] == child.pid
    del child
    gc.collect()
    assert survivors(pids, patience=0 if os.name == "posix" else 20) == []


@not_on_macos
@pytest.mark.parametrize("killed", [False, True])
def test_nothing_outlives_its_owner(killed):
    script = (
        "import sys; from tttcore._remote.child import Child\n"
        f"child = Child([sys.executable, '-c', {STUBBORN!r}]); child.start(30)\n"
        "print(child.read_line(), flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as owner:
        pids = list(map(int, owner.stdout.readline().split()))
        assert len(survivors(pids, patience=0)) == 4
        if killed:
            owner.kill()
    assert survivors(pids) == []
