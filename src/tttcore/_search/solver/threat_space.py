"""Threat-space search: proofs of a win that try only the defences that could matter.

Whatever k is, a *four* is a line that needs one more mark and a *three* is a move that threatens a
VCF. The attacker tries only likely moves, so finding nothing proves nothing. The defender tries
every move that could help, so a win found is a proof. docs/internals/solver.md says why.
"""

from typing import NamedTuple

from tttcore._search.budget import Budget
from tttcore._search.solver.open_lines import OpenLines, State
from tttcore.rules._grid import indexes

_EVERY_LINE = -1
_NULL_MOVE_SHARE = 0.3
"""The share of the effort for the null-move search that finds what a quiet move threatens."""


class Win(NamedTuple):
    """A proof that the attacker wins, with what it relies on.

    It still holds if the defender is given more marks, so long as none is on `cells` and every
    one of `counter_lines` still needs at least two.
    """

    cells: int
    counter_lines: int
    """The defender's open lines. One may be in several bands, of which the lowest counts."""
    move: int
    """The first move: the winning one, or if the defender is to move, a likely defence."""


class ThreatSearch:
    """Searches for a win. A position divides its `effort` among moves, and skips any under 1.

    `focus` is the lines on which a run of fours may start: those through the latest attack.
    """

    def __init__(self, lines: OpenLines, budget: Budget) -> None:
        self._lines = lines
        self._spend = budget.spend
        self._need_1, self._need_2, self._need_3, self._need_4, *_ = *lines.bands, 0, 0, 0
        self._wins: dict[State, Win] = budget.new_dict()
        self._losses: dict[State, Win] = budget.new_dict()
        self._failed_effort: dict[State, float] = budget.new_dict()

    def attack(self, state: State, effort: float, focus: int = _EVERY_LINE) -> Win | None:
        """A win for the side to move."""
        lines = self._lines
        attack, defence, free = state
        self._spend()
        if win := self._wins.get(state):
            return win
        tried = self._failed_effort.get(state, -1)
        if tried >= effort:
            return None

        if tried < 0:
            win = self.vcf(state, focus)
        if not win:
            if blocks := lines.wins(defence, free):
                options = [] if blocks & blocks - 1 else [(1.0, blocks.bit_length() - 1)]
            else:
                options, focus = self._shares(state) if effort >= 2 else [], 0
            for share, move in options:
                if share * effort < 1 and not blocks:
                    break
                after = lines.play(attack, defence, free, move)
                if rest := self.defend(after, share * effort, focus | lines.through[move]):
                    win = Win(rest.cells | 1 << move, rest.counter_lines, move)
                    break
        if win:
            self._wins[state] = win
        else:
            self._failed_effort[state] = effort
        return win

    def defend(self, state: State, effort: float, focus: int = _EVERY_LINE) -> Win | None:
        """A win for the side that is not to move, against every defence."""
        lines = self._lines
        defence, attack, free = state
        self._spend()
        if defence & self._need_1:
            return None
        if blocks := lines.wins(attack, free):
            move = blocks.bit_length() - 1
            if blocks & blocks - 1:
                return Win(blocks, defence, move)
            rest = self.attack(lines.play(defence, attack, free, move), effort, focus)
            return rest and Win(rest.cells | blocks, rest.counter_lines | defence, move)
        if win := self._losses.get(state):
            return win

        # What the attacker would do after a pass shows which moves could be defences.
        passed = attack, defence, free
        threat = self.attack(passed, 0, focus)
        if not threat:
            threat = self.attack(passed, effort * _NULL_MOVE_SHARE, focus)
            if not threat:
                return None
        cells, counter_lines, first = threat
        untried = self.answers(threat, free)
        counter_lines |= defence | (counter_lines & ~self._need_2) >> lines.band
        counter_fours = lines.cells(defence & self._need_2, free)
        share = effort / max(1, (untried & ~counter_fours).bit_count()) ** 0.5

        for move in self._best_defences_first(state, untried, cells):
            if not untried >> move & 1:
                continue
            after = lines.play(defence, attack, free, move)
            rest = self.attack(after, effort if counter_fours >> move & 1 else share, focus)
            if not rest:
                return None
            cells |= rest.cells
            counter_lines |= rest.counter_lines
            untried ^= 1 << move
            # This proof also beats every move that would not have refuted it.
            if untried and (beaten := untried & ~self.answers(rest, free)):
                untried ^= beaten
                counter_lines |= (rest.counter_lines & lines.through_any(beaten)) >> lines.band
        win = self._losses[state] = Win(cells, counter_lines, first)
        return win

    def answers(self, win: Win, free: int) -> int:
        """The cells on which one more mark for the defender could refute `win`."""
        return win.cells | self._lines.cells(win.counter_lines & self._need_2, free)

    def vcf(self, state: State, focus: int = _EVERY_LINE) -> Win | None:
        """A win in one, or a VCF in which each four builds on the last and the last is double."""
        lines = self._lines
        attack, defence, free = state
        if attack & self._need_1:
            move = indexes(lines.wins(attack, free))[0]
            return Win(1 << move, 0, move)
        ready = attack & self._need_2
        if blocks := lines.wins(defence, free):
            moves = 0 if blocks & blocks - 1 else blocks & lines.cells(ready, free)
        else:
            moves = lines.cells(ready & focus, free)
        if not moves:
            return None
        self._spend()
        forced = []
        for move in indexes(moves):
            through = lines.through[move]
            replies = lines.cells(ready & through, free ^ 1 << move)
            if replies & replies - 1:
                return Win(replies | 1 << move, defence & ~through, move)
            if blocks or attack & through & self._need_3:
                forced.append((move, replies))
        for move, reply in forced:
            after = lines.play(attack, defence, free, move)
            answered = lines.play(*after, reply.bit_length() - 1)
            if rest := self.vcf(answered, lines.through[move] | (focus if blocks else 0)):
                return Win(rest.cells | reply | 1 << move, rest.counter_lines | after[0], move)
        return None

    def _shares(self, state: State) -> list[tuple[float, int]]:
        """The attacker's likely moves, each with its share of the effort, the largest first."""
        lines = self._lines
        attack, defence, free = state
        threes, twos = attack & self._need_3, attack & self._need_4
        their_fours, their_threes = defence & self._need_2, defence & self._need_3
        fours = lines.cells(attack & self._need_2, free)
        moves = indexes(fours | lines.cells(threes | twos, free) or lines.cells(attack, free))
        self._spend(len(moves) // 6)
        scored = []  # the weights were tuned on puzzles; they affect only the speed
        for move in moves:
            through = lines.through[move]
            prior = (
                0.1
                + 2 * (fours >> move & 1)
                + (threes & through).bit_count()
                + 0.3 * (twos & through).bit_count()
                + 1.2 * (their_fours & through).bit_count()
                + 0.15 * (their_threes & through).bit_count()
            )
            scored.append((prior**4, move))
        total = sum(score for score, _ in scored)
        return sorted(((score / total, move) for score, move in scored), reverse=True)

    def _best_defences_first(self, state: State, moves: int, blocks: int) -> list[int]:
        defence, attack, _ = state
        fours = attack & self._need_2
        threes = (attack | defence) & self._need_3

        def strength(move: int) -> tuple[int, int]:
            through = self._lines.through[move]
            return blocks >> move & 1, 4 * (fours & through).bit_count() + (
                threes & through
            ).bit_count()

        return sorted(indexes(moves), key=strength, reverse=True)
