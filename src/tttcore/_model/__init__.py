"""The values: boards, games and odds, and their forms as text and pictures."""
