"""Searches for the gravity rule, under which having to move can lose."""
