"""Plays out what the search for a run of fours finds."""

from tttcore import Game
from tttcore._base.limits import Limit
from tttcore._model.board import position_of
from tttcore._search.budget import Budget
from tttcore._search.pattern_state import PatternState
from tttcore._search.threats import Fours
from tttcore.tactics import winning_moves


def winning_run(board):
    """The game in which the mover wins by a run of fours, or None."""
    fours, game = Fours(PatternState(board.shape), Budget(Limit())), Game(board)
    if not fours.find(position_of(board)):
        return None
    while not game.board.is_over:
        if game.board.turn is board.turn:
            game = game.play(fours.find(position_of(game.board))[0] + 1)
        else:
            legal, threats = game.board.legal_moves, winning_moves(game.board, board.turn)
            assert threats
            game = game.play(next((one for one in threats if one in legal), legal[0]))
    return game
