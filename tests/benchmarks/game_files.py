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


def game_files():
    rng, start = random.Random(1), Board(Shape(15, 15, 5))
    games = [random_record(rng, start) for _ in range(GAMES)]
    with tempfile.TemporaryDirectory() as folder:
        took = {}
        for name, count in ("jsonl", GAMES), ("sgf", GAMES // 4), ("sgf", GAMES):
            path = Path(folder, f"games.{name}")
            records.save(games[:count], path)
            took[count], megabytes, moves = measure(OURS, path)
            agree(name, moves, sum(len(record.game.moves) for record in games[:count]))
            if count == GAMES:
                is_met = took[count] < 10 and megabytes < 200
                shown = f"{took[count]:.1f} s, {megabytes:.0f} MB"
                report(f"load {GAMES:,} games, .{name}", shown, "10s 200MB", is_met)
        growth = took[GAMES] / took[GAMES // 4]
        report("load 4x the games, .sgf", f"{growth:.1f}x the time", "< 5x", growth < 5)
        seconds, megabytes, their_moves = measure(SGFMILL, path)
        agree("sgfmill", moves, their_moves)
        shown = (
            f"{seconds / took[GAMES]:.1f}x as fast as sgfmill ({seconds:.1f} s, {megabytes:.0f} MB)"
        )
        report("the same .sgf", shown, "> 1x", seconds > took[GAMES])


if __name__ == "__main__":
    game_files()
