"""The public names, which public_api.txt lists so that no change to them goes unseen."""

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
MODULES += [tttcore.search, tttcore.testing, tttcore.export, tttcore.records, tttcore.learn]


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
    script = "import sys; from tttcore import Board, Match, Registry, solve; "
    script += f"print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_a_board_alone_loads_no_plugins_or_searches():
    script = "import sys; from tttcore import Board; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tttcore._model.board" in loaded
    assert not {"pluggy", "tttcore._search", "tttcore._players"} & set(loaded)
