"""Which limits `expert` gives its search."""

import math

import pytest
from helpers import STRATEGIES

from tttcore import Board, Context, Registry


@pytest.mark.parametrize(
    ("player", "seconds", "nodes"),
    [
        ("expert", None, 10_000),
        ("expert", 60, math.inf),
        ("expert:nodes=200", 60, 200),
        ("expert:nodes=10000", 60, 10_000),
    ],
)
def test_nodes_that_were_asked_for_hold(player, seconds, nodes, monkeypatch):
    given = []

    def search(board, rng, limit):
        given.append(limit.nodes)
        return 1

    monkeypatch.setattr("tttcore._plugins.builtin.levels.best_move", search)
    Registry.builtin().resolve(player).choose(Board(), Context(seconds=seconds))
    assert given == [nodes]
    assert STRATEGIES["expert"].options == {"nodes": None, "level": None}
