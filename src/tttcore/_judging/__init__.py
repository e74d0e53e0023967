"""One player against all positions: proofs, grades, exact matchups and marking."""
