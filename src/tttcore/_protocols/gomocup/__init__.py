"""The Gomocup protocol, for five in a row: `host` is the manager's end, `server` the brain's."""
