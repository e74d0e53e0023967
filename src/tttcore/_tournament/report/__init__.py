"""A tournament's result as files: a page to show, and the standings for a spreadsheet."""

from tttcore._tournament.report.csv_columns import write_csv
from tttcore._tournament.report.page import write_page

__all__ = ["write_csv", "write_page"]
