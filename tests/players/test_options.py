"""A strategy's options, and the way from a player's description to a strategy."""

import enum
import functools
import pickle
import sys
import types
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal

import numpy
import pytest
from annotated_types import Ge, Gt, Interval, Le, Lt
from builds import uncompiled
from helpers import ROOT, STRATEGIES, tttcli, write_plugin

import tttcore
from tttcore import Board, Context, PluginError, Registry, Shape, Strategy, UnknownNameError

Mood = enum.Enum("Mood", "CALM WILD")
FIRST = "bot = Strategy.exact(lambda b, *, n=1: b.legal_moves[:n], name='bot')"
resolve = functools.partial(Registry.builtin().resolve, trusted=True)


def tunable(
    board,
    *,
    depth: int = 1,
    heat: "float" = 1,
    plain=1,
    loud=False,
    mood=Mood.CALM,
    side: Literal["left", 2] = 2,
    cap: int | None = 3,
    label="a",
    book: Path | None = None,
    anything=None,
    later: "NotImported" = 0.5,  # noqa: F821
):
    return board.legal_moves[:depth]


TUNABLE = Strategy.exact(tunable, name="tunable")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.mark.parametrize(
    ("option", "given", "value"),
    [
        ("depth", " 3", 3),
        ("depth", numpy.int64(3), 3),
        ("heat", "2", 2.0),
        ("plain", "2", 2),
        ("plain", "0.5", 0.5),
        ("loud", "False", False),
        ("loud", "yes", True),
        ("mood", "wild", Mood.WILD),
        ("side", "2", 2),
        ("cap", "None", None),
        ("label", "7", "7"),
        ("book", "none", None),
        ("book", "a/b", Path("a/b")),
        ("anything", "7", 7),
        ("anything", "seven", "seven"),
        ("anything", [7], [7]),
        ("later", "1", 1.0),
    ],
)
def test_an_option_is_converted_by_its_annotation_or_default(option, given, value):
    found = TUNABLE.with_options(**{option: given}).options[option]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("mcts:sims=1", "no option 'sims'; its options are simulations=None"),
        ("hard:skill=1", "it has none"),
        ("mcts:simulations=0", "from 1 up"),
        ("mcts:simulations=2.5", "whole number"),
        ("medium:skill=1.1", "a number from 0 to 1"),
        ("medium:skill=nan", "from 0 to 1"),
        ("medium:skill", "OPTION=VALUE"),
        ("medium:skill=1,skill=0", "twice"),
        ("a b=hard", "cannot be a name"),
        ("human=hard", "reserved"),
        ("./pbrain-mine", "put gomocup: or st3p:"),
        ("missing.py", "no file"),
    ],
)
def test_a_wrong_description_names_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        resolve(text)
    assert tttcli("verify", text).exit_code == 2


def test_options_reach_the_function_and_leave_the_original_alone():
    deeper = TUNABLE.with_options(depth=2)
    assert (deeper.name, list(deeper.distribution(Board()))) == ("tunable", [1, 2])
    assert deeper.with_options("other", loud=True).options["depth"] == 2
    assert (TUNABLE.options["depth"], deeper == TUNABLE) == (1, False)
    assert {deeper, pickle.loads(pickle.dumps(deeper))} == {TUNABLE.with_options(depth="2")}
    assert Strategy.exact(functools.partial(tunable, depth=4), name="p").options["depth"] == 4


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("HARD", "hard"),
        ("Ann = hard", "ann"),
        ("mcts: simulations = 200,", "mcts-simulations-200"),
        ("quick=mcts:simulations=200", "quick"),
        ("Ann Lee (1).py", "ann-lee-1"),
        ("human.py", "human-py"),
        ("李.py:n=2", "李-n-2"),
        ("हिन्दी=hard", "हिन्दी"),
        ("lr=0.1.py", "lr-0-1"),
        ("b=lr=0.1.py", "b"),
        ("pkg/__init__.py", "pkg"),
    ],
)
def test_what_a_player_is_called(tmp_path, text, name):
    (tmp_path / "pkg").mkdir()
    for file in ("Ann Lee (1).py", "human.py", "李.py", "lr=0.1.py", "pkg/__init__.py"):
        write_plugin(tmp_path, FIRST, name=file)
    assert resolve(text).name == name


def test_a_file_is_a_player(tmp_path):
    write_plugin(tmp_path, FIRST, name="ann.py")
    assert list(resolve("ann.py:n=2").distribution(Board())) == [1, 2]
    assert "ann on 3x3" in tttcli("verify", "ann.py").stdout


@pytest.mark.parametrize(
    ("body", "offers", "cause"),
    [
        (FIRST, "bot, bot.with_options('two')", r"2 strategies, not one \(bot, two\)"),
        ("1 / 0", "", r"ann.py did not load: ZeroDivisionError.*line 2"),
    ],
)
def test_a_file_that_is_no_player_is_blamed(tmp_path, body, offers, cause):
    write_plugin(tmp_path, body, name="ann.py", offers=offers)
    with pytest.raises(PluginError, match=cause) as failure:
        resolve("ann.py")
    assert pickle.loads(pickle.dumps(failure.value)).culprit == "ann"


def test_tables_named_in_any_script_are_different_players():
    for name in ("甲.json", "乙.json"):
        tttcli("export", "hard", "-o", name)
    assert [resolve(name).name for name in ("甲.json", "乙.json")] == ["甲-json", "乙-json"]
    assert tttcli("tournament", "甲.json", "乙.json").exit_code == 0


@pytest.mark.parametrize(
    "text", ["ann.py", "a=ann.py:n=1", "gomocup:touch ran", "st3p:touch ran", "TABLE"]
)
def test_untrusted_text_runs_nothing(tmp_path, text):
    write_plugin(tmp_path, f"open('ran', 'w')\n{FIRST}", name="ann.py")
    with pytest.raises(ValueError, match="not a registered name"):
        Registry.builtin().resolve(
            text.replace("TABLE", str(ROOT / "tests/compat/tables/version-1.json"))
        )


def test_an_unknown_name_suggests():
    with pytest.raises(UnknownNameError, match="did you mean 'mcts'"):
        resolve("mtcs:simulations=1")


def test_plugins_lists_the_options():
    assert "Options: skill=0" in tttcli("plugins").stdout
    plugin = types.SimpleNamespace(ttt_strategies=tttcore.hookimpl(lambda: [TUNABLE]))
    registry = Registry.builtin().with_plugin(plugin, name="mine")
    listed = tttcore.as_json(registry)["strategies"][-1]["options"]
    typed_back = TUNABLE.with_options(**{name: str(value) for name, value in listed.items()})
    assert (typed_back.options, registry.plugin_of(typed_back)) == (TUNABLE.options, "mine")
    with pytest.raises(ValueError, match="one of CALM, WILD"):
        TUNABLE.with_options(mood=7)


def test_skill_is_the_chance_of_the_best_move():
    board = Board.parse("XX./OO./...")
    chances = resolve("medium:skill=0.7").distribution(board)
    assert (chances[3], chances[6]) == (Fraction(76, 100), Fraction(6, 100))
    assert tttcore.verify(resolve("medium:skill=1")).unbeatable


def test_skill_on_a_large_board_stops_an_open_three():
    board = Board.from_moves([112, 1, 113, 15, 114], shape=Shape(15, 15, 5))
    assert set(resolve("medium:skill=1").distribution(board)) <= {111, 115}


@pytest.mark.parametrize("seconds", [None, 1000])
def test_simulations_bound_mcts(monkeypatch, seconds):
    source, calls = uncompiled("tttcore._search.guided_mcts"), []
    descend = source.TreeSearch.descend
    monkeypatch.setattr("tttcore._search.guided_mcts.tree_search", source.tree_search)
    monkeypatch.setattr(source.TreeSearch, "descend", lambda self: calls.append(1) or descend(self))
    quick = STRATEGIES["mcts"].with_options(simulations=7)
    quick.choose(Board(Shape(9, 9, 5)), Context(seconds=seconds))
    assert len(calls) == 7


def test_a_files_neighbours_are_neither_mixed_up_nor_overwritten(tmp_path):
    late = "def f(b):\n    import late_helper\n    return late_helper.f(b)"
    for folder, end in (("u", 1), ("v", 2)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "late_helper.py").write_text(f"f = lambda b: b.legal_moves[:{end}]")
        write_plugin(tmp_path / folder, f"{late}\nbot = Strategy.exact(f, name='bot')")
    assert tttcli("export", "u/bot.py", "-o", "u/late_helper.py").exit_code == 2
    assert tttcore.play_game(resolve("u/bot.py"), resolve("v/bot.py"), seed=1).moves[:2] == (1, 3)


@pytest.mark.parametrize(
    ("bounds", "good", "bad", "words"),
    [
        ([Ge(1)], 1, 0, "from 1 up"),
        ([Interval(ge=0, le=3)], 3, 4, "from 0 to 3"),
        ([Gt(0), Lt(3)], 2, 3, "above 0 and below 3"),
        ([Gt(0), Le(3), "a note"], 3, 0, "above 0 and at most 3"),
    ],
)
def test_a_range_is_stated_with_annotated_types(bounds, good, bad, words):
    def moves(board, *, depth: Annotated[int, *bounds] = 2):
        return board.legal_moves

    bot = Strategy.exact(moves, name="bot")
    assert bot.with_options(depth=str(good)).options == {"depth": good}
    with pytest.raises(ValueError, match=f"depth must be a whole number {words}, not"):
        bot.with_options(depth=bad)


def test_seconds_left_counts_down_within_each_decision(monkeypatch):
    now, seen = [0.0], []
    monkeypatch.setattr("tttcore._base.limits.now", lambda: now[0])

    def move(board, context):
        for _ in range(2):
            now[0] += 2
            seen.append(context.seconds_left)
        return 1

    bot, timed = Strategy.sampled(move, name="bot"), Context(seconds=3)
    for context in (timed, timed, Context()):
        bot.choose(Board(), context)
    assert seen == [1, 0, 1, 0, None, None]
