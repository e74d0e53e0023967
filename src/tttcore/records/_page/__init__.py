"""Games as one HTML file that needs no network. The tournament's page is built on this too."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from tttcore._analysis.postmortem import (
    Postmortem,
    Remark,
    postmortem,
    remark_text,
    was_lost_before,
)
from tttcore._base.errors import RecordError, check_type
from tttcore._base.text import counted, percent
from tttcore._model.board import position_of
from tttcore._model.drawing import moves_are_columns, place_name, rule_note, upside_down
from tttcore._model.game import Game
from tttcore.records._record import Record
from tttcore.rules import Mark, Outcome, Rule, Shape
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import cells_in, grid_of
from tttcore.rules._marks import win_for
from tttcore.rules._position import Position
from tttcore.rules._shape import STANDARD

if TYPE_CHECKING:
    import jinja2

_ENDINGS = {"time": " on time", "error": " by forfeit", "resigned": " by resignation"}
_TOURNAMENT_TAGS = {"players", "games", "seed"}
"""Every game that a tournament saves has these tags, which serve to resume it."""
_HIDDEN_TAGS = {*_TOURNAMENT_TAGS, "versions", "helpers", "openings", "game", "dropped"}
_HIDDEN_TAGS |= {"seconds", "clock", "time_factors"}


def replay(
    records: Iterable[Record], postmortems: Iterable[Postmortem | None] | None
) -> Iterator[str]:
    """The replay page, in pieces."""
    games = map(game_data, records) if postmortems is None else _reviewed(records, postmortems)
    return template(__name__, "replay.html").generate(games=games)


def review_page(record: Record, review: Postmortem, *, rows_up: bool) -> str:
    """The replay page of one game. With `rows_up`, it counts rows from the bottom."""
    return template(__name__, "replay.html").render(games=[game_data(record, review, rows_up)])


def _reviewed(
    records: Iterable[Record], postmortems: Iterable[Postmortem | None]
) -> Iterator[dict[str, Any]]:
    missing: Any = object()
    given = [postmortems] if isinstance(postmortems, Postmortem) else postmortems
    pairs = itertools.zip_longest(records, given, fillvalue=missing)
    for number, (record, review) in enumerate(pairs, start=1):
        if record is missing or review is missing:
            raise RecordError("postmortems must have one entry for each game, or None in its place")
        if review is not None:
            check_type(review, Postmortem, "a Postmortem, such as postmortem(record.game)")
            if review.game != record.game:
                raise RecordError(f"postmortem {number} is not of game {number}")
        yield game_data(record, review)


def game_data(
    record: Record, review: Postmortem | None = None, rows_up: bool = False
) -> dict[str, Any]:
    """A game's data for the page's script. Empty keys are omitted: a page may hold 10,000 games."""
    game, outcome = record.game, record.outcome
    shape, stones = game.start.shape, game.start.cells
    if review is None and shape == STANDARD:
        review = _instant_review(game)
    winner = outcome.winner if outcome and record.ending in ("time", "error") else None
    reason = record.reason
    if winner:
        name = record.x if winner is Mark.O else record.o
        lead = f"{name} ({winner.opponent})" if name else winner.opponent
        reason = f"{lead} forfeited: {reason}" if reason else f"{lead} forfeited"
    data = {
        "shape": [shape.width, shape.height, shape.k],
        "rule": rule_text(shape),
        "byColumn": moves_are_columns(shape),
        "rowsUp": rows_up,
        "forbidden": not (shape.rule is Rule.FREESTYLE or moves_are_columns(shape))
        and _forbidden(game),
        "start": any(stones) and {cell: str(mark) for cell, mark in enumerate(stones, 1) if mark},
        "first": str(game.start.turn),
        "moves": game.moves,
        "X": record.x,
        "O": record.o,
        "winner": outcome and str(outcome.winner or "draw"),
        "result": outcome and f"{outcome}{_ENDINGS.get(record.ending or '', '')}",
        "lines": record.ending == "line"
        and [(one[0], one[-1]) for one in game.board.winning_lines],
        "linesLose": record.ending == "line" and outcome is win_for(game.board.turn),
        "isForfeit": bool(winner),
        "reason": reason,
        "ms": [None if one is None else round(min(one, 1e9) * 1000) for one in record.times],
        "comments": dict(record.comments),
        "notes": record.notes,
        "tags": _tags(record),
        "review": review and _review_data(review, outcome, rows_up),
    }
    return {key: value for key, value in data.items() if value}


def rule_text(shape: Shape) -> str:
    """What follows "5 in a row" in a caption."""
    loses = referee_of(grid_of(shape)).line_result < 0
    return f"{' loses' if loses else ''}{rule_note(shape)}"


def _tags(record: Record) -> list[tuple[str, str]]:
    if not record.tags.keys() >= _TOURNAMENT_TAGS:
        return list(record.tags.items())
    return [
        ("Moves given as the opening" if name == "opening" else name, text)
        for name, text in record.tags.items()
        if name not in _HIDDEN_TAGS
    ]


def _forbidden(game: Game) -> dict[int, tuple[int, ...]]:
    """The forbidden points by the number of moves played, where there are any."""
    indexes = [cell - 1 for cell in game.moves]
    # Positions are much quicker to make than boards.
    positions = list(itertools.accumulate(indexes, Position.play, initial=position_of(game.start)))
    still_open = positions[:-1] if game.board.is_over else positions
    masks = enumerate(one.free ^ one.moves for one in still_open)
    return {played: cells_in(mask) for played, mask in masks if mask}


@functools.lru_cache(maxsize=1024)
def _instant_review(game: Game) -> Postmortem:
    return postmortem(game, seconds=None)


def _review_data(review: Postmortem, outcome: Outcome | None, rows_up: bool) -> dict[str, Any]:
    def number_of(remark: Remark | None) -> int | None:
        # A side that was lost on the board may still have won, by a forfeit or a resignation.
        return (
            remark.number if remark and outcome in (None, win_for(remark.mark.opponent)) else None
        )

    return {
        "remarks": {
            remark.number: _remark_data(remark, review.game.start.shape, rows_up)
            for remark in review.remarks
        },
        "unreviewed": review.unreviewed,
        "wasAlwaysLost": bool(review.game.board.winning_lines)
        and not (review.unreviewed or review.turning_point or review.lost_at),
        "wasLostBefore": was_lost_before(review),
        "turnedAt": number_of(review.turning_point),
        "lostAt": number_of(review.lost_at),
        "scores": [score and round(100 * score) for score in review.scores],
    }


def _remark_data(remark: Remark, shape: Shape, rows_up: bool) -> dict[str, Any]:
    cell = remark.better
    better = place_name(shape, upside_down(shape, cell) if rows_up else cell) if cell else None
    is_opinion = remark.kind == "doubtful"
    return {
        "text": remark_text(remark, better),
        "better": remark.better,
        "line": remark.line,
        "basis": "proved" if remark.proved else "opinion" if is_opinion else "partly proved",
    }


@functools.cache
def template(package: str, name: str) -> "jinja2.Template":
    """The template in `package`'s folder. It can extend and include the files of this one."""
    import jinja2  # slow to load, and only pages need it

    folders = [jinja2.PackageLoader(one, ".") for one in (package, "tttcore.records._page")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(folders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(counted=counted, percent=percent, formatted=format)
    return environment.get_template(name)
