import sys

import pytest

from tttcore import Problem, Registry, UnknownNameError

HEAD = "from tttcore import *\ndef bot(name): return Strategy.exact(lambda b: [1], name=name)\n"
GOOD = HEAD + "@hookimpl\ndef ttt_strategies(): yield bot('{}')"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a package with one entry point on the path."""
    monkeypatch.syspath_prepend(tmp_path)

    def install(name, source, entry_points=None):
        (tmp_path / f"plug_{name}.py").write_text(source)
        info = tmp_path / f"{name}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        text = entry_points or f"[tttcore]\n{name} = plug_{name}\n".encode()
        (info / "entry_points.txt").write_bytes(text)
        monkeypatch.delitem(sys.modules, f"plug_{name}", raising=False)

    return install


@pytest.mark.parametrize(
    ("source", "entry_points", "reason"),
    [
        ("import not_there", None, "ModuleNotFoundError: No module named 'not_there' ("),
        ("def (", None, "plug_bad.py, line 1"),
        ("raise SystemExit(0)", None, "SystemExit"),
        (HEAD + "@hookimpl\ndef ttt_strategies(): 1 / 0", None, "plug_bad.py, line 4"),
        (HEAD + "@hookimpl\ndef ttt_strategies(): yield bot('half'); 1 / 0", None, "ZeroDivision"),
        (HEAD + "@hookimpl\ndef ttt_strategies(): return bot('x')", None, "not a list of Strategy"),
        (HEAD + "@hookimpl\ndef ttt_strategies(): bot('x')", None, "returned None"),
        (HEAD + "@hookimpl\ndef ttt_estimators(): return [bot('x')]", None, "type Estimator"),
        (HEAD + "@hookimpl\ndef ttt_strategy(): return [bot('x')]", None, "ttt_strategy is not a"),
        (HEAD + "@hookimpl\ndef ttt_strategies(board): return []", None, "board"),
        (HEAD + "@hookimpl\ndef ttt_strategies():\n while 1: yield bot('x')", None, "more than"),
        (HEAD + "def ttt_strategies(): return [bot('x')]", None, "@tttcore.hookimpl"),
        (
            HEAD + "@hookimpl(wrapper=True)\ndef ttt_strategies(): return (yield)",
            None,
            "own plugin",
        ),
        (HEAD + "@hookimpl(wrapper=True)\ndef ttt_strategies(): yield", None, "the wrapper around"),
        (
            GOOD.format("x") + "\nimport functools\nttt_e = hookimpl(functools.cache(list))",
            None,
            "ttt_e is not",
        ),
        (GOOD.format("hard"), None, "strategy 'hard' is already taken by builtin"),
        (GOOD.format("first"), None, "strategy 'first' is already taken by aaa"),
        (GOOD.format("Bad Name"), None, "cannot be a name"),
        ("", b"[console_scripts]\nno equals sign\n", "entry_points.txt is malformed"),
        ("", b"\xff\xfe[\x00", "entry_points.txt is malformed"),
    ],
)
def test_a_bad_plugin_is_one_problem_and_the_others_work(install, source, entry_points, reason):
    install("zzz", GOOD.format("last"))
    install("bad", source, entry_points)
    install("aaa", GOOD.format("first"))
    registry = Registry.discover()
    [problem] = registry.problems
    assert (problem.plugin, problem.source) == ("bad", "package bad")
    assert reason in problem.reason
    assert list(registry.strategies) == [*Registry.builtin().strategies, "first", "last"]
    assert registry.strategies["hard"] == Registry.builtin().strategies["hard"]


def test_two_packages_may_use_one_entry_point_name(install):
    for name in ("one", "two"):
        install(name, GOOD.format(name), f"[tttcore]\nsame = plug_{name}\n".encode())
    assert {"one", "two"} <= set(Registry.discover().strategies)


def test_with_plugin_leaves_the_original_alone(tmp_path):
    path = tmp_path / "random.py"
    path.write_text(GOOD.format("mine"))
    original = Registry.builtin()
    grown = original.with_plugin(path, name="loose")
    assert grown.plugin_of(grown.strategies["mine"]) == "loose"
    assert "mine" not in original.strategies
    assert hasattr(sys.modules["random"], "shuffle")
    assert list(tmp_path.iterdir()) == [path]


def test_a_plugin_object_that_fails_is_a_problem():
    [problem] = Registry.builtin().with_plugin(object(), name="empty").problems
    assert problem == Problem("empty", "object", problem.reason, kind="contract")
    assert problem != Problem("empty", "object", problem.reason, kind="error")


def test_names_ignore_case_and_a_miss_suggests():
    strategies = Registry.builtin().strategies
    assert strategies["HARD"] is strategies["hard"]
    assert strategies.get(5) is None
    with pytest.raises(
        UnknownNameError, match=r"^no strategy .* mean 'unbeatable'\? Installed: easy"
    ):
        strategies["unbeatble"]
    with pytest.raises(TypeError):
        strategies["new"] = strategies["hard"]


@pytest.mark.parametrize(
    "hooks",
    [
        "@hookimpl\n@functools.cache\ndef ttt_strategies(): return [bot('mine')]",
        "@functools.cache\n@hookimpl\ndef ttt_strategies(): return [bot('mine')]",
        "@hookimpl(wrapper=True)\ndef ttt_strategies(): return [*(yield), [bot('mine')]]",
        "@hookimpl\ndef ttt_strategies(): return [bot('mine')]\n"
        "@hookimpl(wrapper=True)\ndef ttt_estimators(): return (yield)",
    ],
)
def test_decorated_hooks_work(install, hooks):
    install("aaa", f"import functools\n{HEAD}{hooks}")
    registry = Registry.discover()
    assert (registry.problems, "mine" in registry.strategies) == ((), True)


def test_a_forgotten_marker_is_named_and_the_other_hook_works(install):
    install("aaa", GOOD.format("mine") + "\ndef ttt_estimators(): return []")
    registry = Registry.discover()
    [problem] = registry.problems
    assert (problem.kind, "mine" in registry.strategies) == ("contract", True)
    assert problem.reason.startswith("ttt_estimators is never called")


def test_problems_are_data(install):
    install("aaa", "import asyncio\nraise asyncio.CancelledError")
    install("bbb", GOOD.format("hard"))
    install("ccc", "", b"\xff")
    assert [(one.plugin, one.kind, one.left_out) for one in Registry.discover().problems] == [
        ("ccc", "package", ()),
        ("aaa", "error", ()),
        ("bbb", "name-taken", (("strategy", "hard"),)),
    ]


def test_no_plugin_passes_for_the_stock_one(install):
    install("builtin", GOOD.format("mine"))
    registry = Registry.discover()
    assert registry.plugin_of(registry.strategies["mine"]) == "builtin (package builtin)"


@pytest.mark.parametrize("name", Registry.builtin().strategies)
def test_a_built_in_keeps_its_name(install, name):
    install("aaa", GOOD.format(name))
    registry = Registry.discover()
    assert registry.plugin_of(registry.strategies[name]) == "builtin"
    assert [one.left_out for one in registry.problems] == [(("strategy", name),)]


def test_a_newer_copy_without_the_entry_point_shadows_the_plugin(install, tmp_path, monkeypatch):
    install("aaa", GOOD.format("mine"))
    assert "mine" in Registry.discover().strategies
    (info := tmp_path / "newer/aaa-2.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: aaa\nVersion: 2\n")
    monkeypatch.syspath_prepend(info.parent)
    assert "mine" not in Registry.discover().strategies
