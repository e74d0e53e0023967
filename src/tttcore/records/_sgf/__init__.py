"""SGF. Reading runs through `decoding`, `syntax` and `reader`; `writer` makes the text."""
