"""A tournament's players, in whichever process a task runs."""

import contextlib
import copy
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from tttcore._base.errors import PluginError, TTTError
from tttcore._base.limits import Limit
from tttcore._model.board import Board
from tttcore._players.faults import BrokenContractError, is_plugin_fault
from tttcore._players.strategy import Strategy
from tttcore._process.player import Hosted, what_went_wrong

if TYPE_CHECKING:
    from tttcore._process.serialization import Parcel

MOST_IDLE = 64
"""Processes that wait for their next game. Each holds three of our file descriptors."""
_MOST_FAILED_STARTS = 3  # in a row; then its games are lost without the wait
_CLOSING_SECONDS = 5
_opening = threading.Lock()  # opening a parcel imports, and changes the path


class Entrant:
    """A strategy that any pickler can send. If it cannot travel, the reason does."""

    def __init__(self, name: str, form: "Strategy | Parcel | str") -> None:
        self.name, self.form = name, form
        self._packed = None if isinstance(form, Strategy) else form

    def __reduce__(self) -> tuple[object, ...]:
        from tttcore._process.serialization import loader_of

        if self._packed is None:
            try:
                self._packed = loader_of(cast(Strategy, self.form))
            except BrokenContractError as error:
                self._packed = str(error)
        return Entrant, (self.name, self._packed)


class Bench:
    """Lends out players and, when there are `seconds`, keeps their processes between games."""

    def __init__(self, start: Board, seconds: float | None) -> None:
        self.start, self.seconds = start, seconds
        # More games at once than cores would only take time from the players.
        self.free_core = (
            contextlib.nullcontext() if seconds is None else threading.Semaphore(cores())
        )
        self._lock = threading.Lock()
        self._opened: dict[str, Strategy] = {}
        self._idle: list[Strategy] = []
        self._lent: list[Strategy] = []
        self._failed_starts: dict[str, list[BrokenContractError]] = {}
        self._is_closed = False

    def strategy(self, entrant: Entrant) -> Strategy:
        """The strategy itself. If it did not survive its journey, a `PluginError`."""
        if isinstance(entrant.form, Strategy):
            return entrant.form
        try:
            if isinstance(entrant.form, str):
                raise BrokenContractError(entrant.form)
            with _opening:
                if entrant.name not in self._opened:
                    self._opened[entrant.name] = entrant.form.open()()
                return self._opened[entrant.name]
        except BaseException as error:
            if not is_plugin_fault(error):
                raise
            raise could_not_run(entrant.name, what_went_wrong(error)) from error

    @contextlib.contextmanager
    def lend(self, entrant: Entrant) -> Iterator[Strategy]:
        """A hosted player that no other game is using."""
        original = self.strategy(entrant)
        with self._lock:
            if self._is_closed:
                raise TTTError("the tournament has ended")
            player = next((one for one in self._idle[::-1] if one.name == entrant.name), None)
            if player:
                self._idle.remove(player)
            else:
                player = Strategy.sampled(copy.copy(original._fn), name=entrant.name)
            self._lent.append(player)
        try:
            yield player
        finally:
            with self._lock:
                self._lent.remove(player)
                self._idle.append(player)
                surplus = self._idle.pop(0) if len(self._idle) > MOST_IDLE else None
            if surplus:
                host_of(surplus).close()

    def prepare(self, player: Strategy) -> None:
        """Make a lent player ready for a game, as `Hosted.prepare` does."""
        failures = self._failed_starts.setdefault(player.name, [])
        if len(failures) >= _MOST_FAILED_STARTS:
            raise BrokenContractError(str(failures[-1])) from failures[-1].__cause__
        try:
            host_of(player).prepare(self.start.shape)
        except BrokenContractError as error:
            failures.append(error)
            raise
        failures.clear()

    def close(self) -> None:
        """End every process, also those in the middle of a game on another thread."""
        with self._lock:
            self._is_closed = True
        limit = Limit(_CLOSING_SECONDS)
        while (lent := list(self._lent)) and not limit.is_reached():
            for player in lent:
                host_of(player).child.interrupt()
            time.sleep(0.01)
        while self._idle:
            host_of(self._idle.pop()).close()


def host_of(player: Strategy) -> Hosted:
    return cast(Hosted, player._fn)


def could_not_run(name: str, why: object) -> PluginError:
    error = PluginError(f"strategy {name!r} could not run: {why}")
    error.culprit = name
    return error


def cores() -> int:
    """How many processes can run at once, within any container's quota."""
    import loky  # type: ignore[import-untyped]

    return int(loky.cpu_count())
