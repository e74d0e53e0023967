"""The compiled searches answer as their source does, and can be stopped.

COMPILED_NODES=5000 makes the comparison a long run.
"""

import _thread
import json
import os
import re
import shutil
import sys
import threading
from pathlib import Path

import pytest
import seeded_searches
from builds import PACKAGE, needs_compiled, printed_by
from helpers import ROOT
from seeded_searches import SEARCHES, SHAPES, quiet_position

from tttcore._base import builds
from tttcore._base.limits import Limit
from tttcore._search.expert.search import WIN, Search

NODES = int(os.environ.get("COMPILED_NODES", "120"))
IS_PURE = os.environ.get("TTTCORE_PURE", "") not in ("", "0")
LONG_SEARCHES = [
    ("expert", "15x15:5"),
    ("expert", "10x8:4:gravity"),
    ("expert", "9x9:5:misere"),
    ("mcts", "15x15:5:renju"),
    ("mcts", "10x8:4:gravity"),
    ("monte-carlo", "15x15:5"),
    ("solver", "15x15:5:exact"),
    ("solver", "9x9:5:misere"),
    ("solver", "8x7:4:gravity"),
]


@pytest.mark.skipif(IS_PURE or not os.environ.get("CI"), reason="only CI must have a compiler")
def test_ci_runs_the_compiled_searches():
    assert builds.why_not_compiled() == ""


@needs_compiled
def test_each_module_that_was_compiled_is_the_one_in_use():
    files = [one for one in (PACKAGE / "_compiled").rglob("*") if one.suffix in (".so", ".pyd")]
    assert files
    for file in files:
        parts = *file.relative_to(PACKAGE / "_compiled").parent.parts, file.name.split(".")[0]
        assert Path(__import__(".".join(parts), fromlist=["_"]).__file__) == file


@pytest.fixture(scope="module")
def uncompiled_reports():
    script = f"""
import json, sys
sys.path.insert(0, {str(Path(seeded_searches.__file__).parent)!r})
from seeded_searches import SHAPES, report
from tttcore._search import state
assert state.__file__.endswith(".py")
print(json.dumps({{shape: report(shape, {NODES}) for shape in SHAPES}}))
"""
    return json.loads(printed_by(script, TTTCORE_PURE="1"))


@needs_compiled
@pytest.mark.parametrize("shape", SHAPES)
def test_a_seed_gives_the_same_moves_and_node_counts_uncompiled(uncompiled_reports, shape):
    assert seeded_searches.report(shape, NODES) == uncompiled_reports[shape]


@pytest.mark.parametrize(("kind", "shape"), LONG_SEARCHES)
@pytest.mark.parametrize("nodes", [0, 150, pytest.param(10_000, marks=needs_compiled)])
def test_a_search_stops_at_its_limit_of_nodes(kind, shape, nodes):
    limit = Limit(nodes=nodes)
    SEARCHES[kind](quiet_position(shape, 2), limit)
    # The step that passes the limit is counted whole: a playout, or the moves of one position.
    assert 0.9 * nodes <= limit.nodes_spent <= nodes + 16


@needs_compiled
def test_a_search_looks_at_the_clock_every_few_thousand_nodes(ticking_clock):
    limit = Limit(0.05)  # fifty looks
    with limit:
        Search(quiet_position("15x15:5", 2), limit).try_move(0, 600, -WIN, WIN)
    assert 40 * 4096 < limit.nodes_spent <= 51 * 4097


@pytest.fixture
def ctrl_c_from_a_thread():
    """Call it to have a thread press Ctrl-C as soon as this one lets go of the GIL.

    With so long a switch interval, the thread gets no turn in any other way.
    """
    go, interval = threading.Event(), sys.getswitchinterval()
    is_over = False

    def press():
        go.wait()
        if not is_over:
            _thread.interrupt_main()

    thread = threading.Thread(target=press)
    sys.setswitchinterval(600)
    thread.start()
    yield go.set
    is_over = True
    go.set()
    thread.join()
    sys.setswitchinterval(interval)


@needs_compiled
@pytest.mark.parametrize(("kind", "shape"), LONG_SEARCHES)
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_a_search(
    ctrl_c_from_a_thread, monkeypatch, kind, shape
):
    position = quiet_position(shape, 2)
    SEARCHES[kind](position, Limit(nodes=100))  # an import would let go of the GIL too
    spend = Limit.spend

    def spend_and_arm(limit, nodes=1):
        """Setting up may let go of the GIL as well, so wait until the search is well under way."""
        spend(limit, nodes)
        if nodes > 100 and limit.nodes_spent > 4096:  # only compiled code reports so many at once
            ctrl_c_from_a_thread()

    monkeypatch.setattr(Limit, "spend", spend_and_arm)
    with pytest.raises(KeyboardInterrupt):
        SEARCHES[kind](position, Limit(30))


@needs_compiled
@pytest.mark.slow
def test_a_deep_search_fits_a_small_stack():
    script = """
import threading, tttcore
threading.stack_size(2**17)
board = tttcore.Game.parse("h8 h9 i9 g7", shape=tttcore.Shape(15, 15, 5)).board
expert = tttcore.Registry.builtin().resolve("expert:nodes=1000000")
threading.Thread(target=lambda: print(expert.choose(board))).start()
"""
    assert printed_by(script).strip().isdigit()


def test_a_free_threaded_python_does_not_try_to_load_them(monkeypatch):
    monkeypatch.delenv("TTTCORE_PURE", raising=False)
    monkeypatch.setattr(sys, "version", "3.14.0 free-threading build")
    assert "free-threaded" in builds.why_not_compiled.__wrapped__()


@pytest.fixture
def copy(tmp_path):
    """A copy of the installed package, to edit."""
    return shutil.copytree(PACKAGE, tmp_path / "tttcore")


def state_of(copy):
    script = """
from tttcore._base.builds import why_not_compiled
from tttcore._search import table
print(table.__file__.endswith(".py"), why_not_compiled())
"""
    return printed_by(script, PYTHONPATH=str(copy.parent)).strip()


@needs_compiled
@pytest.mark.parametrize(
    "file",
    ["_search/table.py", "_search/table.pxd", "_search/patterns.py"],
    ids=["a module", "its types", "constants that it imports"],
)
def test_an_old_build_never_hides_an_edit(copy, file):
    assert state_of(copy) == "False"
    with (copy / file).open("a") as source:
        source.write("# edited\n")
    assert state_of(copy).startswith(f"True tttcore/{file} has changed since the build")


@needs_compiled
def test_without_a_build_the_source_runs(copy):
    shutil.rmtree(copy / "_compiled")
    assert state_of(copy).startswith("True no build was made; install ")


PLAYS_HOLLOW = """
import functools
from tttcore import *
from tttcore._base.builds import why_not_compiled

@functools.cache
def chances(board):
    "Whether X wins (1), draws or loses by perfect play, and its chance in random play."
    if board.is_over:
        winner = board.outcome.winner
        return (winner is Mark.X) - (winner is Mark.O), winner is Mark.X
    values, odds = zip(*(chances(board.play(move)) for move in board.legal_moves))
    return (max if board.turn is Mark.X else min)(values), sum(odds) / len(odds)

registry, outcomes = Registry.builtin(), [Outcome.DRAW, Outcome.X_WINS, Outcome.O_WINS]
start = Board(Shape.parse("3x3:hollow"))
assert 5 not in start.legal_moves
for board in start, start.play(1), start.play(2), start.play(2).play(8).play(4):
    values = {move: outcomes[chances(board.play(move))[0]] for move in board.legal_moves}
    assert {move: one.outcome for move, one in analyze(board).items()} == values
    assert solve(board).outcome is outcomes[chances(board)[0]]
    assert values[registry.resolve("expert").choose(board)] is solve(board).outcome
odds = registry.estimators["monte-carlo"].estimate(board, Context(seed=1))
assert abs(odds.x - chances(board)[1]) < 0.02

x, o = registry.resolve("expert:nodes=40"), registry.resolve("mcts:simulations=10")
for shape, centre in ("3x3:hollow", 5), ("7x7:4:hollow", 25):
    game = play_game(x, o, start=Board(Shape.parse(shape)), seed=1)
    assert game.board.is_over and centre not in game.moves
print(why_not_compiled())
"""


def test_a_rule_added_as_the_manual_shows_is_played_and_solved_with_no_new_build(copy):
    section = (ROOT / "docs/architecture.md").read_text("utf-8").split("## Adding a rule")[1]
    (copy / "rules/_hollow.py").write_text(re.search(r"```python\n(.*?)```", section, re.S)[1])
    rules, first = copy / "rules/_rule.py", '    FREESTYLE = "freestyle"'
    rules.write_text(
        rules.read_text("utf-8").replace(first, f'    HOLLOW = "hollow"\n{first}'), "utf-8"
    )
    printed = printed_by(PLAYS_HOLLOW, PYTHONPATH=str(copy.parent))
    assert printed.strip() == builds.why_not_compiled()
