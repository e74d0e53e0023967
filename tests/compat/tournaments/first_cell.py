"""A plugin among the players of the saved tournaments, which notice any change to this file."""

from tttcore import Strategy, hookimpl


@hookimpl
def ttt_strategies():
    return [Strategy.exact(lambda board: board.legal_moves[:1], name="first-cell")]
