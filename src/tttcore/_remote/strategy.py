"""A player in another process as a `Strategy`: its source, and the function that asks it."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, NoReturn

import attrs

from tttcore._base.errors import InvalidBoardError
from tttcore._model.board import Board
from tttcore._players.connection import TimeControl, Weights
from tttcore._players.context import Context
from tttcore._players.faults import Fault
from tttcore._players.strategy import Source, Strategy, with_source
from tttcore._remote.connection import ChildConnection
from tttcore._remote.pool import ConnectionPool
from tttcore.rules import Rule, Shape


@attrs.frozen(kw_only=True, eq=False)
class RemoteSource(Source):
    """An engine, or a Python strategy that runs in a process of its own."""

    is_remote: ClassVar[bool] = True

    connect: Callable[[str, Shape, TimeControl | None], ChildConnection]
    """Makes a connection, given the player's name."""
    identity: str = ""
    """The fingerprint, such as an engine's command."""
    helpers: str = ""

    def fingerprint(self, strategy: Strategy) -> str:
        return self.identity

    def helpers_digest(self) -> str:
        return self.helpers

    def open(
        self, strategy: Strategy, shape: Shape, time_control: TimeControl | None = None
    ) -> ChildConnection:
        return self.connect(strategy.name, shape, time_control)


def remote_strategy(
    source: RemoteSource,
    name: str,
    *,
    summary: str = "",
    rules: Iterable[Rule] = Rule,
    is_exact: bool = False,
    asks_support: bool = True,
) -> Strategy:
    """A strategy whose every answer comes from `source`. Its process starts when first needed.

    Without `asks_support`, it claims every shape, and one that the player refuses fails later.
    """
    player = _Proxy(source, name)
    supports = player.supports if asks_support else None
    make: Callable[..., Strategy] = Strategy.exact if is_exact else Strategy.sampled
    function = player.weights if is_exact else player.choose
    made = make(function, name=name, summary=summary, supports=supports, rules=rules)
    return with_source(made, source)


def unloadable(name: str, reason: str) -> Strategy:
    """A player whose file did not load. It drops out, and keeps its place in a saved tournament."""

    def fail(*_: object) -> NoReturn:
        raise Fault(reason).blame(name, "")

    return remote_strategy(RemoteSource(connect=fail), name)


class _Proxy:
    """The functions of a remote strategy. Each thread and shape gets a process of its own."""

    def __init__(self, source: RemoteSource, name: str) -> None:
        self._source, self._name = source, name
        self._pool = ConnectionPool()
        self._supported: dict[Shape, bool] = {}

    def choose(self, board: Board, context: Context) -> int:
        with self._connection(board.shape) as connection:
            return connection.choose(board, context)

    def weights(self, board: Board) -> Weights:
        with self._connection(board.shape) as connection:
            return connection.weights(board)

    def supports(self, shape: Shape) -> bool:
        if shape not in self._supported:
            try:
                with self._connection(shape) as connection:
                    connection.new_game()
                self._supported[shape] = True
            except InvalidBoardError:
                self._supported[shape] = False
        return self._supported[shape]

    @contextlib.contextmanager
    def _connection(self, shape: Shape) -> Iterator[ChildConnection]:
        connect = functools.partial(self._source.connect, self._name, shape, None)
        with self._pool.lend(((shape, threading.get_ident()), connect)) as [connection]:
            assert isinstance(connection, ChildConnection)
            yield connection
