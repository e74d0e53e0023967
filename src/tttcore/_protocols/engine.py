"""An engine in any language, as a `Strategy`."""

import functools
import importlib
import os
import shlex
import threading
from pathlib import Path

from tttcore._base.errors import InvalidBoardError
from tttcore._model.board import Board
from tttcore._players.context import Context
from tttcore._players.origin import FromProcess
from tttcore._players.strategy import Strategy, with_origin
from tttcore._process.deadline import GRACE_SECONDS, UNREFEREED_GRACE_SECONDS
from tttcore._protocols.command import name_in, words_of
from tttcore._protocols.host import BaseHost
from tttcore.rules import Shape

# A pool unpickles a strategy anew for each task, so its workers keep their hosts here.
_hosts_of_unpickled = threading.local()


def engine_strategy(protocol: str, command: str, *, name: str | None = None) -> Strategy:
    """The program that `command` runs, which speaks `protocol`. It starts when first needed.

    The command is split into words as a shell would, but no shell runs it. The default `name` is
    that of the program, or of the script that it runs.
    """
    words, folder = words_of(command, protocol), str(Path.cwd())
    name = (name_in(words) or protocol) if name is None else name
    host = importlib.import_module(f"tttcore._protocols.{protocol}.host").Host
    engine = Engine(name, functools.partial(host, words, folder, UNREFEREED_GRACE_SECONDS))
    origin = FromProcess(
        is_engine=True,
        fingerprint=f"{protocol}:{shlex.join(words)}",
        new_player=functools.partial(host, words, folder, GRACE_SECONDS),
    )
    strategy = Strategy.sampled(
        engine, name=name, summary=host.summary, supports=engine.supports, rules=host.rules
    )
    return with_origin(strategy, origin)


class Engine:
    """The function of an engine's strategy. Each thread that calls it gets a process of its own."""

    def __init__(self, name: str, new_host: "functools.partial[BaseHost]") -> None:
        self._name, self._new_host = name, new_host
        self._supported: dict[Shape, bool] = {}
        self._hosts = threading.local()

    def supports(self, shape: Shape) -> bool:
        if shape not in self._supported:
            try:
                self._host().prepare(shape)
                self._supported[shape] = True
            except InvalidBoardError:
                self._supported[shape] = False
        return self._supported[shape]

    def __call__(self, board: Board, context: Context) -> int:
        return self._host().move(board, context)

    def close(self) -> None:
        self._host().close()

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self._name, self._new_host), (self._supported,)

    def __setstate__(self, state: tuple[dict[Shape, bool]]) -> None:
        (self._supported,) = state
        self._hosts = _hosts_of_unpickled

    def _host(self) -> BaseHost:
        # A fork inherits its parent's hosts, and must not use them.
        hosts: dict[str, BaseHost] = vars(self._hosts)
        key = repr((os.getpid(), self._name, self._new_host))
        if key not in hosts:
            hosts[key] = self._new_host()
        return hosts[key]
