"""The solver on hard empty boards and on puzzles, in U: the time of easyAI's 4x4:4 in this run.

puzzles.txt was made for this project. It holds 15x15:5 positions from engine games, one a line:
kind, the plies of one known line, and the moves. In `fours` the mover wins by a run of fours, as a
plain search showed. In `threes` the mover wins but that search did not find it, and in `lost` the
mover can make a four but loses: both are engine-labelled by Rapfi, so likely but not proved.
"""

from collections import Counter
from functools import partial
from pathlib import Path

from reporting import agree, report
from timing import fresh_process, in_turns

import tttcore
from tttcore import Game, SearchLimitError, Shape

PUZZLES = Path(__file__).with_name("puzzles.txt")


def puzzle_results(kind, seconds):
    """How many of one kind are won, drawn, lost or unsolved for the mover."""
    results = Counter()
    for line in PUZZLES.read_text(encoding="utf-8").splitlines():
        its_kind, _, moves = line.split()
        if its_kind == kind:
            board = Game.parse(moves, shape=Shape(15, 15, 5)).board
            try:
                winner = tttcore.solve(board, seconds=seconds).outcome.winner
            except SearchLimitError:
                results["unsolved"] += 1
            else:
                results["won" if winner is board.turn else "lost" if winner else "drawn"] += 1
    return results


def solver():
    [peer] = in_turns(3, partial(fresh_process, "peers", "solve", "4x4:4"))
    unit = peer.seconds
    print(f"U is {unit:.2f} s")
    for shape, outcome, most, rounds in (
        ("9x9:4", "X wins", 1, 3),
        ("7x7:5", "draw", 5, 3),
        ("8x4:4", "draw", 10, 1),
    ):
        [ours] = in_turns(rounds, partial(fresh_process, "ours", "solve", shape))
        agree(shape, ours.answer, outcome)
        measured = f"{ours.seconds:.2f} s: {ours.seconds / unit:.2f} U, {ours.megabytes:.0f} MB"
        report(f"Solve {shape} ({outcome})", measured, f"{most} U", ours.seconds <= most * unit)

    for kind, units, least in (("fours", 0.5, 1), ("threes", 2, 0.75)):
        results = puzzle_results(kind, units * unit)
        agree(f"Puzzles `{kind}` that are not won", results["lost"] + results["drawn"], 0)
        share = results["won"] / results.total()
        measured = f"{results['won']} of {results.total()} proved won: {share:.0%}"
        report(f"Puzzles `{kind}`, {units} U each", measured, f"{least:.0%}", share >= least)
    results = puzzle_results("lost", 2 * unit)
    measured = f"{results['won']} called won; {results['lost']} of {results.total()} proved lost"
    report("Puzzles `lost`, 2 U each", measured, "none won", not results["won"])


if __name__ == "__main__":
    solver()
