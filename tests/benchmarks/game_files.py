"""Loading 10,000 games of 15x15 from each format, beside sgfmill. Each load has its own process."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from reporting import agree, report

from tttcore import Board, Game, Shape, records

GAMES, MOVES = 10_000, 60
MEASURED = """
import resource, sys, time
from pathlib import Path
path = Path(sys.argv[1])
{}
moves = sum(map(len, games))
status = Path("/proc/self/status")  # the other figure includes the parent's peak on Linux
if status.exists():
    peak = int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(time.process_time(), peak / 1e6, moves)
"""
OURS = """
from tttcore import records
loaded = records.load(path)
games = [record.game.moves for record in loaded]
"""
# It finds the moves, but does not check that they are legal or who has won.
SGFMILL = """
from sgfmill import sgf, sgf_grammar
loaded = [sgf.Sgf_game.from_coarse_game_tree(tree)
          for tree in sgf_grammar.parse_sgf_collection(path.read_bytes())]
games = [[node.get_move() for node in game.main_sequence_iter()][1:] for game in loaded]
"""


def random_record(rng, start):
    game = Game(start)
    for cell in rng.sample(start.legal_moves, MOVES):
        game = game if game.board.is_over else game.play(cell)
    return records.Record(game, "ann", "bob", times=[rng.randrange(500) / 1000 for _ in game.moves])


def measure(code, path):
    command = [sys.executable, "-c", MEASURED.format(code), path]
    return map(float, subprocess.check_output(command).split())


def load(games, path):
    records.save(games, path)
    seconds, megabytes, moves = measure(OURS, path)
    agree(path.name, moves, sum(len(record.game.moves) for record in games))
    return seconds, megabytes, moves


def report_load(ending, seconds, megabytes, beside=""):
    shown = f"{seconds:.1f} s, {megabytes:.0f} MB{beside}"
    report(f"load {GAMES:,} games, {ending}", shown, "10s 200MB", seconds < 10 and megabytes < 200)


def game_files():
    rng, start = random.Random(1), Board(Shape(15, 15, 5))
    games = [random_record(rng, start) for _ in range(GAMES)]
    with tempfile.TemporaryDirectory() as folder:
        report_load(".jsonl", *load(games, Path(folder, "games.jsonl"))[:2])
        path = Path(folder, "games.sgf")
        quarter = load(games[: GAMES // 4], path)[0]
        seconds, megabytes, moves = load(games, path)
        their_seconds, their_megabytes, their_moves = measure(SGFMILL, path)
    agree("sgfmill", moves, their_moves)
    ratios = f"{their_seconds / seconds:.1f}x the time, {their_megabytes / megabytes:.1f}x the MB"
    report_load(".sgf", seconds, megabytes, f"; sgfmill {ratios}")
    growth = seconds / quarter
    report("load 4x the games, .sgf", f"{growth:.1f}x the time", "< 5x", growth < 5)


if __name__ == "__main__":
    game_files()
