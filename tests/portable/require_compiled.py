"""Fails unless the installed searches are compiled, since their tests would pass either way."""

import sys

from tttcore._base.builds import why_not_compiled
from tttcore._search import state

if why := why_not_compiled():
    sys.exit(f"The searches are not compiled: {why}.")
if state.__file__.endswith(".py"):
    sys.exit("The searches were compiled, but this Python does not load them.")
