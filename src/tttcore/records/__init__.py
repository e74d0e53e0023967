"""Played games and their files: `.jsonl`, SGF, Piskvork's `.psq`, and a replay page."""

from tttcore._base.errors import RecordError
from tttcore.records._autosave import Autosave
from tttcore.records._files import dumps, load, loads, save, scan
from tttcore.records._record import Record

__all__ = ["Autosave", "Record", "RecordError", "dumps", "load", "loads", "save", "scan"]
