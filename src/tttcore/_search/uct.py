"""Monte Carlo tree search that asks only the referee, and so is right under any rule.

A simulation walks down by the UCT rule, adds one node, and plays a random game from it. Results
that are certain are backed up as proofs.
"""

import math
from random import Random

from tttcore._base.limits import Limit
from tttcore._search import Opinion
from tttcore._search.endings import ending_moves
from tttcore._search.random_play import random_game
from tttcore.rules._freestyle import referee_of
from tttcore.rules._grid import indexes
from tttcore.rules._position import Position

_EXPLORATION = 1.0
_CELLS_PER_NODE = 16  # a random game counts as one more node for this many free cells
_SEARCH_SHARE = 0.9  # of the time: freeing the tree takes time too
_TREE_BYTES = 256 * 2**20


class _Node:
    """A position, valued from -1 to 1 for the side to move."""

    __slots__ = ("children", "position", "proved", "total", "untried", "visits")

    def __init__(self, position: Position, rng: Random) -> None:
        self.position = position
        self.children: dict[int, _Node] = {}
        self.total, self.visits = 0, 1
        self.proved: int | None = None
        grid, mine, theirs = position
        referee, mark, moves = referee_of(grid), position.mark, position.moves
        if wins := ending_moves(referee, mine, theirs, mark, 1):
            self.proved, moves = 1, wins
        elif safe := moves & ~ending_moves(referee, mine, theirs, mark, -1):
            moves = safe
        else:
            self.proved = -1 if moves else 0
        self.untried = sorted(indexes(moves), key=lambda _: rng.random())

    @property
    def value(self) -> float:
        # Dividing by one extra visit keeps an unproved value short of -1 and 1.
        return self.total / (self.visits + 1) if self.proved is None else self.proved

    def expand(self, rng: Random) -> "_Node":
        move = self.untried.pop()
        child = self.children[move] = _Node(self.position.play(move), rng)
        return child

    def select(self) -> "_Node":
        exploration = _EXPLORATION * math.sqrt(math.log(self.visits))
        return max(
            (child for child in self.children.values() if child.proved != 1),
            key=lambda child: exploration / math.sqrt(child.visits) - child.value,
        )

    def back_up_proof(self) -> None:
        """Marks the node as proved if one move wins, or if every move's result is proved."""
        known = [child.proved for child in self.children.values() if child.proved is not None]
        if -1 in known or (not self.untried and len(known) == len(self.children)):
            self.proved = -min(known)


def opinion(
    position: Position, rng: Random, limit: Limit, simulations: int | None = None
) -> Opinion:
    """The best move found in an unfinished position, within `limit` and `simulations`.

    Even with no budget it takes a win, and avoids losing at once or to the reply if it can.
    """
    root = _Node(position, rng)
    if root.proved is not None:
        return Opinion(root.untried[0], root.proved)
    free = position.free.bit_count()
    most = _TREE_BYTES // (600 + 40 * free)
    with limit:
        for _ in range(min(most, simulations or most)):
            if root.proved is not None or limit.elapsed >= _SEARCH_SHARE * limit.seconds:
                break
            limit.spend(1 + free // _CELLS_PER_NODE)
            _simulate(root, rng)
    while root.untried and all(child.proved == 1 for child in root.children.values()):
        root.expand(rng)

    def preference(move: int) -> tuple[int, int, float]:
        child = root.children[move]
        if child.proved == 1:  # a loss in one reply has no children, so it comes last
            return -1, len(child.children), child.visits
        return -(child.proved or 0), child.visits, -child.value

    move = max(root.children, key=preference)
    return Opinion(move, -root.children[move].value)


def _simulate(root: _Node, rng: Random) -> None:
    path, node = [], root
    while node.proved is None and not node.untried:
        path.append(node)
        node = node.select()
    if node.proved is None:
        path.append(node)
        node = node.expand(rng)
    else:
        node.visits += 1
    value = node.proved
    if value is None:
        value = node.total = random_game(node.position, rng, avoids_losing=True)
    for parent in reversed(path):
        if node.proved is not None:
            parent.back_up_proof()
        value = -value
        parent.total += value
        parent.visits += 1
        node = parent
