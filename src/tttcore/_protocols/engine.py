"""An engine in any language, as a `Strategy`."""

import os
import shlex
import threading
from pathlib import Path

from tttcore._base.errors import InvalidBoardError
from tttcore._base.limits import Limit
from tttcore._model.board import Board
from tttcore._players.context import Context, limit_of
from tttcore._players.strategy import Strategy
from tttcore._process.child import GRACE_SECONDS
from tttcore._process.player import Hosted
from tttcore._protocols.command import name_in, words_of
from tttcore._protocols.gomocup.host import GomocupHost
from tttcore._protocols.host import Conversation
from tttcore._protocols.st3p.host import St3pHost
from tttcore.rules import Shape

HOSTS: dict[str, type[Conversation]] = {"gomocup": GomocupHost, "st3p": St3pHost}
DEFAULT_SECONDS = 1.0
PATIENCE_SECONDS = 3.0
"""The grace without a referee, where a late move costs the whole run and not one game."""

# A pool unpickles a strategy anew for each task, so its workers keep their engines here.
_of_unpickled = threading.local()


def engine_strategy(protocol: str, command: str, *, name: str | None = None) -> Strategy:
    """The program that `command` runs, which speaks `protocol`. It starts when first needed.

    The command is split into words as a shell would, but no shell runs it. The default `name` is
    that of the program, or of the script that it runs.
    """
    words = words_of(command, protocol)
    name = (name_in(words) or protocol) if name is None else name
    engine = Engine(protocol, words, str(Path.cwd()), name)
    summary = HOSTS[protocol].summary
    return Strategy.sampled(engine, name=name, summary=summary, supports=engine.supports)


class Engine(Hosted):
    """Gives each thread a process of its own, until a referee takes charge with `prepare`."""

    def __init__(self, protocol: str, command: tuple[str, ...], folder: str, name: str) -> None:
        self._description = protocol, command, folder, name
        self.identity = f"{protocol}:{shlex.join(command)}"
        self._verdicts: dict[Shape, bool] = {}
        self._conversations = threading.local()
        self._is_refereed = False
        self._own = self._new_conversation()
        self.child = self._own.child

    def supports(self, shape: Shape) -> bool:
        if shape not in self._verdicts:
            try:
                self._conversation().prepare(shape)
                self._verdicts[shape] = True
            except InvalidBoardError:
                self._verdicts[shape] = False
        return self._verdicts[shape]

    def prepare(self, shape: Shape) -> None:
        self._is_refereed = True
        self._own.prepare(shape)
        self._verdicts[shape] = True

    def __call__(self, board: Board, context: Context) -> int:
        conversation = self._conversation()
        seconds = DEFAULT_SECONDS
        if context.seconds is not None:  # less what a strategy that hands it on has spent
            started = max(limit_of(context).started, conversation.ready_at)
            seconds = Limit(context.seconds, started=started).seconds_left
        grace = GRACE_SECONDS if self._is_refereed else PATIENCE_SECONDS
        return conversation.move(board, seconds, grace)

    def close(self) -> None:
        self._conversation().close()

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, self._description, (self._verdicts,)

    def __setstate__(self, state: tuple[dict[Shape, bool]]) -> None:
        (self._verdicts,) = state
        self._conversations = _of_unpickled

    def _conversation(self) -> Conversation:
        if self._is_refereed:
            return self._own
        # A fork inherits its parent's conversations, and must not join in.
        kept: dict[str, Conversation] = vars(self._conversations)
        key = repr((os.getpid(), self._description))
        if key not in kept:
            kept[key] = self._new_conversation()
        return kept[key]

    def _new_conversation(self) -> Conversation:
        protocol, command, folder, _ = self._description
        return HOSTS[protocol](command, folder)
