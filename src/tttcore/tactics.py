"""Wins, blocks and forks: the questions a hand-written strategy asks.

Either side can be asked about, whoever is to move. The cells to block are the opponent's
`winning_moves`. Answers are ascending, and empty once the game is over. They follow the board's
rule: under misère no move wins, and under gravity only the lowest free cell of a column counts.
"""

from collections import defaultdict

from tttcore._model.board import Board, position_of
from tttcore.rules import Mark
from tttcore.rules._freestyle import Referee, referee_of
from tttcore.rules._grid import Grid, cells_in
from tttcore.rules._marks import check_mark

__all__ = ["fork_moves", "winning_moves"]


def winning_moves(board: Board, mark: Mark) -> tuple[int, ...]:
    """The cells of `board` that `mark` may take, and that would win at once.

    >>> winning_moves(Board.parse("XX./OO./..."), Mark.O)
    (6,)
    """
    referee, own, other = _sides(board, mark)
    if board.is_over:
        return ()
    if not referee.grid.is_freestyle:
        from tttcore._search.endings import ending_moves  # not needed at start-up

        return cells_in(ending_moves(referee, own, other, mark, 1))
    return cells_in(sum(_gaps(referee.grid, own, other, 1)))


def fork_moves(board: Board, mark: Mark) -> tuple[int, ...]:
    """The moves of `mark` on `board` that do not win, but leave it two or more winning moves.

    >>> fork_moves(Board.parse("X../.O./..X"), Mark.X)
    (3, 7)
    """
    referee, own, other = _sides(board, mark)
    if board.is_over:
        return ()
    if not referee.grid.is_freestyle:
        from tttcore._search.endings import forking_moves  # not needed at start-up

        return cells_in(forking_moves(referee, own, other, mark))
    wins = set(winning_moves(board, mark))
    created: defaultdict[int, set[int]] = defaultdict(set)
    for first, second in map(cells_in, _gaps(referee.grid, own, other, 2)):
        created[first].add(second)
        created[second].add(first)
    return tuple(
        cell for cell in board.legal_moves if cell not in wins and len(wins | created[cell]) > 1
    )


def _gaps(grid: Grid, own: int, other: int, size: int) -> set[int]:
    """The sets of `size` free cells that would complete a line for `own`."""
    gaps = {line & ~own for line in grid.lines if not line & other}
    return {gap for gap in gaps if gap.bit_count() == size}


def _sides(board: Board, mark: Mark) -> tuple[Referee, int, int]:
    """The board's referee, the cells of `mark`, and those of its opponent."""
    check_mark(mark)
    grid, mine, theirs = position_of(board)
    own, other = (mine, theirs) if mark is board.turn else (theirs, mine)
    return referee_of(grid), own, other
