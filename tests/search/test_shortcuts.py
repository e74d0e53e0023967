"""Each of the solver's shortcuts against naive minimax, on positions where it really fires.

A test counts the firings and demands a fair number. SHORTCUT_POSITIONS=1000 makes a long run.
"""

import functools
import itertools
import os
import random

import pytest

from tttcore import Shape
from tttcore._base.limits import Limit
from tttcore._search.budget import Budget
from tttcore._search.solver import Solver
from tttcore._search.solver.blocking import Pairing, potential
from tttcore._search.solver.draw_proof import EVERYWHERE, DrawProofSearch
from tttcore._search.solver.open_lines import open_lines_of
from tttcore._search.solver.threat_space import ThreatSearch
from tttcore.rules._grid import grid_of, indexes, transformed
from tttcore.rules._position import Position

COUNT = int(os.environ.get("SHORTCUT_POSITIONS", "120"))
SHAPES = ["4x4:3", "6x3:3", "5x4:4", "5x5:4", "6x5:4", "6x6:4", "7x4:4", "6x6:5", "7x7:5"]
# Wins that stand or fall by a counter-four which the defender has yet to prepare.
DELICATE = [("6x6:4", 43022289575, 17207727448), ("7x4:4", 160474256, 71450945)]


@functools.lru_cache(maxsize=400_000)
def forces_win(mine, theirs, free, for_mover):
    """Naive minimax over the cells that each line lacks: can one side force a win?

    The side is the mover if `for_mover`, and else the other.
    """
    if any(gap.bit_count() == 1 for gap in mine):
        return for_mover
    if not (mine if for_mover else theirs):
        return False
    # Only the order is clever: cells on the fullest lines first.
    order = [move for gap in sorted(mine | theirs, key=int.bit_count)[:3] for move in indexes(gap)]
    results = (
        forces_win(
            frozenset(gap for gap in theirs if not gap >> move & 1),
            frozenset(gap & ~(1 << move) for gap in mine),
            free ^ 1 << move,
            not for_mover,
        )
        for move in dict.fromkeys(order + indexes(free))
    )
    return any(results) if for_mover else all(results)


def gaps(grid, own, other):
    return frozenset(line & ~own for line in grid.lines if not line & other)


def can_win(position, *, for_mover):
    grid, mine, theirs = position
    if 0 in gaps(grid, mine, theirs) or 0 in gaps(grid, theirs, mine):
        return 0 in (gaps(grid, mine, theirs) if for_mover else gaps(grid, theirs, mine))
    return forces_win(gaps(grid, mine, theirs), gaps(grid, theirs, mine), position.free, for_mover)


def after(position, move):
    return Position(position.grid, position.theirs, position.mine | 1 << move)


def passed(position):
    return Position(position.grid, position.theirs, position.mine)


def quiet_position(rng):
    """A patch of free cells among marks that leave lines open, but none one mark from complete."""
    grid = grid_of(Shape.parse(rng.choice(SHAPES)))
    free = 0
    while free.bit_count() < 9:
        free |= rng.choice([line for line in grid.lines if line & free] or grid.lines)
    marks = [0, 0]
    for cell in rng.sample(range(grid.size), grid.size):
        if not free >> cell & 1:
            for side in rng.sample([0, 1], 2):
                own, other = marks[side] | 1 << cell, marks[1 - side]
                if all(gap.bit_count() > 1 for gap in gaps(grid, own, other)):
                    marks[side] = own
                    break
    return Position(grid, *marks)


@functools.cache
def many_positions():
    """For the shortcuts that seldom fire."""
    rng = random.Random(COUNT)
    found = [Position(grid_of(Shape.parse(shape)), *marks) for shape, *marks in DELICATE]
    while len(found) < 10 * COUNT:
        if (position := quiet_position(rng)).free.bit_count() <= 12:
            found.append(position)
    return found


def positions():
    return many_positions()[:COUNT]


class Searches:
    def __init__(self, position):
        self.lines = open_lines_of(position.grid)
        self.state = self.lines.state_of(position)
        budget = Budget(Limit(), 300)
        self.pairing = Pairing(self.lines, budget)
        self.threats = ThreatSearch(self.lines, budget)
        self.draw_proof = DrawProofSearch(self.lines, budget, self.threats)


def assert_fired(times, share):
    assert times >= share * COUNT


def assert_zone_holds(position, zone):
    """The mover, who attacks, cannot win even with every cell outside the zone."""
    grid, mine, theirs = position
    given = 0 if zone == EVERYWHERE else position.free & ~zone
    assert not can_win(Position(grid, mine | given, theirs), for_mover=True)


def assert_win_stands(position, win, lines):
    """The mover wins by `win.move`, and still does if the defender gets what the proof allows."""
    assert can_win(after(position, win.move), for_mover=False)
    grid, mine, theirs = position
    spare = indexes(position.free & ~win.cells)
    for gap in gaps(grid, theirs, mine):  # each of the defender's lines gets the first pick
        for order in itertools.permutations(indexes(gap & ~win.cells)[:3]):
            extra = 0
            for cell in (*order, *spare):
                more = extra | 1 << cell
                if all(
                    (lines.cells_of[bit] & more).bit_count() < bit // lines.band
                    for bit in indexes(win.counter_lines)
                ):
                    extra = more
            assert can_win(Position(grid, mine, theirs | extra), for_mover=True), position[1:]


@pytest.mark.slow
def test_runs_of_fours_and_what_they_rely_on():
    fired = 0
    for position in many_positions():
        searches = Searches(position)
        win = searches.threats.vcf(searches.state)
        if win and (fired < COUNT or win.cells.bit_count() > 3):  # long runs are the rare ones
            assert_win_stands(position, win, searches.lines)
            fired += 1
    assert_fired(fired, 1)


@pytest.mark.slow
def test_wins_by_threes_or_quiet_moves_and_what_they_rely_on():
    fired = 0
    for position in many_positions():
        searches = Searches(position)
        is_easy = searches.threats.vcf(searches.state)
        if not is_easy and (win := searches.threats.attack(searches.state, 1e6)):
            assert_win_stands(position, win, searches.lines)
            fired += 1
    assert_fired(fired, 0.1)


def test_only_the_answers_to_a_threat_can_save_the_defender():
    left_out = by_counter_fours = 0
    for position in positions():
        searches = Searches(position)
        if threat := searches.threats.attack(searches.state, 1e6):
            answers = searches.threats.answers(threat, position.free)
            for move in indexes(position.free & ~threat.cells):
                is_lost = can_win(after(passed(position), move), for_mover=True)
                assert is_lost or answers >> move & 1
                left_out += not answers >> move & 1
                by_counter_fours += not is_lost
    assert_fired(left_out, 0.5)
    assert_fired(by_counter_fours, 0.1)


@pytest.mark.slow
def test_losses_against_every_defence():
    fired = 0
    for position in positions():
        for move in indexes(position.free):
            searches = Searches(defending := after(position, move))
            if searches.threats.defend(searches.state, 1e6):
                assert can_win(defending, for_mover=False)
                fired += not searches.lines.wins(*searches.state[1:])
    assert_fired(fired, 0.1)


def test_the_potential():
    fired = 0
    for position in positions():
        searches = Searches(position)
        total = potential(searches.lines, searches.state[0])
        if 1 / 2 <= total < 1:
            fired += 1
            assert not can_win(passed(position), for_mover=False)
        elif total < 1 / 2:
            assert not can_win(position, for_mover=True)
    assert_fired(fired, 0.1)


def test_pairings():
    fired = 0
    for position in positions():
        searches = Searches(position)
        attack, _, free = searches.state
        if (zone := searches.pairing.cells(attack, free, backtracks=1)) is not None:
            fired += potential(searches.lines, attack) >= 1 / 2
            assert_zone_holds(position, zone)
    assert_fired(fired, 0.1)


def test_verdicts_and_their_zones():
    smaller = by_threats = 0
    for number, position in enumerate(many_positions()):
        searches = Searches(position)
        zone, move = searches.draw_proof.attack(searches.state)
        is_smaller = zone not in (None, EVERYWHERE, position.free)
        if zone is None and number < COUNT:
            assert can_win(after(position, move), for_mover=False)
        elif is_smaller or number < COUNT:
            assert_zone_holds(position, zone)
            smaller += is_smaller
            by_threats += zone == EVERYWHERE
    assert_fired(smaller, 0.1)
    assert_fired(by_threats, 0.1)


def test_dominated_attacks():
    fired = 0
    for position in positions():
        searches = Searches(position)
        for better in indexes(position.free):
            zone, _ = searches.draw_proof.defend(searches.lines.play(*searches.state, better))
            for move in [] if zone is None else indexes(position.free & zone & ~(1 << better)):
                lent = searches.draw_proof._dominated_zone(searches.state, move, [(better, zone)])
                if lent is not None:
                    fired += 1
                    grid, defender, attacker = after(position, move)
                    given = 0 if lent == EVERYWHERE else position.free & ~lent
                    assert not can_win(Position(grid, defender, attacker | given), for_mover=False)
    assert_fired(fired, 1)


def test_recalled_proofs():
    fired = 0
    for position in positions():
        searches = Searches(position)
        for move in indexes(position.free):
            following, state = after(position, move), searches.lines.play(*searches.state, move)
            if searches.lines.wins(state[0], state[2]):
                continue
            if proof := searches.draw_proof._look_up(state, indexes(following.free)):
                fired += 1
                assert_zone_holds(after(following, proof.move), proof.zone)
            if searches.draw_proof.defend(state).zone is None:
                assert can_win(following, for_mover=False)
    assert_fired(fired, 0.3)


@pytest.mark.slow
def test_mirror_images(monkeypatch):
    monkeypatch.setattr("tttcore._search.solver.draw_proof._MIRRORED_MARKS", 99)
    fired = 0
    for position in positions():
        grid, mine, theirs = position
        searches = Searches(position)
        zone, _ = searches.draw_proof.attack(searches.state)
        if zone is not None and searches.state in searches.draw_proof._proofs:
            for symmetry in grid.symmetries[1:]:
                image = Position(grid, transformed(mine, symmetry), transformed(theirs, symmetry))
                zone, _ = searches.draw_proof._proofs[searches.lines.state_of(image)]
                assert_zone_holds(image, zone)
                fired += 1
    assert_fired(fired, 1)


def test_the_searches_together():
    signs = []
    for position in positions():
        sign, move = Solver(position.grid, Limit()).solve(position)
        following = after(position, move)
        assert sign == can_win(position, for_mover=True) - can_win(position, for_mover=False)
        assert sign == can_win(following, for_mover=False) - can_win(following, for_mover=True)
        signs.append(sign)
    assert set(signs) == {-1, 0, 1}
