"""Any strategy, moved to a process of its own for as long as it is being examined."""

import contextlib
import functools
from collections.abc import Iterator
from typing import NamedTuple

from tttcore._base.errors import InvalidBoardError
from tttcore._players.faults import BrokenContractError, could_not_run, fault_in, with_culprit
from tttcore._players.origin import FromProcess
from tttcore._players.strategy import Strategy, origin_of
from tttcore._remote.connection import ProcessPlayer
from tttcore._remote.loader import Loader
from tttcore._remote.pool import NewPlayer
from tttcore._remote.python_player import PythonPlayer
from tttcore.rules import Rule, Shape


class StandIn(NamedTuple):
    """A `strategy` that passes each question to `player`, and the original's usual `samples`."""

    strategy: Strategy
    samples: int | None
    player: ProcessPlayer
    shape: Shape

    def check_file(self, seconds: float | None) -> None:
        """Run the original's `file_check`, if it has one, within `seconds`.

        What the check finds is an `AssertionError`, and a crash or a hang is a `PluginError`.
        """
        if not isinstance(self.player, PythonPlayer):
            return
        try:
            problems = self.player.check_file(self.shape, seconds)
        except BrokenContractError as error:
            why = f"checking the file of {self.strategy}: {fault_in(error)}"
            raise with_culprit(self.strategy.name, why) from error
        if problems is not None:
            raise AssertionError(problems)


def new_player_for(strategy: Strategy) -> NewPlayer:
    if isinstance(origin := origin_of(strategy), FromProcess):
        return origin.new_player
    return functools.partial(PythonPlayer, Loader.of(strategy))


@contextlib.contextmanager
def stand_in(
    strategy: Strategy, shape: Shape, seconds: float | None, player: ProcessPlayer | None = None
) -> Iterator[StandIn]:
    """Start `strategy` in a child process, which ends with the block and restarts after a fault.

    An exact one has `seconds` for each answer, and a sampled one the seconds of its context.
    `player` is the process to use, if the caller has made one.
    """
    with contextlib.ExitStack() as stack:
        try:
            player = player or new_player_for(strategy)()
            stack.callback(player.close)
            player.prepare(shape)
        except BrokenContractError as error:
            raise could_not_run(strategy.name, error) from error
        except InvalidBoardError as error:
            raise InvalidBoardError(f"{strategy}: {error}") from error
        if isinstance(player, PythonPlayer) and player.is_exact:
            weights = functools.partial(player.weights, seconds=seconds)
            proxy = Strategy.exact(weights, name=strategy.name, rules=Rule)
        else:
            proxy = Strategy.sampled(player.move, name=strategy.name, rules=Rule)
        samples = player.usual_samples if isinstance(player, PythonPlayer) else None
        yield StandIn(proxy, samples, player, shape)
