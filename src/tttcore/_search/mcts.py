"""Monte Carlo tree search, guided by the open lines.

A simulation walks down by the PUCT rule and adds one node. The hottest cells are its moves. In
place of a random playout, which says little in a game of threats, the node is settled by tactics
if it can be, and otherwise valued by the two sides' open lines.
"""

import heapq
import itertools
import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.cell_weights import heat_of, line_weight
from tttcore._search.forcing import forcing_win
from tttcore._search.open_lines import State, open_lines_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_MOVES_PER_NODE = 10
_EXPLORATION = 1.5
_INITIATIVE = 1.3  # what the mover's lines are worth beside the same lines of the other side
_HALF_WON = 200  # the lead in line weight that is valued at 0.5
_ROOT_FORCING_POSITIONS = 500
_NODE_FORCING_POSITIONS = 12
_SEARCH_SHARE = 0.9  # of the time budget: freeing the tree takes time too
_TREE_BYTES = 256 * 2**20


class _Node:
    """A position, valued from -1 to 1 for the side to move."""

    __slots__ = ("children", "heat", "moves", "priors", "settled", "state", "total", "visits")

    def __init__(self, state: State) -> None:
        self.state = state
        self.heat = (0, 0)
        self.settled: int | None = None
        self.total = 0.0
        self.visits = 1
        self.moves: list[int] = []
        self.priors: list[float] = []
        self.children: list[_Node] = []
        """One for each of the first moves, which are tried in order."""


class TreeSearch:
    """One decision in an unfinished position."""

    def __init__(self, position: Position, rng: Random, limit: Limit) -> None:
        self._lines = lines = open_lines_of(position.grid)
        self._heat = heat_of(lines)
        self._rng = rng
        self._limit = limit
        self._root = _Node(lines.state_of(position))
        self._weights = [
            (band, line_weight(needs, lines.k)) for needs, band in enumerate(lines.bands, start=1)
        ]

    def best_move(self, simulations: int | None) -> int:
        """The index to play, after `simulations`, or with None when time or memory runs out."""
        lines, root = self._lines, self._root
        mine, theirs, free = root.state
        if urgent := lines.wins(mine, free) or lines.wins(theirs, free):
            return indexes(urgent)[0]
        if (move := forcing_win(lines, root.state, _ROOT_FORCING_POSITIONS)) is not None:
            return move

        root.heat = self._heat.of(mine), self._heat.of(theirs)
        self._list_moves(root, free.bit_count())
        if simulations is None:
            node_bytes = 1500 + 5 * lines.grid.size + len(lines.cells_of) // 3
            simulations = _TREE_BYTES // node_bytes
        for _ in range(simulations):
            self._simulate()
            if root.settled is not None or self._limit.is_reached(_SEARCH_SHARE):
                break

        def appeal(number: int) -> tuple[int, int]:
            if number >= len(root.children):
                return 0, 0
            child = root.children[number]
            return -(child.settled or 0), child.visits

        return root.moves[max(range(len(root.moves)), key=appeal)]

    def _simulate(self) -> None:
        path = [self._root]
        while (node := path[-1]).settled is None:
            child = self._select(node)
            path.append(child or self._grow(node))
            if child is None:
                break
        leaf = path.pop()
        value = leaf.total if leaf.settled is None else leaf.settled
        leaf.visits += leaf.settled is not None
        for node in reversed(path):
            if leaf.settled is not None:
                self._settle(node)
            value = -value
            node.total += value
            node.visits += 1
            leaf = node

    def _select(self, node: _Node) -> _Node | None:
        """The child to visit, or None to try the next new move."""
        curiosity = _EXPLORATION * math.sqrt(node.visits)
        chosen, best = None, -math.inf
        for child, prior in zip(node.children, node.priors, strict=False):
            if child.settled != 1:
                value = child.total / child.visits if child.settled is None else child.settled
                score = curiosity * prior / (1 + child.visits) - value
                if score > best:
                    chosen, best = child, score
        tried = len(node.children)
        if tried < len(node.moves):
            untried = node.total / node.visits + curiosity * node.priors[tried]
            if untried > best:
                return None
        return chosen

    def _settle(self, node: _Node) -> None:
        """Pass up a certain result: one winning move is enough, otherwise all must be known."""
        known = [child.settled for child in node.children if child.settled is not None]
        if -1 in known or len(known) == len(node.moves):
            node.settled = -min(known)

    def _grow(self, parent: _Node) -> _Node:
        lines = self._lines
        node = _Node(lines.play(*parent.state, parent.moves[len(parent.children)]))
        parent.children.append(node)
        mine, theirs, free = node.state
        threats = lines.wins(theirs, free)
        if mine & lines.needing_at_most[1]:
            node.settled = 1
        elif threats.bit_count() > 1:
            node.settled = -1
        elif not mine | theirs:
            node.settled = 0
        elif forcing_win(lines, node.state, _NODE_FORCING_POSITIONS) is not None:
            node.settled = 1
        else:
            node.heat = (
                self._heat.updated(parent.heat[1], parent.state[1], mine),
                self._heat.updated(parent.heat[0], parent.state[0], theirs),
            )
            node.total = self._evaluate(mine, theirs)
            if threats:
                node.moves, node.priors = indexes(threats), [1.0]
            else:
                self._list_moves(node, _MOVES_PER_NODE)
        return node

    def _list_moves(self, node: _Node, most: int) -> None:
        heat = self._heat.by_index(node.heat[0] + node.heat[1])
        free = node.state[2]
        is_free = map("1".__eq__, f"{free:b}"[::-1])
        moves = list(itertools.compress(range(len(heat)), is_free))
        if node is self._root:
            self._rng.shuffle(moves)  # so that the seed picks among equals
        node.moves = heapq.nlargest(most, moves, key=heat.__getitem__)
        weights = [(heat[move] + 1) ** 3 for move in node.moves]
        total = sum(weights[:_MOVES_PER_NODE])
        node.priors = [weight / total for weight in weights]

    def _evaluate(self, mine: int, theirs: int) -> float:
        my_worth = their_worth = 0
        for band, weight in self._weights:
            my_worth += (mine & band).bit_count() * weight
            their_worth += (theirs & band).bit_count() * weight
        lead = _INITIATIVE * my_worth - their_worth
        return lead / (abs(lead) + _HALF_WON)
