"""What every layer stands on: errors, checked numbers, limits, files and pickling."""

from tttcore._base.builds import prefer_compiled

prefer_compiled(__name__, __path__)
