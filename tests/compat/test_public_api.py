"""The compatibility promise.

public_api.txt lists today's names. Each other such file lists a release's, and never changes.
"""

import ast
import copy
import enum
import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import attrs
import click
import pytest
from helpers import ESTIMATORS, STRATEGIES

import tttcore
import tttcore.export
import tttcore.testing
from tttcli._main import main
from tttcore import Board, Game

MODULES = [tttcore, *(getattr(tttcore, name) for name in ("rules", "tactics", "hookspecs"))]
MODULES += [tttcore.testing, tttcore.export, tttcore.records, tttcore.learn]


def signature(function):
    found = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in found.parameters.values()]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def describe(name, value):
    if not inspect.isclass(value):
        yield name + (signature(value) if inspect.isfunction(value) else "")
    elif issubclass(value, Exception):
        yield f"{name} < {', '.join(base.__name__ for base in value.__bases__)}"
    elif issubclass(value, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in value)
        yield from (
            f"{name}.{key}" for key, one in vars(value).items() if isinstance(one, property)
        )
    else:
        made_by_classmethods = (tttcore.Strategy, tttcore.Estimator, tttcore.Registry)
        yield name + ("" if value in made_by_classmethods else signature(value))
        for member in dir(value):
            if not member.startswith("_"):
                yield from describe_member(f"{name}.{member}", getattr(value, member))


def describe_member(name, member):
    yield name + (signature(member) if inspect.isroutine(member) else "")


def public_api():
    for module in MODULES:
        for name in module.__all__:
            value = getattr(module, name)
            if module is tttcore.rules:
                assert value is getattr(tttcore, name)
                value = None
            yield from describe(f"{module.__name__}.{name}", value)
    context = click.Context(main)
    commands = {name: main.get_command(context, name) for name in main.list_commands(context)}
    for name, command in {"": main, **commands}.items():
        for parameter in command.params:
            spelling = parameter.opts if isinstance(parameter, click.Option) else ["ARGUMENT"]
            yield " ".join(f"tttcli {name} {' '.join(spelling)}".split())


def test_names_and_signatures():
    assert list(public_api()) == Path(__file__).with_name("public_api.txt").read_text().splitlines()


def parameters(line):
    """A line's positional parameters as text, and the defaults of its keyword-only ones."""
    found = ast.parse(f"def f{line[line.index('(') :]}: pass").body[0].args
    keywords = zip(found.kwonlyargs, found.kw_defaults, strict=True)
    named = {one.arg: default and ast.unparse(default) for one, default in keywords}
    found.kwonlyargs, found.kw_defaults = [], []
    return ast.unparse(found), named


def still_works(released, today):
    """Whether two lines are the same, but for new keyword parameters that have defaults."""
    name, bracket, _ = released.partition("(")
    if not bracket or not today.startswith(name + bracket):
        return released == today
    (old, old_keywords), (new, keywords) = parameters(released), parameters(today)
    added = keywords.keys() - old_keywords.keys()
    return old == new and old_keywords.items() <= keywords.items() and all(map(keywords.get, added))


@pytest.mark.parametrize("release", ["0.1.0", "c24df7d"])
def test_every_released_name_and_signature_still_works(release):
    released = Path(__file__).with_name(f"public_api-{release}.txt").read_text().splitlines()
    today = list(public_api())
    assert [old for old in released if not any(still_works(old, new) for new in today)] == []


@pytest.mark.parametrize(
    ("today", "works"),
    [
        ("f(a, b=1, *, new=None, c=2)", True),
        ("f(a, b=1, *, c=2, new)", False),
        ("f(a, b=1, *, c=3)", False),
        ("f(a, b=1)", False),
        ("f(a, *, b=1, c=2)", False),
        ("f(a, /, b=1, *, c=2)", False),
        ("f(a, new=0, b=1, *, c=2)", False),
        ("g(a, b=1, *, c=2)", False),
    ],
)
def test_a_signature_may_only_gain_optional_keywords(today, works):
    assert still_works("f(a, b=1, *, c=2)", today) is works


def values():
    game, hard = Game(moves=[1, 2, 5]), STRATEGIES["hard"]
    ranked = tttcore.tournament([hard])
    return [
        *(tttcore.Mark.X, tttcore.Outcome.DRAW, tttcore.Shape(5, 4, 4), game.board, game),
        *(tttcore.Context(seed=1), ESTIMATORS["random-play"].estimate(Board())),
        *(tttcore.solve(Board()), tttcore.analyze(Board())[5], *tttcore.review(game)),
        *(tttcore.verify(hard), ranked, *ranked.ranking, tttcore.Problem("a", "b", "c")),
        tttcore.export.PolicyTable.build(hard),
    ]


@pytest.mark.parametrize("value", values(), ids=lambda value: type(value).__name__)
def test_values_are_frozen_and_pickle_by_their_public_names(value):
    pickled = pickle.dumps(value)
    assert {value, pickle.loads(pickled), copy.copy(value), copy.deepcopy(value)} == {value}
    assert b"tttcore._" not in pickled
    if attrs.has(type(value)):
        with pytest.raises(AttributeError):
            setattr(value, attrs.fields(type(value))[0].name, None)


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_the_source_of_every_class_can_be_read(module):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isclass(value) and not issubclass(value, Exception):
            assert f"class {name}" in inspect.getsource(value)


def test_the_builtin_registry_survives_pickle():
    registry = tttcore.Registry.builtin()
    assert {registry, pickle.loads(pickle.dumps(registry))} == {registry}


def test_importing_is_light_and_silent():
    heavy = "{'click', 'yaml', 'PIL', 'hypothesis', 'multiprocessing', 'tttcli', "
    heavy += "'numpy', 'cloudpickle', 'loky', 'distributed', 'tttcore.records', 'tttcore.learn'}"
    script = f"import sys, tttcore; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
