"""Searches for the gravity rule, under which having to move can lose."""

from tttcore._base.builds import prefer_compiled

prefer_compiled(__name__, __path__)
