"""The two ways to play a tournament's games, `direct` and `refereed`, and their workers."""
