"""A tournament's result as files: a page to show, and the standings for a spreadsheet."""
