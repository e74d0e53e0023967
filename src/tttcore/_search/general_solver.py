"""Perfect play under any rule: alpha-beta with a null window, which asks the referee for moves.

It assumes only that a game ends with a line or with no move, and that marks stay where they are.
A position's *value* is 0 for a draw. For a win it is the number of cells that are free before the
last move, so that a sooner win is worth more, and for a loss it is minus that.

Under the exact and renju rules, `FoursSolver` also looks for a win by a run of fours (VCF). Every
reply in such a run is forced, so the proof holds even where an extra mark can hurt its owner.
"""

import itertools
from collections.abc import Iterator
from functools import partial

from tttcore._base.limits import Limit
from tttcore._search.endings import completing_cells, ending_cells, gaps_by_size
from tttcore._search.solver.budget import Budget
from tttcore.rules import Rule
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position

_ENTRY_BYTES = 400
_FIRST_TURN = 50  # nodes


class GeneralSolver:
    """A `solvers.Solver` that is right under every rule."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        self._grid = grid
        self._lines_win = referee_of(grid).line_result > 0
        self._budget = Budget(limit, _ENTRY_BYTES)
        self._table: dict[tuple[int, int], tuple[int, int, int]] = self._budget.new_table()
        """By position: a lower and an upper bound on its value, and a move for the lower."""
        self._lines_through = [len(lines) for lines in grid.lines_through]

    def solve(self, position: Position) -> tuple[int, int]:
        free, plies = position.free.bit_count(), 1
        while True:  # short wins and losses come first: on a large board only they can be proved
            win = max(free + 1 - plies, 1)
            if (move := self.reaching(position, win)) is not None:
                return 1, move
            if (move := self.reaching(position, 1 - win)) is None:
                return -1, self._longest_defence(position, -win)
            if win == 1:
                return 0, move
            plies += 1 if plies < 6 else plies

    def attempt(self, position: Position, nodes: float) -> tuple[int, int] | None:
        return self._budget.attempt(nodes, partial(self.solve, position))

    def proved_scores(self, position: Position) -> Iterator[tuple[int, int]]:
        rest = []
        for move in self._best_first(position, position.moves):
            if result := position.result_of(move):
                yield move, result
            else:
                rest.append(move)
        yield from self._budget.score_in_turns(
            rest, lambda move: self._score(position.play(move)), _FIRST_TURN, position.symmetries
        )

    def reaching(self, position: Position, target: int) -> int | None:
        """A move whose value is at least `target`, or None. The mover must have a move."""
        key, free = position[1:], position.free.bit_count()
        least, most, best = self._table.get(key, (-free - 1, free, 0))
        if target <= least:
            return best
        if target > most:
            return None
        self._budget.spend()
        found, moves = self._examine(position, target)
        for move in moves:  # any() would add a frame a ply, and overflow the stack on 25x25
            if self.reaching(position.play(move), 1 - target) is None:
                found = move
                break
        self._table[key] = (least, target - 1, best) if found is None else (target, most, found)
        return found

    def _examine(self, position: Position, target: int) -> tuple[int | None, list[int]]:
        """A move that reaches `target` with no search, or else the moves to search, best first."""
        grid, mine, theirs = position
        moves, free = position.moves, position.free.bit_count()
        if not moves:  # a draw; the 0 stands in for a move, and is never played
            return 0 if target <= 0 else None, []
        my_gaps = gaps_by_size(grid, mine, theirs)
        if ending := ending_cells(grid, mine, position.mark, my_gaps[1] & moves):
            if self._lines_win or target <= -free:
                return indexes(ending)[0], []
            moves ^= ending
        their_gaps = gaps_by_size(grid, theirs, mine)
        # The question is whether a side wins within `plies`. That takes a line, made by one side.
        plies = free + 1 - (target if target > 0 else 1 - target)
        is_my_line = (target > 0) == self._lines_win
        gaps, marks = (my_gaps, (plies + 1) // 2) if is_my_line else (their_gaps, plies // 2)
        if not any(gaps[: max(marks, 0) + 1]):
            return indexes(moves)[0] if moves and target <= 0 else None, []
        if is_my_line and target > 0 and not any(gaps[:marks]):
            moves &= gaps[marks]  # every remaining move is needed to fill the line
        moves = self._narrowed(position, moves, their_gaps[1], target)
        return None, self._ordered(moves, my_gaps, their_gaps)

    def _narrowed(self, position: Position, moves: int, their_gaps: int, target: int) -> int:
        """The `moves` worth trying, given the opponent's gaps of one cell. A rule may drop some."""
        return moves

    def _best_first(self, position: Position, moves: int) -> list[int]:
        grid, mine, theirs = position
        gaps = gaps_by_size(grid, mine, theirs), gaps_by_size(grid, theirs, mine)
        return self._ordered(moves, *gaps)

    def _ordered(self, moves: int, my_gaps: list[int], their_gaps: list[int]) -> list[int]:
        """Cells of small gaps and on many lines come first, or last if a line loses."""
        ordered = []
        gaps = itertools.chain(*zip(my_gaps, their_gaps, strict=True))
        for cells in (*(gaps if self._lines_win else my_gaps), moves):
            ordered += sorted(indexes(cells & moves), key=self._lines_through.__getitem__)[::-1]
            moves &= ~cells
        return ordered if self._lines_win else ordered[::-1]

    def _longest_defence(self, position: Position, most: int) -> int:
        """The best move of a position whose value is at most `most`."""
        moves = (self.reaching(position, target) for target in itertools.count(most, -1))
        return next(move for move in moves if move is not None)

    def _score(self, after: Position) -> int:
        """The score of the move that led to `after` without making a line."""
        if not after.moves or not (their_sign := self.solve(after)[0]):
            return 0
        free = after.free.bit_count()

        def ends_within(plies: int) -> bool:
            if their_sign > 0:
                return self.reaching(after, free + 1 - plies) is not None
            return self.reaching(after, plies - free) is None

        return -their_sign * (1 + next(filter(ends_within, itertools.count(1))))


class FoursSolver(GeneralSolver):
    """Lets the general search take turns with a search for either side's run of fours."""

    def __init__(self, grid: Grid, limit: Limit) -> None:
        super().__init__(grid, limit)
        self._without_run: dict[tuple[int, int], None] = self._budget.new_table()
        self._refuted: dict[tuple[int, int], int] = self._budget.new_table()
        """By position, the mask of the moves after which the opponent wins by fours."""

    def solve(self, position: Position) -> tuple[int, int]:
        searches = partial(super().solve, position), partial(self._solve_by_fours, position)
        nodes = _FIRST_TURN
        while True:
            for search in searches:
                if found := self._budget.attempt(nodes, search):
                    return found
            nodes *= 2

    def _solve_by_fours(self, position: Position) -> tuple[int, int] | None:
        if run := self.winning_run(position):
            return 1, run[0]
        refuted = self._refuted.get(position[1:], 0)
        for move in self._best_first(position, position.moves & ~refuted):
            after = position.play(move)
            if not after.moves or not self.winning_run(after):
                return None
            self._refuted[position[1:]] = refuted = refuted | 1 << move
        return -1, self._best_first(position, position.moves)[0]

    def winning_run(self, position: Position) -> list[int] | None:
        """The indexes of a win by fours, the mover's and the replies in turn, or None.

        The last one makes the line. The game must not be over.
        """
        grid, mine, theirs = position
        if (mine, theirs) in self._without_run:
            return None
        self._budget.spend()
        gaps = gaps_by_size(grid, mine, theirs)
        if wins := ending_cells(grid, mine, position.mark, gaps[1]):
            return indexes(wins)[:1]
        moves = gaps[2] and gaps[2] & position.moves
        if moves and (threats := _threats(position)):
            # Their four comes first, so the run goes on only if the block is a four too.
            moves &= threats if threats.bit_count() == 1 else 0
        blocked = []
        for move in indexes(moves):
            self._budget.spend()
            after = position.play(move)
            fives = _threats(after)
            if not fives or not (replies := after.moves):  # a side with no move has drawn
                continue
            reply = indexes(fives & replies or replies)[0]
            if left := fives & ~(1 << reply):  # there were two, or the block is forbidden
                return [move, reply, indexes(left)[0]]
            blocked.append((move, reply))
        for move, reply in blocked:
            if rest := self.winning_run(position.play(move).play(reply)):
                return [move, reply, *rest]
        self._without_run[mine, theirs] = None
        return None

    def _narrowed(self, position: Position, moves: int, their_gaps: int, target: int) -> int:
        """A four must be blocked, since no other move can keep its owner from completing it."""
        if target <= 1 - position.free.bit_count():  # even a loss in two plies is enough
            return moves
        threats = ending_cells(self._grid, position.theirs, position.mark.opponent, their_gaps)
        return moves & threats if threats else moves


def general_solver_for(grid: Grid, limit: Limit) -> GeneralSolver:
    """A `FoursSolver` under the exact and renju rules, and otherwise a `GeneralSolver`."""
    has_runs = grid.shape.rule in (Rule.EXACT, Rule.RENJU)
    return (FoursSolver if has_runs else GeneralSolver)(grid, limit)


def _threats(position: Position) -> int:
    """The cells with which the side that is not to move would win."""
    grid, mine, theirs = position
    return completing_cells(referee_of(grid), theirs, mine, position.mark.opponent)
