"""What the referee costs: isolation, a second core, and memory at 100,000 games."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reporting import agree, report

import tttcore
from tttcore import Board, Shape, Strategy

_RUNS = 3
_PEAK = """
import re, sys, tttcore
medium = tttcore.Registry.builtin().strategies["medium"]
result = tttcore.tournament([medium], games=int(sys.argv[1]), save=sys.argv[2], resume=True)
assert sum(1 for _ in result.records) == int(sys.argv[1])
# Not getrusage, whose peak includes that of the process that started this one.
print(int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 1024)
"""


def referee():
    _isolation()
    _two_jobs()
    if sys.platform == "linux":
        _memory()


def _players(steps):
    def move(board, context):
        sum(range(steps))  # fixed work, so that a second job cannot gain by sharing a core
        return context.rng.choice(board.legal_moves)

    return [Strategy.sampled(move, name=name) for name in ("ann", "bob", "cat")]


def _timed(players, **options):
    started = time.perf_counter()
    result = tttcore.tournament(players, seed=1, **options)
    return time.perf_counter() - started, result


def _isolation():
    """A move's time as the referee records it: the question, the move and the answer."""

    def mean_move(**options):
        _, result = _timed(_players(0)[:2], start=Board(Shape(15, 15, 5)), games=50, **options)
        games = [one for one in result.records if one.x != one.o]
        times = [seconds for one in games for seconds in one.times]
        return sum(times) / len(times), hash(tuple(one.game for one in games))

    runs = [(mean_move(), mean_move(seconds=10)) for _ in range(_RUNS)]
    agree("Isolated games", runs[0][1][1], runs[0][0][1])
    plain, isolated = (min(run[side][0] for run in runs) * 1e3 for side in (0, 1))
    measured = f"{isolated - plain:.3f} ms a move ({isolated:.3f} against {plain:.3f}), 15x15"
    report("Isolation", measured, "< 0.3 ms", isolated - plain < 0.3)


def _two_jobs():
    for work, seconds in (("Two jobs, refereed", 10), ("Two jobs, no referee", None)):
        runs = [
            [_timed(_players(300_000), games=40, seconds=seconds, jobs=jobs) for jobs in (1, 2)]
            for _ in range(_RUNS)
        ]
        agree(work, runs[0][1][1], runs[0][0][1])
        one, two = (min(run[side][0] for run in runs) for side in (0, 1))
        measured = f"{one / two:.2f}x ({two:.1f} s against {one:.1f} s), start-up included"
        report(work, measured, ">= 1.7x", one / two >= 1.7)


def _memory():
    def peak(games):
        command = [sys.executable, "-c", _PEAK, str(games), Path(folder, f"{games}.jsonl")]
        return float(subprocess.run(command, check=True, capture_output=True).stdout)

    with tempfile.TemporaryDirectory() as folder:
        few, many, resumed = peak(20_000), peak(100_000), peak(100_000)
    measured = f"{many:.1f} MB, resumed {resumed:.1f} MB; {few:.1f} MB at 20,000"
    report("Memory at 100,000 saved games", measured, "< +2 MB", max(many, resumed) < few + 2)


if __name__ == "__main__":
    referee()
