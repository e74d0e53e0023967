"""The child process: its deadline, its log, and that it never outlives its owner."""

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

from tttcore._process import deadline
from tttcore._process.child import MAX_LINE, Child, ChildError, LateError

ECHO = "import sys\nfor line in sys.stdin: print(line.strip().upper(), flush=True)"
STUBBORN = """
import os, signal, subprocess, sys
for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_IGN)
near = subprocess.Popen(["sleep", "60"])
far = subprocess.Popen(["sleep", "60"], start_new_session=True)
print(os.getpid(), os.getppid(), near.pid, far.pid, flush=True)
sum(range(10**11))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux offers it")


def started(code, **options):
    child = Child([sys.executable, "-S", "-c", code], **options)
    child.start(30)
    return child


def test_it_talks_and_restarts():
    child = started(ECHO)
    for _ in range(2):
        child.send_line("é")
        assert child.read_line() == "É"
        child.stop()
        assert not child.is_running
        with pytest.raises(ChildError, match="not running"):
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
    with pytest.raises(LateError, match=r"within 0\.1 s"):
        list(iter(child.read_line, None))
    assert not child.is_running
    assert len(str(child.log)) < 5000


def test_a_child_that_does_not_read_cannot_block_us():
    child = started("import time; time.sleep(60)")
    child.allow(0.1)
    with pytest.raises(LateError):
        child.send(b"x" * 10**6)


def test_an_answer_that_came_in_time_counts_though_we_look_late():
    child = started(r"import os; os.write(1, b'a\n'); input()")
    child._poll.poll(30_000)
    child.allow(0)
    assert child.read_line() == "a"


def test_waiting_for_a_processor_does_not_count(monkeypatch):
    child = started("import time; input(); time.sleep(0.4); print('done')")
    monkeypatch.setattr(deadline, "seconds_queued", lambda pid: time.perf_counter())
    child.allow(0.3)
    child.send_line("go")
    assert child.read_line() == "done"


def test_a_deadline_stretches_to_twenty_times_more_and_no_further(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("tttcore._base.limits.now", lambda: now[0])
    monkeypatch.setattr(deadline, "seconds_queued", lambda pid: now[0])
    starved = deadline.Deadline(0, 1)
    for now[0], left in ((10, 1), (20.5, 0.5), (21, 0)):
        assert starved.seconds_left == left


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="only Linux tells")
def test_the_wait_for_a_processor_is_measured():
    spin = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); sum(range(10**12))"
    rivals, limit = [started(spin) for _ in range(3)], time.monotonic() + 30
    while (queued := deadline.seconds_queued(rivals[0].pid)) < 0.2 and time.monotonic() < limit:
        time.sleep(0.02)
    assert 0.2 <= queued < 31


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("import os; os._exit(3)", "ended with status 3"),
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        (f"print('x' * {MAX_LINE + 1}); input()", "a line of more than"),
        ("import os; os.system('sleep 60 &')", "ended with status 0"),
    ],
)
def test_how_it_ended_is_told(code, complaint):
    with pytest.raises(ChildError, match=complaint):
        started(code).read_line()


def test_a_missing_program_is_named():
    with pytest.raises(FileNotFoundError, match="no-such-engine"):
        Child(["no-such-engine"]).start()


@linux_only
def test_memory_is_capped_and_last_words_are_kept():
    child = started("bytearray(2**28); print('had it')", memory=2**27)
    with pytest.raises(ChildError):
        child.read_line()
    assert "MemoryError" in child.log.take()
    assert child.log.take() == ""


def test_it_outlives_the_thread_that_started_it():
    child = Child([sys.executable, "-c", ECHO])
    thread = threading.Thread(target=child.start, args=(30,))
    thread.start()
    thread.join()
    time.sleep(0.3)
    child.send_line("a")
    assert child.read_line() == "A"


@linux_only
def test_dropping_it_ends_all_that_it_started():
    child = started(STUBBORN)
    pids = list(map(int, child.read_line().split()))
    assert pids[0] == child.pid
    del child
    gc.collect()
    assert survivors(pids, patience=0) == []


@linux_only
@pytest.mark.parametrize("killed", [False, True])
def test_nothing_outlives_its_owner(killed):
    script = (
        "import sys; from tttcore._process.child import Child\n"
        f"child = Child([sys.executable, '-c', {STUBBORN!r}]); child.start(30)\n"
        "print(child.read_line(), flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as owner:
        pids = list(map(int, owner.stdout.readline().split()))
        assert len(survivors(pids, patience=0)) == 4
        if killed:
            os.kill(owner.pid, signal.SIGKILL)
    assert survivors(pids) == []
