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
from tttcore import Explanation, Game, Postmortem, SearchLimitError, Shape
from tttcore._base import files, formats
from tttcore._base.text import counted, plain
from tttcore._model.drawing import is_lettered
from tttcore.records import Record, RecordError, scan
from tttcore.records._page import review_page

_START_UP_SECONDS = 0.5
_SECONDS, _TOP_SECONDS = 30, 5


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
@seconds_option(
    help=f"The time limit for each stage.  [default: {_SECONDS}; {_TOP_SECONDS} with --top]"
)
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
    estimator: str,
    seed: int | None,
    shape: Shape | None,
    rows: str | None,
    seconds: float | None,
    as_json: bool,
) -> None:
    """Show what each move is worth, or review a game.

    POSITION is written like XO./..X/... and is the empty board by default; - reads it from
    standard input. FILE holds saved games: .jsonl, .sgf or .psq. The moves of a game are reviewed,
    and then its last position is analysed. If time runs out, what was proved so far is shown, and
    the exit status is 1. With --top there is no review, and the status is 0.
    """
    seconds = seconds or (_TOP_SECONDS if top else _SECONDS)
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
    if top:
        _show_top(app, record, top, seconds, svg, as_json)
        return

    # The review is shown first, so that the wait for the rest does not hold it back.
    review = _review(app, record, seconds)
    if game.moves:
        say(move_by_move(review) + "\n")
    if html:
        page = review_page(record, review, rows_up=rows_up())
        files.write(app.folder.locate(html), page.encode(errors="replace"))
    if is_lettered(game.board.shape) and not record.outcome:
        app.console.explain_wait("Proving every move; --top 3 gives the best ones sooner.")
    with app.console.progress("Odds") as report:
        # Nobody is to move in a game that ended by a forfeit.
        allowed = 0 if record.outcome else seconds
        found = tttcore.explain(
            game.board, estimator=wanted, seed=seed, seconds=allowed, progress=report
        )

    say(headline(found, record) + "\n")
    picture = draw_board(game.board, *game.moves[-1:])
    say(picture if record.outcome else moves_report(found, wanted.name))
    if svg:
        _save_picture(found, app.folder.locate(svg))
    if as_json:
        played = review if inputs or moves is not None else None
        app.console.json({**tttcore.as_json(found), "game": tttcore.as_json(played)})
    if not record.outcome and (review.unreviewed or not found.is_complete):
        raise SearchLimitError(
            f"the search reached its limit of {seconds:g} s; "
            f"allow more with --seconds {seconds * 10:g}"
        )


def _show_top(
    app: App, record: Record, top: int, seconds: float, svg: Path | None, as_json: bool
) -> None:
    board = record.game.board
    best = () if record.outcome else tttcore.candidates(board, count=top, seconds=seconds)
    found = Explanation(board, None, {}, {}, "expert", candidates=best)
    if svg:
        _save_picture(found, app.folder.locate(svg))
    if as_json:
        document = tttcore.as_json(found)
        keys = "position", "shape", "turn", "candidates"
        app.console.json({key: document[key] for key in keys})
    else:
        moves = candidates_text(found) if best else draw_board(board, *record.game.moves[-1:])
        app.console.say(f"{headline(found, record, with_result=False)}\n\n{moves}")


def _save_picture(found: Explanation, path: Path) -> None:
    """As `found.save`, with each cell's label as the user counts rows."""
    shape, picture = found.board.shape, found._repr_svg_()
    picture = re.sub(r">\w+<", lambda label: renumbered(shape, label[0]), picture)
    files.write(path, picture.encode())


def _review(app: App, record: Record, seconds: float) -> Postmortem:
    if not record.game.moves:
        return Postmortem(record.game, (), 0, (), None)
    if is_lettered(record.game.board.shape):
        app.console.explain_wait(f"Reviewing, for at most {seconds:g} s; --seconds changes that.")
    if record.outcome:  # the review is all the work, so the whole command can keep to the time
        seconds -= min(_START_UP_SECONDS, seconds / 4)
    return tttcore.postmortem(record.game, seconds=seconds)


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
