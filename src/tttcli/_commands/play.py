"""`tttcli play`."""

import random

import click

from tttcli._adviser import Adviser
from tttcli._app import (
    App,
    estimator_option,
    seconds_option,
    seed_option,
    shape_option,
    with_app,
)
from tttcli._catalog import usable
from tttcli._console import QuitError
from tttcli._menus import Players, ask_players
from tttcli._session import Session
from tttcli._tally import Clock
from tttcli._text import shape_name, timestamp
from tttcore import Board, Context, Mark, PluginError, SearchLimitError, Shape, TTTError


@click.command()
@click.option("--x", metavar="PLAYER", help="Who plays X: human, a strategy or a saved table.")
@click.option("--o", metavar="PLAYER", help="Who plays O. With neither option, it asks.")
@estimator_option
@seed_option
@shape_option
@seconds_option(help="Time for each move of a sampled strategy, such as mcts.")
@with_app
def play(
    app: App,
    x: str | None,
    o: str | None,
    estimator: str,
    seed: int | None,
    shape: Shape | None,
    seconds: float | None,
) -> int:
    """Play a game, against a person or the computer."""
    clock, console, catalog = Clock(), app.console, app.catalog
    started = clock.seconds()
    specs = {mark: spec for mark, spec in zip(Mark, (x, o), strict=True) if spec is not None}
    try:
        shape = catalog.shape(shape, specs.values())
        players = _players(app, specs, shape)
        odds_from = catalog.estimator(estimator, shape)
    except TTTError:
        app.warn_of_problems()  # one of them may be why a name is missing
        raise

    # The players' streams are drawn as `play_game` draws them, so a seed gives the same game.
    seeds = random.Random(seed)
    for_x, for_o, for_odds = (
        Context(seed=seeds.getrandbits(64), seconds=seconds) for _ in range(3)
    )
    adviser = Adviser(console, clock, catalog.registry, odds_from, for_odds)
    session = Session(console, clock, adviser, {Mark.X: for_x, Mark.O: for_o})

    status = 0
    try:
        console.say(f"{timestamp(clock.now())}  Tic-tac-toe on {shape_name(shape)}")
        app.warn_of_problems()
        if not specs:
            players = ask_players(console, usable(catalog.registry.strategies, shape, console.warn))
        session.play(Board(shape), players)
    except QuitError:
        pass
    except KeyboardInterrupt:
        console.say()
        status = 130
    except (PluginError, SearchLimitError) as error:
        console.error(error)
        status = 1
    session.show_summary(started)
    return status


def _players(app: App, specs: dict[Mark, str], shape: Shape) -> Players:
    return {
        mark: None
        if specs.get(mark, "human").lower() == "human"
        else app.catalog.strategy(specs[mark], shape, [mark])
        for mark in Mark
    }
