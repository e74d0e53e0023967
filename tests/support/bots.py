"""Students' bots for the tests of tournaments: one file each, and a vice each."""

import time

import psutil

_TEMPLATE = """\
import ctypes, os, random, signal, time
import tttcore
{top}
def move(board, context):
    if {when}:
        {vice}
    return context.rng.choice(board.legal_moves)

@tttcore.hookimpl
def ttt_strategies():
    return [tttcore.Strategy.sampled(move, name="bot")]
"""
VICE_LINE, DEF_LINE = 6, 4
DEAF = "[signal.signal(n, signal.SIG_IGN) for n in signal.valid_signals() - {9, 19}]"

VICES = {
    "loop": "while True: pass",
    "deaf": f"{DEAF}; [0 for _ in range(10**12) if False]",
    "masked": "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); time.sleep(600)",
    "rapt": f"{DEAF}; sum(range(10**12))",  # one call, during which no Python code can run
    "crash": "1 / 0",
    "quitter": "os._exit(3)",
    "segfault": "ctypes.string_at(0)",
    "cheat": "return 0",
    "reader": "input()",
    "chatter": "while True: print('blah \\x1b[2J' * 9)",
    "hog": "[bytes(2**28) for _ in range(99)]",
}


def write_bot(folder, name, vice="pass", *, when="board.turn is tttcore.Mark.O", top=""):
    """A random player that commits its `vice` as O. `top` is one line that runs on import."""
    path = folder / f"{name}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_TEMPLATE.format(top=top, when=when, vice=vice), "utf-8")
    return path


def survivors(pids, patience=20):
    """Those of these processes that are still running, after so many seconds at most."""

    def is_alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + patience
    while (alive := list(filter(is_alive, pids))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return alive
