"""A player in another process: a Python strategy or an engine, and our own strategies served."""

PROTOCOLS = {"gomocup": "five in a row", "st3p": "any board"}
"""What each engine protocol is for. Each is a module here, with a `Host` and a `Server` class."""
