"""The names of strategies and estimators."""

import itertools
import unicodedata

from tttcore._base.errors import brief

HUMAN = "human"


def name_fault(name: object) -> str | None:
    """Why this cannot be a name, or None if it can."""
    if not isinstance(name, str) or not (
        name[:1].isalnum() and name == name.lower() and all(map(_is_allowed, name))
    ):
        return (
            f"{brief(name)} cannot be a name: use lower-case letters, digits, - and _, "
            "and start with a letter or digit"
        )
    return f"the name {HUMAN!r} is reserved" if name == HUMAN else None


def name_from(text: str) -> str:
    """The valid name that is closest to `text`, such as a file's name."""
    runs = itertools.groupby(unicodedata.normalize("NFC", text).lower(), _is_allowed)
    joined = "".join("".join(run) if is_allowed else "-" for is_allowed, run in runs)
    name = "".join(itertools.dropwhile(lambda character: not character.isalnum(), joined))
    name = name.rstrip("-")
    return {"": "player", HUMAN: "human-py"}.get(name, name)


def _is_allowed(character: str) -> bool:
    """Letters, their accents and digits, of any script; and - and _."""
    return character == "-" or character.isalnum() or f"a{character}".isidentifier()
