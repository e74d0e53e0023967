"""The top of the search: the same moves, ever deeper, until the limit is reached."""

import math

from tttcore._base.limits import Limit
from tttcore._search.expert.alpha_beta import DECIDED, PLY, WIN, AlphaBeta, Node
from tttcore._search.expert.budget import PartOf
from tttcore._search.expert.codes import THREATS, Threat
from tttcore._search.expert.field import field_of
from tttcore._search.expert.fours import Fours
from tttcore._search.expert.ordering import appeals
from tttcore.rules._position import Position

_WIDTH = 24
"""The moves that are compared. As each is seen to lose, the next takes its place."""
_RANK_CUT = 3
_MOST_DEPTH = 40
_FOURS_SHARE = 0.25
_FOURS_NODES = 20_000


class Deepening:
    """Chooses among `moves`. The mover has no win in one, and every move stops the other side's.

    `best` and `score` hold the answer so far, whenever the search is stopped. `moves` holds those
    not seen to lose, the best first.
    """

    def __init__(self, position: Position, moves: list[int]) -> None:
        self._position = position
        self.moves = moves.copy()
        self.best = moves[0]
        self.score = 0

    @property
    def is_decided(self) -> bool:
        return abs(self.score) > DECIDED

    def run(self, limit: Limit) -> None:
        grid, mine, theirs = self._position
        limit.spend(0)
        field = field_of(grid.shape)
        marks = mine | theirs << grid.size
        view = field.view_of(marks, limit)
        codes = view.to_bytes(field.view_bytes, "little")
        my_codes, their_codes = (codes[cells] for cells in field.codes_of)
        is_pressed = Threat.TWO_FOURS in their_codes.translate(THREATS)
        appeal = appeals(my_codes, their_codes, is_pressed)
        self.moves.sort(key=lambda index: -appeal[index])
        if is_pressed:
            self.moves = [index for index in self.moves if appeal[index]] or self.moves
        self.best = self.moves[0]

        with PartOf(limit, _FOURS_SHARE, _FOURS_NODES) as part:
            fours = Fours(field, part, Threat.FOUR_AND_MORE, Threat.FOUR)
            if run := fours.win(marks, view, 0, my_codes.translate(THREATS)):
                self.best, self.score = run[0], WIN - run[1]
                return

        search = AlphaBeta(field, limit)
        for plies in range(min(_MOST_DEPTH, self._position.free.bit_count())):
            self._compare(search, (marks, view, 0, 0), plies * PLY, is_pressed)
            if self.is_decided or (len(self.moves) == 1 and plies >= 3):
                return

    def _compare(self, search: AlphaBeta, root: Node, depth: int, is_pressed: bool) -> None:
        """One pass: a better move goes to the front, and one that loses is dropped."""
        moves, alpha, rank = self.moves, -WIN, 0
        slowest_loss = -WIN, self.best
        while rank < min(len(moves), _WIDTH) and alpha < DECIDED:
            index, score = moves[rank], WIN
            if rank:
                cut = 0 if is_pressed else int(_RANK_CUT * math.log2(1 + rank))
                score = search.after(root, index, depth - cut, alpha, alpha + 1)
            if score > alpha:
                score = search.after(root, index, depth, alpha, WIN)
            if score < -DECIDED:
                del moves[rank]
                slowest_loss = max(slowest_loss, (score, index), key=lambda loss: loss[0])
                self.score, self.best = (self.score, moves[0]) if moves else slowest_loss
                continue
            if score > alpha:
                moves.insert(0, moves.pop(rank))
                self.score, self.best, alpha = score, index, score
            rank += 1
