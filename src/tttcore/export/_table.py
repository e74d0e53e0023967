"""The PolicyTable: a strategy reduced to one move for each position that it can then meet."""

import functools
import operator
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import final

import attrs

from tttcore._base import files, formats
from tttcore._base.errors import TableError, TTTError, brief
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.json_form import as_json
from tttcore._base.numbers import as_seed
from tttcore._base.pickling import pickled_in
from tttcore._judging.walk import AnswerCache, every_move, walk
from tttcore._model.board import Board
from tttcore._players.connection import Weights
from tttcore._players.context import Context
from tttcore._players.faults import Fault, Kind
from tttcore._players.plugin_function import check_support, why_bad_name
from tttcore._players.strategy import (
    LocalConnection,
    Source,
    Strategy,
    check_is_strategy,
    with_source,
)
from tttcore.export import _document, _piet, _source
from tttcore.export._document import Contents
from tttcore.rules import Mark, Shape
from tttcore.rules._marks import check_mark
from tttcore.rules._shape import STANDARD

MAX_BYTES = 16 * 2**20
_READERS = {"yaml": _document.from_yaml, "json": _document.from_json}
_TEXT_WRITERS = {
    "yaml": _document.to_yaml,
    "json": _document.to_json,
    "python": _source.to_python,
    "c": _source.to_c,
}


def _in_order(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    marks = list(marks)
    for mark in marks:
        check_mark(mark)
    return tuple(mark for mark in Mark if mark in marks)


def _ascending(moves: Mapping[int, int]) -> Mapping[int, int]:
    return FrozenMap(dict(sorted(moves.items())))


@final
@pickled_in("tttcore.export")
@attrs.frozen(kw_only=True)
class PolicyTable:
    """The `moves`, by base-3 position, of the named `strategy` playing `marks` on `shape`."""

    shape: Shape
    strategy: str
    marks: tuple[Mark, ...] = attrs.field(converter=_in_order)
    moves: Mapping[int, int] = attrs.field(converter=_ascending, repr=lambda m: f"<{len(m)}>")

    def __attrs_post_init__(self) -> None:
        if why := why_bad_name(self.strategy):
            raise TableError(f"strategy: {why}")
        if not self.marks:
            raise TableError("marks is empty: a table plays X, O or both")
        for number, move in self.moves.items():
            try:
                board = Board.from_base3(number, shape=self.shape)
                board.play(move)
            except TTTError as error:
                raise TableError(f"entry {brief(number)}: {error}") from None
            if board.turn not in self.marks:
                sides = self._contents.sides
                raise TableError(
                    f"entry {number}: {board.turn} is to move, but the table plays {sides}"
                )

    @classmethod
    def build(
        cls,
        strategy: Strategy,
        *,
        shape: Shape = STANDARD,
        mark: Mark | None = None,
        seed: int | None = None,
    ) -> "PolicyTable":
        """Freeze `strategy` on `shape`, playing `mark` or both sides.

        Of several moves it keeps the heaviest, and the lowest among equals; with `seed`, a random
        one. A sampled strategy is frozen by the seed, 0 by default.
        """
        marks = _in_order(Mark if mark is None else [mark])
        try:
            moves = _freeze(strategy, shape, marks, as_seed(seed))
        except Fault as fault:
            raise fault.as_error() from fault.__cause__
        return cls(shape=shape, strategy=strategy.name, marks=marks, moves=moves)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "PolicyTable":
        """Read a `.yaml`, `.yml` or `.json` table. Raises `TableError` for any fault in it."""
        try:
            if (found := formats.format_of(path, "table", reading=True)) is None:
                endings = formats.endings("table", reading=True)
                raise TableError(f"a saved table ends in one of {endings}")
            # Everything that matters is ASCII, so a comment in a legacy encoding can do no harm.
            text = files.decode(files.read_bytes(path, MAX_BYTES))
            return cls(**_READERS[found.name](text)._asdict())
        except (TTTError, OSError) as error:
            raise TableError(f"{path}: {files.reason(error)}") from error

    @classmethod
    def of(cls, strategy: Strategy) -> "PolicyTable | None":
        """The table that `strategy` plays from, or None if it is not made from one."""
        return strategy._source.table if isinstance(strategy._source, _TableSource) else None

    def save(self, path: str | os.PathLike[str], *, codel_size: int = 1) -> None:
        """Write the format that the ending names: `.yaml`, `.yml`, `.json`, `.py`, `.c` or `.png`.

        It replaces only an earlier export, and if it fails, that stays as it was. `codel_size`
        enlarges a picture.
        """
        try:
            if (found := formats.format_of(path, "table")) is None:
                raise TableError(f"the file must end in one of {formats.endings('table')}")
            formats.check_replaceable(path, "table")
            if found.name == "piet":
                self._check_complete()
                data = _piet.to_png(self._contents, codel_size)
            elif codel_size != 1:
                raise TableError("a codel size applies only to a .png picture")
            else:
                data = _TEXT_WRITERS[found.name](self._contents).encode()
            if found.is_readable and len(data) > MAX_BYTES:
                raise TableError(f"a table may be at most {MAX_BYTES // 2**20} MiB")
            files.write(path, data)
        except (TableError, OSError) as error:
            raise TableError(f"{path}: {files.reason(error)}") from error

    def as_strategy(self, *, name: str | None = None) -> Strategy:
        """An exact strategy that plays these moves, and raises `PluginError` where it has none.

        It is called `name`, or else after the strategy that was frozen.
        """
        strategy = Strategy.exact(
            self._accepted_moves,
            name=self.strategy if name is None else name,
            summary=f"A table of {self.strategy} as {self._contents.sides} on {self.shape}",
            supports=functools.partial(operator.eq, self.shape),
            rules=[self.shape.rule],
        )
        return with_source(strategy, _TableSource(table=self))

    @property
    def _contents(self) -> Contents:
        return Contents(self.shape, self.strategy, self.marks, self.moves)

    def _accepted_moves(self, board: Board) -> list[int]:
        if board.turn not in self.marks:
            why = f"the table plays only {self._contents.sides}, not {board.turn}"
            raise Fault(why, Kind.NO_ENTRY)
        if (number := board.base3) not in self.moves:
            raise Fault(f"the table has no entry for this position, {number}", Kind.NO_ENTRY)
        return [self.moves[number]]

    def _check_complete(self) -> None:
        """A picture cannot say "no entry", so it needs every position that it can meet."""

        def entry(board: Board) -> int:
            if board.base3 not in self.moves:
                raise TableError(f"the table has no entry for {board}, {board.base3}")
            return self.moves[board.base3]

        for mark in self.marks:
            _moves_met(entry, self.shape, mark)


@attrs.frozen(kw_only=True, eq=False)
class _TableSource(Source):
    table: PolicyTable


as_json.register(PolicyTable, lambda table: _document.as_document(table._contents))


def _freeze(
    strategy: Strategy, shape: Shape, marks: Sequence[Mark], seed: int | None
) -> dict[int, int]:
    """The strategy's move by base-3 position: its likeliest, or one drawn with `seed`."""
    check_is_strategy(strategy)
    check_support(strategy, shape)
    answers = AnswerCache(LocalConnection(strategy, shape))

    def pick(board: Board) -> int:
        if strategy.is_exact:
            weights = answers(board)
            if seed is None:
                return max(weights, key=weights.__getitem__)  # the first of equals is the lowest
        # A stream for each position, so that a one-sided table agrees with the two-sided one.
        stream = random.Random(f"{seed or 0} {board.base3}").getrandbits(64)
        return strategy.choose(board, Context(seed=stream))

    moves: dict[int, int] = {}
    for mark in reversed(marks):  # O meets more positions, so any refusal comes sooner
        moves |= _moves_met(pick, shape, mark)
    answers.check()
    return moves


def _moves_met(pick: Callable[[Board], int], shape: Shape, mark: Mark) -> dict[int, int]:
    """The moves that `pick` makes as `mark`, against every possible reply."""
    moves = {}

    def continuations(board: Board) -> Weights:
        if board.turn is not mark:
            return every_move(board)
        move = moves[board.base3] = pick(board)
        return {move: 1}

    for _ in walk(Board(shape), continuations):
        pass
    return moves
