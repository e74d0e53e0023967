"""`tttcli analyze`."""

from pathlib import Path

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._console import Console
from tttcli._options import (
    estimator_option,
    html_option,
    json_option,
    labels_for,
    read_game,
    read_position,
    rows_arguments,
    rows_option,
    seconds_option,
    seed_option,
    shape_option,
    svg_option,
)
from tttcli._play.setup import PlayOptions
from tttcli._render.analysis import candidates_text, headline, moves_report
from tttcli._render.board import draw_board
from tttcli._render.review import move_by_move
from tttcore import Explanation, Shape
from tttcore._base import files, formats
from tttcore._base.errors import needs_extra
from tttcore._base.limits import Limit
from tttcore._base.text import counted, plain
from tttcore._model.labels import is_lettered
from tttcore._plugins.advice import assessed, picture_of
from tttcore.records import Record, RecordError, scan
from tttcore.records._page import review_page

_SECONDS, _START_UP_SECONDS = 4.5, 0.4


# A position may start with dashes for its empty cells.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument(
    "subject", metavar="[POSITION | FILE]", required=False, type=click.Path(readable=False)
)
@click.option("--moves", metavar="MOVES", help="Review these moves, such as 1,5,9 or 'h8 i9'.")
@click.option(
    "--game",
    "number",
    type=click.IntRange(1),
    metavar="N",
    help="Review game N of FILE, not its last.",
)
@click.option(
    "--at",
    type=click.IntRange(0),
    metavar="N",
    help="Analyse the position after N moves. With a FILE, --moves goes on from there.",
)
@click.option("--tui", is_flag=True, help="Study the game on the full screen. Nothing is saved.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show only the N best moves.")
@svg_option(help="Save a picture of the analysis as SVG.")
@html_option(help="Save the reviewed game here, as a page that replays it.")
@estimator_option
@seed_option
@shape_option
@rows_option
@seconds_option(help=f"The time limit for the whole command.  [default: {_SECONDS}]")
@json_option
@with_app
def analyze(
    app: App,
    subject: str | None,
    moves: str | None,
    number: int | None,
    at: int | None,
    tui: bool,
    top: int | None,
    svg: Path | None,
    html: Path | None,
    estimator: str | None,
    seed: int | None,
    shape: Shape | None,
    rows: str | None,
    seconds: float | None,
    as_json: bool,
) -> int:
    """Show what each move is worth, or review a game.

    POSITION is written like XO./..X/... and is the empty board by default; - reads it from
    standard input. FILE holds saved games: .jsonl, .sgf or .psq. The moves of a game are reviewed,
    and then its last position is analysed. What is not proved in the time is shown as
    opinion. With --top, or with --at alone, there is no review.
    """
    seconds = seconds or _SECONDS
    limit = Limit(seconds - min(_START_UP_SECONDS, seconds / 2))
    app.warn_of_problems()
    if tui and (top or svg or html or as_json):
        raise click.UsageError("--tui cannot be used with --top, --svg, --html or --json")
    say = (lambda _: None) if as_json or tui else app.console.say
    inputs = [subject] if subject and formats.format_of(subject, "games", reading=True) else []
    if inputs:
        with app.folder.entered():
            record, number, title = _read_game(inputs[0], number, shape, app.console)
        say(title + "\n")
        labels = labels_for(record.game.start.shape, rows)
    elif number is not None:
        raise click.UsageError("--game picks one game of a FILE, and none was given")
    else:
        start, labels = read_position(subject, shape, rows)
        record = Record(read_game(moves, start, labels))
    played, goes_on = len(record.game.moves), bool(inputs and moves)
    if at is not None and at > played:
        raise click.BadParameter(f"the game has {counted(played, 'move')}", param_hint="--at")
    if at is not None and (goes_on or not tui):
        record = record.undo(played - at)
    for move in read_game(moves, record.game.board, labels).moves if inputs else ():
        record = record.play(move)
    game, wanted = record.game, app.lookup.estimator(estimator, record.game.board.shape)
    app.warn_if_slow(game.board.shape)
    svg = svg and app.check_output(svg, *inputs, contents="picture")
    html = html and app.check_output(html, *inputs, contents="games")

    if top and html:
        raise click.UsageError("--html saves a review, which --top leaves out")
    if is_lettered(game.board.shape):
        app.console.explain_wait(f"Thinking, for at most {seconds:g} s; --seconds changes that.")
    if tui:
        with needs_extra("tui", "Textual", click.UsageError):
            from tttcli._play.screen.app import study_on_screen
        options = PlayOptions(estimator=estimator, seed=seed, tui=True)
        return study_on_screen(app, options, record, labels, None if goes_on else at, limit)
    review, is_game = None, (inputs or moves is not None) and at is None
    if not top and (is_game or goes_on or html):
        # It is shown first, so that the wait for the rest does not hold it back.
        review = tttcore.postmortem(game, seconds=limit.seconds_left / (1 if record.outcome else 3))
        if game.moves:
            say(move_by_move(review, labels) + "\n")
        if html:
            command = None  # unless the file holds this very game, the page writes out its moves
            if inputs and not goes_on:
                file = "./" * inputs[0].startswith("-") + inputs[0]
                command = [
                    "tttcli",
                    "analyze",
                    file,
                    "--game",
                    str(number),
                    *rows_arguments(labels),
                ]
                command += ["--shape", str(shape)] if shape else []
            page = review_page(record, review, labels=labels, number=number or 1, command=command)
            files.write(app.folder.locate(html), page.encode(errors="replace"))

    board = game.board
    if record.outcome and not board.is_over:  # nobody is to move after a forfeit
        found = Explanation(board, None, {}, {}, wanted.name)
    elif top:
        best, solution, values = assessed(board, top, limit.part(1))
        found = Explanation(board, solution, values, {}, wanted.name, candidates=tuple(best))
    else:
        with app.console.progress("Odds") as report:
            found = tttcore.explain(
                board, estimator=wanted, seed=seed, seconds=limit.seconds_left, progress=report
            )

    say(headline(found, labels, record) + "\n")
    if record.outcome:
        say(draw_board(board, labels, *game.moves[-1:]))
    else:
        say(candidates_text(found, labels) if top else moves_report(found, labels, wanted.name))
    if svg:
        files.write(app.folder.locate(svg), picture_of(found, labels).encode())
    if as_json:
        app.console.json({**tttcore.as_json(found), "game": tttcore.as_json(review)})
    return 0


def _read_game(
    path: str, number: int | None, shape: Shape | None, console: Console
) -> tuple[Record, int, str]:
    """Game `number` of a file, or else its last readable one, with its number and its title."""
    chosen, total = None, 0
    for found in scan(path, shape=shape):
        is_game = not (isinstance(found, RecordError) and found.is_cut_short)
        total += is_game
        if isinstance(found, Record):
            chosen = (total, found) if number in (None, total) else chosen
        elif is_game and number == total:
            raise found
        elif number is None or not is_game:
            console.warn(found)
    if chosen is None:
        if number is None:
            raise RecordError(f"{path} holds no game that can be read")
        raise click.BadParameter(f"{path} has {counted(total, 'game')}", param_hint="--game")

    number, record = chosen
    for note in record.notes:
        console.warn(f"{path}: {note}")
    x, o = (f" ({plain(name)})" if name else "" for name in (record.x, record.o))
    title = f"Game {number} of {total}: X{x} against O{o}"
    return record, number, title + ("; --game N picks another" if total > 1 else "")
