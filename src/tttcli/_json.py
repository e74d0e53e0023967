"""Library values as they appear in `--json` output. docs/json.md is the promise."""

from tttcli._review import Review
from tttcli._text import exact
from tttcore import Game, Mistake, Odds, Outcome


def outcome(value: Outcome) -> str:
    return value.name.lower()


def odds(value: Odds) -> dict[str, object]:
    return {
        "x": exact(value.x),
        "o": exact(value.o),
        "draw": exact(value.draw),
        "overlap": exact(value.overlap),
        "samples": value.samples,
        "margin": value.margin,
    }


def game(value: Game, review: Review) -> dict[str, object]:
    return {
        "start": str(value.start),
        "moves": value.moves,
        "board": str(value.board),
        "mistakes": None if review.unreviewed else [_mistake(one) for one in review.mistakes],
    }


def _mistake(value: Mistake) -> dict[str, object]:
    return {
        "number": value.number,
        "mark": str(value.board.turn),
        "board": str(value.board),
        "move": value.move,
        "better": value.better,
        "before": outcome(value.before),
        "after": outcome(value.after),
    }
