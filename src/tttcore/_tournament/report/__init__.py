"""A tournament's result as files: a page to show, and the standings for a spreadsheet."""

from tttcore._tournament.report.page import write_page
from tttcore._tournament.report.spreadsheet import write_csv

__all__ = ["write_csv", "write_page"]
