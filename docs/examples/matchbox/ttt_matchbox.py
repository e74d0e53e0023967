"""A learner in the style of Donald Michie's MENACE, frozen into a weighted strategy.

Each position has a matchbox of beads, one colour for each move, and a move is a bead drawn at
random. After a game the moves of the winner earn beads and those of the loser forfeit one.
"""

import functools
import random

import tttcore
from tttcore import Board, Shape, Strategy

GAMES = 20_000
FIRST_BEADS = 4
WIN, DRAW, LOSS = 3, 1, -1
EXPLORATION = 0.2  # the share of random training moves, without which it learns only its own lines

# A bead stands for the position that its move leads to, in canonical form. That way what is
# learnt about one position also serves its rotations and reflections.
Beads = dict[tuple[Board, Board], int]
canonical = functools.cache(Board.canonical)


def bead(board: Board, move: int) -> tuple[Board, Board]:
    return canonical(board), canonical(board.play(move))


def matchbox(beads: Beads, board: Board) -> dict[int, int]:
    return {move: beads.get(bead(board, move), FIRST_BEADS) for move in board.legal_moves}


@functools.cache
def trained() -> Beads:
    """Trained on first use, so that loading the plugin stays quick, and always the same way."""
    rng = random.Random(0)
    beads: Beads = {}
    for _ in range(GAMES):
        board, drawn = Board(), []
        while not board.is_over:
            weights = None if rng.random() < EXPLORATION else matchbox(beads, board).values()
            [move] = rng.choices(board.legal_moves, weights)
            drawn.append((board.turn, bead(board, move)))
            board = board.play(move)
        for mark, key in drawn:
            reward = {mark: WIN, None: DRAW}.get(board.outcome.winner, LOSS)
            beads[key] = max(1, beads.get(key, FIRST_BEADS) + reward)
    return beads


def moves(board: Board) -> dict[int, int]:
    """Training is over, so the answer depends on the board alone: the strategy is exact."""
    # Squared, it trusts what it has learnt more than it did in training.
    return {move: count**2 for move, count in matchbox(trained(), board).items()}


def is_standard(shape: Shape) -> bool:
    return shape == Shape()


@tttcore.hookimpl
def ttt_strategies() -> list[Strategy]:
    summary = "Learnt by self-play, with beads in matchboxes"
    return [Strategy.exact(moves, name="matchbox", summary=summary, supports=is_standard)]
