"""The search behind the gravity solver: is a position's value at least some target?

A *value* is the mover's. It is 0 for a draw. A win is worth 1 with the winner's last possible
mark, and 1 more for each of its marks that is then left over. So on 7x6, where each side has 21
marks, a win with the 20th is worth 2. A loss is worth minus the other side's win.

docs/internals/solver.md says why each shortcut is sound. kernel/gravity.c is the same search in
C, and a test checks that the two give the same bounds and node counts.
"""

import functools
import operator
import struct
from typing import NamedTuple

import attrs

from tttcore._search import kernel
from tttcore._search.gravity.bitboard import Bitboard
from tttcore._search.gravity.weights import ORDER
from tttcore._search.solver.budget import Budget

# These are also in the C.
_MIRROR_PLIES = 14  # later positions seldom meet their mirror images
_TABLE_MIN_FREE = 7  # with fewer free cells, the kernel searches faster than it looks up
_DEAD_BITS = 48  # the room for dead marks in an entry of the kernel's table
_HISTORY_LIMIT, _HISTORY_RATE = 256, 32
_MOST_COLUMNS, _BITS = 25, 64

_KERNEL_SLOTS = 6 << 20
"""The kernel's table grows to these 96 MB. While it does, the 24 MB before are held too."""


class Node(NamedTuple):
    """A position whose mover cannot win at once. `Bitboard.lines_of` gives its lines and pairs."""

    mine: int
    taken: int
    their_threats: int
    my_lines: int
    my_pairs: int
    their_lines: int
    their_pairs: int
    free: int


@attrs.define
class _Child:
    """Where a move leads after any forced replies, and the bounds on the value of that `node`."""

    node: Node
    moves: int
    sign: int
    """1 if the node has the same mover as its parent, and -1 if not."""
    target: int
    low: int
    high: int
    key: tuple[int, int] = (0, 0)
    cell: int = 0
    rank: int = 0

    def bound(self) -> int | None:
        """The parent's answer for this move, if the bounds are enough to give it."""
        if self.low >= self.target:
            return self.sign * self.low
        return self.sign * self.high if self.high < self.target else None


class PythonSearch:
    """A fail-soft search with a null window. It keeps its table from one question to the next."""

    def __init__(self, board: Bitboard, budget: Budget) -> None:
        self._board, self._budget = board, budget
        self._table: dict[tuple[int, int], tuple[int, int]] = budget.new_table()
        self._history = [[0] * len(board.lines_through) for _ in range(2)]

    def bound(self, mine: int, taken: int, target: int) -> int:
        """A lower bound on the value that reaches `target`, or else an upper bound below it."""
        root = self._settled(self.node_of(mine, taken), 1, target)
        if root.bound() is None:
            root.key = self._key(root.node)
        bound = self._looked_up(root)
        return root.sign * self._expand(root) if bound is None else bound

    def node_of(self, mine: int, taken: int) -> Node:
        board, theirs = self._board, mine ^ taken
        lines = *board.lines_of(mine), *board.lines_of(theirs)
        free = board.size - taken.bit_count()
        return Node(mine, taken, board.threats(theirs, taken), *lines, free)

    def features(self, node: Node, move: int, threats: int) -> tuple[int, ...]:
        """What `weights.ORDER` weighs in a move, after which the mover has `threats`."""
        board, side, cell = self._board, node.free % 2, move.bit_length() - 1
        lines, above = board.lines_through[cell : cell + 2]
        mine, open_to_them = lines & node.my_lines & ~node.their_lines, ~node.my_lines
        own_rows, playable = board.own_rows[side], board.legal_moves(node.taken | move)
        useful = threats & ~(node.their_threats << 1)  # one just above theirs never comes true
        return (
            (mine & ~node.my_pairs).bit_count(),  # my lines that get a second mark
            (mine & board.lines_along_own_rows[side]).bit_count(),  # my lines along my rows
            (lines & open_to_them & node.their_lines).bit_count(),  # their lines that it blocks
            (lines & open_to_them & node.their_pairs).bit_count(),  # those with two marks
            (above & ~lines & open_to_them & node.their_pairs).bit_count(),  # those just above
            bool(move << 1 & board.top),  # it fills its column
            (useful & own_rows).bit_count(),  # threats on my rows
            (useful & ~own_rows).bit_count(),  # threats on theirs
            bool(useful & playable),  # one must be blocked at once
            (useful & playable << 1).bit_count(),  # threats that close a column to them
            bool(useful & own_rows & board.up_to(node.their_threats)),  # one is under theirs
            bool(useful & useful >> 1),  # two are stacked
        )

    def _expand(self, parent: _Child) -> int:
        """As `bound`, for a node that is not settled. Each of its moves counts as a node."""
        node, target, best = parent.node, parent.target, -self._board.size
        self._budget.spend(parent.moves.bit_count())
        history, weights = self._history[node.free % 2], ORDER[node.free % 2]
        children = []
        for move in filter(None, (parent.moves & column for column in self._board.columns)):
            after = self._play(node, move)
            child = self._settled(after, -1, target)
            if (bound := child.bound()) is None:
                child.cell = move.bit_length() - 1
                if child.node.free >= _TABLE_MIN_FREE:
                    child.key = self._key(child.node)
                features = self.features(node, move, after.their_threats)
                child.rank = sum(map(operator.mul, weights, features)) + history[child.cell]
                children.append(child)
            elif bound >= target:
                return bound
            else:
                best = max(best, bound)
        children.sort(key=lambda child: -child.rank)

        # The table may hold a move that reaches the target, so all are looked up before any search.
        known = (bound for bound in map(self._looked_up, children) if bound is not None)
        best = next((bound for bound in known if bound >= target), best)
        for tried, child in enumerate(children if best < target else ()):
            bound = self._looked_up(child)
            best = max(best, child.sign * self._expand(child) if bound is None else bound)
            if best >= target:
                headroom = _HISTORY_LIMIT - history[child.cell]
                history[child.cell] += tried * headroom // _HISTORY_RATE
                for failed in children[:tried]:
                    history[failed.cell] -= (_HISTORY_LIMIT + history[failed.cell]) // _HISTORY_RATE
                break
        if node.free >= _TABLE_MIN_FREE:
            self._table[parent.key] = (best, parent.high) if best >= target else (parent.low, best)
        return best

    def _play(self, node: Node, move: int) -> Node:
        mine, taken, _, my_lines, my_pairs, their_lines, their_pairs, free = node
        lines = self._board.lines_through[move.bit_length() - 1]
        threats = self._board.threats(mine | move, taken | move)
        lines_after = their_lines, their_pairs, my_lines | lines, my_pairs | my_lines & lines
        return Node(mine ^ taken, taken | move, threats, *lines_after, free - 1)

    def _settled(self, node: Node, sign: int, target: int) -> _Child:
        """Play any forced moves, and find the bounds that need no search."""
        while (moves := self._board.safe_moves(node.taken, node.their_threats)).bit_count() == 1:
            node, sign = self._play(node, moves), -sign
        target = target if sign > 0 else 1 - target
        low = high = -(node.free // 2)
        if moves:  # neither side wins with its next move
            low, high = low + 1, (node.free - 1) // 2
        if node.free % 2 == 0 and max(low, -1) < target <= high:
            bound = self._follow_up_bound(node)
            if bound is not None and bound < target:
                low, high = min(low, bound), bound
        return _Child(node, moves, sign, target, low, high)

    def _follow_up_bound(self, node: Node) -> int | None:
        """If the mover gets no line when every move is answered in its column: 0, or -1 if lost."""
        board, taken = self._board, node.taken
        theirs = node.mine ^ taken | board.own_rows[1] & ~taken & ~board.legal_moves(taken)
        mine, their_lines = board.cells & ~theirs, 0
        if board.line_starts(mine, 1):
            return None
        for step in board.steps:
            starts = board.line_starts(theirs, step)
            if board.line_starts(mine, step) & board.up_to(starts):
                return None
            their_lines |= starts
        return -1 if their_lines else 0

    def _key(self, node: Node) -> tuple[int, int]:
        """The same for mirror images, and whoever owns the *dead* marks, on no open line."""
        board, mine, taken = self._board, node.mine, node.taken
        # The sum of the masks is unique, since a column's marks cannot carry past its spare bit.
        if board.size - node.free <= _MIRROR_PLIES and board.mirrored(mine + taken) < mine + taken:
            mine, taken = board.mirrored(mine), board.mirrored(taken)
        not_mine, live = board.cells & ~mine, -1 << _DEAD_BITS
        for step in (1, *board.steps):
            starts = board.line_starts(not_mine, step) | board.line_starts(not_mine ^ taken, step)
            for n in range(board.shape.k):
                live |= starts << n * step
        return (mine & live) + taken + board.bottom, taken & ~live

    def _looked_up(self, child: _Child) -> int | None:
        child.low, child.high = self._table.get(child.key, (child.low, child.high))
        return child.bound()


class KernelSearch:
    """`PythonSearch`, in C."""

    def __init__(self, board: Bitboard, budget: Budget) -> None:
        module = kernel.load()
        assert module is not None
        search = module.new_gravity_search(_tables(board))
        self._bound = functools.partial(module.gravity_bound, search, budget.report)
        self._budget = budget

    def bound(self, mine: int, taken: int, target: int) -> int:
        bound, nodes = self._bound(mine, taken, target)
        self._budget.spend(nodes)
        return int(bound)


def search_for(board: Bitboard, budget: Budget) -> PythonSearch | KernelSearch:
    return (KernelSearch if board.fits_kernel and kernel.load() else PythonSearch)(board, budget)


def _tables(board: Bitboard) -> bytes:
    """The `Tables` of kernel/gravity.c."""
    masks = [board.bottom, board.cells, *board.own_rows, *board.lines_along_own_rows]
    masks += (board.columns + [0] * _MOST_COLUMNS)[:_MOST_COLUMNS]
    masks += (board.lines_through + [0] * _BITS)[:_BITS]
    steps = board.steps or (1, 1, 1)  # where only upright lines fit, these repeat them
    numbers = [board.shape.width, board.shape.height, *steps, *ORDER[0], *ORDER[1], _KERNEL_SLOTS]
    return struct.pack(f"{len(masks)}Q{len(numbers)}i", *masks, *numbers)
