"""Proves that the attacker wins, or that the defender gets at least a draw, by a full search.

A proof for the defender comes with a relevance *zone*: the cells that it needs. It still holds if
the attacker is given all the others. docs/internals/solver.md says why each shortcut is sound.
"""

from typing import NamedTuple

from tttcore._search.budget import Budget
from tttcore._search.solver.blocking import Pairing, potential
from tttcore._search.solver.move_order import MoveOrder
from tttcore._search.solver.open_lines import OpenLines, State
from tttcore._search.solver.threat_space import ThreatSearch
from tttcore.rules._grid import indexes, transformed

EVERYWHERE = -1
"""The zone of a proof that uses the defender's own threats, since any extra mark may break it."""

_NODES_PER_POSITION = 4
_MOVES_TO_PAIR = 4
_MOVES_TO_LOOK_UP = 8
_MIRRORED_MARKS = 8


class Proof(NamedTuple):
    zone: int | None
    """None if the attacker wins."""
    move: int = -1
    """A best move for the side to move. An attacker who cannot win gets none."""


class DrawProofSearch:
    """Looks for the defence that is quickest to prove, which need not be the strongest."""

    def __init__(self, lines: OpenLines, budget: Budget, threats: ThreatSearch) -> None:
        self._lines = lines
        self._spend = budget.spend
        self._threats = threats
        self._pairing = Pairing(lines, budget)
        self._ordered = MoveOrder(lines, budget).ranked
        self._proofs: dict[State, Proof] = budget.new_dict()
        self._zones: dict[int, list[int]] = budget.new_dict()
        """Maps a set of the attacker's open lines to zones in which the defender blocks them."""

    def attack(self, state: State) -> Proof:
        """The proof with the attacker to move."""
        lines = self._lines
        attack, defence, free = state
        if proof := self._proofs.get(state):
            return proof
        self._spend(_NODES_PER_POSITION)
        if win := self._threats.vcf(state):
            return Proof(None, win.move)
        if potential(lines, attack) < 1 / 2:
            return Proof(lines.cells(attack, free))
        zone, untried = 0, free
        if threat := self._threats.vcf((defence, attack, free)):
            zone, untried = EVERYWHERE, self._threats.answers(threat, free)
        elif free == lines.grid.all_cells:  # one first move stands for its mirror images
            firsts = set(map(min, zip(*lines.grid.symmetries, strict=True)))
            zone, untried = EVERYWHERE, sum(1 << move for move in firsts)

        answered: list[tuple[int, int]] = []
        for move in self._ordered(state, untried):
            if not untried >> move & 1:
                continue
            needed = self._dominated_zone(state, move, answered)
            if needed is None:
                after = _, grown, left = lines.play(attack, defence, free, move)
                if potential(lines, grown) < 1:
                    self._spend()
                    needed = lines.cells(grown, left)
                else:
                    needed = self.defend(after).zone
                if needed is None:
                    proof = self._proofs[state] = Proof(None, move)
                    return proof
                answered.append((move, needed))
            zone |= needed
            untried &= needed  # the same defence answers every move outside its zone
        self._store(state, zone)
        return Proof(zone)

    def defend(self, state: State) -> Proof:
        """The proof with the defender to move."""
        lines = self._lines
        defence, attack, free = state
        self._spend(_NODES_PER_POSITION)
        if wins := lines.wins(defence, free):
            return Proof(EVERYWHERE, wins.bit_length() - 1)
        threat = self._threats.vcf((attack, defence, free))
        moves = self._threats.answers(threat, free) if threat else free
        ranked = self._ordered((attack, defence, free), moves)
        first = ranked[0] if ranked else free.bit_length() - 1  # with no line left, any will do
        if potential(lines, left := attack & ~lines.through[first]) < 1 / 2:
            return Proof(lines.cells(left, free) | 1 << first, first)
        if proof := self._look_up(state, ranked):
            return proof

        for move in ranked[:_MOVES_TO_PAIR]:
            left = attack & ~lines.through[move]
            if (zone := self._pairing.cells(left, free ^ 1 << move, backtracks=1)) is not None:
                self._zones.setdefault(lines.unbanded(left), []).append(zone)
                return Proof(zone | 1 << move, move)

        failed: list[int] = []
        for move in self._useful_fours(state, moves) + ranked:
            through = (attack | defence) & lines.through[move]
            if not any(through & better == through for better in failed):
                zone = self.attack(lines.play(defence, attack, free, move)).zone
                if zone is not None:
                    return Proof(zone | 1 << move, move)
                failed.append(through)
        return Proof(None, first)

    def _dominated_zone(
        self, state: State, move: int, answered: list[tuple[int, int]]
    ) -> int | None:
        """The zone for `move`, if it is dominated by an attack that is already answered."""
        attack, defence, _ = state
        through = self._lines.through
        own = attack & through[move]
        for better, zone in answered:
            if own & through[better] == own:
                if zone != EVERYWHERE:
                    return zone & ~(1 << move) | 1 << better
                if not defence & through[move] & ~through[better]:
                    return zone
        return None

    def _look_up(self, state: State, moves: list[int]) -> Proof | None:
        """A defence that leads to a position already proved safe, if the tables have one."""
        lines = self._lines
        _, attack, free = state
        unblocked = lines.unbanded(attack)
        for move in moves:
            for zone in self._zones.get(unblocked & ~lines.through[move], ()):
                if zone & (free ^ 1 << move) == zone:
                    return Proof(zone | 1 << move, move)
        for move in moves[:_MOVES_TO_LOOK_UP]:
            known = self._proofs.get(lines.play(*state, move))
            if known and known.zone == EVERYWHERE:
                return Proof(EVERYWHERE, move)
        return None

    def _store(self, state: State, zone: int) -> None:
        """Store a proof. Early in a game, store its mirror images too, as they often occur."""
        lines = self._lines
        images = [(state, zone)]
        if 0 < lines.grid.size - state[2].bit_count() <= _MIRRORED_MARKS:
            images += [
                (
                    lines.transformed(state, symmetry),
                    zone if zone == EVERYWHERE else transformed(zone, symmetry),
                )
                for symmetry in lines.grid.symmetries[1:]
            ]
        for image, cells in images:
            self._proofs[image] = Proof(cells)
            if cells != EVERYWHERE:
                self._zones.setdefault(lines.unbanded(image[0]), []).append(cells)

    def _useful_fours(self, state: State, moves: int) -> list[int]:
        """The defender's fours that lower the attacker's potential, after the forced reply."""
        lines = self._lines
        defence, attack, free = state
        changes = []
        for move in indexes(lines.cells(defence & lines.needing_at_most[2], moves)):
            forced = lines.play(defence, attack, free, move)
            _, left, _ = lines.play(*forced, lines.wins(*forced[1:]).bit_length() - 1)
            if not left & lines.needing_at_most[1]:
                changes.append((potential(lines, left) - potential(lines, attack), move))
        return [move for change, move in sorted(changes) if change < 0]
