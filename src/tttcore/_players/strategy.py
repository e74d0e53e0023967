"""A strategy, the source that it comes from, and the connection that runs it in this process."""

import bisect
import contextlib
import enum
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, final

import attrs

from tttcore._base.errors import InvalidBoardError, NotExactError, check_type
from tttcore._base.frozen_map import FrozenMap
from tttcore._model.board import Board, check_unfinished
from tttcore._players.connection import Connection, TimeControl, Weights
from tttcore._players.context import Context, for_decision, seeded_from
from tttcore._players.faults import Fault
from tttcore._players.offers import Offer, as_offer, as_weights, legal_cell
from tttcore._players.options import checked, parameters_of
from tttcore._players.plugin_function import USUAL_RULES, PluginFunction, Supports, check_support
from tttcore.rules import Rule, Shape

if TYPE_CHECKING:
    from tttcore._players.plugin_file import PluginFile


@attrs.frozen(kw_only=True, eq=False)
class Source:
    """Where a strategy comes from: here, a function in this process, perhaps from a plugin file.

    Subclasses are the sources of tables, and of players that run in other processes.
    """

    is_remote: ClassVar[bool] = False

    file: "PluginFile | None" = None
    """The plugin file that defines its function."""
    offered_by: "PluginFile | None" = None
    """The plugin file that it was loaded from. That may have imported the function."""
    samples: int | None = None
    """The usual number of samples. Only an adapted file or a plain function has one."""
    checks: Mapping[str, Callable[[], object]] = attrs.Factory(dict)
    """An adapter's `checks` of the file, by name."""
    path: str | None = None
    """The file that its description names, as it was typed."""
    adapter: Any = None
    """The `Adapter` that its description names. That class imports this module."""
    in_batch: Callable[[list[Board]], AbstractContextManager[object]] = nullcontext
    """Announces the boards that will be asked about, so that they can be evaluated together."""
    reload: "Callable[[], Strategy] | None" = None
    """Loads the plugin again, and returns the strategy without its new name and options."""

    def fingerprint(self, strategy: "Strategy") -> str:
        """Text that changes when the player does. Saved tournaments keep a digest of it."""
        # Any other value may show its address, which differs from run to run.
        options = {
            name: value if isinstance(value, str | int | float | Fraction | enum.Enum) else None
            for name, value in strategy.options.items()
        }
        return f"{strategy.summary} {self.file and self.file.digest} {options}"

    def helpers_digest(self) -> str:
        """A digest of the player's code that the fingerprint leaves out, if there is any."""
        if self.offered_by is None:
            return ""
        return self.offered_by.helpers_digest + ("" if self.file else self.offered_by.digest)

    def open(
        self, strategy: "Strategy", shape: Shape, time_control: TimeControl | None = None
    ) -> Connection:
        """A connection to `strategy`. Only a remote source can enforce a `time_control`."""
        return LocalConnection(strategy, shape)


def _source_of_function(strategy: PluginFunction) -> Source:
    file = PluginFunction._file(strategy)
    return Source(file=file, offered_by=file)


@final
@attrs.frozen(repr=False, match_args=False, kw_only=True)
class Strategy(PluginFunction):
    """A player. Make one with `Strategy.exact` or `Strategy.sampled`.

    `is_exact` says which of the two made it. It has a `name`, and a one-line `summary`.
    """

    _kind: ClassVar[str] = "strategy"

    _source: Source = attrs.field(
        default=attrs.Factory(_source_of_function, takes_self=True), eq=False
    )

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
        _check_playable(self, board)
        try:
            return self._move(board, context)
        except Fault as fault:
            raise fault.as_error() from fault.__cause__

    def distribution(self, board: Board) -> Mapping[int, Fraction]:
        """The chance of each move that it might play on `board`, in ascending order of move."""
        weights = weights_of(self, board)
        total = sum(weights.values())
        return {move: Fraction(weight, total) for move, weight in weights.items()}

    def _move(self, board: Board, context: Context) -> int:
        if self.is_exact:
            offer = self._guarded(board, lambda: self._offer(board))
            # Of Random's methods, only random() is promised to be the same in every Python.
            # It has 53 bits, so a ticket is its exact product with the total, rounded down.
            draw = int(context.rng.random() * 2**53)
            if offer is board.legal_moves:
                return board.legal_moves[draw * len(offer) >> 53]
            weights = self._guarded(board, lambda: as_weights(offer, board))
            bounds = list(itertools.accumulate(weights.values()))
            return list(weights)[bisect.bisect(bounds, draw * bounds[-1] >> 53)]
        uses_random = self._source.file and self._source.file.imports_random
        with seeded_from(context.rng) if uses_random else contextlib.nullcontext():
            return self._guarded(
                board, lambda: legal_cell(self._fn(board, context, **self._options), board)
            )

    def _weights(self, board: Board) -> Weights:
        return self._guarded(board, lambda: as_weights(self._offer(board), board))

    def _offer(self, board: Board) -> Offer:
        return as_offer(self._fn(board, **self._options))

    def _file(self) -> "PluginFile | None":
        return self._source.file


class LocalConnection(Connection):
    """Calls a strategy's function in this process."""

    def __init__(self, strategy: Strategy, shape: Shape) -> None:
        super().__init__(strategy.name, shape)
        self._strategy = strategy
        self.is_exact, self.samples = strategy.is_exact, strategy._source.samples

    def new_game(self) -> None:
        if not self._strategy._takes(self.shape):
            raise InvalidBoardError(f"{self} {self._strategy._refusal(self.shape)}")

    def move(self, board: Board, context: Context) -> int:
        return self._strategy._move(board, for_decision(context))

    def weights(self, board: Board) -> Weights:
        return self._strategy._weights(board)

    def check(self, seconds: float | None, name: str) -> list[str]:
        def problems() -> list[str]:
            try:
                self._strategy._source.checks[name]()
            except AssertionError as error:
                return str(error).splitlines() or [f"it fails its adapter's check {name}"]
            return []

        return self._strategy._guarded(self.shape, problems)


def connect(
    strategy: Strategy, shape: Shape, time_control: TimeControl | None = None
) -> Connection:
    """Ask the strategy's source for a connection. Nothing starts until its first use."""
    return strategy._source.open(strategy, shape, time_control)


def with_source(strategy: Strategy, source: Source) -> Strategy:
    return attrs.evolve(strategy, source=source)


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
        raise not_exact(strategy, advice)


def not_exact(player: Strategy | Connection, advice: str) -> NotExactError:
    return NotExactError(
        f"{player} is sampled: it shows one move at a time, never all that it might play{advice}"
    )


def weights_of(strategy: Strategy, board: Board) -> Weights:
    """An exact strategy's answer, checked. Whole numbers are much faster than Fractions."""
    check_exact(strategy)
    _check_playable(strategy, board)
    try:
        return strategy._weights(board)
    except Fault as fault:
        raise fault.as_error() from fault.__cause__


def _check_playable(strategy: Strategy, board: Board) -> None:
    check_unfinished(board)
    check_support(strategy, board.shape)
