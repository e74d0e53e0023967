"""Reviewing as much of a game as time allows. Late positions are easiest, so they go first."""

import itertools
import time
from typing import NamedTuple

import attrs

import tttcore
from tttcli._text import gave_away
from tttcore import Board, Game, Mistake, SearchLimitError


class Review(NamedTuple):
    """The mistakes after the first `unreviewed` moves, for which there was no time."""

    mistakes: tuple[Mistake, ...]
    unreviewed: int


def review_from_the_end(game: Game, seconds: float) -> Review:
    boards = list(itertools.accumulate(game.moves, Board.play, initial=game.start))
    deadline = time.perf_counter() + seconds
    mistakes: tuple[Mistake, ...] = ()
    for number in range(len(game.moves), 0, -1):
        one_move = Game(boards[number - 1], [game.moves[number - 1]])
        try:
            found = tttcore.review(one_move, seconds=max(0, deadline - time.perf_counter()))
        except SearchLimitError:
            return Review(mistakes, number)
        mistakes = (*(attrs.evolve(one, number=number) for one in found), *mistakes)
    return Review(mistakes, 0)


def where_it_was_lost(review: Review) -> str:
    """For a game that someone won. The last change of outcome is the one that settled it."""
    if review.mistakes:
        last = review.mistakes[-1]
        return f"Lost at move {last.number}: {last.board.turn} at {last.move} {gave_away(last)}."
    if review.unreviewed:
        return (
            f"Lost by move {review.unreviewed} or earlier; there was no time to look back further."
        )
    return "No move lost it: on this board X wins with perfect play."
