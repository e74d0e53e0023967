"""`tttcli analyze`."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import click

import tttcore
from tttcli import _json
from tttcli._app import (
    App,
    estimator_option,
    json_option,
    seconds_option,
    seed_option,
    shape_option,
    with_app,
)
from tttcli._drawing import draw_analysis, draw_board, value_text
from tttcli._forecast import estimate, fallback_notice
from tttcli._positions import read_moves, read_position
from tttcli._review import Review, review_from_the_end
from tttcli._text import gave_away, margin, mark_name, percent, result_for, shape_name, table
from tttcore import (
    Board,
    Context,
    Estimator,
    Game,
    MoveValue,
    Odds,
    SearchLimitError,
    Shape,
)

_FILLS = {"win": "#c8e6c9", "draw": "#fff9c4", "loss": "#ffcdd2"}


class _Findings(NamedTuple):
    board: Board
    values: Mapping[int, MoveValue]
    estimator: Estimator
    odds: Mapping[int, Odds]


# A position may start with dashes for its empty cells.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("position", required=False)
@click.option("--moves", metavar="1,5,9", help="Review these moves, played from POSITION.")
@click.option(
    "--svg", type=click.Path(dir_okay=False, path_type=Path), help="Save the picture here."
)
@estimator_option
@seed_option
@shape_option
@seconds_option(default=30, show_default=True, help="The time limit of each search.")
@json_option
@with_app
def analyze(
    app: App,
    position: str | None,
    moves: str | None,
    svg: Path | None,
    estimator: str,
    seed: int | None,
    shape: Shape | None,
    seconds: float,
    as_json: bool,
) -> None:
    """Show what each move is worth, or review a game.

    POSITION is written like XO./..X/... and is the empty board by default; - reads it from
    standard input.
    """
    app.warn_of_problems()
    game = Game(read_position(position, shape), read_moves(moves or ""))
    board, wanted = game.board, app.catalog.estimator(estimator, game.board.shape)
    say = (lambda _: None) if as_json else app.console.say
    too_slow = SearchLimitError(
        f"the search reached its limit of {seconds:g} s; allow more with --seconds {seconds * 10:g}"
    )

    # Each part is shown as it is found, so that a limit reached elsewhere does not lose it.
    review = review_from_the_end(game, seconds)
    if game.moves:
        say(_review(game, review) + "\n")
    try:
        solution = tttcore.solve(board, seconds=seconds)
        say(_headline(board, solution) + "\n")
        values = tttcore.analyze(board, seconds=seconds)
    except SearchLimitError:
        say(draw_board(board))
        raise too_slow from None

    used, odds, context = wanted, {}, Context(seed=seed)
    with app.console.progress("Odds") as report:
        for move in values:
            source, odds[move] = estimate(wanted, app.catalog.registry, board.play(move), context)
            used = used if source is wanted else source
            report(len(odds), len(values))
    findings = _Findings(board, values, used, odds)

    if used is not wanted:
        say(fallback_notice(wanted, used) + "\n")
    say(_explanation(findings) if values else draw_board(board))
    if svg:
        svg.write_text(_picture(findings), encoding="utf-8")
    if review.unreviewed:
        raise too_slow
    if as_json:
        played = None if moves is None else _json.game(game, review)
        app.console.json({**_document(findings, solution), "game": played})


def _review(game: Game, review: Review) -> str:
    remarks = dict.fromkeys(range(1, review.unreviewed + 1), "(no time to review)")
    remarks |= {mistake.number: f"? {gave_away(mistake)}" for mistake in review.mistakes}
    movers = game.start.turn.opponent, game.start.turn
    rows = [
        [f"{number}.", f"{mark_name(movers[number % 2])} at {move}", remarks.get(number, "")]
        for number, move in enumerate(game.moves, start=1)
    ]
    return table(rows, "rll") + ("" if remarks else "\nNo move gave anything away.")


def _headline(board: Board, solution: tttcore.Solution) -> str:
    where = f"{board} ({shape_name(board.shape)})"
    if board.is_over:
        return f"{where}\nThe game is over: {solution.outcome}."
    return (
        f"{where}\n{mark_name(board.turn)} to move. With perfect play: {solution.outcome}, "
        f"for example after {solution.move}."
    )


def _explanation(findings: _Findings) -> str:
    board, values, estimator, odds = findings
    mover = board.turn
    rows = [["Move", "Perfect play", f"{mover} wins", "Draw", f"{mover.opponent} wins"]]
    for move, value in values.items():
        chances = odds[move].win(mover), odds[move].draw, odds[move].win(mover.opponent)
        rows.append([str(move), value_text(board, value), *map(percent, chances)])
    widest = max(odds.values(), key=lambda one: one.margin)
    return (
        f"{draw_analysis(board, values, odds)}\n\n{table(rows, 'rlrrr')}\n\n"
        f"Results are for {mover}, in moves of both sides, counting this one.\n"
        f"Percentages are from {estimator.name}{f', {margin(widest)}' if widest.samples else ''}."
    )


def _picture(findings: _Findings) -> str:
    board, values, _, odds = findings
    notes, fills = {}, {}
    for move, value in values.items():
        chance = percent(odds[move].win(board.turn))
        notes[move] = f"{value_text(board, value)}\n{board.turn} wins {chance}"
        fills[move] = _FILLS[result_for(board.turn, value.outcome)]
    return board.to_svg(notes=notes, fills=fills)


def _document(findings: _Findings, solution: tttcore.Solution) -> dict[str, object]:
    board, values, estimator, odds = findings
    return {
        "position": str(board),
        "shape": str(board.shape),
        "turn": None if board.is_over else str(board.turn),
        "outcome": _json.outcome(solution.outcome),
        "move": solution.move,
        "estimator": estimator.name,
        "moves": [
            {
                "move": move,
                "outcome": _json.outcome(value.outcome),
                "plies": value.plies,
                "odds": _json.odds(odds[move]),
            }
            for move, value in values.items()
        ],
    }
