"""A plain function with a helper, which draws from the `random` module."""

import helper


def choose(board, *, skip=0):
    return helper.pick(board.legal_moves[skip:] or board.legal_moves)
