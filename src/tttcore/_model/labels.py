"""The names of a board's columns and rows, which turn a cell into text and back."""

from string import ascii_lowercase

import attrs

from tttcore._model.drawing import is_lettered, moves_are_columns
from tttcore.rules import Shape


@attrs.frozen
class Labels:
    """`columns` run from the left, and `rows` from the top."""

    shape: Shape
    columns: tuple[str, ...]
    rows: tuple[str, ...]

    @classmethod
    def of(cls, shape: Shape, *, rows_up: bool = False) -> "Labels":
        """Python's labels. `rows_up` counts from the bottom, if the board is drawn with edges."""
        rows = tuple(str(number) for number in range(1, shape.height + 1))
        is_up = rows_up and (is_lettered(shape) or moves_are_columns(shape))
        return cls(shape, tuple(ascii_lowercase[: shape.width]), rows[::-1] if is_up else rows)

    def point(self, cell: int) -> str:
        row, column = divmod(cell - 1, self.shape.width)
        return self.columns[column] + self.rows[row]

    def name(self, cell: int) -> str:
        """The move as a player types it: `5`, `h8`, or under gravity its column."""
        if moves_are_columns(self.shape):
            return str((cell - 1) % self.shape.width + 1)
        return self.point(cell) if is_lettered(self.shape) else str(cell)
