"""SGF: `syntax` finds each game's main line, `reader` makes it a record, and `writer` the text."""
