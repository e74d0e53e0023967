"""For training a player: positions as arrays, many games at once, and other libraries' interfaces.

An action is `cell - 1`, or under gravity a column from 0. An observation is int8,
(height, width, 2): the mover's marks, then the opponent's. Importing this needs numpy; any other
library loads when its function is called.
"""

from tttcore._base.errors import needs_extra

with needs_extra("learn", "numpy"):
    import numpy  # noqa: F401

    from tttcore.learn._adapters import (
        from_openspiel,
        gymnasium_env,
        openspiel_bot,
        openspiel_policy,
        pettingzoo_env,
    )
    from tttcore.learn._arrays import encode
    from tttcore.learn._batch import Batch
    from tttcore.learn._policy import as_strategy
    from tttcore.learn._self_play import augment, self_play

__all__ = [
    "Batch",
    "as_strategy",
    "augment",
    "encode",
    "from_openspiel",
    "gymnasium_env",
    "openspiel_bot",
    "openspiel_policy",
    "pettingzoo_env",
    "self_play",
]
