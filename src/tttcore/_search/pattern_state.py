"""A state that keeps the patterns of every free cell up to date, for rules in which a line wins."""

import functools

from tttcore._base.intrinsics import as_bytes, bit, bit_count, copy_within
from tttcore._search.patterns import (
    CODES,
    FORBIDDEN_OVERLINE,
    FOUR,
    FOUR_AND_MORE,
    NO_THREAT,
    NOTHING,
    ONE,
    ONE_FOUR,
    OPEN_THREE,
    THREATS,
    THREE,
    TWO,
    TWO_FOURS,
    TWO_THREES,
    WIN,
)
from tttcore._search.state import MOST_PLIES, NO_MOVE, PASS, State
from tttcore.rules._lanes import DIRECTIONS, FREE, OVERLINE, O, X
from tttcore.rules._position import Position
from tttcore.rules._rule import Rule
from tttcore.rules._shape import Shape

PATTERN_RULES = Rule.FREESTYLE, Rule.EXACT, Rule.RENJU
TWO_WINS = -2
_MOST_K_REMEMBERED = 5  # the surroundings of a longer line are too many for a table

# `counts` has eight places for X's threats, eight for O's, and then these.
_WIN_COUNT, _WIN_CELLS, _IS_CORRECTED, _COUNTS = 16, 17, 18, 24


@functools.cache
def _remembered_patterns(k: int, rule: Rule, bits: int) -> bytearray:
    """Threads share it, since they would all write the same values."""
    return bytearray(1 << bits)


class PatternState(State):
    """`codes[2 * cell + side]` is the side's code on a cell, or 0 if the cell is taken.

    Under renju, X's code is 0 on a forbidden point too, and a move there is a pass.
    """

    def __init__(self, shape: Shape) -> None:
        State.__init__(self, shape)
        self.reach = self.k - 1 if self.longest[X] > self.k else self.k
        """How far a mark can change a pattern. One just past a line matters if it spoils that."""
        bits = 4 * self.reach if self.k <= _MOST_K_REMEMBERED else 0
        self._remembered = as_bytes(_remembered_patterns(self.k, shape.rule, bits))
        # These arrays have the present values, and then two saved copies for each ply.
        copies = 3 + 2 * (self.size + MOST_PLIES)
        self.codes = self.memory.bytes(copies * 2 * self.size)
        self.counts = self.memory.shorts(copies * _COUNTS)
        self._code_of, self._threat_of = as_bytes(CODES), as_bytes(THREATS)

    def threat_at(self, side: int, cell: int) -> int:
        return self._threat_of[self.codes[2 * cell + side]]

    def threats(self, side: int, threat: int) -> int:
        """On how many cells the side has this threat."""
        return self.counts[8 * side + threat]

    def block(self) -> int:
        """The cell on which a side would complete a line: NO_MOVE if none, and TWO_WINS if more.

        A four of O's that X may not block counts as two.
        """
        wins = self.counts[_WIN_COUNT]
        return NO_MOVE if not wins else self.counts[_WIN_CELLS] if wins == 1 else TWO_WINS

    def load(self, position: Position) -> None:
        State.load(self, position)
        for at in range(_COUNTS):
            self.counts[at] = 0
        for cell in range(self.size):
            self.codes[2 * cell + X] = self.codes[2 * cell + O] = 0
            for at in range(DIRECTIONS * cell, DIRECTIONS * (cell + 1)):
                lane, place = self.lane_of[at], self.place_of[at]
                if self.cells[cell] == FREE:
                    x, o = self.marks[2 * lane + X], self.marks[2 * lane + O]
                    self._change(cell, 0, self.patterns_at(x, o, self.inside[lane], place))
        if self.has_fouls:
            self._correct_x_codes()

    def play(self, cell: int) -> None:
        side = self.side
        self._copy(2 * self.ply + 1, 0)
        if self.counts[_IS_CORRECTED]:
            self._copy(0, 2 * self.ply + 2)
        if self.has_fouls and side == X and cell != PASS and self._is_forbidden(cell):
            cell = PASS
        if cell != PASS:
            self._add_mark(side, cell)
        State.play(self, cell)
        if self.has_fouls:
            if side == O and self.block() >= 0 and self._is_forbidden(self.block()):
                self.counts[_WIN_COUNT] += 1
            self._correct_x_codes()

    def undo(self) -> None:
        State.undo(self)
        self._copy(0, 2 * self.ply + 1)

    def _copy(self, to: int, source: int) -> None:
        copy_within(self.codes, to * 2 * self.size, source * 2 * self.size, 2 * self.size)
        copy_within(self.counts, to * _COUNTS, source * _COUNTS, _COUNTS)

    def _add_mark(self, side: int, cell: int) -> None:
        """Change the patterns for a mark that is about to be placed."""
        reach = self.reach
        for direction in range(DIRECTIONS):
            at = DIRECTIONS * cell + direction
            lane, place, step = self.lane_of[at], self.place_of[at], self.steps[direction]
            x, o, inside = self.marks[2 * lane + X], self.marks[2 * lane + O], self.inside[lane]
            self._change(cell, self.patterns_at(x, o, inside, place), 0)
            new_x, new_o = x | bit(place) if side == X else x, o | bit(place) if side == O else o
            near = (inside ^ new_x ^ new_o) >> place - reach & bit(2 * reach + 1) - 1
            while near:
                other = place - reach + bit_count((near & -near) - 1)
                near &= near - 1
                old = self.patterns_at(x, o, inside, other)
                new = self.patterns_at(new_x, new_o, inside, other)
                self._change(cell + (other - place) * step, old, new)

    def _change(self, cell: int, old: int, new: int) -> None:
        """Replace both sides' patterns on a cell, in one direction."""
        self._change_pattern(X, cell, old & 15, new & 15)
        self._change_pattern(O, cell, old >> 4, new >> 4)

    def _change_pattern(self, side: int, cell: int, old: int, new: int) -> None:
        if (new == WIN) != (old == WIN):
            self.counts[_WIN_COUNT] += 1 if new == WIN else -1
            self.counts[_WIN_CELLS] ^= cell  # so if there is only one, this is it
        code = self.codes[2 * cell + side] + self._code_of[new] - self._code_of[old]
        self._set_code(side, cell, code)

    def _set_code(self, side: int, cell: int, code: int) -> None:
        old, new = self.threat_at(side, cell), self._threat_of[code]
        self.codes[2 * cell + side] = code
        if old != new:
            self.counts[8 * side + old] -= 1
            self.counts[8 * side + new] += 1

    def _is_forbidden(self, cell: int) -> bool:
        """It needs X's codes as its patterns give them, before `_correct_x_codes`."""
        threat = self.threat_at(X, cell)
        return threat not in (NO_THREAT, ONE_FOUR) and self.foul(cell) >= OVERLINE

    def _correct_x_codes(self) -> None:
        """Clear X's code on forbidden points. Where two threes are legal, only one is real."""
        left = self.threats(X, TWO_THREES) + self.threats(X, FOUR_AND_MORE)
        left += self.threats(X, TWO_FOURS)
        cell = -1
        while left:
            cell += 1
            threat = self.threat_at(X, cell)
            if threat in (NO_THREAT, ONE_FOUR):
                continue
            left -= 1
            is_foul = self.foul(cell) >= OVERLINE
            if is_foul or threat == TWO_THREES:
                if not self.counts[_IS_CORRECTED]:
                    self._copy(2 * self.ply + 2, 0)
                self.counts[_IS_CORRECTED] = True
                self._set_code(X, cell, 0 if is_foul else self._code_of[OPEN_THREE])

    def patterns_at(self, x: int, o: int, inside: int, place: int) -> int:
        """For a free place in a lane with these marks, X's pattern plus 16 times O's."""
        if self.k > _MOST_K_REMEMBERED:
            return self._work_out(x, o, inside, place)
        at = self._around(x | ~inside, place) | self._around(o | ~inside, place) << 2 * self.reach
        if not self._remembered[at]:
            self._remembered[at] = 1 + self._work_out(x, o, inside, place)
        return self._remembered[at] - 1

    def _around(self, marks: int, place: int) -> int:
        """The bits within reach on each side of the place, without its own."""
        half = bit(self.reach) - 1
        return marks >> place - self.reach & half | (marks >> place + 1 & half) << self.reach

    def _work_out(self, x: int, o: int, inside: int, place: int) -> int:
        return self._pattern(X, x, inside ^ o, place) | self._pattern(O, o, inside ^ x, place) << 4

    def _pattern(self, side: int, own: int, room: int, place: int) -> int:
        """The side's pattern, from the free cells (the *gap*) of each line through the place."""
        k, line = self.k, bit(self.k) - 1
        fewest, ways, last_gap = k + 1, 0, 0
        for start in range(place - k + 1, place + 1):
            if room >> start & line != line:
                continue
            gap = line << start & ~own
            if self.longest[side] == k and own >> start - 1 & bit(k + 1) + 1:  # it is too long
                if self.has_fouls and bit_count(gap) == 1:
                    return FORBIDDEN_OVERLINE
            elif bit_count(gap) < fewest:
                fewest, ways, last_gap = bit_count(gap), 0, gap
            elif bit_count(gap) == fewest:
                # Two lines whose gaps differ in only one cell can become an open four.
                ways += bit_count(gap ^ last_gap) == 2
                last_gap = gap
        if fewest > k:
            return NOTHING
        if fewest <= 2:
            return WIN if fewest == 1 else FOUR + min(ways, 1)
        return (THREE if fewest == 3 else TWO if fewest == 4 and k > 4 else ONE) + min(ways, 2)
