"""`tttcli analyze`."""

from pathlib import Path

import click

import tttcore
from tttcli._app import (
    App,
    estimator_option,
    json_option,
    output_option,
    seconds_option,
    seed_option,
    shape_option,
    with_app,
)
from tttcli._positions import read_game, read_position
from tttcli._render.board import cell_name, draw_analysis, draw_board, is_lettered, value_text
from tttcli._render.review import move_by_move
from tttcli._render.text import (
    counted,
    fallback_notice,
    margin,
    mark_name,
    percent,
    plain,
    result_for,
    shape_name,
    table,
)
from tttcore import Explanation, Game, Postmortem, SearchLimitError, Shape
from tttcore._base import formats
from tttcore.records import Record, save

_START_UP_SECONDS = 0.5


# A position may start with dashes for its empty cells.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument(
    "subject", metavar="[POSITION | FILE]", required=False, type=click.Path(readable=False)
)
@click.option("--moves", metavar="MOVES", help="Review these moves, such as 1,5,9 or 'h8 i9'.")
@click.option(
    "--game", "number", type=click.IntRange(1), metavar="N", help="Game N of FILE, not its last."
)
@output_option("--svg", help="Save the picture here.")
@output_option("--html", help="Save the reviewed game here, as a page that replays it.")
@estimator_option
@seed_option
@shape_option
@seconds_option(default=30, show_default=True, help="The time limit of each stage.")
@json_option
@with_app
def analyze(
    app: App,
    subject: str | None,
    moves: str | None,
    number: int | None,
    svg: Path | None,
    html: Path | None,
    estimator: str,
    seed: int | None,
    shape: Shape | None,
    seconds: float,
    as_json: bool,
) -> None:
    """Show what each move is worth, or review a game.

    POSITION is written like XO./..X/... and is the empty board by default; - reads it from
    standard input. FILE holds saved games: .jsonl, .sgf or .psq.
    """
    app.warn_of_problems()
    say = (lambda _: None) if as_json else app.console.say
    inputs = [subject] if subject and formats.format_of(subject, "games", reading=True) else []
    if inputs:
        record, title = read_game(inputs[0], number, shape, app.console)
        say(title + "\n")
    elif number is not None:
        raise click.UsageError("--game picks one game of a FILE, and none was given")
    else:
        record = Record(Game(read_position(subject, shape)))
    for move in Game.parse(moves or "", start=record.game.board).moves:
        record = record.play(move)
    game, wanted = record.game, app.catalog.estimator(estimator, record.game.board.shape)
    if html and not formats.is_named(html, "html"):
        raise click.BadParameter("it must end in .html", param_hint="--html")
    svg, html = (path and app.check_output(path, *inputs) for path in (svg, html))

    # The review is shown first, so that the wait for the rest does not hold it back.
    review = _review(app, record, seconds)
    if game.moves:
        say(move_by_move(review) + "\n")
    if html:
        save(record, html, postmortems=[review])
    with app.console.progress("Odds") as report:
        # Nobody is to move in a game that ended by a forfeit.
        allowed = 0 if record.outcome else seconds
        found = tttcore.explain(
            game.board, estimator=wanted, seed=seed, seconds=allowed, progress=report
        )

    say(_headline(found, record) + "\n")
    if found.estimator != wanted.name:
        say(fallback_notice(wanted.name, found.estimator) + "\n")
    has_values = (found.values or found.solution) and not record.outcome
    say(_moves(found) if has_values else draw_board(game.board, *game.moves[-1:]))
    if svg:
        found.save(svg)
    if as_json:
        played = review if inputs or moves is not None else None
        app.console.json({**tttcore.as_json(found), "game": tttcore.as_json(played)})
    if not record.outcome and (review.unreviewed or not found.is_complete):
        raise SearchLimitError(
            f"the search reached its limit of {seconds:g} s; "
            f"allow more with --seconds {seconds * 10:g}"
        )


def _review(app: App, record: Record, seconds: float) -> Postmortem:
    if not record.game.moves:
        return Postmortem(record.game, (), 0, (), None)
    if is_lettered(record.game.board.shape):
        app.console.announce(f"Reviewing, for at most {seconds:g} s; --seconds changes that.")
    if record.outcome:  # the review is all the work, so the whole command can keep to the time
        seconds -= min(_START_UP_SECONDS, seconds / 4)
    return tttcore.postmortem(record.game, seconds=seconds)


def _headline(found: Explanation, record: Record) -> str:
    board, solution = found.board, found.solution
    where = f"{board} ({shape_name(board.shape)})"
    if record.outcome:
        how = "" if board.is_over else "; ".join(filter(None, [record.ending, record.reason]))
        return f"{where}\nThe game is over: {record.outcome}{f' ({plain(how)})' if how else ''}."
    if solution is None or solution.move is None:
        return f"{where}\n{mark_name(board.turn)} to move. There was no time to prove the result."
    return (
        f"{where}\n{mark_name(board.turn)} to move. With perfect play: {solution.outcome}, "
        f"for example after {cell_name(board.shape, solution.move)}."
    )


def _moves(found: Explanation) -> str:
    board, mover = found.board, found.board.turn
    rows = [["Move", "Perfect play", f"{mover} wins", "Draw", f"{mover.opponent} wins"]]
    for move, value in found.values.items():
        chances = ["", "", ""]
        if odds := found.odds.get(move):
            chances = [*map(percent, (odds.win(mover), odds.draw, odds.win(mover.opponent)))]
        rows.append([cell_name(board.shape, move), value_text(board, value), *chances])
    unproved = len(board.legal_moves) - len(found.values)
    if (best := found.solution) and best.move and best.move not in found.values:
        result = f"{result_for(mover, best.outcome)}, length unknown"
        rows.insert(1, [cell_name(board.shape, best.move), result, "", "", ""])
        unproved -= 1
    notes = [f"Results are for {mover}, in moves of both sides, counting this one."]
    if found.odds:
        widest = max(found.odds.values(), key=lambda one: one.margin)
        sampling = f", {margin(widest)}" if widest.samples else ""
        notes.append(f"Percentages are from {found.estimator}{sampling}.")
    if unproved:
        notes.append(
            f"There was no time to prove the value of the other {counted(unproved, 'move')}."
        )
    drawing = draw_analysis(board, found.values, found.odds)
    return "\n\n".join([drawing, table(rows, "rlrrr"), "\n".join(notes)])
