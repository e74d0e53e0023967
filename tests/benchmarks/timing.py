"""Timing in fresh processes. Run as a script, it is that process."""

import importlib
import json
import re
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    answer: object
    megabytes: float


def fresh_process(side, job, *arguments, warm=False):
    """One job of the module `side`, imports excluded. If `warm`, its second run is timed."""
    command = [sys.executable, __file__, json.dumps([side, job, arguments, warm])]
    return Timing(*json.loads(subprocess.check_output(command)))


def whole_process(*command, until=None):
    """From starting a command to its end, or to its printing `until`."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        output = b""
        while (until is None or until not in output) and (more := process.stdout.read1()):
            output += more
        if until is None:
            process.wait()
        seconds = time.perf_counter() - started
        process.communicate()
    if process.returncode or (until and until not in output):
        raise SystemExit(f"{command} failed")
    return Timing(seconds, None, 0)


def in_turns(rounds, *runs):
    """The best time of each run. They take turns, so a quiet spell serves them all alike."""
    results = zip(*([run() for run in runs] for _ in range(rounds)), strict=True)
    return [min(timings, key=lambda timing: timing.seconds) for timings in results]


def peak_megabytes():
    if sys.platform == "linux":  # where getrusage would count the parent's peak as ours
        return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    side, job, arguments, warm = json.loads(sys.argv[1])
    function = getattr(importlib.import_module(side), job)
    if warm:
        function(*arguments)
    started = time.perf_counter()
    answer = function(*arguments)
    seconds = time.perf_counter() - started
    print(json.dumps([seconds, answer, peak_megabytes()]))
