"""Tables of jobs, each timed beside a peer or another install, and printed worst ratio first.

Each Python runs the jobs in a process of its own. The two sides of a row take turns on the same
seeded inputs, and the times are CPU time. jobs.py and peers.py say what each job does.
"""

import contextlib
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from reporting import agree

SMALL = "3x3", "4x4:3:exact", "3x3:misere", "4x4:3:gravity", "5x5:renju"
LARGE = "gomoku", "15x15:exact", "15x15:misere", "connect4", "renju"
FIVES = "gomoku", "15x15:exact", "renju"
OTHER, OWN_GOMOKU = "other install", "our gomoku"
_ROW_SECONDS = 0.03


class Row(NamedTuple):
    job: str
    shape: str
    beside: str
    """OTHER, OWN_GOMOKU, or the name of the peer that does this job in peers.py."""
    rounds: int | None
    """None means a round to warm up, and then as many as fit in a short time."""


def rows(jobs, shapes, beside=OTHER, rounds=None):
    return [Row(job, shape, beside, rounds) for job in jobs for shape in shapes]


RELEASE = [
    *rows(["expert, 100,000 nodes"], FIVES, rounds=12),
    *rows(["solve after 9 to 13", "analyze after 14 to 21"], ["connect4"], rounds=20),
    *rows(["solve, empty"], ["6x5:4:gravity", "5x5:4", "4x4:3:misere", "4x4:3:exact"], rounds=2),
    *rows(["solve, run of fours"], FIVES, rounds=10),
    *rows(["tttcli play"], ["3x3", "gomoku"], rounds=10),
    *rows(["tttcli analyze", "tttcli plugins"], ["3x3"], rounds=10),
]

_ON_EVERY_SHAPE = [
    *("Board.parse", "Board.from_moves", "Game.parse", "canonical", "to_text", "to_svg", "pickle"),
    *("winning_moves", "fork_moves", "records.dumps", "records.loads"),
    *("easy", "medium", "hard", "expert level 4", "play_game", "tournament"),
    *("learn.encode", "learn.as_strategy", "PettingZoo game", "Gymnasium episode"),
]
_EXACT = [
    *("solve", "analyze", "hint", "candidates", "estimate", "explain, as_json", "review"),
    *("postmortem", "positions", "verify", "grade", "matchup"),
]
_RANDOM_PLAY = "mcts simulation", "monte-carlo playout", "random game"
_ONCE = "convert", "verify", "grade", "compare", "export", "plugins", "new-plugin"

WIDE = [
    *rows(_RANDOM_PLAY, ["connect4", "gomoku", "15x15:misere", "5x5:4:misere"], "OpenSpiel", 3),
    *rows(["random game"], ["3x3", "3x3:misere"], "OpenSpiel"),
    *rows(["random game", "records.loads"], ["renju"], OWN_GOMOKU, 10),
    *rows(_RANDOM_PLAY, ["15x15:exact", "renju"], rounds=2),
    *rows(["analyze after 8 to 12"], ["connect4"], rounds=7),
    *rows(["analyze after 9 to 13"], ["connect4"], "BitBully", 7),
    *rows(["analyze after 14 to 21"], ["connect4"], "BitBully", 15),
    *rows(["analyze after 22 to 30"], ["connect4"], "BitBully", 40),
    *rows(["solve, empty"], ["4x3:3"], "easyAI", 2),
    *rows(["solve, run of fours"], FIVES),
    *rows(_ON_EVERY_SHAPE, SMALL + LARGE),
    *rows(["learn.Batch"], [shape for shape in SMALL + LARGE if "renju" not in shape]),
    *rows(_EXACT, SMALL),
    *rows(["hint in 20 ms", "candidates in 20 ms", "postmortem in 20 ms"], LARGE, rounds=1),
    *rows(["compare", "puzzles", "quiz"], ["3x3", "connect4"], rounds=1),
    *rows(["grade_all", "PolicyTable.build"], ["3x3"], rounds=1),
    *rows(["tttcli play", "tttcli tournament"], ["3x3", "renju"], rounds=1),
    *rows(["tttcli analyze"], ["3x3", "connect4"], rounds=1),
    *rows(["tttcli serve"], ["gomoku"], rounds=1),
    *rows([f"tttcli {name}" for name in _ONCE], ["3x3"], rounds=1),
]


@contextlib.contextmanager
def worker(python):
    """Gives a function that does as `jobs.measure`, in that Python."""

    def measure(*request):
        print(json.dumps(request), file=process.stdin, flush=True)
        if not (reply := process.stdout.readline()):
            raise SystemExit(f"{request} failed in {python}")
        return json.loads(reply)

    command, pipe = [python, Path(__file__).with_name("jobs.py")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield measure


def times_of(row, ours, other, scale):
    """For each round, our seconds and those of the other side."""

    def one_round(seed):
        measure = other if row.beside == OTHER else ours
        module = "jobs" if row.beside in (OTHER, OWN_GOMOKU) else "peers"
        shape = "gomoku" if row.beside == OWN_GOMOKU else row.shape
        our_seconds, our_answers = ours("jobs", row.job, row.shape, seed)
        their_seconds, their_answers = measure(module, row.job, shape, seed)
        agree(f"{name_of(row)}, seed {seed}", our_answers, their_answers)
        return our_seconds, their_seconds

    if row.rounds:
        return [one_round(seed) for seed in range(row.rounds * scale)]
    one_round(0)
    times, ends = [], time.perf_counter() + _ROW_SECONDS * scale
    while time.perf_counter() < ends:
        times.append(one_round(len(times) + 1))
    return times


def name_of(row):
    return f"{row.job}: {row.shape}"


def duration(seconds):
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("us", 1e-6)
    return f"{seconds / size:.1f} {unit}"


def print_table(table, options):
    """Without `options.other`, the rows that need another install are left out."""
    named = [row for row in table if options.only.search(name_of(row))]
    chosen = [row for row in named if options.other or row.beside != OTHER]
    lines = []
    with worker(sys.executable) as ours, worker(options.other or sys.executable) as other:
        for row in chosen:
            our_times, their_times = zip(*times_of(row, ours, other, options.scale), strict=True)
            mean, theirs = statistics.fmean(our_times), statistics.fmean(their_times)
            shown = map(duration, (mean, statistics.median(our_times), max(our_times), theirs))
            lines.append((theirs / mean, name_of(row), *shown, row.beside))
    layout = "{:>6}  {:38} {:>9} {:>9} {:>9} {:>9}  {}"
    print(layout.format("Speed", "Job", "Mean", "Median", "Slowest", "Theirs", "Beside"))
    for ratio, *rest in sorted(lines):
        print(layout.format(f"{ratio:.2f}", *rest))
    if left_out := len(named) - len(chosen):
        print(f"{left_out} rows were left out, since --other names no install to compare with.")
