"""Wins, blocks and forks: the questions a hand-written strategy asks.

Either side can be asked about, whoever is to move. The cells to block are the opponent's
`winning_moves`. Answers are ascending, and empty once the game is over. They follow the board's
rule: under misère no move wins, and under gravity only the lowest free cell of a column counts.
"""

from tttcore._model.board import Board, position_of
from tttcore._search.endings import ending_moves, forking_moves
from tttcore.rules import Mark
from tttcore.rules._freestyle import Referee, referee_of
from tttcore.rules._grid import cells_in
from tttcore.rules._marks import check_mark

__all__ = ["fork_moves", "winning_moves"]


def winning_moves(board: Board, mark: Mark) -> tuple[int, ...]:
    """The cells of `board` that `mark` may take, and that would win at once.

    >>> winning_moves(Board.parse("XX./OO./..."), Mark.O)
    (6,)
    """
    referee, own, other = _sides(board, mark)
    return () if board.is_over else cells_in(ending_moves(referee, own, other, mark, 1))


def fork_moves(board: Board, mark: Mark) -> tuple[int, ...]:
    """The moves of `mark` on `board` that do not win, but leave it two or more winning moves.

    >>> fork_moves(Board.parse("X../.O./..X"), Mark.X)
    (3, 7)
    """
    referee, own, other = _sides(board, mark)
    return () if board.is_over else cells_in(forking_moves(referee, own, other, mark))


def _sides(board: Board, mark: Mark) -> tuple[Referee, int, int]:
    """The board's referee, the cells of `mark`, and those of its opponent."""
    check_mark(mark)
    grid, mine, theirs = position_of(board)
    own, other = (mine, theirs) if mark is board.turn else (theirs, mine)
    return referee_of(grid), own, other
