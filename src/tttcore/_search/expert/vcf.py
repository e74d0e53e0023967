"""Victory by continuous fours (VCF): each forces its block, until one move makes two fours."""

from tttcore._base.limits import Limit
from tttcore._search.expert.codes import THREATS, Threat
from tttcore._search.expert.position import ONE_WIN, WINS, Encoder

_LONGEST_RUN = 40
_TWO_FOURS = int(Threat.TWO_FOURS)
_CAPACITY = 100_000


class VcfSearch:
    """Searches for a VCF, trying only the fours that pose one of the `tried` threats."""

    def __init__(self, encoder: Encoder, limit: Limit, *tried: Threat) -> None:
        self._encoder = encoder
        self._limit = limit
        self._tried = [int(threat) for threat in tried]
        self._failed: set[int] = set()

    def win(
        self, marks: int, features: int, side: int, threats: bytes, left: int = _LONGEST_RUN
    ) -> tuple[int, int] | None:
        """The first move of a run and its plies, or None. `threats` are the mover's, by cell."""
        if features & WINS:  # their block made a four, so the run goes on only if mine does too
            index = (features & WINS) - ONE_WIN
            if index >= ONE_WIN or threats[index] < Threat.FOUR:
                return None
            if threats[index] == _TWO_FOURS:
                return index, 3
            return self._after_four(marks, features, side, index, left)
        if _TWO_FOURS in threats:
            return threats.index(_TWO_FOURS), 3
        for threat in self._tried:
            index = -1
            while (index := threats.find(threat, index + 1)) >= 0:
                if found := self._after_four(marks, features, side, index, left):
                    return found
        return None

    def _after_four(
        self, marks: int, features: int, side: int, index: int, left: int
    ) -> tuple[int, int] | None:
        encoder = self._encoder
        key = marks | 1 << side * encoder.size + index
        if not left or key in self._failed:
            return None
        self._limit.spend()
        marks, features = encoder.play(marks, features, side, index)
        if (block := (features & WINS) - ONE_WIN) >= ONE_WIN:  # the block is forbidden
            return index, 3
        marks, features = encoder.play(marks, features, 1 - side, block)
        threats = features.to_bytes(encoder.n_bytes, "little")[encoder.codes_of[side]].translate(
            THREATS
        )
        if found := self.win(marks, features, side, threats, left - 1):
            return index, found[1] + 2
        if len(self._failed) >= _CAPACITY:
            self._failed.clear()
        self._failed.add(key)
        return None
