"""The error of records and their files."""

from tttcore._base.errors import TTTError


class RecordError(TTTError, ValueError):
    """A game or its file is unreadable or impossible, or a format cannot hold it."""

    __module__ = "tttcore.records"

    is_cut_short = False
    """Whether this is only a last line that was cut short, as a crash leaves in a `.jsonl`."""
