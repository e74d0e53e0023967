"""The result of `grade_all`, and how it is saved."""

import os

import attrs

from tttcore._base import formats
from tttcore._base.files import FilePath
from tttcore._base.pickling import pickled_in
from tttcore._grading.csv_columns import write_csv
from tttcore._grading.page import write_page
from tttcore._grading.row import Row


@pickled_in("tttcore")
@attrs.frozen
class Gradebook:
    """What `grade_all` found. `rows` has one row for each strategy, in the order given.

    A row has the strategy's `name`, its `grade` and its `verdict`, each None if a fault kept it
    from being found, and its `problems`: a line of text for each crash, hang or broken rule.
    """

    rows: tuple[Row, ...]

    _Row = Row  # for pickles, which name no private module

    def save(self, path: FilePath) -> None:
        """Write the marks for a spreadsheet (`.csv`), or as a page with drawings (`.html`)."""
        if formats.is_named(path, "csv"):
            write_csv(path, self.rows)
        elif formats.is_named(path, "html"):
            write_page(path, self.rows)
        else:
            raise ValueError(f"{os.fspath(path)} must end in one of {formats.endings('marks')}")
