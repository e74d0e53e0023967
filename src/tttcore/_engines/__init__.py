"""A player in another process: an isolated Python strategy, or an engine in any language."""
