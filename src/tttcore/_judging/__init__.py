"""Walks over all positions: proofs, grades and exact matchups."""
