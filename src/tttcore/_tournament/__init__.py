"""Tournaments: who plays whom, running the games, ratings and reports."""
