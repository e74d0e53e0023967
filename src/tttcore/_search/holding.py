"""Can the defender keep the attacker from ever winning? A full search, so either answer is a proof.

A proof that the defender holds comes with a *zone*: the cells that it needs. It stands if the
attacker is given all the others. docs/internals/solver.md says why each shortcut is sound.
"""

from typing import NamedTuple

from tttcore._search.allowance import Allowance
from tttcore._search.blocking import Pairing, potential
from tttcore._search.open_lines import OpenLines, State
from tttcore._search.threats import ThreatSearch
from tttcore._search.urgency import Urgency
from tttcore.rules._grid import indexes, transformed

EVERYWHERE = -1
"""The zone of a proof that rests on the defender's own threats, which any mark might outrun."""

_NODES_PER_POSITION = 4
_MOVES_TO_PAIR = 4
_MOVES_TO_LOOK_UP = 8
_MIRRORED_MARKS = 8


class Verdict(NamedTuple):
    zone: int | None
    """None if the attacker wins."""
    move: int = -1
    """A best move for the side to move. An attacker who cannot win gets none."""


class HoldingSearch:
    """It looks for the defence that is quickest to prove, which need not be the strongest."""

    def __init__(self, lines: OpenLines, allowance: Allowance, threats: ThreatSearch) -> None:
        self._lines = lines
        self._spend = allowance.spend
        self._threats = threats
        self._pairing = Pairing(lines, allowance)
        self._by_urgency = Urgency(lines, allowance).ranked
        self._verdicts: dict[State, Verdict] = allowance.new_table()
        self._zones: dict[int, list[int]] = allowance.new_table()
        """By the attacker's open lines, unbanded: zones in which the defender blocks them all."""

    def attack(self, state: State) -> Verdict:
        """The verdict with the attacker to move."""
        lines = self._lines
        attack, defence, free = state
        if verdict := self._verdicts.get(state):
            return verdict
        self._spend(_NODES_PER_POSITION)
        if win := self._threats.run_of_fours(state):
            return Verdict(None, win.move)
        if potential(lines, attack) < 1 / 2:
            return Verdict(lines.cells(attack, free))
        zone, untried = 0, free
        if threat := self._threats.run_of_fours((defence, attack, free)):
            zone, untried = EVERYWHERE, self._threats.answers(threat, free)
        elif free == lines.grid.all_cells:  # one first move stands for its mirror images
            firsts = set(map(min, zip(*lines.grid.symmetries, strict=True)))
            zone, untried = EVERYWHERE, sum(1 << move for move in firsts)

        answered: list[tuple[int, int]] = []
        for move in self._by_urgency(state, untried):
            if not untried >> move & 1:
                continue
            needed = self._borrowed_zone(state, move, answered)
            if needed is None:
                after = _, grown, left = lines.play(attack, defence, free, move)
                if potential(lines, grown) < 1:
                    self._spend()
                    needed = lines.cells(grown, left)
                else:
                    needed = self.defend(after).zone
                if needed is None:
                    verdict = self._verdicts[state] = Verdict(None, move)
                    return verdict
                answered.append((move, needed))
            zone |= needed
            untried &= needed  # the same defence answers every move outside its zone
        self._remember(state, zone)
        return Verdict(zone)

    def defend(self, state: State) -> Verdict:
        """The verdict with the defender to move."""
        lines = self._lines
        defence, attack, free = state
        self._spend(_NODES_PER_POSITION)
        if wins := lines.wins(defence, free):
            return Verdict(EVERYWHERE, wins.bit_length() - 1)
        threat = self._threats.run_of_fours((attack, defence, free))
        moves = self._threats.answers(threat, free) if threat else free
        ranked = self._by_urgency((attack, defence, free), moves)
        first = ranked[0] if ranked else free.bit_length() - 1  # with no line left, any will do
        if potential(lines, left := attack & ~lines.through[first]) < 1 / 2:
            return Verdict(lines.cells(left, free) | 1 << first, first)
        if verdict := self._recalled(state, ranked):
            return verdict

        for move in ranked[:_MOVES_TO_PAIR]:
            left = attack & ~lines.through[move]
            if (zone := self._pairing.cells(left, free ^ 1 << move, detours=1)) is not None:
                self._zones.setdefault(lines.unbanded(left), []).append(zone)
                return Verdict(zone | 1 << move, move)

        failed: list[int] = []
        for move in self._useful_fours(state, moves) + ranked:
            through = (attack | defence) & lines.through[move]
            if not any(through & better == through for better in failed):
                zone = self.attack(lines.play(defence, attack, free, move)).zone
                if zone is not None:
                    return Verdict(zone | 1 << move, move)
                failed.append(through)
        return Verdict(None, first)

    def _borrowed_zone(
        self, state: State, move: int, answered: list[tuple[int, int]]
    ) -> int | None:
        """The zone for `move`, if an attack that was answered lies on all of its lines."""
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

    def _recalled(self, state: State, moves: list[int]) -> Verdict | None:
        """A defence that leads to a position that is known to hold."""
        lines = self._lines
        _, attack, free = state
        unblocked = lines.unbanded(attack)
        for move in moves:
            for zone in self._zones.get(unblocked & ~lines.through[move], ()):
                if zone & (free ^ 1 << move) == zone:
                    return Verdict(zone | 1 << move, move)
        for move in moves[:_MOVES_TO_LOOK_UP]:
            known = self._verdicts.get(lines.play(*state, move))
            if known and known.zone == EVERYWHERE:
                return Verdict(EVERYWHERE, move)
        return None

    def _remember(self, state: State, zone: int) -> None:
        """Store a proof, and early in a game, when they may well come up, its mirror images."""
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
            self._verdicts[image] = Verdict(cells)
            if cells != EVERYWHERE:
                self._zones.setdefault(lines.unbanded(image[0]), []).append(cells)

    def _useful_fours(self, state: State, moves: int) -> list[int]:
        """The defender's fours that, with the forced reply, leave the attacker less to play for."""
        lines = self._lines
        defence, attack, free = state
        changes = []
        for move in indexes(lines.cells(defence & lines.needing_at_most[2], moves)):
            forced = lines.play(defence, attack, free, move)
            _, left, _ = lines.play(*forced, lines.wins(*forced[1:]).bit_length() - 1)
            if not left & lines.needing_at_most[1]:
                changes.append((potential(lines, left) - potential(lines, attack), move))
        return [move for change, move in sorted(changes) if change < 0]
