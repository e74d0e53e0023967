"""What several test modules share."""

import random
from pathlib import Path

from click.testing import CliRunner
from hypothesis import strategies as st

import tttcore
from tttcli._main import main
from tttcore import Board, Registry, Shape, tactics

ROOT = Path(__file__).parents[2]
STRATEGIES = Registry.builtin().strategies
ESTIMATORS = Registry.builtin().estimators
UNFINISHED = [board for board in tttcore.positions() if not board.is_over]
TIMESTAMP = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}"


def tttcli(*arguments, typed=""):
    """Run the console in this process. An uncaught exception fails the test."""
    arguments = ["--no-plugins", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)


def write_plugin(folder, body, name="bot.py", offers="bot"):
    """A plugin file in which `body` defines a strategy or estimator called `bot`."""
    hook = "ttt_estimators" if "Estimator." in body else "ttt_strategies"
    path = folder / name
    path.write_text(
        f"from tttcore import *\n{body}\n@hookimpl\ndef {hook}():\n    return [{offers}]\n"
    )
    return path


def late_position(shape, free, seed):
    """A random unfinished position with about `free` empty cells and, if it can, no win in one."""
    rng, board = random.Random(seed), Board(shape)
    while len(board.legal_moves) > free:
        following = [board.play(m) for m in rng.sample(board.legal_moves, len(board.legal_moves))]
        going = [after for after in following if not after.is_over]
        quiet = (after for after in going if not tactics.winning_moves(after, after.turn))
        if not going:
            break
        board = next(quiet, going[0])
    return board


@st.composite
def late_positions(draw, most_free):
    width, height = draw(st.integers(2, 7)), draw(st.integers(1, 6))
    k = draw(st.integers(min(3, width), min(5, max(width, height))))
    free = draw(st.integers(most_free - 3, most_free))
    return late_position(Shape(width, height, k), free, draw(st.integers(0, 10**6)))
