"""Renju's forbidden points, put into the features so that the search need not know of them.

A point is forbidden by what crosses there, which no lane can tell alone. So the features get one
more part, the *allowed codes*: X's codes, with nothing on its forbidden points.
"""

import functools

from tttcore._base.limits import Limit
from tttcore._search.expert.codes import CODES, MAY_BE_FORBIDDEN, THREATS, Threat
from tttcore._search.expert.patterns import Overline, Pattern
from tttcore._search.expert.position import ONE_WIN, WINS, Encoder
from tttcore.rules._grid import Grid
from tttcore.rules._renju import Referee


class RenjuEncoder(Encoder):
    """Encodes renju positions in which X is side `x_side`."""

    def __init__(self, grid: Grid, x_side: int) -> None:
        super().__init__(grid.shape)
        self._referee, self._x_side = Referee(grid), x_side
        self.overlines[x_side] = Overline.FORBIDDEN
        self._plain_bytes = end = self.n_bytes
        self._plain = (1 << 8 * end) - 1
        codes_of = [slice(*cells.indices(end)) for cells in self.codes_of]
        self._x_codes, codes_of[x_side] = codes_of[x_side], slice(end, None)
        self.codes_of = codes_of[0], codes_of[1]
        self.n_bytes += self.size

    def features_of(self, marks: int, limit: Limit) -> int:
        return self._with_allowed_codes(marks, super().features_of(marks, limit))

    def play(self, marks: int, features: int, side: int, index: int) -> tuple[int, int]:
        """A forbidden move is a pass. A four that X may not block counts as two."""
        if side == self._x_side and self._is_forbidden(marks, features, index):
            return marks, features
        marks, features = super().play(marks, features & self._plain, side, index)
        block = (features & WINS) - ONE_WIN
        is_os_four = side != self._x_side and 0 <= block < ONE_WIN
        if is_os_four and self._is_forbidden(marks, features, block):
            features += ONE_WIN
        return marks, self._with_allowed_codes(marks, features)

    def _with_allowed_codes(self, marks: int, features: int) -> int:
        codes = bytearray(features.to_bytes(self._plain_bytes, "little")[self._x_codes])
        suspects, index = codes.translate(MAY_BE_FORBIDDEN), -1
        while (index := suspects.find(1, index + 1)) >= 0:
            if self._is_forbidden(marks, features, index):
                codes[index] = 0
            elif THREATS[codes[index]] == Threat.TWO_THREES:  # so one of them is no real three
                codes[index] = CODES[Pattern.OPEN_THREE]
        return features | int.from_bytes(codes, "little") << 8 * self._plain_bytes

    def _is_forbidden(self, marks: int, features: int, index: int) -> bool:
        if not MAY_BE_FORBIDDEN[features >> 8 * (self._x_codes.start + index) & 255]:
            return False
        of_side = marks & (1 << self.size) - 1, marks >> self.size
        return bool(self._referee.foul(of_side[self._x_side], of_side[1 - self._x_side], index))


renju_encoder_of = functools.lru_cache(maxsize=2)(RenjuEncoder)
