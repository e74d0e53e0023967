"""Wins, blocks and forks: the questions a hand-written strategy asks.

Either side can be asked about, whoever is to move. The cells to block are the opponent's
`winning_moves`. Answers are ascending, and empty once the game is over.
"""

from collections import defaultdict

from tttcore._model.board import Board, position_of
from tttcore.rules import Mark
from tttcore.rules._grid import cells_in
from tttcore.rules._marks import check_mark

__all__ = ["fork_moves", "winning_moves"]


def winning_moves(board: Board, mark: Mark) -> tuple[int, ...]:
    """The free cells of `board` that would complete a line for `mark`.

    >>> winning_moves(Board.parse("XX./OO./..."), Mark.O)
    (6,)
    """
    return cells_in(sum(_gaps(board, mark, 1)))


def fork_moves(board: Board, mark: Mark) -> tuple[int, ...]:
    """The free cells of `board` that do not win, but leave `mark` two or more cells to win on.

    >>> fork_moves(Board.parse("X../.O./..X"), Mark.X)
    (3, 7)
    """
    wins = set(winning_moves(board, mark))
    created: defaultdict[int, set[int]] = defaultdict(set)
    for first, second in map(cells_in, _gaps(board, mark, 2)):
        created[first].add(second)
        created[second].add(first)
    return tuple(
        cell for cell in board.legal_moves if cell not in wins and len(wins | created[cell]) > 1
    )


def _gaps(board: Board, mark: Mark, size: int) -> set[int]:
    """The sets of `size` free cells that would complete a line for `mark`."""
    check_mark(mark)
    grid, own, other = position_of(board)
    if board.is_over:
        return set()
    if mark is not board.turn:
        own, other = other, own
    gaps = {line & ~own for line in grid.lines if not line & other}
    return {gap for gap in gaps if gap.bit_count() == size}
