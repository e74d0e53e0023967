"""What every layer stands on: errors, checked numbers, limits, files and pickling."""
