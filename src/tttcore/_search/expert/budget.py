"""Giving a part of a limit to one stage of the work."""

import math

from tttcore._base.errors import SearchLimitError
from tttcore._base.limits import Limit


class PartOf:
    """In a `with` block, a share of what is left of `limit`. Reaching it ends the block quietly.

    No generator: on Python 3.13, its error would keep the search's tables alive in a cycle.
    """

    def __init__(self, limit: Limit, share: float, most_nodes: float = math.inf) -> None:
        nodes = min(share * (limit.nodes - limit.nodes_spent), most_nodes)
        self._whole = limit
        self._part = Limit(share * limit.seconds_left, None if nodes == math.inf else int(nodes))

    def __enter__(self) -> Limit:
        return self._part

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        self._whole.nodes_spent += int(min(self._part.nodes_spent, self._part.nodes))
        return isinstance(error, SearchLimitError)
