"""The root of the expert's search: a look for a run of fours, and then iterative deepening."""

import math

from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.expert.network import PRIOR_PER_LOGIT
from tttcore._search.expert.search import DECIDED, PLY, WIN, Search
from tttcore._search.pattern_state import PatternState
from tttcore._search.threats import Fours
from tttcore.rules._position import Position

_ROOT_MOVES = 24
"""How many root moves are searched. As each is seen to lose, the next takes its place."""
_ROOT_REDUCTION = 4
_LIKELY_GAP = 3 * PRIOR_PER_LOGIT  # a move is unlikely if its prior is this far below the best
_MOST_PLIES = 40
_VCF_SHARE = 0.25
_VCF_NODES = 20_000


class IterativeDeepening:
    """Chooses among `moves`. The mover must have no win in one, and no move may allow one.

    `best` and `points` hold the answer so far, whenever the search is stopped. `moves` holds those
    not seen to lose, the best first. In a lost position `best` is the slowest loss.
    """

    def __init__(
        self, position: Position, moves: list[int], *, stops_at_only_move: bool = True
    ) -> None:
        self._position, self._stops_at_only_move = position, stops_at_only_move
        self.moves = moves.copy()
        self.best = moves[0]
        self.points: int | None = None
        self.is_vcf = False
        """Whether `best` begins a victory by continuous fours, in which every reply is forced."""
        self._slowest_loss = -WIN, self.best

    def run(self, limit: Limit) -> None:
        position = self._position
        limit.spend(0)
        search = Search(position, limit)
        priors = search.priors()
        self.moves.sort(key=lambda index: -priors[index])
        # A move without a prior does nothing. Only a quiet position may need one, to pass the time.
        spare = 0 if search.must_defend else _ROOT_MOVES
        self.moves = [m for n, m in enumerate(self.moves) if priors[m] or n < spare] or self.moves
        self.best = self.moves[0]
        self._likely = {m for m in self.moves if priors[m] + _LIKELY_GAP > priors[self.best]}

        with limit.part(_VCF_SHARE, _VCF_NODES) as part:
            run = Fours(PatternState(position.grid.shape), Budget(part)).find(position)
            if run and run[0] in self.moves:
                self.best, self.points, self.is_vcf = run[0], WIN - run[1], True
                return

        for plies in range(min(_MOST_PLIES, position.free.bit_count())):
            self._search_root(search, plies * PLY)
            is_only_move = len(self.moves) == 1 and plies >= 3
            if abs(self.points or 0) > DECIDED or (is_only_move and self._stops_at_only_move):
                return

    def _search_root(self, search: Search, depth: int) -> None:
        """One iteration: a better move goes to the front, and one that loses is dropped."""
        moves, alpha, rank = self.moves, -WIN, 0
        while rank < min(len(moves), _ROOT_MOVES) and alpha < DECIDED:
            index, points = moves[rank], WIN
            if rank:
                reduction = 0 if search.must_defend else int(_ROOT_REDUCTION * math.log2(1 + rank))
                points = search.try_move(index, depth - reduction, alpha, alpha + 1)
            if points > alpha:
                points = search.try_move(index, depth, alpha, WIN)
            if points < -DECIDED:
                del moves[rank]
                if not rank:  # only its window was wide enough to find the length of the loss
                    self._slowest_loss = max(self._slowest_loss, (points, index))
                    # An unlikely move is played only once it survives what refuted the others.
                    if moves and moves[0] in self._likely:
                        self.best = moves[0]
                    else:
                        self.points, self.best = self._slowest_loss
                continue
            if points > alpha:
                moves.insert(0, moves.pop(rank))
                self.points, self.best, alpha = points, index, points
            rank += 1
