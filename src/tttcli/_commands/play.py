"""`tttcli play`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tttcli._app import (
    DEFAULT_ESTIMATOR,
    App,
    estimator_option,
    output_option,
    player_option,
    seconds_option,
    seed_option,
    shape_option,
    with_app,
)
from tttcli._catalog import usable
from tttcli._console import QuitError
from tttcli._play.adviser import Adviser
from tttcli._play.menus import HUMAN, ask_players
from tttcli._play.saving import Keeper
from tttcli._play.session import Session
from tttcli._play.tally import Clock
from tttcli._positions import read_position
from tttcli._render.text import plain, shape_name, timestamp
from tttcore import (
    Context,
    Game,
    Mark,
    Match,
    PluginError,
    SearchLimitError,
    Shape,
    Strategy,
    TTTError,
)

if TYPE_CHECKING:
    from tttcore.records import Autosave


@click.command()
@player_option("--x", help="Who plays X: human, a strategy, a file or an engine.")
@player_option("--o", help="Who plays O. With neither option, it asks.")
@click.option("--from", "position", metavar="POSITION", help="Start from this position.")
@click.option("--moves", metavar="MOVES", help="Start after these moves, such as 1,5 or 'h8 i9'.")
@output_option("--save", help="Add the games to this file, saving after every move.")
@output_option("--resume", help="Carry on the last game in this file, and keep saving there.")
@estimator_option
@seed_option
@shape_option
@seconds_option(help="Time for each move of a sampled strategy, such as expert.")
@with_app
def play(
    app: App,
    x: str | None,
    o: str | None,
    position: str | None,
    moves: str | None,
    save: Path | None,
    resume: Path | None,
    estimator: str,
    seed: int | None,
    shape: Shape | None,
    seconds: float | None,
) -> int:
    """Play a game, against a person or the computer."""
    clock, console, catalog = Clock(), app.console, app.catalog
    started = clock.seconds()
    typed = {mark: text for mark, text in zip(Mark, (x, o), strict=True) if text is not None}
    if resume and (position or moves or save not in (None, resume)):
        raise click.UsageError("--resume takes its game from the file, and saves it there")
    autosave = None
    names: dict[Mark, str] = {}
    try:
        if resume:
            autosave = _resumed(app, resume, shape)
            game = autosave.record.game
            typed, names = _resumed_players(app, autosave, typed)
        else:
            game = _new_game(app, position, moves, shape, typed, save)
        shape = game.start.shape
        players = _players(app, typed, shape)
        adviser = Adviser(
            console, clock, catalog.estimator(estimator, shape), Context(seed=seed, seconds=seconds)
        )
    except TTTError:
        app.warn_of_problems()  # one of them may be why a name is missing
        raise

    session, keeper, status = Session(console, clock, adviser), None, 0
    try:
        console.say(f"{timestamp(clock.now())}  Tic-tac-toe on {shape_name(shape)}")
        app.warn_of_problems()
        if not typed:
            typed = ask_players(console, usable(catalog.registry.strategies, shape, console.warn))
            players = _players(app, typed, shape)
        typed = dict.fromkeys(Mark, HUMAN) | typed
        start = autosave.record if autosave else game
        match = Match(*players.values(), start=start, seed=seed, seconds=seconds)
        command = _command(app, estimator, seed, seconds)
        keeper = Keeper(console, match, typed, typed | names, command, resume or save, autosave)
        session.play(
            match, {mark: one.name if one else HUMAN for mark, one in players.items()}, keeper
        )
    except QuitError:
        pass
    except KeyboardInterrupt:
        console.say()
        status = 130
    except (PluginError, SearchLimitError) as error:
        console.error(error)
        status = 1
    if keeper:
        keeper.say_how_to_continue()
    session.show_summary(started)
    return status


def _new_game(
    app: App,
    position: str | None,
    moves: str | None,
    shape: Shape | None,
    typed: Mapping[Mark, str],
    save: Path | None,
) -> Game:
    if position is None:
        shape = app.catalog.shape(shape, typed.values())
    start = read_position(position, shape)
    game = Game.parse(moves, start=start) if moves else Game(start)
    if game.board.is_over:
        raise click.UsageError(f"that game is over already ({game.board.outcome})")
    if save:
        from tttcore.records import Autosave, Record

        Autosave(app.check_output(save), Record(game))  # to be refused now, not after a move
    return game


def _resumed(app: App, path: Path, shape: Shape | None) -> "Autosave":
    from tttcore.records import Autosave

    autosave = Autosave.resume(path, shape=shape)
    for note in autosave.record.notes:
        app.console.warn(f"{path}: {note}")
    if outcome := autosave.record.outcome:
        raise click.UsageError(
            f"the last game in {path} is over ({outcome}); --save adds a new one to the file"
        )
    return autosave


def _resumed_players(
    app: App, autosave: "Autosave", typed: Mapping[Mark, str]
) -> tuple[dict[Mark, str], dict[Mark, str]]:
    """Who plays, by the options or else the file; and the file's names for people, which stay."""
    players, people = dict(typed), {}
    for mark, name in zip(Mark, (autosave.record.x, autosave.record.o), strict=True):
        try:
            if not _is_human(name):
                app.catalog.registry.resolve(name, trusted=False)  # a file must run nothing
            players.setdefault(mark, name)
        except TTTError:
            if mark not in typed:
                raise click.UsageError(
                    f"the file's {mark} is '{plain(name[:60])}', which is not human or a "
                    f"registered name: say who plays with --{str(mark).lower()}"
                ) from None
            if name and _is_human(typed[mark]):
                people[mark] = name
    return players, people


def _players(app: App, typed: Mapping[Mark, str], shape: Shape) -> dict[Mark, Strategy | None]:
    return {
        mark: None
        if _is_human(typed.get(mark, HUMAN))
        else app.catalog.strategy(typed[mark], shape, [mark])
        for mark in Mark
    }


def _is_human(text: str) -> bool:
    return text.strip().lower() == HUMAN


def _command(app: App, estimator: str, seed: int | None, seconds: float | None) -> list[str]:
    """The words that start a game with these plugins and settings."""
    plugins = app.catalog.plugins
    words = ["tttcli"] if plugins.installed else ["tttcli", "--no-plugins"]
    words += [word for one in plugins.extra for word in ("--plugin", one)]
    words += ["play"] if estimator == DEFAULT_ESTIMATOR else ["play", "--estimator", estimator]
    for option, value in (("--seed", seed), ("--seconds", seconds)):
        words += [] if value is None else [option, str(value)]
    return words
