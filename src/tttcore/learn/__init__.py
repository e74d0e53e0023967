"""For training a player: positions as arrays, many games at once, and other libraries' interfaces.

An action is `cell - 1`. An observation is int8, (height, width, 2): the mover's marks, then the
opponent's. Importing this needs numpy; any other library loads when its function is called.
"""

from tttcore.learn._extras import require as _require

_require("numpy", extra="learn")

from tttcore.learn._adapters import (  # noqa: E402
    from_openspiel,
    gymnasium_env,
    openspiel_bot,
    openspiel_policy,
    pettingzoo_env,
)
from tttcore.learn._arrays import encode  # noqa: E402
from tttcore.learn._batch import Batch  # noqa: E402
from tttcore.learn._policy import as_strategy  # noqa: E402

__all__ = [
    "Batch",
    "as_strategy",
    "encode",
    "from_openspiel",
    "gymnasium_env",
    "openspiel_bot",
    "openspiel_policy",
    "pettingzoo_env",
]
