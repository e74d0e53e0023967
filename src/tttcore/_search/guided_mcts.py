"""The tree search of the `mcts` strategy, guided by the open lines where the rule suits that.

A random game says little in a game of threats. So a leaf is proved by fours if it can be, and
otherwise valued by the two sides' open lines. Its moves are the cells of the greatest weight.
"""

from functools import partial
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.line_weights import LineWeights
from tttcore._search.mcts import DRAWN, LOST, WON, TreeSearch
from tttcore._search.move_lists import MoveLists
from tttcore._search.pattern_state import PATTERN_RULES, TWO_WINS, PatternState
from tttcore._search.state import NO_MOVE, state_of
from tttcore._search.threats import Fours
from tttcore.rules._position import Position

_MOVES_PER_NODE = 10
_INITIATIVE = 1.3  # the mover's lines count this many times as much as the opponent's
_HALF_WON = 200  # the lead in line weight that is valued at 0.5
_ROOT_VCF_NODES = 2000
_LEAF_FOURS = 4


def tree_search(
    position: Position, rng: Random, limit: Limit, simulations: int | None, moves: list[int]
) -> TreeSearch:
    """A search of the kind that suits the rule, after it has run. A guided one tries all moves."""
    if position.grid.shape.rule in PATTERN_RULES:
        search: TreeSearch = GuidedSearch(position, rng, limit, simulations)
    else:
        search = TreeSearch(state_of(position), rng, limit, simulations)
    search.run(moves)
    return search


class GuidedSearch(TreeSearch):
    def __init__(
        self, position: Position, rng: Random, limit: Limit, simulations: int | None
    ) -> None:
        self._patterns, budget = PatternState(position.grid.shape), Budget(Limit())
        self._run = budget.attempt(
            _ROOT_VCF_NODES, partial(Fours(self._patterns, budget).find, position)
        )
        self._patterns.load(position)
        TreeSearch.__init__(self, self._patterns, rng, limit, simulations)
        self._fours, self._lines = Fours(self._patterns, self.budget), LineWeights(self.state)
        self._list = MoveLists(1, self.state.size)

    def start(self, moves: list[int]) -> None:
        """A win, a run of fours or a block is played with no search."""
        urgent = self._run[0] if self._run else self.state.winning_cell(1 - self.state.side)
        self._lines.weigh()
        if urgent != NO_MOVE and self.state.allows(urgent):
            self.add_child(urgent, 1)
        else:
            self._add_best_children(self.state.size)
        self.back_up(0 if urgent == NO_MOVE else self.prove(WON if self._run else DRAWN))

    def evaluate(self) -> float:
        side, block = self.state.side, self._patterns.block()
        if block == TWO_WINS:
            return self.prove(LOST)
        if self._fours.plies(_LEAF_FOURS):
            return self.prove(WON)
        self._lines.weigh()
        mine, theirs = self._lines.totals[side], self._lines.totals[1 - side]
        if not mine + theirs:
            return self.prove(DRAWN)
        if block == NO_MOVE:
            self._add_best_children(_MOVES_PER_NODE)
        else:
            self.add_child(block, 1)
        lead = _INITIATIVE * mine - theirs
        return lead / (abs(lead) + _HALF_WON)

    def _add_best_children(self, most: int) -> None:
        """Each prior is the cube of the cell's weight, as a share of those of the best few."""
        weights, total = self._lines.weights, 0.0
        self._list.counts[0] = 0
        for place in range(self.state.open_count):
            cell = self.state.open_cells[place]
            self._list.add(0, cell, 1 + weights[2 * cell] + weights[2 * cell + 1])
        first = self._node_count
        while self._node_count < first + most and self._list.counts[0]:
            cell = self._list.pop(0)
            if self.state.allows(cell):
                prior = 1.0 * self._list.rank * self._list.rank * self._list.rank
                total += prior if self._node_count < first + _MOVES_PER_NODE else 0
                self.add_child(cell, prior)
        for child in range(first, self._node_count):
            self._priors[child] /= total
