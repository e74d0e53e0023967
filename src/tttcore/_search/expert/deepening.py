"""The top of the search: the same moves, ever deeper, until the limit is reached."""

from tttcore._base.limits import Limit
from tttcore._search.expert.alpha_beta import DECIDED, LATENESS, PLY, WIN, AlphaBeta
from tttcore._search.expert.budget import part_of
from tttcore._search.expert.codes import THREATS, Threat
from tttcore._search.expert.field import field_of
from tttcore._search.expert.fours import Fours
from tttcore._search.expert.ordering import appeals
from tttcore._search.position import Position

_WIDTH = 24
"""The moves that are compared. As each is seen to lose, the next takes its place."""
_MOST_DEPTH = 40
_FOURS_SHARE = 0.25
_FOURS_NODES = 20_000


class Deepening:
    """Chooses among `moves`. The mover has no win in one, and every move stops the other side's.

    `best` and `score` hold the answer so far, whenever the search is stopped.
    """

    def __init__(self, position: Position, moves: list[int]) -> None:
        self._position = position
        self._moves = moves.copy()
        self.best = moves[0]
        self.score = 0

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
        self._moves.sort(key=lambda index: -appeal[index])
        if is_pressed:
            self._moves = [index for index in self._moves if appeal[index]] or self._moves
        self.best = self._moves[0]

        with part_of(limit, _FOURS_SHARE, _FOURS_NODES) as part:
            fours = Fours(field, part, Threat.FOUR_AND_MORE, Threat.FOUR)
            if run := fours.win(marks, view, 0, my_codes.translate(THREATS)):
                self.best, self.score = run[0], WIN - run[1]
                return

        search = AlphaBeta(field, limit)
        for plies in range(min(_MOST_DEPTH, self._position.free.bit_count())):
            self._compare(search, marks, view, plies * PLY, is_pressed)
            if abs(self.score) > DECIDED or (len(self._moves) == 1 and plies >= 3):
                return

    def _compare(
        self, search: AlphaBeta, marks: int, view: int, depth: int, is_pressed: bool
    ) -> None:
        """One pass: a better move goes to the front, and one that loses is dropped."""
        moves, floor, rank = self._moves, -WIN, 0
        latest_loss = -WIN, self.best
        while rank < min(len(moves), _WIDTH) and floor < DECIDED:
            index, score = moves[rank], WIN
            if rank:
                cut = 0 if is_pressed else 6 * LATENESS[rank] // 4
                score = search.score_of_move(
                    marks, view, 0, index, depth - cut, floor, floor + 1, 0
                )
            if score > floor:
                score = search.score_of_move(marks, view, 0, index, depth, floor, WIN, 0)
            if score < -DECIDED:
                del moves[rank]
                if score > latest_loss[0]:
                    latest_loss = score, index
                if moves:
                    self.best = moves[0]
                else:
                    self.score, self.best = latest_loss
                continue
            if score > floor:
                moves.insert(0, moves.pop(rank))
                self.best = index
                self.score = floor = score
            rank += 1
