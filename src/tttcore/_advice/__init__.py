"""Help for a person at the board: the best answer that the time allows, with fallbacks."""
