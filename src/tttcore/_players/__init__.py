"""What a plugin offers, strategies and estimators, and the guard around their code."""
