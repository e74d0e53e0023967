"""Which limits `expert` gives its search."""

import pytest
from helpers import STRATEGIES

from tttcore import Board, Context, Registry
from tttcore._base.limits import Limit


@pytest.mark.parametrize(
    ("player", "seconds", "nodes"),
    [
        ("expert", None, 10_000),
        ("expert", 60, None),
        ("expert:nodes=200", 60, 200),
        ("expert:nodes=10000", 60, 10_000),
    ],
)
def test_nodes_that_were_asked_for_hold(player, seconds, nodes, monkeypatch):
    given = []
    monkeypatch.setattr(
        "tttcore._plugins.builtin.strategies.Limit",
        lambda _, most: given.append(most) or Limit(None, 10),
    )
    Registry.builtin().resolve(player).choose(Board(), Context(seconds=seconds))
    assert given == [nodes]
    assert STRATEGIES["expert"].options == {"nodes": 10_000}
