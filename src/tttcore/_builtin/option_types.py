"""The ranges of the built-in strategies' options.

They are stated as `annotated_types.Ge` and `Interval` would, without the time of importing those.
"""

from types import SimpleNamespace

POSITIVE = SimpleNamespace(ge=1)
CHANCE = SimpleNamespace(ge=0, le=1)
