"""What a page's script is told about a game. The rules are applied here, never there."""

import functools
from typing import Any

from tttcore._analysis.postmortem import Postmortem, postmortem
from tttcore._analysis.remark import Remark, remark_text
from tttcore._model.game import Game
from tttcore.records._record import Record
from tttcore.rules import Shape
from tttcore.rules._shape import STANDARD

_ENDINGS = {"time": " on time", "error": " by forfeit", "resigned": " by resignation"}


def game_data(record: Record, review: Postmortem | None = None) -> dict[str, Any]:
    """Keys with nothing to say are left out, since a page may hold 10,000 games."""
    game, outcome = record.game, record.outcome
    shape, stones = game.start.shape, game.start.cells
    if review is None and shape == STANDARD:
        review = _instant_review(game)
    data = {
        "shape": [shape.width, shape.height, shape.k],
        "start": any(stones) and {cell: str(mark) for cell, mark in enumerate(stones, 1) if mark},
        "first": str(game.start.turn),
        "moves": game.moves,
        "X": record.x,
        "O": record.o,
        "winner": outcome and str(outcome.winner or "draw"),
        "result": outcome and f"{outcome}{_ENDINGS.get(record.ending or '', '')}",
        "lines": record.ending == "line"
        and [(one[0], one[-1]) for one in game.board.winning_lines],
        "reason": record.reason,
        "ms": [None if one is None else round(min(one, 1e9) * 1000) for one in record.times],
        "comments": dict(record.comments),
        "notes": record.notes,
        "tags": list(record.tags.items()),
        "review": review and _review_data(review),
    }
    return {key: value for key, value in data.items() if value}


@functools.lru_cache(maxsize=1024)
def _instant_review(game: Game) -> Postmortem:
    return postmortem(game, seconds=None)


def _review_data(review: Postmortem) -> dict[str, Any]:
    shape = review.game.start.shape
    return {
        "remarks": {remark.number: _remark_data(remark, shape) for remark in review.remarks},
        "unreviewed": review.unreviewed,
        "lostAt": review.lost_at and review.lost_at.number,
    }


def _remark_data(remark: Remark, shape: Shape) -> dict[str, Any]:
    # The page's board is labelled with points, even where the console's has numbers.
    better = shape.point(remark.better) if remark.better else None
    is_opinion = remark.kind == "doubtful"
    return {
        "text": remark_text(remark, better),
        "better": remark.better,
        "basis": "proved" if remark.proved else "opinion" if is_opinion else "partly proved",
    }
