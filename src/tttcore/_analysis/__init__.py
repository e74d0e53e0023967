"""Analysis of positions and games: proved where time allows, and otherwise by `expert`."""
