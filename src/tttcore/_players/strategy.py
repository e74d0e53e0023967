"""A strategy: something that picks moves."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import ClassVar, final

from tttcore._base.errors import IllegalMoveError, NotExactError, brief, check_type
from tttcore._base.numbers import as_int, fraction
from tttcore._model.board import Board, check_board
from tttcore._players.context import Context, for_decision
from tttcore._players.plugin_function import (
    BrokenContractError,
    PluginFunction,
    Supports,
    check_support,
)

_MOST_MOVES_OFFERED = 100_000  # so that an endless generator is an error, not a hang

Weights = dict[int, int]
"""Positive whole weights by move, ascending, in lowest terms."""


@final
class Strategy(PluginFunction):
    """A player. Make one with `Strategy.exact` or `Strategy.sampled`."""

    __slots__ = ()
    _kind: ClassVar[str] = "strategy"

    @classmethod
    def exact(
        cls,
        fn: Callable[[Board], Iterable[int] | Mapping[int, Fraction | float]],
        *,
        name: str,
        summary: str = "",
        supports: Supports | None = None,
    ) -> "Strategy":
        """A strategy that can be proved and scored exactly.

        `fn(board)` returns every move it would accept, or `{move: weight}`, and the game picks
        among them. Its answer must depend on the board alone.
        """
        return cls(name=name, summary=summary, is_exact=True, fn=fn, supports=supports)

    @classmethod
    def sampled(
        cls,
        fn: Callable[[Board, Context], int],
        *,
        name: str,
        summary: str = "",
        supports: Supports | None = None,
    ) -> "Strategy":
        """A strategy whose `fn(board, context)` returns one move, and may use `context.rng`."""
        return cls(name=name, summary=summary, is_exact=False, fn=fn, supports=supports)

    def choose(self, board: Board, context: Context | None = None) -> int:
        """One legal move. The same seed gives the same move on every machine."""
        context = for_decision(context)
        if not self.is_exact:
            _check_playable(self, board)
            return self._guarded(board, lambda: _legal(self._fn(board, context), board))
        weights = weights_of(self, board)
        # Of Random's methods, only random() is promised to be the same in every Python.
        ticket = Fraction(context.rng.random()) * sum(weights.values())
        bounds = zip(weights, itertools.accumulate(weights.values()), strict=True)
        return next(move for move, bound in bounds if ticket < bound)

    def distribution(self, board: Board) -> Mapping[int, Fraction]:
        """The chance of each move that it might play, in ascending order of move."""
        weights = weights_of(self, board)
        total = sum(weights.values())
        return {move: Fraction(weight, total) for move, weight in weights.items()}


def check_is_strategy(strategy: object) -> None:
    check_type(strategy, Strategy, "a Strategy, from registry.strategies or Strategy.exact")


def check_exact(strategy: Strategy, advice: str = "") -> None:
    check_is_strategy(strategy)
    if not strategy.is_exact:
        raise NotExactError(
            f"{strategy} is sampled: it shows one move at a time, never all that it might play"
            f"{advice}"
        )


def weights_of(strategy: Strategy, board: Board) -> Weights:
    """An exact strategy's answer, checked. Whole numbers are much faster than Fractions."""
    check_exact(strategy)
    _check_playable(strategy, board)
    return strategy._guarded(board, lambda: _as_weights(strategy._fn(board), board))


def _check_playable(strategy: Strategy, board: Board) -> None:
    check_board(board)
    if board.is_over:
        raise IllegalMoveError(f"there is no move to choose on {board}: the game is over")
    check_support(strategy, board.shape)


def _legal(move: object, board: Board) -> int:
    cell = as_int(move)
    if cell is None or cell not in board.legal_moves:
        raise BrokenContractError(f"it offered {brief(move)}, which is not a legal move")
    return cell


def _as_weights(answer: object, board: Board) -> Weights:
    if isinstance(answer, Mapping):
        shares = {_legal(move, board): _share(weight) for move, weight in answer.items()}
        scale = math.lcm(*(share.denominator for share in shares.values()))
        unit = math.gcd(*(share.numerator for share in shares.values()))
        weights = {move: share * scale // unit for move, share in sorted(shares.items()) if share}
    elif isinstance(answer, Iterable):
        moves = list(itertools.islice(answer, _MOST_MOVES_OFFERED))
        if len(moves) == _MOST_MOVES_OFFERED:
            raise BrokenContractError(f"it offered {_MOST_MOVES_OFFERED:,} moves or more")
        weights = dict.fromkeys(sorted([_legal(move, board) for move in moves]), 1)
    else:
        raise BrokenContractError(
            f"it returned {brief(answer)}, but an exact strategy returns a list of moves "
            "or {move: weight}"
        )
    if not weights:
        raise BrokenContractError("it offered no move")
    return weights


def _share(weight: Fraction | float) -> Fraction:
    try:
        if (share := fraction(weight)) >= 0:
            return share
    except ValueError:
        pass
    raise BrokenContractError(f"the weight {brief(weight)} is not a finite number of at least 0")
