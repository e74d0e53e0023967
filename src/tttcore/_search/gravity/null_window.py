"""The search behind the gravity solver: is a position's value at least some target?

A *value* is the mover's. It is 0 for a draw. A win is worth 1 with the winner's last possible
mark, and 1 more for each of its marks that is then left over. So on 7x6, where each side has 21
marks, a win with the 20th is worth 2. A loss is worth minus the other side's win.

docs/internals/solver.md says why each shortcut is sound. `Bitboard` is in this file because the
compiler can inline its methods only here, which makes the search a fifth faster.
"""

import functools

from tttcore._base.intrinsics import address, bit, bit_count, compiled, nogil
from tttcore._search.budget import Budget
from tttcore._search.gravity.node import Node
from tttcore._search.gravity.weights import ORDER
from tttcore._search.table import Table
from tttcore.rules._grid import Grid, indexes
from tttcore.rules._position import Position
from tttcore.rules._shape import MAX_SIDE

BITS = 64
_MOST_NODES = 900  # that wait along one line of play
_NO_BOUND = 99
_MIRROR_PLIES = 14  # later positions seldom meet their mirror images
_TABLE_MIN_FREE = 7  # with fewer free cells, a search is quicker than a look-up
_BOUND_BITS, _DEAD_BITS = 6, 48  # the room in an entry for each bound, and for the dead marks
_MOST_SLOTS = 6 << 20  # 96 MB
_HISTORY_LIMIT, _HISTORY_RATE = 256, 32
_FEATURES = 12


class Bitboard:
    """Four in a row as masks that run up each column, so that shifts find moves and threats.

    A spare bit above each column stops a line from running on into the next. The bits of 4x3 are:

        3  7 11 15    spare
        2  6 10 14
        1  5  9 13
        0  4  8 12

    A *move* is a mask of one bit. A *threat* is a free cell that would complete a line, whether or
    not a mark can land there yet.

    Once the other columns are full, the players take the rows of the last one in turn. So each
    player has its *own rows*, where the opponent must in the end play below a threat. On 7x6, X has
    the odd ones.
    """

    def __init__(self, grid: Grid) -> None:
        width, height = grid.shape.width, grid.shape.height
        stride = height + 1
        self.width, self.height, self.size = width, height, grid.size
        self.move_at = [
            bit(column * stride + row) for row in reversed(range(height)) for column in range(width)
        ]
        self.index_of = {move: index for index, move in enumerate(self.move_at)}
        self.cells = sum(self.move_at)
        self.bottom = sum(self.move_at[grid.size - width :])
        self.top = self.bottom << height
        """The spare bits."""
        centre_first = sorted(range(width), key=lambda column: abs(2 * column - width + 1))
        columns = [sum(self.move_at[column::width]) for column in centre_first]
        self.columns = columns + [0] * (MAX_SIDE - width)
        slanted = [stride, stride - 1, stride + 1] if width >= 4 else []
        self.steps = list(slanted or [1, 1, 1])  # where only upright lines fit, these repeat them
        """From a cell to the next along a row, and along each diagonal."""
        last_movers_rows = sum([self.bottom << row for row in range(height - 1, -1, -2)])
        self.own_rows = [self.cells ^ last_movers_rows, last_movers_rows]
        """The mover's own rows, if the number of free cells is even and if it is odd."""

        # In a mask of lines, bit n stands for line n. There is no room for the last, which are
        # upright. These masks serve only to order moves.
        lines = [
            sum([bit(start + n * step) for n in range(4)])
            for step in (*slanted, 1)
            for start in indexes(self.line_starts(self.cells, step))
        ]
        self.lines_through = [0] * BITS
        """By bit, the mask of the lines through that cell."""
        self.lines_along_own_rows = [0, 0]
        for number, line in enumerate(lines[:BITS]):
            for place in indexes(line):
                self.lines_through[place] |= bit(number)
            for side in range(2):
                if line & self.own_rows[side] == line:
                    self.lines_along_own_rows[side] |= bit(number)

    def masks_of(self, position: Position) -> tuple[int, int]:
        """The mover's marks, and every taken cell."""
        mine = taken = 0
        own, both = position.mine, position.mine | position.theirs
        for index in range(self.size):
            move = bit(
                index % self.width * (self.height + 1) + self.height - 1 - index // self.width
            )
            mine |= move * (own >> index & 1)
            taken |= move * (both >> index & 1)
        return mine, taken

    def threats(self, marks: int, taken: int) -> int:
        """The free cells that would complete a line of `marks`."""
        found = marks << 1 & marks << 2 & marks << 3
        for direction in range(3):
            step = self.steps[direction]
            behind, ahead = marks << step & marks << 2 * step, marks >> step & marks >> 2 * step
            found |= behind & (marks << 3 * step | marks >> step)
            found |= ahead & (marks >> 3 * step | marks << step)
        return found & self.cells & ~taken

    def legal_moves(self, taken: int) -> int:
        return (taken + self.bottom) & self.cells

    def safe_moves(self, taken: int, their_threats: int) -> int:
        """The moves after which the opponent cannot win at once."""
        moves = self.legal_moves(taken)
        blocks = moves & their_threats
        if blocks:
            moves = 0 if blocks & blocks - 1 else blocks
        return moves & ~(their_threats >> 1)

    def line_starts(self, cells: int, step: int) -> int:
        """The lowest bit of each line in this direction that lies within `cells`."""
        cells &= cells >> step
        return cells & cells >> 2 * step

    def live_cells(self, mine: int, taken: int) -> int:
        """The cells on a line that either side can still complete."""
        not_mine, live = self.cells & ~mine, 0
        for direction in range(4):
            step = self.steps[direction] if direction < 3 else 1
            found = self.line_starts(not_mine, step) | self.line_starts(not_mine ^ taken, step)
            found |= found << step
            live |= found | found << 2 * step
        return live

    def up_to(self, cells: int) -> int:
        """In each column, the bits up to the lowest of `cells`, or all if it has none of them."""
        stops = cells | self.top
        return stops ^ stops - self.bottom  # the subtraction borrows up to the lowest stop

    def mirrored(self, bits: int) -> int:
        stride, image = self.height + 1, 0
        for column in range(self.width):
            image = image << stride | bits >> column * stride & bit(stride) - 1
        return image


bitboard_of = functools.lru_cache(maxsize=4)(Bitboard)


class NullWindowSearch:
    """A fail-soft search with a null window. It keeps its table from one question to the next."""

    def __init__(self, board: Bitboard, budget: Budget) -> None:
        self._board, self._budget = board, budget
        self._table = Table(2 * _BOUND_BITS, _MOST_SLOTS)
        self._weights = [*ORDER[0], *ORDER[1]]
        self._expanded = 0
        if not compiled:
            self._history = [0] * 2 * BITS
            self._nodes = [Node() for _ in range(_MOST_NODES)]
            self._order = [0] * _MOST_NODES

    def bound(self, mine: int, taken: int, target: int) -> int:
        """A lower bound on the value that reaches `target`, or else an upper bound below it."""
        with self._budget, nogil:
            root = address(self._nodes[0])
            self._set_up(root, mine, taken)
            self._settle(root, 1, target)
            if not _is_settled(root):
                self._set_key(root)
            found = self._bound_of(root, 1)
        return found  # noqa: RET504 - a value cannot be returned without the GIL

    def features(self, mine: int, taken: int, move: int) -> list[int]:
        """What `ORDER` weighs in a move, for the script that fits it."""
        node, weights, found = address(self._nodes[0]), self._weights, []
        self._set_up(node, mine, taken)
        for feature in range(_FEATURES):
            self._weights = [n % _FEATURES == feature for n in range(2 * _FEATURES)]
            made = self._board.threats(mine | move, taken | move)
            found.append(self._rank(node, bit_count(move - 1), made))
        self._weights = weights
        return found

    def _set_up(self, node: Node, mine: int, taken: int) -> None:
        node.mine, node.taken, node.free = mine, taken, self._board.size - bit_count(taken)
        node.their_threats = self._board.threats(mine ^ taken, taken)
        node.my_lines = node.my_pairs = node.their_lines = node.their_pairs = 0
        for cell in range(BITS):
            lines = self._board.lines_through[cell]
            if mine & bit(cell):
                node.my_pairs |= node.my_lines & lines
                node.my_lines |= lines
            elif taken & bit(cell):
                node.their_pairs |= node.their_lines & lines
                node.their_lines |= lines

    def _bound_of(self, node: Node, spare: int) -> int:
        """The answer that the node gives its parent. The nodes from `spare` on are unused."""
        self._look_up(node)
        return _settled_bound(node) if _is_settled(node) else node.sign * self._expand(node, spare)

    def _expand(self, node: Node, first: int) -> int:
        """As `bound`, for a node that is not settled. Each of its moves counts as a node."""
        self._budget.count(bit_count(node.moves))
        self._expanded += 1
        expanded_before, target, best, end = self._expanded, node.target, -_NO_BOUND, first
        for column in range(self._board.width):
            move = node.moves & self._board.columns[column]
            if move:
                child = address(self._nodes[end])
                child.cell = bit_count(move - 1)
                self._play(node, move, child)
                child.made = child.their_threats
                self._settle(child, -1, target)
                if not _is_settled(child):
                    end += 1
                    continue
                best = max(best, _settled_bound(child))
                if best >= target:
                    return best
        self._sort(node, first, end)

        # The table may hold a move that reaches the target, so all are looked up before any search.
        for place in range(first, end):
            child = address(self._nodes[self._order[place]])
            self._look_up(child)
            if _is_settled(child) and _settled_bound(child) >= target:
                best = _settled_bound(child)
                break
        for place in range(first, end if best < target else first):
            best = max(best, self._bound_of(address(self._nodes[self._order[place]]), end))
            if best >= target:
                self._note_cutoff(node, first, place)
                break
        if node.free >= _TABLE_MIN_FREE:
            low, high = best if best >= target else node.low, node.high if best >= target else best
            data = low + 32 << _BOUND_BITS | high + 32
            self._table.put(node.key, node.dead, data, self._expanded - expanded_before + 1)
        return best

    def _play(self, node: Node, move: int, after: Node) -> None:
        """Fill in the position of `after`, which may be `node` itself."""
        lines, taken = self._board.lines_through[bit_count(move - 1)], node.taken | move
        begun, pairs = node.my_lines | lines, node.my_pairs | node.my_lines & lines
        after.their_threats = self._board.threats(node.mine | move, taken)
        after.mine, after.taken, after.free = node.mine ^ node.taken, taken, node.free - 1
        after.my_lines, after.my_pairs = node.their_lines, node.their_pairs
        after.their_lines, after.their_pairs = begun, pairs

    def _settle(self, node: Node, sign: int, target: int) -> None:
        """Play any forced moves, and find the bounds that need no search."""
        moves = self._board.safe_moves(node.taken, node.their_threats)
        while moves and not moves & moves - 1:
            self._play(node, moves, node)
            sign, moves = -sign, self._board.safe_moves(node.taken, node.their_threats)
        node.moves, node.sign, node.target = moves, sign, target if sign > 0 else 1 - target
        node.low = node.high = -(node.free // 2)
        if moves:  # neither side wins with its next move
            node.low, node.high = node.low + 1, (node.free - 1) // 2
        if node.free % 2 == 0 and node.target >= 0 and not _is_settled(node):
            bound = self._follow_up_bound(node)
            if bound < node.target:
                node.low, node.high = min(node.low, bound), bound

    def _follow_up_bound(self, node: Node) -> int:
        """If the mover gets no line when every move is answered in its column: 0, or -1 if lost."""
        answers = self._board.own_rows[1] & ~node.taken & ~self._board.legal_moves(node.taken)
        theirs = node.mine ^ node.taken | answers
        mine, their_lines = self._board.cells & ~theirs, 0
        if self._board.line_starts(mine, 1):
            return _NO_BOUND
        for direction in range(3):
            step = self._board.steps[direction]
            starts = self._board.line_starts(theirs, step)
            if self._board.line_starts(mine, step) & self._board.up_to(starts):
                return _NO_BOUND
            their_lines |= starts
        return -1 if their_lines else 0

    def _set_key(self, node: Node) -> None:
        """It is the same for mirror images, and whoever owns the *dead* marks, on no open line."""
        mine, taken = node.mine, node.taken
        # The sum of the masks is unique, since a column's marks cannot carry past its spare bit.
        is_early = self._board.size - node.free <= _MIRROR_PLIES
        if is_early and self._board.mirrored(mine + taken) < mine + taken:
            mine, taken = self._board.mirrored(mine), self._board.mirrored(taken)
        node.dead = taken & ~self._board.live_cells(mine, taken) & bit(_DEAD_BITS) - 1
        node.key = (mine & ~node.dead) + taken + self._board.bottom

    def _look_up(self, node: Node) -> None:
        if node.free >= _TABLE_MIN_FREE and not _is_settled(node):
            data = self._table.get(node.key, node.dead)
            if data:
                node.low, node.high = (data >> _BOUND_BITS) - 32, (data & bit(_BOUND_BITS) - 1) - 32

    def _sort(self, node: Node, first: int, end: int) -> None:
        """Put the children in `_order` by rank, while their entries are on the way from memory."""
        for number in range(first, end):
            child = address(self._nodes[number])
            if child.free >= _TABLE_MIN_FREE:
                self._set_key(child)
                self._table.will_need(child.key, child.dead)
        for number in range(first, end):
            child, place = address(self._nodes[number]), number
            child.rank = self._rank(node, child.cell, child.made)
            child.rank += self._history[node.free % 2 * BITS + child.cell]
            while place > first and self._nodes[self._order[place - 1]].rank < child.rank:
                self._order[place] = self._order[place - 1]
                place -= 1
            self._order[place] = number

    def _rank(self, node: Node, cell: int, threats: int) -> int:
        """Weighs the features of a move, after which the mover has `threats`."""
        side, move = node.free % 2, bit(cell)
        at, weights = side * _FEATURES, self._weights
        lines, above = self._board.lines_through[cell], self._board.lines_through[cell + 1]
        mine, theirs = lines & node.my_lines & ~node.their_lines, ~node.my_lines
        rank = (
            weights[at] * bit_count(mine & ~node.my_pairs)  # my lines that get a second mark
            + weights[at + 1] * bit_count(mine & self._board.lines_along_own_rows[side])
            + weights[at + 2] * bit_count(lines & theirs & node.their_lines)  # those it blocks
            + weights[at + 3] * bit_count(lines & theirs & node.their_pairs)  # with two marks
            + weights[at + 4] * bit_count(above & ~lines & theirs & node.their_pairs)  # just above
            + weights[at + 5] * (move << 1 & self._board.top != 0)  # it fills its column
        )
        useful = threats & ~(node.their_threats << 1)  # one just above theirs never comes true
        if not useful:
            return rank
        own_rows, playable = self._board.own_rows[side], self._board.legal_moves(node.taken | move)
        under_theirs = self._board.up_to(node.their_threats)
        return (
            rank
            + weights[at + 6] * bit_count(useful & own_rows)  # threats on my rows
            + weights[at + 7] * bit_count(useful & ~own_rows)  # threats on theirs
            + weights[at + 8] * (useful & playable != 0)  # one must be blocked at once
            + weights[at + 9] * bit_count(useful & playable << 1)  # those that close a column
            + weights[at + 10] * (useful & own_rows & under_theirs != 0)
            + weights[at + 11] * (useful & useful >> 1 != 0)  # two are stacked
        )

    def _note_cutoff(self, node: Node, first: int, place: int) -> None:
        """Raise the history of the move at this place in `_order`, and lower earlier ones'."""
        for tried in range(first, place + 1):
            at = node.free % 2 * BITS + self._nodes[self._order[tried]].cell
            if tried < place:
                self._history[at] -= (_HISTORY_LIMIT + self._history[at]) // _HISTORY_RATE
            else:
                headroom = _HISTORY_LIMIT - self._history[at]
                self._history[at] += (place - first) * headroom // _HISTORY_RATE


def _is_settled(node: Node) -> bool:
    """Whether its bounds are enough to answer its question."""
    return node.low >= node.target or node.high < node.target


def _settled_bound(node: Node) -> int:
    return node.sign * (node.low if node.low >= node.target else node.high)
