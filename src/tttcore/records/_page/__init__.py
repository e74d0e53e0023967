"""Games as one HTML file that needs no network. The tournament's page is built on this too."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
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
from tttcore._model.drawing import rule_note
from tttcore._model.game import Game
from tttcore._model.labels import Labels, moves_are_columns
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
# No shell of Unix or Windows gives these a meaning: as they are, and between double quotes.
_BARE_WORD = re.compile(r"[\w.:/-]+")
_QUOTABLE_WORD = re.compile(r"(?:[\w.:/ ,=+@#&'()-]|\\\w)+")


def replay(
    records: Iterable[Record], postmortems: Iterable[Postmortem | None] | None
) -> Iterator[str]:
    """The replay page, in pieces."""
    games = map(game_data, records) if postmortems is None else _reviewed(records, postmortems)
    return template(__name__, "replay.html").generate(games=games)


def review_page(
    record: Record,
    review: Postmortem,
    *,
    labels: Labels,
    number: int = 1,
    command: Sequence[str] | None = None,
) -> str:
    """The replay page of game `number` of a file.

    `command` has the words of a command that analyses that game. The page adds `--at N` to it, and
    `--moves` for a position on one of a remark's lines. If it is missing, has `--moves` already, or
    is not safe to paste, the page offers a command that gives every move.
    """
    game = game_data(record, review, labels) | {
        "number": number,
        "gameCommand": _portable_command(command),
    }
    return template(__name__, "replay.html").render(games=[game], title=f"Review of game {number}")


def _portable_command(words: Sequence[str] | None) -> str | None:
    """The command as every shell reads it, or None if the page cannot use it."""
    if not words or "--moves" in words or not all(map(_QUOTABLE_WORD.fullmatch, words)):
        return None
    return " ".join(word if _BARE_WORD.fullmatch(word) else f'"{word}"' for word in words)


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
    record: Record, review: Postmortem | None = None, labels: Labels | None = None
) -> dict[str, Any]:
    """A game's data for the page's script. Empty keys are omitted: a page may hold 10,000 games."""
    game, outcome = record.game, record.outcome
    shape, stones = game.start.shape, game.start.cells
    usual_labels = Labels.of(shape, rows_up=True)
    labels, by_column = labels or usual_labels, moves_are_columns(shape)
    opens_at = review and _losers_move(review.turning_point, outcome)
    if review is None and shape == STANDARD:
        review = _instant_review(game)
    winner = outcome.winner if outcome and record.ending in ("time", "error") else None
    reason = record.reason
    if winner:
        name = record.x if winner is Mark.O else record.o
        lead = f"{name} ({winner.opponent})" if name else winner.opponent
        reason = f"{lead} forfeited: {reason}" if reason else f"{lead} forfeited"
    data = {
        **_play_data(game),
        "shape": [shape.width, shape.height, shape.k],
        "rule": rule_text(shape),
        "byColumn": by_column,
        "columns": labels.headings,
        "pattern": labels.pattern,
        "rows": not by_column and labels.rows,
        "startCommand": f"tttcli analyze {game.start if any(stones) else f'--shape {shape}'}",
        # A command would read the names of other labels as other points.
        "commandUsesCells": labels != usual_labels,
        "start": any(stones) and {cell: str(mark) for cell, mark in enumerate(stones, 1) if mark},
        "first": str(game.start.turn),
        "X": record.x,
        "O": record.o,
        "winner": outcome and str(outcome.winner or "draw"),
        "result": outcome and f"{outcome}{_ENDINGS.get(record.ending or '', '')}",
        "isForfeit": bool(winner),
        "reason": reason,
        "ms": [None if one is None else round(min(one, 1e9) * 1000) for one in record.times],
        "comments": dict(record.comments),
        "notes": record.notes,
        "tags": _tags(record),
        "review": review and _review_data(review, outcome, labels),
        "opensAt": opens_at,
    }
    return {key: value for key, value in data.items() if value}


def _play_data(game: Game) -> dict[str, Any]:
    """The moves, and what the rules say of them, since the page's script knows no rules."""
    board, rule = game.board, game.start.shape.rule
    lines = [(one[0], one[-1]) for one in board.winning_lines]
    return {
        "moves": game.moves,
        "forbidden": None if rule in (Rule.FREESTYLE, Rule.GRAVITY) else _forbidden(game) or None,
        "lines": lines or None,
        "linesLose": bool(lines) and board.outcome is win_for(board.turn),
    }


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


def _losers_move(remark: Remark | None, outcome: Outcome | None) -> int | None:
    # A side that was lost on the board may still have won, by a forfeit or a resignation.
    return remark.number if remark and outcome in (None, win_for(remark.mark.opponent)) else None


def _review_data(review: Postmortem, outcome: Outcome | None, labels: Labels) -> dict[str, Any]:
    return {
        "remarks": {one.number: _remark_data(one, review.game, labels) for one in review.remarks},
        "unreviewed": review.unreviewed,
        "wasAlwaysLost": bool(review.game.board.winning_lines)
        and not (review.unreviewed or review.turning_point or review.lost_at),
        "wasLostBefore": was_lost_before(review),
        "turnedAt": _losers_move(review.turning_point, outcome),
        "lostAt": _losers_move(review.lost_at, outcome),
        "scores": [score and round(100 * score) for score in review.scores],
    }


def _remark_data(remark: Remark, game: Game, labels: Labels) -> dict[str, Any]:
    def line(fork: int, moves: tuple[int, ...], proof: Outcome | None) -> dict[str, Any]:
        """The game that leaves this one after `fork` moves."""
        other = Game(game.start, game.moves[:fork] + moves)
        result = str(other.board.outcome or "")
        basis = "proved" if proof else "opinion"
        return {**_play_data(other), "fork": fork, "result": result, "basis": basis}

    number, better = remark.number, remark.better
    is_opinion = remark.kind == "doubtful"
    return {
        "text": remark_text(remark, labels.place(better) if better else None),
        "basis": "proved" if remark.proved else "opinion" if is_opinion else "partly proved",
        "better": better and line(number - 1, (better, *remark.better_line), remark.before),
        "punishing": line(number, remark.line, remark.after) if remark.line else None,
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
