"""Reading a file as editors save it, and writing one without ever leaving half of it."""

import json
import os
import secrets
import shutil
from pathlib import Path

from tttcore.export._errors import TableError

MAX_BYTES = 16 * 2**20


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(f"a table may be at most {MAX_BYTES // 2**20} MiB")


def read_text(path: Path) -> str:
    if path.exists() and not path.is_file():  # opening a pipe would wait for ever
        raise TableError("this is not an ordinary file")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    check_size(len(data))
    # Everything that matters is ASCII, so a comment in a legacy encoding can do no harm.
    return data.decode(json.detect_encoding(data), errors="replace")


def write_atomically(path: Path, data: bytes) -> None:
    target = path.resolve()  # through a symbolic link, not over it
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
