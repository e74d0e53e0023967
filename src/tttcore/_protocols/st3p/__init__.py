"""The st3p protocol, for any shape: `host` is the coordinator's end, `server` the engine's."""
