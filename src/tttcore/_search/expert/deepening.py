"""Iterative deepening: searches the root moves ever deeper, until the limit is reached."""

import math

from tttcore._base.limits import Limit
from tttcore._search.expert import native
from tttcore._search.expert.alpha_beta import DECIDED, PLY, WIN, AlphaBeta, Node
from tttcore._search.expert.codes import THREATS, Threat
from tttcore._search.expert.move_order import priors_of
from tttcore._search.expert.position import encoder_of
from tttcore._search.expert.renju import renju_encoder_of
from tttcore._search.expert.vcf import VcfSearch
from tttcore.rules import Mark, Rule
from tttcore.rules._position import Position

_WIDTH = 24
"""How many root moves are searched. As each is seen to lose, the next takes its place."""
_REDUCTION = 4
_MOST_DEPTH = 40
_VCF_SHARE = 0.25
_VCF_NODES = 20_000


class IterativeDeepening:
    """Chooses among `moves`. The mover has no win in one, and every move stops the other side's.

    `best` and `score` hold the answer so far, whenever the search is stopped. `moves` holds those
    not seen to lose, the best first.
    """

    def __init__(self, position: Position, moves: list[int]) -> None:
        self._position = position
        self.moves = moves.copy()
        self.best = moves[0]
        self.score = 0
        self.is_vcf = False
        """Whether `best` begins a victory by continuous fours, which leaves the other no choice."""

    @property
    def is_decided(self) -> bool:
        return abs(self.score) > DECIDED

    def run(self, limit: Limit) -> None:
        grid, mine, theirs = self._position
        limit.spend(0)
        x_side = 0 if self._position.mark is Mark.X else 1
        is_renju = grid.shape.rule is Rule.RENJU
        encoder = renju_encoder_of(grid, x_side) if is_renju else encoder_of(grid.shape)
        marks = mine | theirs << grid.size
        features = encoder.features_of(marks, limit)
        codes = features.to_bytes(encoder.n_bytes, "little")
        my_codes, their_codes = (codes[cells] for cells in encoder.codes_of)
        must_defend = Threat.TWO_FOURS in their_codes.translate(THREATS)
        priors = priors_of(my_codes, their_codes, must_defend)
        self.moves.sort(key=lambda index: -priors[index])
        if must_defend:
            self.moves = [index for index in self.moves if priors[index]] or self.moves
        self.best = self.moves[0]

        is_native = native.covers(grid)
        with limit.part(_VCF_SHARE, _VCF_NODES) as part:
            if is_native:
                run = native.NativeSearch(self._position, part).run_of_fours()
            else:
                vcf = VcfSearch(encoder, part, Threat.FOUR_AND_MORE, Threat.FOUR)
                run = vcf.win(marks, features, 0, my_codes.translate(THREATS))
            if run:
                self.best, self.score, self.is_vcf = run[0], WIN - run[1], True
                return

        search = (
            native.NativeSearch(self._position, limit) if is_native else AlphaBeta(encoder, limit)
        )
        for plies in range(min(_MOST_DEPTH, self._position.free.bit_count())):
            self._search_root(search, (marks, features, 0, 0), plies * PLY, must_defend)
            if self.is_decided or (len(self.moves) == 1 and plies >= 3):
                return

    def _search_root(
        self, search: AlphaBeta | native.NativeSearch, root: Node, depth: int, must_defend: bool
    ) -> None:
        """One iteration: a better move goes to the front, and one that loses is dropped."""
        moves, alpha, rank = self.moves, -WIN, 0
        slowest_loss = -WIN, self.best
        while rank < min(len(moves), _WIDTH) and alpha < DECIDED:
            index, score = moves[rank], WIN
            if rank:
                reduction = 0 if must_defend else int(_REDUCTION * math.log2(1 + rank))
                score = search.after(root, index, depth - reduction, alpha, alpha + 1)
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
