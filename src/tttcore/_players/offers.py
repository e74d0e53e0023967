"""Checking the moves that a strategy offers, and turning them into weights."""

import itertools
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from tttcore._base.errors import brief
from tttcore._base.numbers import as_int, ratio
from tttcore._model.board import Board
from tttcore._model.labels import Labels
from tttcore._players.connection import Weights
from tttcore._players.faults import Fault, Kind
from tttcore.rules import Rule

_MOST_MOVES_OFFERED = 100_000  # so that an endless generator is an error, not a hang
_FEW_MOVES = 9

Offer = dict[Any, Any] | tuple[Any, ...]
"""A copy of what an exact strategy returned."""


def legal_cell(move: object, board: Board) -> int:
    cell = as_int(move)
    if cell is None or cell not in board.legal_moves:
        shape, name = board.shape, brief(move)
        if cell is not None and 1 <= cell <= shape.width * shape.height:
            name = f"{Labels.of(shape).place(cell)} (cell {cell})"
        why = f"it offered {name}, which is not a legal move"
        if shape.rule is Rule.GRAVITY:
            why += "; a move is a cell, and board.landing(column) gives a column's"
        elif cell == 0:
            why += "; cells count from 1"
        raise Fault(why, Kind.ILLEGAL_MOVE)
    return cell


def as_offer(answer: object) -> Offer:
    if type(answer) is tuple:
        return answer
    if isinstance(answer, Mapping):
        return dict(answer)
    if not isinstance(answer, Iterable):
        raise Fault(
            f"it returned {brief(answer)}, but an exact strategy returns a list of moves "
            "or {move: weight}"
        )
    moves = tuple(itertools.islice(answer, _MOST_MOVES_OFFERED))
    if len(moves) == _MOST_MOVES_OFFERED:
        raise Fault(f"it offered {_MOST_MOVES_OFFERED:,} moves or more")
    return moves


def as_weights(offer: Offer, board: Board) -> Weights:
    legal = set(board.legal_moves) if len(offer) > _FEW_MOVES else board.legal_moves
    moves = [one if type(one) is int and one in legal else legal_cell(one, board) for one in offer]
    if offer and isinstance(offer, dict):
        tops, bottoms = zip(*map(_ratio, offer.values()), strict=True)
        unit, scale = math.gcd(*tops), math.lcm(*bottoms)
        ratios = sorted(zip(moves, tops, bottoms, strict=True))
        weights = {move: top // unit * (scale // bottom) for move, top, bottom in ratios if top}
    else:
        weights = dict.fromkeys(sorted(moves), 1)
    if not weights:
        raise Fault("it offered no move")
    return weights


def _ratio(weight: Fraction | float) -> tuple[int, int]:
    try:
        if (found := ratio(weight))[0] >= 0:
            return found
    except ValueError:
        pass
    raise Fault(f"the weight {brief(weight)} is not a finite number of at least 0")
