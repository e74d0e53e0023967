"""What perfect play makes of a position, of each move in it, and of a whole game."""
