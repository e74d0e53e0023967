"""Games against other players, and against another referee."""

import random
import time
from collections import Counter

import peers
import pyspiel
from reporting import report

from tttcore import Board, Context, Mark, Registry, Shape

MCTS = Registry.builtin().strategies["mcts"]
# By the marks already in an open line: for the mover's lines, and for the opponent's.
ATTACK = (1, 10, 100, 1_000, 10_000_000)
DEFENCE = (1, 8, 80, 800, 100_000)


def line_counter(board, _moves, rng, _seconds):
    """No search: the cell with the best weighted count of both sides' open lines."""
    scores = Counter(dict.fromkeys(board.legal_moves, 0))
    marks = [None, *map(board.at, range(1, len(board.labels) + 1))]
    for line in board.shape.lines:
        held = [marks[cell] for cell in line]
        mine, theirs = held.count(board.turn), held.count(board.turn.opponent)
        weight = (0 if theirs else ATTACK[mine]) + (0 if mine else DEFENCE[theirs])
        scores.update({cell: weight for cell in line if marks[cell] is None})
    top = max(scores.values())
    return rng.choice([cell for cell in scores if scores[cell] == top])


def openspiel_mcts(board, moves, rng, seconds):
    game = pyspiel.load_game("gomoku", {"size": board.shape.width})
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(move - 1)
    return peers.mcts_bot(game, 10**9, rng.getrandbits(30), seconds).step(state) + 1


def match(strategy, opponent, shape, seconds, games=20):
    """Our wins, draws and losses with colours alternating, and each side's longest move."""
    results, longest = Counter(), {"ours": 0, "opponent": 0}
    for number in range(games):
        ours = Mark.O if number % 2 else Mark.X
        board, moves = Board(shape), []
        context, rng = Context(seed=number, seconds=seconds), random.Random(number)
        while not board.is_over:
            started = time.perf_counter()
            if board.turn is ours:
                side, move = "ours", strategy.choose(board, context)
            else:
                side, move = "opponent", opponent(board, moves, rng, seconds)
            longest[side] = max(longest[side], time.perf_counter() - started)
            board = board.play(move)
            moves.append(move)
        results[{ours: "won", None: "drawn"}.get(board.outcome.winner, "lost")] += 1
    return results, longest


def report_match(work, results, longest, least):
    score = (results["won"] + results["drawn"] / 2) / results.total()
    measured = (
        f"+{results['won']} ={results['drawn']} -{results['lost']}: {score:.1%}; "
        f"longest move {longest['ours']:.3f} s, theirs {longest['opponent']:.3f} s"
    )
    report(work, measured, f"{least:.0%}", score >= least)


def disagreements_with_mnk(games_per_shape=200):
    """Replays random games in OpenSpiel's `mnk`: how many were played, and how many differ."""
    rng, played, different = random.Random(0), 0, 0
    for text in ("3x3:3", "4x3:3", "3x5:3", "4x4:4", "5x4:4", "7x6:4", "9x9:5", "15x15:5"):
        shape = Shape.parse(text)
        game = pyspiel.load_game("mnk", {"m": shape.width, "n": shape.height, "k": shape.k})
        for _ in range(games_per_shape):
            board, state = Board(shape), game.new_initial_state()
            while not board.is_over and not state.is_terminal():
                move = rng.choice(board.legal_moves)
                board = board.play(move)
                state.apply_action(move - 1)
            theirs = {1: Mark.X, -1: Mark.O, 0: None}[state.player_return(0)]
            played += 1
            different += not (
                board.is_over and state.is_terminal() and board.outcome.winner is theirs
            )
    return played, different
