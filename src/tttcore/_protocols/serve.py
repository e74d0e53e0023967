"""A strategy as an engine, for somebody else's manager."""

import contextlib
import importlib
import threading
from collections.abc import Callable

from tttcore._base.errors import brief
from tttcore._base.numbers import as_seconds, as_seed
from tttcore._base.protocols import PROTOCOLS
from tttcore._base.streams import is_closed_pipe
from tttcore._players.strategy import Strategy, check_is_strategy
from tttcore._protocols.streams import lines_of, private_streams
from tttcore._protocols.time_control import TimedPlayer


def serve(
    strategy: Strategy | Callable[[], Strategy],
    *,
    protocol: str,
    seconds: float | None = None,
    seed: int | None = None,
) -> None:
    """Play `strategy` on standard input and output, until the manager ends it or goes away.

    `protocol` is "gomocup" or "st3p". A move's budget comes from the manager's limits, and is at
    most `seconds`. `seed` makes the random choices repeatable.

    The two streams are taken over for good, so that nothing but protocol passes: call this last,
    from the main thread. To hide what is printed during loading too, pass a function that loads
    and returns the strategy.
    """
    if protocol not in PROTOCOLS:
        raise ValueError(
            f"protocol must be {' or '.join(map(repr, PROTOCOLS))}, not {brief(protocol)}"
        )
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("serve must run in the main thread, to interrupt a late strategy")
    # Arguments are checked while the streams are still the caller's.
    seconds, seed = as_seconds(seconds), as_seed(seed)
    if not callable(strategy):
        check_is_strategy(strategy)
    with private_streams() as (commands, replies):
        strategy = strategy() if callable(strategy) else strategy
        check_is_strategy(strategy)
        server = importlib.import_module(f"tttcore._protocols.{protocol}.server").Server(
            TimedPlayer(strategy, seconds, seed)
        )
        try:
            with contextlib.closing(lines_of(commands)) as lines:
                for reply in server.replies(lines):
                    replies.write(f"{reply}\n".encode())
                    replies.flush()
        except OSError as error:
            if not is_closed_pipe(error):
                raise
