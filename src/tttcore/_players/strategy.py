"""A strategy: something that picks moves."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, final

import attrs

from tttcore._base.errors import IllegalMoveError, NotExactError, brief, check_type
from tttcore._base.frozen_map import FrozenMap
from tttcore._base.numbers import as_int, ratio
from tttcore._model.board import Board, check_board
from tttcore._model.drawing import place_name
from tttcore._players.context import Context, for_decision, seeded_from, seeded_if_used
from tttcore._players.faults import BrokenContractError
from tttcore._players.options import checked, parameters_of
from tttcore._players.origin import FromFile, Origin
from tttcore._players.plugin_function import USUAL_RULES, PluginFunction, Supports, check_support
from tttcore.rules import Rule

_MOST_MOVES_OFFERED = 100_000  # so that an endless generator is an error, not a hang

Weights = dict[int, int]
"""Positive whole weights by move, ascending, in lowest terms."""

_Offer = dict[Any, Any] | list[Any]


class Answer(NamedTuple):
    """What an exact strategy offered, as it gave it, and the weights that this comes to."""

    offer: _Offer
    weights: Weights


@final
class Strategy(PluginFunction):
    """A player. Make one with `Strategy.exact` or `Strategy.sampled`.

    `is_exact` says which of the two made it. It has a `name`, and a one-line `summary`.
    """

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
        rules: Iterable[Rule] = USUAL_RULES,
    ) -> "Strategy":
        """A strategy that can be proved and scored exactly.

        `fn(board)` returns every move it would accept, or `{move: weight}`, and the game picks
        among them. Its answer must depend on the board alone. `name` is in lower case, `summary`
        is a line for menus, and `supports(shape)` says which boards it plays: all by default.
        `rules` lists the rules that it was written for; `rules=Rule` claims them all.

        >>> Strategy.exact(lambda board: {1: 1, 5: 3}, name="mine").distribution(Board())
        {1: Fraction(1, 4), 5: Fraction(3, 4)}
        """
        return cls(name=name, summary=summary, is_exact=True, fn=fn, supports=supports, rules=rules)

    @classmethod
    def sampled(
        cls,
        fn: Callable[[Board, Context], int],
        *,
        name: str,
        summary: str = "",
        supports: Supports | None = None,
        rules: Iterable[Rule] = USUAL_RULES,
    ) -> "Strategy":
        """A strategy whose `fn(board, context)` returns one move, and may use `context.rng`.

        `name`, `summary`, `supports` and `rules` are as for `exact`.
        """
        return cls(
            name=name, summary=summary, is_exact=False, fn=fn, supports=supports, rules=rules
        )

    @property
    def options(self) -> Mapping[str, Any]:
        """The keyword-only parameters of its function, with the values that they now have."""
        defaults = {name: one.default for name, one in parameters_of(self._fn).items()}
        return FrozenMap(defaults | self._options)

    def with_options(self, /, name: str | None = None, **options: object) -> "Strategy":
        """This strategy with other `options`, and under a new `name` if one is given.

        Text is converted by the parameter's annotation or default. A wrong option is a
        `ValueError` that lists the valid ones.

        >>> first = Strategy.exact(lambda board, *, n=1: board.legal_moves[:n], name="first")
        >>> list(first.with_options(n=2).distribution(Board()))
        [1, 2]
        """
        return self._with_options(self.name if name is None else name, options)

    def _with_options(self, name: str, options: Mapping[str, object]) -> "Strategy":
        given = checked(str(self), self._fn, options)
        return attrs.evolve(self, name=name, options=self._options | given)

    def choose(self, board: Board, context: Context | None = None) -> int:
        """One legal move on `board`, with the randomness and time budget of `context`.

        The same seed gives the same move on every machine.
        """
        context = for_decision(context)
        if not self.is_exact:
            _check_playable(self, board)
            origin = self._origin
            if isinstance(origin, FromFile) and origin.file.imports_random:
                # An adapted file or a plain function has samples, and never sees `context.rng`.
                seeded = seeded_from if origin.samples else seeded_if_used
                with seeded(context.rng):
                    return self._sample(board, context)
            return self._sample(board, context)
        weights = weights_of(self, board)
        # Of Random's methods, only random() is promised to be the same in every Python.
        # It has 53 bits, so this is its exact product with the total, rounded down.
        ticket = int(context.rng.random() * 2**53) * sum(weights.values()) >> 53
        bounds = zip(weights, itertools.accumulate(weights.values()), strict=True)
        return next(move for move, bound in bounds if ticket < bound)

    def _sample(self, board: Board, context: Context) -> int:
        return self._guarded(
            board, lambda: _legal(self._fn(board, context, **self._options), board)
        )

    def distribution(self, board: Board) -> Mapping[int, Fraction]:
        """The chance of each move that it might play on `board`, in ascending order of move."""
        weights = weights_of(self, board)
        total = sum(weights.values())
        return {move: Fraction(weight, total) for move, weight in weights.items()}


def origin_of(strategy: Strategy) -> Origin:
    return strategy._origin


def with_origin(strategy: Strategy, origin: Origin) -> Strategy:
    return attrs.evolve(strategy, origin=origin)


def usual_samples(strategy: Strategy) -> int | None:
    return strategy._origin.samples if isinstance(strategy._origin, FromFile) else None


def file_check(strategy: Strategy) -> Callable[[], object] | None:
    return strategy._origin.check if isinstance(strategy._origin, FromFile) else None


def remaker_of(strategy: Strategy) -> Callable[[], Strategy] | None:
    """A function that makes `strategy` again by loading its plugin, if it came from one."""
    reload, name, options = strategy._reload, strategy.name, strategy._options
    return reload and (lambda: attrs.evolve(reload(), name=name, options=options))


def check_is_strategy(strategy: object) -> None:
    check_type(strategy, Strategy, "a Strategy, from registry.strategies or Strategy.exact")


def checked_players(strategies: Iterable[Strategy]) -> list[Strategy]:
    players = list(strategies)
    for player in players:
        check_is_strategy(player)
    for name, count in Counter(player.name for player in players).items():
        if count > 1:
            raise ValueError(f"{count} strategies are named {name!r}; names must differ")
    return players


def check_exact(strategy: Strategy, advice: str = "") -> None:
    check_is_strategy(strategy)
    if not strategy.is_exact:
        raise NotExactError(
            f"{strategy} is sampled: it shows one move at a time, never all that it might play"
            f"{advice}"
        )


def weights_of(strategy: Strategy, board: Board) -> Weights:
    """An exact strategy's answer, checked. Whole numbers are much faster than Fractions."""
    return answer_of(strategy, board).weights


def answer_of(strategy: Strategy, board: Board, earlier: Answer | None = None) -> Answer:
    """Ask an exact strategy. If it repeats an `earlier` offer, that is not converted again."""
    check_exact(strategy)
    _check_playable(strategy, board)

    def ask() -> Answer:
        offer = _copied(strategy._fn(board, **strategy._options))
        if earlier and offer == earlier.offer:
            return earlier
        return Answer(offer, _as_weights(offer, board))

    return strategy._guarded(board, ask)


def _check_playable(strategy: Strategy, board: Board) -> None:
    check_board(board)
    if board.is_over:
        raise IllegalMoveError(f"there is no move to choose on {board}: the game is over")
    check_support(strategy, board.shape)


def _legal(move: object, board: Board) -> int:
    cell = as_int(move)
    if cell is None or cell not in board.legal_moves:
        shape, name = board.shape, brief(move)
        if cell is not None and 1 <= cell <= shape.width * shape.height:
            name = f"{place_name(shape, cell)} (cell {cell})"
        why = f"it offered {name}, which is not a legal move"
        if shape.rule is Rule.GRAVITY:
            why += "; a move is a cell, and board.landing(column) gives a column's"
        elif cell == 0:
            why += "; cells count from 1"
        raise BrokenContractError(why)
    return cell


def _copied(answer: object) -> _Offer:
    if isinstance(answer, Mapping):
        return dict(answer)
    if not isinstance(answer, Iterable):
        raise BrokenContractError(
            f"it returned {brief(answer)}, but an exact strategy returns a list of moves "
            "or {move: weight}"
        )
    moves = list(itertools.islice(answer, _MOST_MOVES_OFFERED))
    if len(moves) == _MOST_MOVES_OFFERED:
        raise BrokenContractError(f"it offered {_MOST_MOVES_OFFERED:,} moves or more")
    return moves


def _as_weights(offer: _Offer, board: Board) -> Weights:
    moves = [_legal(move, board) for move in offer]
    if offer and isinstance(offer, dict):
        tops, bottoms = zip(*map(_ratio, offer.values()), strict=True)
        unit, scale = math.gcd(*tops), math.lcm(*bottoms)
        ratios = sorted(zip(moves, tops, bottoms, strict=True))
        weights = {move: top // unit * (scale // bottom) for move, top, bottom in ratios if top}
    else:
        weights = dict.fromkeys(sorted(moves), 1)
    if not weights:
        raise BrokenContractError("it offered no move")
    return weights


def _ratio(weight: Fraction | float) -> tuple[int, int]:
    try:
        if (found := ratio(weight))[0] >= 0:
            return found
    except ValueError:
        pass
    raise BrokenContractError(f"the weight {brief(weight)} is not a finite number of at least 0")
