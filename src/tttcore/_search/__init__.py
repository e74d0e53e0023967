"""Searches on plain integers: perfect play, exact odds, playouts and tree search."""
