"""The neural network that values a position and its moves. It is updated move by move, as an NNUE.

    a free cell's features = the positive part of the sum of the rows for its four inputs
    totals                 = the sum of every free cell's features
    hidden                 = the positive part of a layer over the totals
    points                 = hidden . value weights
    a move's prior         = its cell's features . a layer over hidden

All of it is in whole numbers, so that every machine plays the same game. 1 stands as 32 in rows and
features, as 64 in the layers' weights, and as 512 in their inputs and outputs. Each loop over
`WIDTH` is written so that the C compiler turns it into vector instructions.
"""

from __future__ import annotations

from tttcore._base.intrinsics import as_shorts, bit, bit_count
from tttcore._base.memory import Memory
from tttcore._search.expert.weights import (
    FIRST_INPUT,
    HIDDEN_LAYER,
    PRIOR_LAYER,
    REACH,
    SPAN,
    VALUE_LAYER,
    WIDTH,
    rows_of_windows,
    weights_of,
)
from tttcore._search.pattern_state import PatternState
from tttcore._search.state import MOST_PLIES, PASS
from tttcore.rules._lanes import DIRECTIONS, FREE

POINTS_PER_LOGIT, PRIOR_PER_LOGIT = 256, 16
"""In the games that it learns from, adding so many points multiplies the odds of a win by e.

Likewise for a prior, and a move's chance to be the best. The shifts below convert to these units.
"""
_MOST = 32767  # that a short holds


class Network:
    """Judges `state` whenever `side` is to move. Call `load` after each `load` of the state.

    It catches up with the state's moves only when it is asked. A move writes the cells that it
    changes to new *slots*, so taking it back needs no arithmetic.
    """

    def __init__(self, state: PatternState, side: int) -> None:
        self._state, self._side, self._memory = state, side, Memory()
        self._has_windows = state.k == REACH + 1
        self._reach = REACH if self._has_windows else self._state.reach
        name = "five" if self._has_windows else "patterns"
        self._weights = as_shorts(weights_of(f"renju-{'xo'[side]}" if state.has_fouls else name))
        if self._has_windows:
            self._rows = as_shorts(rows_of_windows())
        self._marks = self._memory.masks(6 * (state.width + state.height))
        """As `Lanes.marks`, after the first `_ply` of `_moves`."""
        plies = state.size + MOST_PLIES
        self._moves, self._slots_used = self._memory.shorts(plies), self._memory.ints(plies)
        self._totals = self._memory.ints(WIDTH * plies)
        slots = state.size + plies * 2 * DIRECTIONS * self._reach
        self._sums = self._memory.shorts(WIDTH * slots)
        """By slot, the sum of a cell's rows."""
        self._slot_of = self._memory.ints(state.size)
        self._replaced = self._memory.ints(2 * slots)
        """By slot, its cell and the slot which that had before."""
        self._inputs, self._hidden = self._memory.shorts(WIDTH), self._memory.shorts(WIDTH)
        self._prior_weights = self._memory.shorts(WIDTH)

    def load(self) -> None:
        state = self._state
        self._ply, self._first_side, self._slots_used[0] = 0, state.side, state.size
        for at in range(6 * (state.width + state.height)):
            self._marks[at] = state.marks[at]
        for n in range(WIDTH):
            self._totals[n] = 0
        for cell in range(state.size):
            self._slot_of[cell], first = cell, WIDTH * cell
            for n in range(WIDTH):
                self._sums[first + n] = 0
            if state.cells[cell] == FREE:
                for at in range(DIRECTIONS * cell, DIRECTIONS * (cell + 1)):
                    lane = state.lane_of[at]
                    mine = self._marks[2 * lane + self._side]
                    theirs = self._marks[2 * lane + 1 - self._side]
                    row = self._row(mine, theirs, state.inside[lane], state.place_of[at])
                    for n in range(WIDTH):
                        self._sums[first + n] += self._weights[row + n]
                for n in range(WIDTH):
                    self._totals[n] += _positive(self._sums[first + n])

    def points(self) -> int:
        self._find_hidden()
        return _dot(self._hidden, self._weights, WIDTH * VALUE_LAYER) >> 7

    def prepare_priors(self) -> None:
        self._find_hidden()
        _layer(self._prior_weights, self._hidden, self._weights, WIDTH * PRIOR_LAYER, -_MOST)

    def prior(self, cell: int) -> int:
        """That of a free cell, in the position of the last `prepare_priors`."""
        sums, first, total = self._sums, WIDTH * self._slot_of[cell], 0
        for n in range(WIDTH):
            total += _positive(sums[first + n]) * self._prior_weights[n]
        return total >> 10

    def _find_hidden(self) -> None:
        same, moves, ply = 0, self._state.moves, self._state.ply
        while same < min(ply, self._ply) and self._moves[same] == moves[same]:
            same += 1
        while self._ply > same:
            self._undo()
        while self._ply < ply:
            self._play(moves[self._ply])
        totals, first, inputs = self._totals, WIDTH * ply, self._inputs
        for n in range(WIDTH):
            inputs[n] = min(totals[first + n], _MOST)
        _layer(self._hidden, inputs, self._weights, WIDTH * HIDDEN_LAYER, 0)

    def _play(self, cell: int) -> None:
        ply, reach = self._ply, self._reach
        slot, change = self._slots_used[ply], [0] * WIDTH
        if cell != PASS:
            first = WIDTH * self._slot_of[cell]
            is_mine = (self._first_side ^ (ply & 1)) == self._side
            for n in range(WIDTH):
                change[n] = -_positive(self._sums[first + n])
            for direction in range(DIRECTIONS):
                at, step = DIRECTIONS * cell + direction, self._state.steps[direction]
                lane, place = self._state.lane_of[at], self._state.place_of[at]
                mine = self._marks[2 * lane + self._side]
                theirs, inside = self._marks[2 * lane + 1 - self._side], self._state.inside[lane]
                new_mine, new_theirs = (
                    mine | is_mine * bit(place),
                    theirs | (not is_mine) * bit(place),
                )
                near = (inside ^ new_mine ^ new_theirs) >> place - reach & bit(2 * reach + 1) - 1
                while near:
                    distance = bit_count((near & -near) - 1) - reach
                    near &= near - 1
                    old = self._row(mine, theirs, inside, place + distance)
                    new = self._row(new_mine, new_theirs, inside, place + distance)
                    other = cell + distance * step
                    before, self._slot_of[other] = self._slot_of[other], slot
                    self._replaced[2 * slot], self._replaced[2 * slot + 1] = other, before
                    _swap_row(
                        self._sums,
                        WIDTH * slot,
                        self._sums,
                        WIDTH * before,
                        self._weights,
                        old,
                        new,
                        change,
                    )
                    slot += 1
            self._toggle(cell)
        totals, first = self._totals, WIDTH * ply
        for n in range(WIDTH):
            totals[first + WIDTH + n] = totals[first + n] + change[n]
        self._moves[ply], self._slots_used[ply + 1], self._ply = cell, slot, ply + 1

    def _undo(self) -> None:
        self._ply -= 1
        slot_of, replaced = self._slot_of, self._replaced
        for slot in range(self._slots_used[self._ply], self._slots_used[self._ply + 1]):
            slot_of[replaced[2 * slot]] = replaced[2 * slot + 1]
        if self._moves[self._ply] != PASS:
            self._toggle(self._moves[self._ply])

    def _toggle(self, cell: int) -> None:
        side = self._first_side ^ self._ply & 1
        for at in range(DIRECTIONS * cell, DIRECTIONS * (cell + 1)):
            self._marks[2 * self._state.lane_of[at] + side] ^= bit(self._state.place_of[at])

    def _row(self, mine: int, theirs: int, inside: int, place: int) -> int:
        """Where the row starts in `_weights`, for a free place in a lane with these marks."""
        if self._has_windows:
            start, span = place - REACH, bit(SPAN) - 1
            window = (mine | ~inside) >> start & span | ((theirs | ~inside) >> start & span) << SPAN
            return WIDTH * (FIRST_INPUT + self._rows[window])
        # These rules treat the two sides alike, so the mover can stand in for X.
        return WIDTH * (FIRST_INPUT + self._state.patterns_at(mine, theirs, inside, place))


def _positive(number: int) -> int:
    return number if number > 0 else 0


def _swap_row(
    sums: memoryview[int],
    to: int,
    old_sums: memoryview[int],
    start: int,
    weights: memoryview[int],
    old: int,
    new: int,
    change: list[int],
) -> None:
    """Copy a cell's sum with the `new` row in place of the `old`, and add up what that changes."""
    for n in range(WIDTH):
        before = old_sums[start + n]
        sums[to + n] = after = before - weights[old + n] + weights[new + n]
        change[n] += _positive(after) - _positive(before)


def _layer(
    outputs: memoryview[int], inputs: memoryview[int], weights: memoryview[int], at: int, least: int
) -> None:
    for n in range(WIDTH):
        total = (_dot(inputs, weights, at + WIDTH * n) >> 6) + 8 * weights[at + WIDTH * WIDTH + n]
        outputs[n] = min(max(total, least), _MOST)


def _dot(inputs: memoryview[int], weights: memoryview[int], at: int) -> int:
    total = 0
    for n in range(WIDTH):
        total += inputs[n] * weights[at + n]
    return total
