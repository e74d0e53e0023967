"""The compiled kernel of `expert` beside the Python search, on the same nodes."""

import time
from random import Random
from unittest import mock

from expert_matches import OPENINGS
from reporting import agree, report

from tttcore import Board, Shape
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search import kernel as compiled_kernel
from tttcore._search.expert import opinion
from tttcore._tournament.openings import read_openings

NODES = 100_000


def search_all(games):
    started, found, nodes = time.process_time(), [], 0
    for game in games:
        limit = Limit(nodes=NODES)
        found.append((opinion(position_of(game.board), Random(0), limit), limit.nodes_spent))
        nodes += limit.nodes_spent
    return nodes / (time.process_time() - started), found


def kernel():
    if compiled_kernel.load() is None:
        raise SystemExit("the kernel is not in use")
    for name in ("gomoku", "15x15:exact", "renju"):
        games = read_openings(OPENINGS, Board(Shape.parse(name)))[:8]
        search_all(games[:1])  # makes the tables
        compiled, ours = search_all(games)
        with mock.patch.object(compiled_kernel, "load", return_value=None):
            in_python, theirs = search_all(games)
        agree("Moves, values and nodes", hash(tuple(ours)), hash(tuple(theirs)))
        ratio = compiled / in_python
        measured = f"{compiled:,.0f} nodes/s, Python {in_python:,.0f}: {ratio:.1f} times"
        report(f"The kernel, {name}", measured, "10 times", ratio >= 10)
