"""Monte Carlo tree search, guided by the open lines.

A simulation walks down by the PUCT rule and adds one node. Its moves are the cells of the
greatest weight. A random playout says little in a game of threats, so the node is proved by
tactics if it can be, and otherwise valued by the two sides' open lines.

Under renju only the move itself is checked for being forbidden, not those of the look-ahead.
"""

import heapq
import itertools
import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search.open_lines import State, line_weight, lines_that_count, weight_maps_of
from tttcore._search.vcf import find_vcf
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position
from tttcore.rules._rule import Rule

RULES = Rule.FREESTYLE, Rule.EXACT, Rule.RENJU
"""The rules that this search can play: a line wins, and a mark may go nearly anywhere."""

_MOVES_PER_NODE = 10
_EXPLORATION = 1.5
_INITIATIVE = 1.3  # the mover's lines count this many times as much as the opponent's
_HALF_WON = 200  # the lead in line weight that is valued at 0.5
_ROOT_VCF_POSITIONS = 500
_NODE_VCF_POSITIONS = 12
_SEARCH_SHARE = 0.9  # of the time budget: freeing the tree takes time too
_TREE_BYTES = 256 * 2**20


class _Node:
    """A position, valued from -1 to 1 for the side to move."""

    __slots__ = ("children", "moves", "priors", "proved", "state", "total", "visits", "weights")

    def __init__(self, state: State) -> None:
        self.state = state
        self.weights = (0, 0)
        self.proved: int | None = None
        self.total = 0.0
        self.visits = 1
        self.moves: list[int] = []
        self.priors: list[float] = []
        self.children: list[_Node] = []
        """The nodes of the `moves` that have been tried so far, in the same order."""


class TreeSearch:
    """One decision in an unfinished position."""

    def __init__(self, position: Position, rng: Random, limit: Limit) -> None:
        self._lines = lines = lines_that_count(position.grid)
        self._maps = weight_maps_of(lines)
        self._legal = position.moves
        self._rng = rng
        self._limit = limit
        self._root = _Node(lines.state_of(position))
        self._band_weights = [
            (band, line_weight(needs, lines.k)) for needs, band in enumerate(lines.bands, start=1)
        ]

    def best_move(self, simulations: int | None) -> int:
        """The index to play. If `simulations` is None, it searches until time or memory ends."""
        lines, root = self._lines, self._root
        mine, theirs, free = root.state
        if urgent := lines.wins(mine, free) or lines.wins(theirs, free) & self._legal:
            return indexes(urgent)[0]
        move = find_vcf(lines, root.state, _ROOT_VCF_POSITIONS)
        if move is not None and self._legal >> move & 1:
            return move

        root.weights = self._maps.of(mine), self._maps.of(theirs)
        self._list_moves(root, free.bit_count())
        if simulations is None:
            node_bytes = 1500 + 5 * lines.grid.size + len(lines.cells_of) // 3
            simulations = _TREE_BYTES // node_bytes
        for _ in range(simulations):
            self._simulate()
            if root.proved is not None or self._limit.is_reached(_SEARCH_SHARE):
                break

        ranks = [(-(child.proved or 0), child.visits) for child in root.children]
        ranks += [(0, 0)] * (len(root.moves) - len(root.children))  # the moves never tried
        return root.moves[ranks.index(max(ranks))]

    def _simulate(self) -> None:
        path = [self._root]
        while (node := path[-1]).proved is None:
            child = self._select(node)
            path.append(child or self._expand(node))
            if child is None:
                break
        leaf = path.pop()
        value = leaf.total if leaf.proved is None else leaf.proved
        leaf.visits += leaf.proved is not None
        for node in reversed(path):
            if leaf.proved is not None:
                self._back_up_proof(node)
            value = -value
            node.total += value
            node.visits += 1
            leaf = node

    def _select(self, node: _Node) -> _Node | None:
        """The child to visit, or None to try the next new move."""
        exploration = _EXPLORATION * math.sqrt(node.visits)
        chosen, best = None, -math.inf
        for child, prior in zip(node.children, node.priors, strict=False):
            if child.proved != 1:
                value = child.total / child.visits if child.proved is None else child.proved
                score = exploration * prior / (1 + child.visits) - value
                if score > best:
                    chosen, best = child, score
        tried = len(node.children)
        if tried < len(node.moves):
            untried = node.total / node.visits + exploration * node.priors[tried]
            if untried > best:
                return None
        return chosen

    def _back_up_proof(self, node: _Node) -> None:
        """Marks `node` as proved if one move wins, or if every move's result is proved."""
        known = [child.proved for child in node.children if child.proved is not None]
        if -1 in known or len(known) == len(node.moves):
            node.proved = -min(known)

    def _expand(self, parent: _Node) -> _Node:
        lines = self._lines
        node = _Node(lines.play(*parent.state, parent.moves[len(parent.children)]))
        parent.children.append(node)
        mine, theirs, free = node.state
        threats = lines.wins(theirs, free)
        if mine & lines.needing_at_most[1]:
            node.proved = 1
        elif threats.bit_count() > 1:
            node.proved = -1
        elif not mine | theirs:
            node.proved = 0
        elif find_vcf(lines, node.state, _NODE_VCF_POSITIONS) is not None:
            node.proved = 1
        else:
            node.weights = (
                self._maps.updated(parent.weights[1], parent.state[1], mine),
                self._maps.updated(parent.weights[0], parent.state[0], theirs),
            )
            node.total = self._evaluate(mine, theirs)
            if threats:
                node.moves, node.priors = indexes(threats), [1.0]
            else:
                self._list_moves(node, _MOVES_PER_NODE)
        return node

    def _list_moves(self, node: _Node, most: int) -> None:
        by_cell = self._maps.by_index(node.weights[0] + node.weights[1])
        free = self._legal if node is self._root else node.state[2]
        is_free = map("1".__eq__, f"{free:b}"[::-1])
        moves = list(itertools.compress(range(len(by_cell)), is_free))
        if node is self._root:
            self._rng.shuffle(moves)  # so that the seed picks among equals
        node.moves = heapq.nlargest(most, moves, key=by_cell.__getitem__)
        weights = [(by_cell[move] + 1) ** 3 for move in node.moves]
        total = sum(weights[:_MOVES_PER_NODE])
        node.priors = [weight / total for weight in weights]

    def _evaluate(self, mine: int, theirs: int) -> float:
        my_worth = their_worth = 0
        for band, weight in self._band_weights:
            my_worth += (mine & band).bit_count() * weight
            their_worth += (theirs & band).bit_count() * weight
        lead = _INITIATIVE * my_worth - their_worth
        return lead / (abs(lead) + _HALF_WON)
