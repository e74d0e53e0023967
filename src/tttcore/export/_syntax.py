"""YAML and JSON read into the same plain tree, with every scalar left as its text.

Leaving scalars alone makes a quoted key equal to a bare one, and keeps YAML from reading `010` as
eight or `no` as false. Nothing here constructs an object that the file names.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tttcore._base.errors import TableError, brief
from tttcore._base.extras import needs_extra

_DEEPEST = 8
_TOO_DEEP = "it is nested too deeply to be a table"
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def parse_json(text: str) -> object:
    if "/" in text:  # editors allow comments in JSON; keep their line ends, for the line numbers
        text = _STRING_OR_COMMENT.sub(lambda m: m[1] or " " + "\n" * m[0].count("\n"), text)
    try:
        return json.loads(text, object_pairs_hook=_mapping, parse_int=str, parse_float=str)
    except RecursionError:
        raise TableError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise _malformed(error.lineno, error.msg) from None


def parse_yaml(text: str) -> object:
    with needs_extra("export", "PyYAML", TableError):
        import yaml

    events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))

    def values(depth: int) -> Iterator[object]:
        """The values up to the end of the current list, mapping or file."""
        if depth > _DEEPEST:
            raise TableError(_TOO_DEEP)
        for event in events:
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                raise TableError(
                    f"line {event.start_mark.line + 1}: YAML aliases and tags are not allowed"
                )
            if isinstance(event, yaml.ScalarEvent):
                yield event.value
            elif isinstance(event, yaml.SequenceStartEvent):
                yield list(values(depth + 1))
            elif isinstance(event, yaml.MappingStartEvent):
                items = values(depth + 1)
                yield _mapping(zip(items, items, strict=True))
            elif isinstance(event, yaml.CollectionEndEvent):
                return

    try:
        documents = list(values(0))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _malformed(line, error.problem) from None
    except TableError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two from bad escapes
        raise TableError("it holds characters that are not text") from None
    if len(documents) > 1:
        raise TableError("it holds more than one YAML document")
    return documents[0] if documents else None


def _mapping(pairs: Iterable[tuple[object, object]]) -> dict[str, object]:
    mapping = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise TableError("a key is a list or a mapping")
        if key in mapping:
            raise TableError(f"the key {brief(key)} is repeated")
        mapping[key] = value
    return mapping


def _malformed(line: int, problem: str | None) -> TableError:
    return TableError(f"it is truncated or malformed at line {line}: {problem}")
