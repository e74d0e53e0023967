"""The table of engine protocols.

Each name is a folder of `_protocols`, whose `host.py` has a class `Host` and whose `server.py` has
a class `Server`. The table is here so that the names are known without importing those.
"""

PROTOCOLS = {"gomocup": "five in a row", "st3p": "any board"}
"""What each protocol is for."""
