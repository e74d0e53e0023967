"""A small compiler from a table to a playable picture in the Piet language.

game      the game, written in the little language of `language`
language  that language, and how it becomes Piet's stack commands
layout    those commands as a grid of colours
"""

import io

from tttcore._base.errors import TableError, brief, needs_extra
from tttcore._base.numbers import as_int
from tttcore.export._document import Contents
from tttcore.export._piet.game import game_program
from tttcore.export._piet.language import compile_blocks
from tttcore.export._piet.layout import lay_out
from tttcore.rules._shape import STANDARD

MAX_CODEL_SIZE = 20


def to_png(table: Contents, codel_size: int) -> bytes:
    if table.shape != STANDARD:
        raise TableError(f"a Piet picture plays {STANDARD} only, not {table.shape}")
    if as_int(codel_size) not in range(1, MAX_CODEL_SIZE + 1):
        raise TableError(f"the codel size is from 1 to {MAX_CODEL_SIZE}, not {brief(codel_size)}")
    with needs_extra("export", "Pillow", TableError):
        from PIL import Image, PngImagePlugin

    rows = lay_out(compile_blocks(game_program(table)))
    width, height = len(rows[0]), len(rows)
    pixels = b"".join(colour.to_bytes(3) for row in rows for colour in row)
    picture = Image.frombytes("RGB", (width, height), pixels)
    enlarged = picture.resize((width * codel_size, height * codel_size), Image.Resampling.NEAREST)
    file = io.BytesIO()
    info = PngImagePlugin.PngInfo()
    info.add_text("Software", "tttcore")  # tells a later export that it may replace this picture
    enlarged.save(file, "PNG", pnginfo=info)
    return file.getvalue()
