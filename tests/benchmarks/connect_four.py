"""Connect Four: `solve` beside its peers, and `expert` against OpenSpiel.

connect4.txt was made for this project. It holds 7x6 positions, one a line: the stage, the columns
played, the mover's result, and the columns that keep it. They are engine-labelled by BitBully.
"""

import statistics
import time
from functools import partial
from pathlib import Path

import bitbully
import easyAI
import matches
import peers
import pyspiel
from reporting import agree, report
from timing import fresh_process, in_turns

import tttcore
from tttcore import Board, Registry, SearchLimitError, Shape

POSITIONS = Path(__file__).with_name("connect4.txt")
CONNECT4 = Shape.parse("connect4")
SIGNS = {"win": 1, "draw": 0, "loss": -1}


class FallingMarks(peers.Bitboards):
    """Connect Four for easyAI, which has no time limit of its own."""

    def __init__(self, seconds):
        super().__init__(CONNECT4)
        self.deadline = time.perf_counter() + seconds

    def possible_moves(self):
        if time.perf_counter() > self.deadline:
            raise TimeoutError
        taken = self.marks[1] | self.marks[2]
        landings = (taken >> 7 | self.full ^ self.full >> 7) & ~taken
        return [index for index in self.order if landings >> index & 1]


def cells_of(columns):
    board = Board(CONNECT4)
    for column in columns:
        cell = board.landing(int(column))
        board = board.play(cell)
        yield cell


def ours(columns, seconds):
    board = Board(CONNECT4)
    for cell in cells_of(columns):
        board = board.play(cell)
    winner = tttcore.solve(board, seconds=seconds).outcome.winner
    return {board.turn: 1, None: 0}.get(winner, -1)


def easy_ai(columns, seconds):
    game = FallingMarks(seconds)
    for cell in cells_of(columns):
        game.play_move(cell - 1)
    search = easyAI.Negamax(42 - len(columns), win_score=100, tt=easyAI.TranspositionTable())
    search(game)
    return (search.alpha > 0) - (search.alpha < 0)


def bit_bully(engine, columns, _seconds):
    score = engine.mtdf(bitbully.Board([int(column) - 1 for column in columns]))
    return (score > 0) - (score < 0)


def solving_times(solver, positions, seconds):
    """The time for each position, which is infinite if it is not solved in `seconds`."""
    for _, columns, result, _ in positions:
        started = time.perf_counter()
        try:
            agree(columns, solver(columns, seconds), SIGNS[result])
        except (SearchLimitError, TimeoutError):
            yield float("inf")
        else:
            yield time.perf_counter() - started


def solving():
    [peer] = in_turns(3, partial(fresh_process, "peers", "solve", "4x4:4"))
    print(f"U is {peer.seconds:.2f} s")
    lines = [line.split() for line in POSITIONS.read_text(encoding="utf-8").splitlines()]
    engine = partial(bit_bully, bitbully.BitBully(opening_book=None))
    for stage, units, least in (("late", 1, 1), ("middle", 1, 1), ("early", 3, 0.9)):
        positions = [line for line in lines if line[0] == stage]
        for name, solver in (("tttcore", ours), ("easyAI", easy_ai), ("BitBully", engine)):
            times = list(solving_times(solver, positions, units * peer.seconds))
            solved = sum(seconds <= units * peer.seconds for seconds in times)
            work = f"{name}, {stage}, {units} U each"
            measured = f"{solved} of {len(times)} solved, median {statistics.median(times):.5f} s"
            if solver is ours:
                report(work, measured, f"{least:.0%}", solved >= least * len(times))
            else:
                print(f"{work:34} {measured}", flush=True)


def openspiel_mcts(board, moves, rng, seconds):
    game = pyspiel.load_game("connect_four")
    state = game.new_initial_state()
    for move in moves:
        state.apply_action((move - 1) % CONNECT4.width)
    bot = peers.mcts_bot(game, 10**9, rng.getrandbits(30), seconds)
    return board.landing(bot.step(state) + 1)


def strength():
    expert = Registry.builtin().strategies["expert"]
    results, longest = matches.match(expert, openspiel_mcts, CONNECT4, 0.2, games=30)
    matches.report_match("expert v MCTSBot, connect4, 0.2 s", results, longest, 0.9)
