"""A game, and what is known of it besides its moves."""

import math
from collections.abc import Iterable, Mapping
from typing import Literal, get_args

import attrs

from tttcore._base.errors import RecordError, brief, check_type
from tttcore._base.frozen_map import FrozenMap, K
from tttcore._base.numbers import as_int, as_seconds
from tttcore._base.pickling import pickled_in
from tttcore._base.text import counted
from tttcore._model.board import Board
from tttcore._model.game import Game
from tttcore.rules import Outcome

Ending = Literal["line", "full", "time", "error", "resigned"]

# With these limits, whatever can be saved can be loaded.
_MAX_TEXT = 1_000_000
_MAX_TAGS = MAX_NOTES = 1000
_SEED_BITS = 1024


@pickled_in("tttcore.records")
@attrs.frozen(init=False, repr=False)
class Record:
    """A `game`, finished or not, between the players named `x` and `o`.

    `outcome` and `ending` follow from a finished board. A game decided on an unfinished one is
    given its `outcome`, and if known its `ending` ("time", "error" or "resigned") and a `reason`.
    `times` has the seconds that each move took, with None for one that is unknown, or is empty.
    `seed` is what the players' randomness started from. `comments` maps a move's number, from 1,
    to text; 0 stands for the whole game. `tags` is any other text to keep, by name. `notes` are
    warnings about the file that the game came from. `==` leaves out `times` and `notes`.

    >>> record = Record(Game(moves=[1, 4, 2, 5]), "Ann", "Bob").play(3)
    >>> record.outcome, record.ending
    (Outcome.X_WINS, 'line')
    """

    game: Game
    x: str
    o: str
    outcome: Outcome | None
    ending: Ending | None
    reason: str
    times: tuple[float | None, ...] = attrs.field(eq=False)
    seed: int | None
    comments: Mapping[int, str]
    tags: Mapping[str, str]
    notes: tuple[str, ...] = attrs.field(eq=False)

    def __init__(
        self,
        game: Game,
        x: str = "",
        o: str = "",
        *,
        outcome: Outcome | None = None,
        ending: Ending | None = None,
        reason: str = "",
        times: Iterable[float | None] = (),
        seed: int | None = None,
        comments: Mapping[int, str] | None = None,
        tags: Mapping[str, str] | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        check_type(game, Game, "a Game, such as Game(moves=[5, 1])")
        self.__attrs_init__(
            game,
            x,
            o,
            *_result(game.board, outcome, ending),
            reason,
            _times(times, len(game.moves)),
            _seed(seed),
            _comments(comments, len(game.moves)),
            FrozenMap(_mapping(tags, "tags")),
            (notes,) if isinstance(notes, str) else tuple(notes),
        )
        self._check_text()

    def play(self, cell: int, *, seconds: float | None = None) -> "Record":
        """The record after one more move, which took `seconds`. This one stays as it is."""
        times = self.times or (None,) * len(self.game.moves)
        return self._reopened(self.game.play(cell), (*times, seconds))

    def undo(self, plies: int = 1) -> "Record":
        """The record without its last `plies` moves, their times and comments, or its result."""
        game = self.game.undo(plies)
        return self._reopened(game, self.times[: len(game.moves)])

    def _reopened(self, game: Game, times: Iterable[float | None]) -> "Record":
        comments = {
            number: text for number, text in self.comments.items() if number <= len(game.moves)
        }
        return attrs.evolve(
            self, game=game, outcome=None, ending=None, reason="", times=times, comments=comments
        )

    def _check_text(self) -> None:
        texts = [self.x, self.o, self.reason, *self.notes, *self.comments.values()]
        texts += [*self.tags, *self.tags.values()]
        for text in texts:
            check_type(text, str, "text for a name, reason, comment, tag or note")
        if sum(map(len, texts)) > _MAX_TEXT:
            raise RecordError(f"a record holds at most {_MAX_TEXT:,} characters of text")
        if len(self.tags) > _MAX_TAGS or len(self.notes) > MAX_NOTES:
            raise RecordError(f"a record holds at most {_MAX_TAGS:,} tags and {MAX_NOTES:,} notes")

    def _repr_svg_(self) -> str:
        return self.game._repr_svg_()

    def __repr__(self) -> str:
        given = attrs.asdict(self, recurse=False)
        del given["game"]
        shown = [f"{name}={one!r}" for name, one in given.items() if one or one == 0]
        return f"Record({', '.join([repr(self.game), *shown])})"


def as_record(value: Record | Game) -> Record:
    if isinstance(value, Game):
        return Record(value)
    check_type(value, Record, "a Record or a Game")
    return value


def _result(
    board: Board, outcome: Outcome | None, ending: Ending | None
) -> tuple[Outcome | None, Ending | None]:
    if outcome is not None:
        check_type(outcome, Outcome, "an Outcome, such as Outcome.X_WINS")
    if ending is not None and ending not in get_args(Ending):
        raise RecordError(f"{brief(ending)} is no ending: use {', '.join(get_args(Ending))}")
    if board.outcome:
        shown: Ending = "line" if board.outcome.winner else "full"
        if outcome not in (None, board.outcome) or ending not in (None, shown):
            raise RecordError(
                f"the board gives the result '{board.outcome}' ({shown}), "
                f"not '{outcome or board.outcome}' ({ending or shown})"
            )
        return board.outcome, shown
    if ending in ("line", "full"):
        raise RecordError(f"the ending is {ending!r}, but the board is not finished")
    if ending and not outcome:
        raise RecordError(f"the ending {ending!r} needs an outcome, to say who won")
    return outcome, ending


def _times(times: Iterable[float | None], moves: int) -> tuple[float | None, ...]:
    try:
        seconds = tuple(map(as_seconds, times))
    except ValueError as error:
        raise RecordError(f"times: {error}") from None
    if math.inf in seconds:
        raise RecordError("times: a move cannot take for ever")
    if len(seconds) not in (0, moves):
        raise RecordError(
            f"{counted(len(seconds), 'time')} cannot go with {counted(moves, 'move')}"
        )
    return () if seconds.count(None) == len(seconds) else seconds


def _seed(seed: int | None) -> int | None:
    number = as_int(seed)
    if seed is not None and (number is None or number.bit_length() > _SEED_BITS):
        raise RecordError(f"a seed is a whole number of up to {_SEED_BITS} bits, not {brief(seed)}")
    return number


def _comments(comments: Mapping[int, str] | None, moves: int) -> Mapping[int, str]:
    numbered = {}
    for key, text in _mapping(comments, "comments").items():
        number = as_int(key)
        if number is None or not 0 <= number <= moves:
            raise RecordError(f"a comment is on move {brief(key)}, but there are {moves} moves")
        if text != "":
            numbered[number] = text
    return FrozenMap(dict(sorted(numbered.items())))


def _mapping(given: Mapping[K, str] | None, name: str) -> Mapping[K, str]:
    if given is None:
        return {}
    check_type(given, Mapping, f"a mapping for {name}")
    return given
