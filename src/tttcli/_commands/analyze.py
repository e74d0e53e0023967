"""`tttcli analyze`."""

import re
from pathlib import Path

import click

import tttcore
from tttcli._app import App, with_app
from tttcli._console import Console
from tttcli._options import (
    estimator_option,
    html_option,
    json_option,
    read_position,
    rows_option,
    seconds_option,
    seed_option,
    shape_option,
    svg_option,
)
from tttcli._render.analysis import candidates_text, headline, moves_report
from tttcli._render.board import draw_board
from tttcli._render.points import read_moves, renumbered, rows_up, set_rows_up
from tttcli._render.review import move_by_move
from tttcore import Explanation, Game, Shape
from tttcore._base import files, formats
from tttcore._base.limits import Limit
from tttcore._base.text import counted, plain
from tttcore._model.drawing import is_lettered
from tttcore._model.labels import Labels
from tttcore._plugins.advice import assessed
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
    top: int | None,
    svg: Path | None,
    html: Path | None,
    estimator: str | None,
    seed: int | None,
    shape: Shape | None,
    rows: str | None,
    seconds: float | None,
    as_json: bool,
) -> None:
    """Show what each move is worth, or review a game.

    POSITION is written like XO./..X/... and is the empty board by default; - reads it from
    standard input. FILE holds saved games: .jsonl, .sgf or .psq. The moves of a game are reviewed,
    and then its last position is analysed. What is not proved in the time is shown as
    opinion. With --top there is no review.
    """
    seconds = seconds or _SECONDS
    limit = Limit(seconds - min(_START_UP_SECONDS, seconds / 2))
    app.warn_of_problems()
    set_rows_up(rows == "up")
    say = (lambda _: None) if as_json else app.console.say
    inputs = [subject] if subject and formats.format_of(subject, "games", reading=True) else []
    if inputs:
        with app.folder.entered():
            record, title = _read_game(inputs[0], number, shape, app.console)
        say(title + "\n")
    elif number is not None:
        raise click.UsageError("--game picks one game of a FILE, and none was given")
    else:
        record = Record(Game(read_position(subject, shape, rows, app.console.warn)))
    for move in read_moves(moves or "", record.game.board).moves:
        record = record.play(move)
    game, wanted = record.game, app.lookup.estimator(estimator, record.game.board.shape)
    app.warn_if_slow(game.board.shape)
    svg = svg and app.check_output(svg, *inputs, contents="picture")
    html = html and app.check_output(html, *inputs, contents="games")

    if top and html:
        raise click.UsageError("--html saves a review, which --top leaves out")
    if is_lettered(game.board.shape):
        app.console.explain_wait(f"Thinking, for at most {seconds:g} s; --seconds changes that.")
    review = None
    if not top and (inputs or moves is not None or html):
        # It is shown first, so that the wait for the rest does not hold it back.
        review = tttcore.postmortem(game, seconds=limit.seconds_left / (1 if record.outcome else 3))
        if game.moves:
            say(move_by_move(review) + "\n")
        if html:
            labels = Labels.of(game.board.shape, rows_up=rows_up())
            page = review_page(record, review, labels=labels)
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

    say(headline(found, record) + "\n")
    if record.outcome:
        say(draw_board(board, *game.moves[-1:]))
    else:
        say(candidates_text(found) if top else moves_report(found, wanted.name))
    if svg:
        _save_picture(found, app.folder.locate(svg))
    if as_json:
        app.console.json({**tttcore.as_json(found), "game": tttcore.as_json(review)})


def _save_picture(found: Explanation, path: Path) -> None:
    """As `found.save`, with each cell's label as the user counts rows."""
    shape, picture = found.board.shape, found._repr_svg_()
    picture = re.sub(r">\w+<", lambda label: renumbered(shape, label[0]), picture)
    files.write(path, picture.encode())


def _read_game(
    path: str, number: int | None, shape: Shape | None, console: Console
) -> tuple[Record, str]:
    """Game `number` of a file, or else its last readable one, and a line that says which it is."""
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
    return record, title + ("; --game N picks another" if total > 1 else "")
