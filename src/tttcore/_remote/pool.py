"""Keeps players' processes running from one game to the next."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Mapping

from tttcore._base.errors import TTTError
from tttcore._base.limits import Limit
from tttcore._players.faults import BrokenContractError
from tttcore._remote.connection import ProcessPlayer
from tttcore.rules import Shape

MOST_IDLE = 64
"""Processes that wait for their next game. Each holds three of our file descriptors."""
_MOST_FAILED_STARTS = 3  # in a row; then its games are lost without the wait
_CLOSING_SECONDS = 5

NewPlayer = Callable[[], ProcessPlayer]


class PlayerPool:
    """Lends players to games, which may run on several threads."""

    def __init__(self) -> None:
        # More games at once than cores would only take time from the players.
        self._free_cores = threading.Semaphore(cores())
        self._lock = threading.Lock()
        self._idle: list[tuple[str, ProcessPlayer]] = []
        self._lent: set[ProcessPlayer] = set()
        self._failed_starts: dict[str, list[BrokenContractError]] = {}
        self._is_closed = False

    @contextlib.contextmanager
    def lend(self, wanted: Mapping[str, NewPlayer]) -> Iterator[list[ProcessPlayer]]:
        """Wait for a free core, and give a player of each name that no other game is using."""
        with self._free_cores:
            with self._lock:
                if self._is_closed:
                    raise TTTError("the tournament has ended")
                players = [self._take_idle(name) or new() for name, new in wanted.items()]
                self._lent.update(players)
            try:
                yield players
            finally:
                with self._lock:
                    self._lent.difference_update(players)
                    self._idle += zip(wanted, players, strict=True)
                    surplus, self._idle = self._idle[:-MOST_IDLE], self._idle[-MOST_IDLE:]
                for _, player in surplus:
                    player.close()

    def prepare(self, name: str, player: ProcessPlayer, shape: Shape) -> None:
        """Call `player.prepare`, unless the player of this name keeps failing to start."""
        failures = self._failed_starts.setdefault(name, [])
        if len(failures) >= _MOST_FAILED_STARTS:
            raise BrokenContractError(str(failures[-1])) from failures[-1].__cause__
        try:
            player.prepare(shape)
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
                player.child.interrupt()
            time.sleep(0.01)
        while self._idle:
            self._idle.pop()[1].close()

    def _take_idle(self, name: str) -> ProcessPlayer | None:
        places = [place for place, (known, _) in enumerate(self._idle) if known == name]
        return self._idle.pop(places[-1])[1] if places else None


def cores() -> int:
    """How many processes can run at once, within any container's quota."""
    import loky  # type: ignore[import-untyped]  # slow to load

    return int(loky.cpu_count())
