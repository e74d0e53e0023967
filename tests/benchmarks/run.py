"""The benchmark: tttcore and its peers side by side."""

import argparse
import importlib
import platform
import re
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import matches
import wide
from reporting import agree, report
from timing import fresh_process, in_turns, whole_process

from tttcore import Shape
from tttcore._base.builds import why_not_compiled

ROUNDS = 11
TTTCLI = str(Path(sys.executable).with_name("tttcli"))


def race(work, times_faster, job, *arguments, warm=False):
    runs = [partial(fresh_process, side, job, *arguments, warm=warm) for side in ("ours", "peers")]
    ours, peer = in_turns(ROUNDS, *runs)
    agree(work, ours.answer, peer.answer)
    ratio = peer.seconds / ours.seconds
    measured = f"{ours.seconds:.4f} s, peer {peer.seconds:.3f} s: {ratio:,.1f} times faster"
    report(work, measured, f"{times_faster} times", ratio >= times_faster)
    return peer.seconds


def speed():
    race("Walk 549,946 nodes, warm", 4, "walk", warm=True)
    race("  by plain recursion, warm", 4, "walk_recursively", warm=True)
    race("  ply by ply, cold", 4, "walk")
    race("100,000 random games, warm", 2, "random_games", 100_000, warm=True)
    race("Exact random-play odds", 8, "random_play_mean")
    unit = race("Solve 4x4:4 (the peer's time is U)", 100, "solve", "4x4:4")
    for shape, outcome, most in (
        ("5x4:4", "draw", 0.25),
        ("6x5:4", "X wins", 2),
        ("5x5:4", "draw", 4),
        ("6x6:5", "draw", 10),
    ):
        [ours] = in_turns(ROUNDS, partial(fresh_process, "ours", "solve", shape))
        agree(shape, ours.answer, outcome)
        measured = f"{ours.seconds:.4f} s: {ours.seconds / unit:.3f} U, {ours.megabytes:.0f} MB"
        is_met = ours.seconds <= most * unit and ours.megabytes < 1000
        report(f"Solve {shape} ({outcome})", measured, f"{most} U", is_met)


def start_up():
    exact = ("easy", "medium", "hard", "unbeatable", "rulebook", "trapper")
    imports = "import attrs, pluggy, click, importlib.metadata"
    baseline, *ours = in_turns(
        31,
        partial(whole_process, sys.executable, "-c", imports),
        partial(whole_process, TTTCLI, "play", until=b"Q = quit"),
        partial(whole_process, TTTCLI, "play", "--o", "hard", until=b"Q = quit"),
        partial(whole_process, TTTCLI, "tournament", *exact),
    )
    works = (
        ("First prompt: the menu", 1.5),
        ("First prompt: a move", 1.5),
        ("Exact tournament", 15),
    )
    for (work, most), timing in zip(works, ours, strict=True):
        ratio = timing.seconds / baseline.seconds
        measured = f"{timing.seconds:.3f} s, imports {baseline.seconds:.3f} s: {ratio:.2f} times"
        report(work, measured, f"{most} times", ratio <= most)


def memory():
    few, many = (fresh_process("ours", "long_run", games) for games in (100, 10_000))
    measured = f"peak {many.megabytes:.1f} MB, against {few.megabytes:.1f} MB after 100"
    report("10,000 games on 15x15:5", measured, "flat", many.megabytes < few.megabytes + 2)


def rules():
    played, different = matches.disagreements_with_mnk()
    agree("Games that end otherwise in OpenSpiel's mnk", different, 0)
    print(f"{played:,} random games end the same in OpenSpiel's mnk")


def strength():
    for work, opponent, side, seconds, least in (
        ("mcts v MCTSBot, 9x9:5, 0.2 s", matches.openspiel_mcts, 9, 0.2, 0.95),
        ("mcts v line count, 15x15:5, 0.5 s", matches.line_counter, 15, 0.5, 0.75),
    ):
        results, longest = matches.match(matches.MCTS, opponent, Shape(side, side, 5), seconds)
        matches.report_match(work, results, longest, least)


def in_module(module, function):
    """A section that is imported only if it runs, since each needs peers of its own."""
    return lambda: getattr(importlib.import_module(module), function)()


SECTIONS = {
    "speed": speed,
    "cold-walk": in_module("cold_walk", "cold_walk"),
    "start-up": start_up,
    "memory": memory,
    "rules": rules,
    "solver": in_module("solving", "solver"),
    "strength": strength,
    "expert": in_module("expert_matches", "expert_strength"),
    "levels": in_module("levels", "levels"),
    "connect4-solver": in_module("connect_four", "solving"),
    "connect4-expert": in_module("connect_four", "strength"),
    "records": in_module("game_files", "game_files"),
    "referee": in_module("referee", "referee"),
    "sprt": in_module("sequential_test", "error_rates"),
    "learning": in_module("learning", "learning"),
    "alpha-beta": in_module("own_search", "alpha_beta"),
    "self-play": in_module("own_search", "self_play"),
    "large-puzzles": in_module("own_search", "large_puzzles"),
}
TABLES = {"wide": wide.WIDE, "release": wide.RELEASE}


def main():
    names = [*TABLES, *SECTIONS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(names))
    tables = parser.add_argument_group("for wide and release")
    tables.add_argument("--other", metavar="PYTHON", help="a Python with another tttcore[learn]")
    tables.add_argument("--only", metavar="REGEX", type=re.compile, default="", help="row names")
    tables.add_argument("--scale", type=int, default=1, help="times as many rounds")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(names):
        parser.error(f"no section {', '.join(unknown)}; there are {', '.join(names)}")
    peers = ", ".join(f"{name} {version(name)}" for name in ("open-spiel", "easyAI"))
    print(f"Python {platform.python_version()} on {platform.machine()}; {peers}")
    why = why_not_compiled()
    print(f"The searches are NOT compiled: {why}" if why else "The searches are compiled")
    for name in options.sections or names:
        if name in TABLES:
            wide.print_table(TABLES[name], options)
        else:
            SECTIONS[name]()


if __name__ == "__main__":
    main()
