"""Library values as they appear in `--json` output. docs/json.md is the promise."""

from tttcore import as_json

odds = as_json
