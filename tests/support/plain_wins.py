"""Wins within 1, 3 or 5 plies, by trying every move and every reply on a `Board`."""

import functools

from tttcore import tactics


def moves_that_win(board, plies):
    return tuple(move for move in board.legal_moves if wins_by(board, move, plies))


def wins_by(board, move, plies):
    after = board.play(move)
    if after.is_over or plies == 1:
        return after.is_over and after.outcome.winner is board.turn
    if tactics.winning_moves(after, after.turn):
        return False
    threats = tactics.winning_moves(after, board.turn)
    blocks = [cell for cell in threats if cell in after.legal_moves]
    if plies == 3:  # a reply can take away one threat, and makes none
        return len(threats) > bool(blocks)
    useful, replies = nearly_full_lines(after, board.turn), [*blocks, *after.legal_moves]
    return all(wins_in_two(after.play(reply), useful) for reply in replies)


def wins_in_two(board, useful):
    """Unless one move is enough, both are on the line that wins, so they are among `useful`."""
    return bool(tactics.winning_moves(board, board.turn)) or any(
        wins_by(board, move, 3) for move in useful.intersection(board.legal_moves)
    )


def nearly_full_lines(board, mark):
    """The cells of the lines in which `mark` lacks at most two."""
    own = {cell for cell, one in enumerate(board.cells, start=1) if one is mark}
    return {cell for line in lines_of(board.shape) if len(line - own) <= 2 for cell in line}


@functools.cache
def lines_of(shape):
    return [set(line) for line in shape.lines]
