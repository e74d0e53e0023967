"""The console front end of tttcore. It offers commands, not a Python API."""
