"""Strategies at work: games, proofs, matchups and tournaments."""
