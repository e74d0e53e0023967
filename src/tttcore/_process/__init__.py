"""A player in a child process: starting it, timing it and ending it."""
