"""The frozen Board."""

import functools
import operator
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn, final

import attrs

from tttcore._base.errors import IllegalMoveError, InvalidBoardError, brief, check_type
from tttcore._base.json_form import as_json
from tttcore._base.numbers import as_int
from tttcore._base.pickling import PublicName
from tttcore._base.text import PrintsAsRepr
from tttcore._model import drawing, notation
from tttcore._model.labels import Labels, is_lettered, moves_are_columns
from tttcore.rules import Mark, Outcome, Rule, Shape
from tttcore.rules._freestyle import Cells, fast_forward, referee_of
from tttcore.rules._grid import Grid, cells_in, grid_of, transformed
from tttcore.rules._marks import win_for
from tttcore.rules._position import Position
from tttcore.rules._shape import STANDARD, check_shape, index_of

# Looking up an enum member is slow for the hot path.
_X, _O = Mark.X, Mark.O
_MARK_OF = {"2": _X, "1": _O}
_X_WINS, _O_WINS, _DRAW = Outcome.X_WINS, Outcome.O_WINS, Outcome.DRAW


class _PrivateSlots(PrintsAsRepr):
    """Slots that are not attrs fields, or `attrs.asdict` would walk the whole game tree."""

    __slots__ = ("_grid", "_successors")
    _grid: Grid
    _successors: "dict[int, Board]"


@final
@attrs.frozen(init=False, repr=False, match_args=False, getstate_setstate=False)
class Board(_PrivateSlots):
    """An immutable position that legal play can reach. `Board(shape)` is empty, 3x3 by default.

    `is_over` is true once a side has won or the board is full.

    >>> board = Board().play(5)
    >>> board.turn, board.at(5), board.is_over
    (Mark.O, Mark.X, False)
    """

    shape: Shape = attrs.field(hash=False)
    """The width, the height and the length of a winning line."""
    turn: Mark = attrs.field(eq=False)
    """The side to move; once the game is over, the side that would have been next."""
    legal_moves: tuple[int, ...] = attrs.field(eq=False)
    """The cells that the rule allows, ascending; none once the game is over."""
    outcome: Outcome | None = attrs.field(eq=False)
    """How the game ended, or None while it goes on."""
    is_over: bool = attrs.field(eq=False)
    _x: int
    _o: int

    def __new__(cls, shape: Shape = STANDARD) -> "Board":
        if shape is STANDARD:
            return EMPTY
        if referee_of(grid := grid_of(shape)).allows_all:
            return _make(grid, 0, 0, _X, None, tuple(range(1, grid.size + 1)))
        return _checked(grid, 0, 0)

    @classmethod
    def parse(cls, text: str, *, shape: Shape | None = None) -> "Board":
        """Read `text` such as `XO./..X/...`, then `:k` unless it is 3x3:3, and any `:rule`.

        Drawings, printed lists and most else that people paste are read too. What is unreadable,
        ambiguous or unreachable is an `InvalidBoardError`. With `shape`, no `:k` is needed and any
        other shape is refused.

        >>> Board.parse("1,0,0,0,-1,0,0,0,1")
        Board.parse('X../.O./..X')
        """
        if shape is not None:
            check_shape(shape)
        found, x, o = notation.from_text(text, shape)
        if shape not in (None, found):
            raise InvalidBoardError(f"the position is {found}, but the shape is {shape}")
        return _checked(grid_of(found), x, o)

    @classmethod
    def from_cells(
        cls,
        cells: Iterable[object],
        *,
        x: object = None,
        o: object = None,
        k: int | None = None,
        rule: Rule = Rule.FREESTYLE,
    ) -> "Board":
        """The position in `cells`: rows, or one flat square, as lists or arrays.

        X is `Mark.X`, "x" or 1, O is `Mark.O`, "o" or -1, and empty is None, 0, "", " " or ".".
        `x` and `o` name other values for the sides. `k` and `rule` are as in `Shape`.

        >>> Board.from_cells([[1, 0, 0], [0, 2, 0], [0, 0, 1]], x=1, o=2)
        Board.parse('X../.O./..X')
        """
        from tttcore._model.cells import from_cells

        size, x_cells, o_cells = from_cells(cells, x, o)
        shape = Shape(*size, rule=rule) if k is None else Shape(*size, k, rule=rule)
        return _checked(grid_of(shape), x_cells, o_cells)

    @classmethod
    def from_moves(cls, moves: Iterable[int], *, shape: Shape = STANDARD) -> "Board":
        """The position after `moves`, a list of cells, from the empty board of `shape`."""
        return replay(cls(shape), moves)

    @classmethod
    def from_base3(cls, number: int, *, shape: Shape = STANDARD) -> "Board":
        """The position on `shape` whose `base3` is `number`."""
        grid = grid_of(shape)
        return _checked(grid, *notation.from_base3(grid, number))

    def play(self, cell: int) -> "Board":
        """The position after the side to move takes `cell`. This board stays as it is.

        A cell that is taken or off the board, or a finished game, raises `IllegalMoveError`.

        >>> Board().play(5)
        Board.parse('.../.X./...')
        """
        if type(cell) is not int:  # True and 5.0 would find the entries of 1 and 5
            cell = self._legal(cell)
        if after := self._successors.get(cell):
            return after
        cells, grid = self.legal_moves, self._grid
        place = bisect_right(cells, cell) - 1
        if place < 0 or cells[place] != cell:
            self._legal(cell)  # raises, with the reason
        if grid.is_standard:
            return _link_successors(self)[cell]
        referee, turn, x, o, index = referee_of(grid), self.turn, self._x, self._o, cell - 1
        if turn is _X:
            own, other, waiter = (x := x | 1 << index), o, _O
        else:
            own, other, waiter = (o := o | 1 << index), x, _X
        may_be_line = (own & grid.around[index]).bit_count() >= grid.shape.k
        if may_be_line and (result := referee.result(own, turn, index)):
            return _make(grid, x, o, waiter, win_for(turn if result > 0 else waiter), ())
        cells = referee.cells_after(cells, place, other, own, waiter)
        return _make(grid, x, o, waiter, None if cells else _DRAW, cells)

    def landing(self, column: int) -> int:
        """Under gravity, the cell that a mark takes if it is dropped in `column`, from 1.

        >>> Board(Shape.parse("connect4")).landing(4)
        39
        """
        number, width = as_int(column), self.shape.width
        if self.shape.rule is not Rule.GRAVITY:
            raise InvalidBoardError(f"marks fall only under gravity, and this is {self.shape}")
        if number is None or not 1 <= number <= width:
            raise IllegalMoveError(f"{brief(column)} is not a column: they go from 1 to {width}")
        return _landing(self, number, Labels.of(self.shape))

    def parse_move(self, text: str) -> int:
        """The cell for one move as a player types it in `text`: `5`, `h8`, or a gravity column.

        Rows count from the top. A move that is unreadable or forbidden is an `IllegalMoveError`.

        >>> Board().parse_move("b2"), Board(Shape.parse("connect4")).parse_move("4")
        (5, 39)
        """
        check_type(text, str, "a move as a str, such as 'b2'")
        return read_move(self, text, Labels.of(self.shape))

    def move_name(self, cell: int) -> str:
        """The move in `cell` as a player types it, and as `parse_move` reads it.

        >>> Board(Shape.parse("gomoku")).move_name(113), Board().move_name(5)
        ('h8', '5')
        """
        return Labels.of(self.shape).name(index_of(cell, self._grid.size) + 1)

    def at(self, cell: int) -> Mark | None:
        """The mark in `cell`, or None if it is empty."""
        index = index_of(cell, self._grid.size)
        return Mark.X if self._x >> index & 1 else Mark.O if self._o >> index & 1 else None

    @property
    def cells(self) -> tuple[Mark | None, ...]:
        """The mark in each cell, or None, in reading order: `cells[cell - 1]` is `at(cell)`."""
        return tuple(map(_MARK_OF.get, notation.to_digits(self._grid, self._x, self._o)))

    @property
    def winning_lines(self) -> tuple[tuple[int, ...], ...]:
        """The lines that ended the game, which under misère are the loser's; one move can
        complete several."""
        if not self.is_over:
            return ()
        grid, _, last_movers = position_of(self)
        return tuple(map(cells_in, referee_of(grid).lines(last_movers, self.turn.opponent)))

    @property
    def base3(self) -> int:
        """The position as a number: X is 2, O is 1, empty is 0, and cell 1 is most significant."""
        return int(notation.to_digits(self._grid, self._x, self._o), 3)

    @property
    def labels(self) -> tuple[str, ...]:
        """The text of each cell, in reading order: its mark, or its number if it is empty."""
        return tuple(str(mark or cell) for cell, mark in enumerate(self.cells, start=1))

    def transformed(self, symmetry: Sequence[int]) -> "Board":
        """This position rotated or reflected by `symmetry`, one of `shape.symmetries`.

        >>> Board.parse("XO./.../...").transformed(Shape().symmetries[1])
        Board.parse('.OX/.../...')
        """
        grid, symmetries = self._grid, self.shape.symmetries
        if (cells := tuple(symmetry)) not in symmetries:
            raise InvalidBoardError(
                f"{brief(symmetry)} is no symmetry of {self.shape}: take one from shape.symmetries"
            )
        moved = grid.symmetries[symmetries.index(cells)]
        return _checked(grid, transformed(self._x, moved), transformed(self._o, moved))

    def canonical(self) -> "Board":
        """Of this position's rotations and reflections, the one with the smallest `base3`."""
        digits = notation.to_digits(self._grid, self._x, self._o)
        # The inverse of a symmetry is one too, so it makes no difference which way each is read.
        least = min("".join(operator.itemgetter(*one)(digits)) for one in self._grid.symmetries)
        return self if least == digits else _checked(self._grid, *notation.from_digits(least))

    def to_text(self, *, last_move: int | None = None) -> str:
        """The board drawn in ASCII, which `parse` reads back.

        Up to 5x5 it has numbered boxes. A larger one has dots and lettered edges, and shows the
        cell `last_move` as `(X)` and the rest of a winning line as `[X]`. Gravity and renju
        always have dots: the first with numbered columns, the second with `+` where X may not play.

        >>> print(Board.parse("X.O.../.X....:3").to_text(last_move=8))
             a  b  c  d  e  f
          1  X  .  O  .  .  .
          2  . (X) .  .  .  .
         3 in a row wins
        """
        last = None if last_move is None else index_of(last_move, self._grid.size) + 1
        marked = winning_cells(self), last, self.legal_moves
        return drawing.draw(Labels.of(self.shape), self.labels, *marked)

    def to_svg(
        self, *, notes: Mapping[int, str] | None = None, fills: Mapping[int, str] | None = None
    ) -> str:
        """The board as an SVG picture, with `notes` (text) and `fills` (CSS colours) by cell."""
        return picture(self, Labels.of(self.shape), notes or {}, fills or {})

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        return notation.to_text(self._grid, self._x, self._o)

    def __repr__(self) -> str:
        return f"Board.parse({str(self)!r})"

    def __reduce__(self) -> tuple[PublicName, tuple[str]]:
        return PublicName("tttcore:Board.parse"), (str(self),)

    def _legal(self, cell: int) -> int:
        """The cell as a plain int, or the reason why it cannot be played."""
        number = index_of(cell, self._grid.size) + 1
        if number not in self.legal_moves:
            _refuse(self, number, Labels.of(self.shape))
        return number


class _MutableBoard(Board):  # type: ignore[misc]
    """A board being built. Plain assignment is several times faster than `object.__setattr__`."""

    __slots__ = ()
    __setattr__, __delattr__ = object.__setattr__, object.__delattr__


_new = object.__new__


def _make(grid: Grid, x: int, o: int, turn: Mark, outcome: Outcome | None, free: Cells) -> Board:
    new: Any = _new(_MutableBoard)
    new.shape = grid.shape
    new.turn = turn
    new.legal_moves = free
    new.outcome = outcome
    new.is_over = outcome is not None
    new._x = x
    new._o = o
    new._grid = grid
    new._successors = {}
    new.__class__ = Board
    board: Board = new
    return _standard_boards.setdefault(x << 9 | o, board) if grid.is_standard else board


# The 5,478 standard boards are made once each and remember their successors, which turns
# `play` into one lookup. Other shapes have too many positions to keep. A key is X's nine bits,
# then O's.
_standard_boards: dict[int, Board] = {}
_O_KEY_BITS = (0, *(1 << index for index in range(9)))  # by cell
_X_KEY_BITS = tuple(bit << 9 for bit in _O_KEY_BITS)
_standard_cells = functools.cache(cells_in)


@functools.cache
def _has_standard_line(marks: int) -> bool:
    return any(marks & line == line for line in EMPTY._grid.lines)


def _link_successors(board: Board) -> dict[int, Board]:
    """Find or make all the successors of a standard board: together they cost far less."""
    successors, grid = board._successors, board._grid
    key, is_x = board._x << 9 | board._o, board.turn is _X
    bits, waiter = (_X_KEY_BITS, _O) if is_x else (_O_KEY_BITS, _X)
    for cell in board.legal_moves:
        if (after := _standard_boards.get(after_key := key | bits[cell])) is None:
            x, o = after_key >> 9, after_key & 511
            if _has_standard_line(x if is_x else o):
                after = _make(grid, x, o, waiter, _X_WINS if is_x else _O_WINS, ())
            else:
                free = _standard_cells(511 ^ x ^ o)
                after = _make(grid, x, o, waiter, None if free else _DRAW, free)
        successors[cell] = after
    return successors


def _checked(grid: Grid, x: int, o: int) -> Board:
    return _make(grid, x, o, _turn_after(x | o), *referee_of(grid).judge(x, o))


def _turn_after(marks: int) -> Mark:
    return _O if marks.bit_count() & 1 else _X


EMPTY = _checked(grid_of(STANDARD), 0, 0)


def position_of(board: Board) -> Position:
    check_board(board)
    if board.turn is Mark.X:
        return Position(board._grid, board._x, board._o)
    return Position(board._grid, board._o, board._x)


def winning_cells(board: Board) -> set[int]:
    return {cell for line in board.winning_lines for cell in line}


def read_move(board: Board, text: str, labels: Labels) -> int:
    """The legal cell that `text` names. An error names the move by the same `labels`."""
    if moves_are_columns(board.shape):
        return _landing(board, labels.column(text), labels)
    if (cell := labels.cell(text)) not in board.legal_moves:
        _refuse(board, cell, labels)
    return cell


def _landing(board: Board, column: int, labels: Labels) -> int:
    for cell in board.legal_moves:
        if (cell - column) % board.shape.width == 0:
            return cell
    why = "cannot be played: the game is over" if board.is_over else "is full"
    raise IllegalMoveError(f"{labels.place(column)} {why}")


def _refuse(board: Board, cell: int, labels: Labels) -> NoReturn:
    """Raise the reason why `cell` is not among the legal moves."""
    shape, point = board.shape, labels.point(cell)
    name = f"cell {cell} ({point})" if is_lettered(shape) else f"cell {cell}"
    if board.is_over:
        raise IllegalMoveError(f"{name} cannot be played: the game is over")
    if not board.at(cell):
        grid, own, other = position_of(board)
        why = referee_of(grid).why_illegal(own, other, board.turn, cell - 1)
        raise IllegalMoveError(f"{f'cell {cell}' if moves_are_columns(shape) else point} {why}")
    if moves_are_columns(shape):
        _landing(board, (cell - 1) % shape.width + 1, labels)  # raises if the column is full
    raise IllegalMoveError(f"{name} is already taken by {board.at(cell)}")


def picture(
    board: Board,
    labels: Labels,
    notes: Mapping[int, str],
    fills: Mapping[int, str],
    moves: Sequence[int] = (),
) -> str:
    from tttcore._model import svg  # not needed at start-up

    marked = winning_cells(board), board.legal_moves
    return svg.draw(labels, board.labels, *marked, notes, fills, moves)


def check_board(board: object) -> None:
    check_type(board, Board, "a Board, such as Board.parse(text)")


def check_unfinished(board: Board) -> None:
    check_board(board)
    if board.is_over:
        raise IllegalMoveError(f"there is no move to choose on {board}: the game is over")


def replay(board: Board, moves: Iterable[int]) -> Board:
    """The position after `moves`. An illegal one is named by its place in the list."""
    done, grid = 0, board._grid
    is_open = not (grid.is_standard or board.is_over) and referee_of(grid).allows_all
    if is_open and (moves := tuple(moves)):
        x, o, free = fast_forward(referee_of(grid), board._x, board._o, board.legal_moves, moves)
        done = len(board.legal_moves) - len(free)
        board, moves = _make(grid, x, o, _turn_after(x | o), None, free), moves[done:]
    for number, move in enumerate(moves, start=done + 1):
        try:
            board = board.play(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}: {error}") from None
    return board


as_json.register(Board, str)
