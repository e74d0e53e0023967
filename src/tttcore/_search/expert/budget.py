"""Giving a part of a limit to one stage of the work."""

import contextlib
import math
from collections.abc import Iterator

from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit


@contextlib.contextmanager
def part_of(limit: Limit, share: float, most_nodes: float = math.inf) -> Iterator[Limit]:
    """A share of what is left of `limit`. Reaching it ends the block quietly."""
    nodes = min(share * (limit.nodes - limit.nodes_spent), most_nodes)
    part = Limit(share * limit.seconds_left, None if nodes == math.inf else int(nodes))
    with contextlib.suppress(SearchLimitError):
        yield part
    limit.nodes_spent += int(min(part.nodes_spent, nodes))
