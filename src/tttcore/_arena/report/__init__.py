"""A tournament's result as files: a page to show, and the standings for a spreadsheet."""

from tttcore._arena.report.page import write_page
from tttcore._arena.report.spreadsheet import write_csv

__all__ = ["write_csv", "write_page"]
